"""When a link or a session stops working, and what it never showed."""

import hashlib
import re
import time

import pytest
from flask import session

from dayone.web import console
from dayone.web.console.sign_in import begin_session
from tests.support.process import GRACE, MANAGED, answering, results, task, with_process
from tests.support.rig import IT, PEOPLE_OPS, hidden, text_of


def test_signing_in_begins_a_session_of_eight_hours(rig):
    with console.create(rig.app).test_request_context():
        begin_session(PEOPLE_OPS)
        assert session["until"] == pytest.approx(time.time() + 8 * 3600, abs=600)


def test_the_consoles_cookie_is_kept_from_scripts_other_sites_and_plain_http(rig):
    rig.configure(DAYONE_CONSOLE_URL="https://localhost")
    cookie, *flags = rig.client.get("/sign-in?next=/tasks").headers["Set-Cookie"].split("; ")
    assert cookie.startswith("__Host-")
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(flags)


def test_links_and_sessions_last_through_a_rotation_and_end_with_their_key(rig):
    rig.send("hire_created")
    home, old, new = rig.link(), rig.environ["DAYONE_SECRET_KEY"], "another-key-that-signs-nothing-real"
    signed_in = rig.visitor(PEOPLE_OPS).client.get_cookie("dayone").value
    for keys, statuses in ((f"{old} {new}", [200, 200]), (new, [403, 302])):
        rig.configure(DAYONE_SECRET_KEY=keys)
        rig.client.set_cookie("dayone", signed_in)
        assert [rig.client.get(path).status_code for path in (home, "/")] == statuses


def test_a_corrected_address_voids_the_link_in_a_browser_that_has_it_open(rig):
    rig.send("hire_created")
    old = rig.link()
    rig.send("hire_changed", email="right@example.com")
    assert [rig.client.get(page).status_code for page in (old, rig.link("right@example.com"))] == [404, 200]


@pytest.mark.parametrize(("cancelled", "days", "status"), [(False, 31, 410), (True, 0, 404)])
def test_the_link_for_writing_to_a_hire_ends_in_time_and_with_the_hire(rig, cancelled, days, status):
    rig.send("hire_created", **MANAGED)
    page = rig.follow(re.search(r"http://localhost/portal/write/\S+", text_of(rig.mails(GRACE)[0]))[0])
    assert rig.client.get(page).status_code == 200
    rig.clock.advance(days=days)
    if cancelled:
        rig.send("hire_changed", cancelled=True)
    assert rig.client.get(page).status_code == status
    assert rig.client.post(page, data={"text": "Hello"}).status_code == status
    assert rig.sent("A message from") == []


def with_a_page(rig, front_matter=""):
    (rig.folder / "handbook").mkdir()
    (rig.folder / "handbook" / "parking.md").write_text(f"{front_matter}# Parking\nIn the basement.")
    rig.edit_company(before='handbook = "handbook"\n')


def test_a_page_and_a_pdf_open_only_for_the_hires_that_they_are_for(rig):
    (rig.folder / "terms.pdf").write_bytes(pdf := b"%PDF-1.4 terms")
    with_a_page(rig, "---\nwhen: {employment: [intern]}\n---\n")
    with_process(
        rig, '[[documents]]\ntitle = "Terms"\nfile = "terms.pdf"\nwhen = { employment = ["intern"] }'
    )
    rig.send("hire_created")
    rig.send("hire_created", hire_id="bo", name="Bo Other", email="bo@example.com", employment="intern")
    homes = (rig.link("bo@example.com"), rig.link())
    for path in ("handbook/parking", f"documents/{hashlib.sha256(pdf).hexdigest()}.pdf"):
        assert [rig.client.get(f"{home}/{path}").status_code for home in homes] == [200, 404]


def test_a_hire_on_hold_can_neither_sign_nor_answer_nor_read_the_handbook(rig):
    with_a_page(rig)
    with_process(rig, task("photo", "hire"))
    rig.send("hire_created")
    home = rig.link()
    form = {"typed_name": "Ada Lovelace", **hidden(rig.client.get(home).text)}
    assert "basement" in rig.client.get(f"{home}/handbook/parking").text
    rig.send("hire_changed", start_date="2030-04-08")
    signals = rig.rows()["signals"]

    assert rig.client.post(f"{home}/sign", data=form).status_code == 303
    rig.client.post(f"{home}/task", data=answering("photo"))
    rig.client.post(f"{home}/pass-on", data={"text": "Why the wait?", "team": "people_ops"})
    assert (rig.rows()["signals"], results(rig)) == (signals, {"photo": None})
    assert rig.client.get(f"{home}/handbook/parking").status_code == 404
    assert "Parking" not in rig.client.get(f"{home}/handbook").text
    assert "basement" not in rig.client.post(f"{home}/chat", data={"message": "Parking?"}).text
    assert "basement" not in str(rig.rows()["events"])


def test_the_hire_and_staff_do_not_see_each_others_chat(rig):
    rig.send("hire_created")
    home, staff = rig.link(), rig.visitor(PEOPLE_OPS)
    staff.post("/hires/ada/chat", message="Is she a flight risk?")
    rig.client.post(f"{home}/chat", data={"message": "May I bring my ferret?"})
    pages = (staff.get("/hires/ada").text, rig.client.get(home).text)
    assert [("flight risk" in page, "ferret" in page) for page in pages] == [(True, False), (False, True)]


@pytest.mark.parametrize(("who", "is_back"), [(PEOPLE_OPS, True), (IT, False)])
def test_an_unsaved_form_comes_back_only_to_whoever_typed_it(rig, who, is_back):
    unsaved = {"typed": [("form", "/add"), ("name", "Secret Candidate")], "by": PEOPLE_OPS, "at": time.time()}
    page = rig.visitor(who, unsaved=unsaved).get("/add").text
    assert ("Nothing was saved" in page, "Secret Candidate" in page) == (True, is_back)
