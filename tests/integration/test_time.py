"""Reminders, escalations, the digest, the first morning and the late laptop.

The clock starts on Monday 3 March 2031, and Ada starts on Monday 7 April.
"""

import pytest

from tests.support.marks import on_both_databases
from tests.support.rig import IT, PEOPLE_OPS, local, text_of

ADA, GRACE = "ada@example.com", "grace@nordlys.example"


@on_both_databases
def test_reminders_climb_from_the_hire_to_people_ops_in_each_ones_hours_and_then_stop(rig, gemini):
    rig.send("hire_created", country="SG", manager_email=GRACE)
    rig.run_until(local("03-28 12:00"))
    assert rig.sent("Reminder") == [
        (local("03-05 09:00", "Asia/Singapore"), ADA),
        (local("03-07 09:00", "Asia/Singapore"), ADA),
        (local("03-11 09:00", "Asia/Singapore"), GRACE),
        (local("03-12 09:00"), PEOPLE_OPS),
    ]
    assert len(gemini.requests) == 1


def test_reminders_skip_local_holidays(rig):
    rig.clock.now = local("04-08 10:00", "Europe/Oslo")  # Norway is off from Thursday 10 to Monday 14 April.
    rig.send("hire_created", country="NO", start_date="2031-06-02")
    rig.run_until(local("04-15 12:00", "Europe/Oslo"))
    assert rig.sent("Påminnelse") == [(local("04-15 08:00", "Europe/Oslo"), ADA)]


def test_reminders_follow_the_company_file_and_stop_once_it_is_done(rig):
    rig.edit_company("every_working_days = 2", "every_working_days = 1")
    rig.send("hire_created")
    rig.run_until(local("03-04 12:00"))
    rig.send("document_signed")
    rig.run_until(local("03-11 12:00"))
    rig.send("hardware_delivered")
    rig.run_until(local("04-30 12:00"))
    assert rig.sent("Reminder: your documents") == [(local("03-04 09:00"), ADA)]
    assert rig.sent("Reminder: has your laptop") == [(local("03-11 09:00"), ADA)]
    assert (len(rig.sent("Reminder")), rig.mails(PEOPLE_OPS)) == (2, [])


def test_days_without_nudges_end_in_one_reminder_in_working_hours(rig):
    rig.send("hire_created")
    rig.clock.now = local("03-17 22:00")
    rig.run_until(local("03-19 16:00"))
    assert rig.sent("Reminder") == [(local("03-18 09:00"), ADA)]


def test_a_refused_reminder_does_not_stop_the_ladder(rig):
    rig.send("hire_created", manager_email=GRACE)
    rig.mailbox.refused.add(GRACE)
    rig.run_until(local("03-28 12:00"))
    assert [to for _, to in rig.sent("Reminder")] == [ADA, ADA, PEOPLE_OPS]


@on_both_databases
def test_an_unready_hire_is_escalated_and_only_hires_at_risk_are_in_the_digest(rig):
    rig.send("hire_created", manager_email=GRACE)
    rig.journey(hire_id="bob", name="Bob Ready", email="bob@example.com")
    rig.send("hire_created", hire_id="cy", name="Cy Later", email="cy@example.com", start_date="2031-09-01")
    rig.run_until(local("04-07 12:00"))

    assert rig.sent("At risk: Ada") == [(local("04-02 09:00"), PEOPLE_OPS), (local("04-02 09:00"), GRACE)]
    assert [at for at, _ in rig.sent("Onboarding digest")] == [
        local(f"04-0{day} 09:00") for day in (2, 3, 4, 7)
    ]
    digest = text_of(rig.mails(PEOPLE_OPS)[-1])
    assert (
        "Ada Lovelace (ada)\n  http://localhost/hires/ada\n  Monday, April 7, 2031: "
        "The documents are not signed." in digest
    )
    assert ("Bob" in digest, "Cy" in digest) == (False, False)


def test_a_hire_added_at_the_last_minute_is_escalated_at_once(rig):
    rig.send("hire_created", start_date="2031-03-04")
    assert rig.sent("At risk") == [(rig.clock(), PEOPLE_OPS)]


@pytest.mark.parametrize(
    ("country", "zone"), [("NO", "Europe/Oslo"), ("US", "America/Chicago"), ("SG", "Asia/Singapore")]
)
def test_the_account_opens_on_the_first_morning_also_after_completion(rig, country, zone):
    assert rig.journey(country=country)["current_step"] == "COMPLETED"
    rig.run_until(local("04-07 05:59", zone))
    assert rig.accounts()[0]["active"] is False
    rig.nudge(minutes=1)
    assert rig.accounts()[0]["active"] is True


def test_an_account_that_will_not_open_is_escalated_and_can_be_opened_by_hand(rig, cli):
    rig.journey()
    rig.directory.fault = 503
    rig.run_until(local("04-07 06:05"))
    assert len(rig.sent("At risk")) == 1
    rig.run_until(local("04-07 12:00"))
    assert (rig.hire()["status"], rig.hire()["blocker"]["task"]) == ("blocked", "failed:activation")
    calls = rig.directory.calls
    cli("close", "ada", "failed:activation", "--reason=Enabled it in the admin console")
    assert (rig.hire()["status"], rig.directory.calls) == ("completed", calls)


def test_day_one_never_waits_for_the_laptop(rig, gemini):
    rig.journey(2)
    rig.run_until(local("04-07 10:00"))
    assert rig.sent("Your first day") == [(local("04-04 09:00"), ADA)]
    assert "Your laptop has not arrived yet" in text_of(rig.mails(ADA)[-2])
    assert rig.sent("To do") == [(local("04-04 09:00"), IT)]
    assert (rig.step(), rig.accounts()[0]["active"]) == ("IT_PROVISIONED", True)

    assert rig.send("hardware_delivered")["current_step"] == "COMPLETED"
    assert (len(rig.sent("Your first day")), rig.sent("Updated"), rig.hire()["tasks"]) == (1, [], [])
    assert len(gemini.requests) == 2


@pytest.mark.parametrize(("hardware", "requests"), [("pickup", 1), ("none", 0)])
def test_without_a_parcel_the_signature_completes_the_hire(rig, hardware, requests):
    assert rig.journey(2, hardware=hardware)["current_step"] == "COMPLETED"
    assert ["prepare for pickup" in text_of(mail) for mail in rig.mails(IT)] == [True] * requests
    assert ("You pick up your laptop" in text_of(rig.mails(ADA)[-1])) == (hardware == "pickup")
