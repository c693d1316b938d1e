"""Answers are checked, can be corrected, and are seen only by those named."""

import logging

from dayone.onboarding.messages import Erase
from tests.support.process import (
    FACILITIES,
    GRACE,
    LEE,
    MANAGED,
    answering,
    field,
    results,
    task,
    with_process,
)
from tests.support.rig import IT, PEOPLE_OPS, text_of

NEEDS = task("needs", "hire", share_with=["facilities"], fields=[field("chair"), field("phone", "phone")])
SECRET = "<b>Zebra</b> chair"


def answer(rig, key, **answers):
    return rig.client.post(rig.link() + "/task", data=answering(key, **answers))


def test_a_slip_is_marked_in_the_hires_language_and_what_was_typed_stays(rig):
    with_process(rig, FACILITIES, NEEDS)
    rig.send("hire_created", office="oslo")
    assert rig.subjects("ada@example.com")[-1] == "Oppgaver fra Nordlys Robotics"
    page = answer(rig, "needs", chair=SECRET, phone="soon")
    assert (page.status_code, results(rig)) == (400, {"needs": None})
    assert all(text in page.text for text in ("Skriv et telefonnummer", "&lt;b&gt;Zebra", 'value="soon"'))
    for chair in ("Stool", SECRET):
        answer(rig, "needs", chair=chair, phone="22123456")
    assert rig.app.views().case("ada").answers == {"needs": {"chair": SECRET, "phone": "22123456"}}


def test_answers_reach_only_those_named_and_the_export_and_go_with_the_hire(rig, gemini, caplog):
    caplog.set_level(logging.DEBUG, "dayone")
    with_process(rig, FACILITIES, NEEDS)
    rig.send("hire_created", **MANAGED)
    answer(rig, "needs", chair=SECRET, phone="22123456")
    rig.send("document_signed")
    rig.send("hardware_delivered")
    rig.client.post(rig.link() + "/chat", data={"message": "What did I answer?"})
    rig.visitor(PEOPLE_OPS).post("/hires/ada/chat", message="What did she answer?")

    def sees(who):
        paths = ("/", "/tasks", "/mine?show=done", "/hires/ada", "/hires/ada/export.json")
        return [path for path in paths if "Zebra" in rig.visitor(who).get(path).text]

    assert {who: sees(who) for who in (PEOPLE_OPS, LEE, IT, GRACE)} == {
        PEOPLE_OPS: ["/hires/ada", "/hires/ada/export.json"],
        LEE: ["/mine?show=done"],
        IT: [],
        GRACE: [],
    }
    assert gemini.requests
    elsewhere = (rig.rows()["events"], rig.rows()["cases"], gemini.requests, rig.get("/api/hires/ada").text)
    assert "Zebra" not in str([*elsewhere, *map(text_of, rig.mails()), *map(vars, caplog.records)])

    rig.app.commands().submit(Erase(hire_id="ada"), sender="test")
    rig.visitor(IT).post("/hires/ada/close", task="return-laptop", reason="It is back")
    assert (rig.was_erased("ada"), "Zebra" in str(rig.rows())) == (True, False)


def test_the_portal_asks_where_to_ship_and_its_request_carries_that(rig):
    rig.send("hire_created")
    assert "Where shall we send your laptop?" in rig.client.get(rig.link()).text
    assert (rig.tasks(), len(rig.mails())) == ([], 1)
    answer(rig, "delivery", address="1 Elm St\r\nAustin", phone="512 555 0100")
    rig.send("document_signed")
    assert "- Delivery address: 1 Elm St, Austin\n- Phone, for the courier: 512" in text_of(*rig.mails(IT))
    answer(rig, "delivery", address="2 Oak St", phone="512 555 0100")
    assert (rig.subjects(IT)[-1][:7], "2 Oak St" in text_of(rig.mails(IT)[-1])) == ("Updated", True)
    assert "Elm" not in str(rig.rows()["events"])


def test_nobody_is_asked_where_to_ship_without_a_parcel_or_twice(rig):
    with_process(
        rig,
        task("ship", "hire", when={"country": ["NO"]}, share_with=["it"], fields=[field("to", "address")]),
    )
    for hire in ({"hardware": "pickup"}, {"hire_id": "bob", "email": "bob@example.com", "country": "NO"}):
        rig.send("hire_created", **hire)
        assert 'value="delivery"' not in rig.client.get(rig.link(hire.get("email", "ada@example.com"))).text


def test_what_came_through_a_link_to_a_wrong_address_is_asked_again(rig):
    rig.send("hire_created")
    answer(rig, "delivery", address="A stranger's house", phone="512 555 0100")
    rig.send("hire_changed", email="ada@example.org")
    rig.send("document_signed")
    assert "stranger" not in text_of(*rig.mails(IT)) + rig.client.get(rig.link("ada@example.org")).text


def test_a_form_that_is_reopened_for_someone_else_does_not_show_them_the_earlier_answers(rig, cli):
    with_process(rig, task("review", "manager", fields=[field("notes")]))
    rig.send("hire_created", **MANAGED)
    cli("task", "done", "ada", "review", "--answer", "notes=Zebra", "--reason", "By phone")
    cli("task", "reopen", "ada", "review", "--reason", "Her own view")
    cli("task", "reassign", "ada", "review", "--owner", "hire", "--reason", "Her own view")
    page = rig.client.get(rig.link()).text
    assert ("Review" in page, "Zebra" in page, "Zebra" in cli("export", "ada")) == (True, False, True)
