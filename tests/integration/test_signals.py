"""Repeated, early and late signals end as one orderly run does."""

import itertools

import pytest

from tests.support.marks import on_both_databases
from tests.support.rig import JOURNEY, PEOPLE_OPS, text_of


@on_both_databases
@pytest.mark.parametrize("order", list(itertools.permutations(JOURNEY)), ids="-".join)
def test_any_order_of_signals_completes_the_hire_once(rig, order):
    for name in [*order, *order]:
        rig.send(name)
    assert rig.step() == "COMPLETED"
    assert (len(rig.accounts()), len(rig.mails("ada@example.com")), len(rig.mails())) == (1, 2, 3)


@on_both_databases
def test_a_repeated_signature_after_completion_changes_nothing(rig):
    rig.send("hire_created")
    rig.send("document_signed", "msg_1")
    rig.send("hardware_delivered")
    rows, hire = rig.rows(), rig.hire()

    duplicate = {"hire_id": "ada", "current_step": "COMPLETED", "outcome": "duplicate"}
    assert rig.send("document_signed", "msg_1") == duplicate
    assert rig.rows() == rows
    assert rig.send("document_signed", "msg_2") == duplicate
    assert (rig.hire(), len(rig.mails())) == (hire, 3)


def test_a_parcel_before_the_signature_is_held_and_applied_later(rig):
    rig.send("hire_created")
    assert rig.send("hardware_delivered") == {
        "hire_id": "ada",
        "current_step": "WELCOME_SENT",
        "outcome": "held",
    }
    assert (rig.hire()["pending_signals"], rig.accounts()) == (["document_signed"], [])
    assert rig.send("document_signed")["current_step"] == "COMPLETED"


def test_a_signature_before_the_hire_exists_is_held_and_applied_later(rig):
    assert rig.send("document_signed") == {"hire_id": "ada", "current_step": None, "outcome": "held"}
    assert (rig.get("/api/hires/ada").status_code, rig.get("/api/hires").json["hires"]) == (404, [])
    assert rig.send("hire_created") == {
        "hire_id": "ada",
        "current_step": "IT_PROVISIONED",
        "outcome": "applied",
    }


def test_the_bodies_of_googles_sample_work_as_they_are(rig):
    rig.send("hire_created")
    rig.post("document_signed", {"user_id": "hr", "session_id": "ada"})
    reply = rig.post("hardware_delivered", {"user_id": "hr", "session_id": "ada", "tracking_id": "1Z9"})
    assert reply.json["current_step"] == "COMPLETED"


@on_both_databases
def test_the_same_person_sent_twice_is_one_hire(rig):
    first = rig.send("hire_created", hire_id=None)
    again = first | {"outcome": "duplicate"}
    assert rig.send("hire_created", hire_id=None, email="ADA@Example.com") == again
    assert rig.send("hire_created", hire_id="from-the-ats") == again
    assert (len(rig.get("/api/hires").json["hires"]), len(rig.mails())) == (1, 1)


def test_signals_under_a_persons_second_id_reach_the_one_hire(rig):
    rig.send("hire_created")
    rig.send("document_signed", hire_id="other")
    assert rig.send("hire_created", hire_id="other")["current_step"] == "IT_PROVISIONED"
    assert rig.send("hardware_delivered", hire_id="other")["hire_id"] == "ada"
    assert rig.get("/api/hires/other").json["current_step"] == "COMPLETED"


def test_a_hire_sent_again_with_other_details_goes_to_a_person(rig):
    rig.send("hire_created")
    assert rig.send("hire_created", hire_id=None, start_date="2031-05-05")["outcome"] == "duplicate"
    assert rig.hire()["new_hire_details"]["start_date"] == "2031-04-07"
    assert "start date is 2031-05-05" in text_of(*rig.mails(PEOPLE_OPS))


def test_a_nudge_touches_no_waiting_hire(rig):
    rig.journey(1)
    rig.nudge()
    rows = rig.rows()
    assert rig.nudge(minutes=5)["resumed"] == 0
    assert rig.rows() == rows
