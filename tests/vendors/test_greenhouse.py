import hmac
import json
import uuid

import pytest

from tests.support.rig import PEOPLE_OPS, text_of

SECRET, ADA = "not-a-real-secret", "greenhouse-71"
WORK = {"type": "work", "value": "ada@old-employer.example"}
PAY = {"salary": {"type": "currency", "value": {"amount": "98,765.43", "unit": "NOK"}}}


@pytest.fixture
def post(rig):
    rig.configure(DAYONE_GREENHOUSE_WEBHOOK_SECRET=SECRET)

    def post(event, status=200, secret=SECRET):
        body = event if isinstance(event, bytes) else json.dumps(event).encode()
        headers = {
            "Signature": "sha256 " + hmac.new(secret.encode(), body, "sha256").hexdigest(),
            "Greenhouse-Event-ID": uuid.uuid4().hex,
        }
        response = rig.client.post("/webhooks/greenhouse", data=body, headers=headers)
        assert response.status_code == status, response.text
        return response.text

    return post


def hired(action="hire_candidate", offices=("Oslo",), addresses=None, **fields):
    candidate = {
        "first_name": "Åda",
        "last_name": "Lovelace",
        "phone_numbers": [{"type": "home", "value": "+47 555 0100"}],
        "email_addresses": addresses or [WORK, {"type": "personal", "value": "ada@example.com"}],
    }
    job = {
        "name": "Robotics Engineer",
        "departments": [{"name": "Motion"}],
        "offices": [{"name": name} for name in offices],
        "custom_fields": PAY,
    }
    offer = {"version": 1, "starts_at": "2031-04-07", "custom_fields": PAY}
    application = {"id": 71, "candidate": candidate, "jobs": [job], "offer": offer} | fields
    return {"action": action, "payload": {"application": application}}


def offer(start_date, status="Accepted", action="offer_updated", **fields):
    fields |= {"application_id": 71, "offer_status": status, "start_date": start_date}
    return {"action": action, "payload": {"offer": fields | {"notes": "Haggled", "custom_fields": PAY}}}


def details(rig):
    return rig.hire(ADA)["new_hire_details"]


def test_a_hire_is_welcomed_once_moved_and_unhired_and_no_table_holds_the_salary(rig, post):
    post(hired())
    post(hired())
    assert {field: value for field, value in details(rig).items() if value} == {
        "employment": "employee",
        "name": "Åda Lovelace",
        "given_name": "Åda",
        "family_name": "Lovelace",
        "email": "ada@example.com",
        "start_date": "2031-04-07",
        "role": "Robotics Engineer",
        "department": "Motion",
        "office": "Oslo",
        "hardware": "ship",
    }
    assert (rig.step(ADA), len(rig.mails("ada@example.com"))) == ("WELCOME_SENT", 1)
    post(offer("05/06/2031"))
    assert details(rig)["start_date"] == "2031-05-06"
    post(hired("unhire_candidate"))
    assert rig.hire(ADA)["status"] == "cancelled"
    stored = str(rig.rows())
    assert [
        word for word in ("98,765", "salary", "555 0100", "old-employer", "Haggled") if word in stored
    ] == []


def test_only_the_latest_accepted_offer_sets_the_start_date(rig, post):
    post(hired())
    flat = {"action": "offer_updated", "payload": offer("2031-05-05")["payload"]["offer"]}
    rig.clock.advance(hours=3)
    for event, start_date in [
        (offer("06/02/2031", "Deprecated"), "2031-04-07"),
        (offer("06/02/2031", "Created"), "2031-04-07"),
        (offer(None), "2031-04-07"),
        (offer("06/09/2031", action="offer_created", updated_at="2031-03-03T17:00:00Z"), "2031-06-09"),
        (offer("06/02/2031", updated_at="2031-03-03T16:00:00Z"), "2031-06-09"),
        (flat, "2031-05-05"),
        (offer("05/12/2031"), "2031-05-12"),
        (flat, "2031-05-05"),
    ]:
        post(event)
        assert details(rig)["start_date"] == start_date


def test_an_unhire_that_comes_first_is_held_and_no_welcome_goes_out(rig, post):
    post(hired("unhire_candidate"))
    post(hired())
    assert (rig.hire(ADA)["status"], rig.mails("ada@example.com")) == ("cancelled", [])


@pytest.mark.parametrize("offices", [("Oslo", "Singapore"), ("Remote",)])
def test_an_office_that_is_unknown_or_one_of_several_is_a_task_and_never_the_default(rig, post, cli, offices):
    post(hired(offices=offices))
    assert (rig.step(ADA), rig.tasks(ADA)) == ("WELCOME_SENT", ["unknown-office"])
    for webhook in ("document_signed", "hardware_delivered"):
        rig.send(webhook, hire_id=ADA)
    rig.nudge(days=33)
    assert (rig.hire(ADA)["status"], "Austin" in "".join(map(text_of, rig.mails()))) == ("blocked", False)
    assert "closes by itself" in cli("close", ADA, "unknown-office/2", "--reason=Fine", fails=True)
    rig.send("hire_changed", hire_id=ADA, office="Oslo")
    assert (rig.tasks(ADA), "Verftsbakken" in text_of(rig.mails("ada@example.com")[-1])) == ([], True)


@pytest.mark.parametrize(
    ("gap", "cause"),
    [
        ({"addresses": [WORK, {"type": "personal", "value": "ada@Nordlys.example"}]}, "no personal address"),
        ({"offer": None}, "no start date"),
    ],
)
def test_people_ops_hears_of_a_hire_who_cannot_be_added_and_can_add_them(rig, post, gap, cause):
    post(hired(**gap))
    rig.nudge(minutes=6)
    [mail] = rig.mails()
    assert (mail["To"], mail["Subject"]) == (PEOPLE_OPS, f"A hire could not be added: {ADA}")
    assert all(part in text_of(mail) for part in ("Åda Lovelace", cause, "Add the hire by hand"))
    rig.send("hire_created", hire_id=ADA)
    assert (rig.step(ADA), rig.tasks(ADA)) == ("WELCOME_SENT", [])


def test_forged_malformed_and_unrelated_events_store_nothing(rig, post):
    before = rig.rows()
    post(hired(), 401, secret="another")
    assert rig.client.post("/webhooks/greenhouse", json=hired()).status_code == 401
    for malformed in (
        b"{",
        b"[]",
        b"\xff",
        {"action": "unhire_candidate"},
        hired(id="x"),
        offer("31/12/2031"),
    ):
        post(malformed, 400)
    for unrelated in ({"action": "ping", "payload": {}}, hired("reject_candidate"), offer("05/05/2031")):
        post(unrelated)
    rig.configure(DAYONE_GREENHOUSE_WEBHOOK_SECRET=None)
    post(hired(), 401, secret="")
    assert rig.rows() == before


@pytest.mark.parametrize(
    ("value", "kind", "tasks"),
    [
        ("Contract", "contractor", []),
        ("Full-time", "employee", []),
        (None, "employee", []),
        ("Full-time contract", "employee", ["details:employment"]),
    ],
)
def test_the_jobs_employment_type_is_the_hires(rig, post, value, kind, tasks):
    post(hired(jobs=[{"name": "Robotics Engineer", "custom_fields": {"employment_type": {"value": value}}}]))
    assert (details(rig)["employment"], rig.tasks(ADA)) == (kind, tasks)
