"""An edit of the company file reaches parked hires at the next nudge, and never moves one by accident."""

import pytest

from dayone.wiring import App
from tests.support.marks import on_both_databases
from tests.support.rig import IT, PEOPLE_OPS, local, text_of

ADA = "ada@example.com"
BERGEN = ["[offices.oslo]", "[offices.bergen]", 'name = "Oslo"', 'name = "Bergen"']


@on_both_databases
def test_a_corrected_time_zone_and_an_earlier_opening_move_the_account(rig):
    rig.journey()
    rig.run_until(local("04-05 12:00"))
    rig.edit_company("America/Chicago", "Europe/London", before='accounts_open_at = "05:00"\n')
    rig.run_until(local("04-07 04:59", "Europe/London"))
    assert rig.accounts()[0]["active"] is False
    rig.nudge(minutes=1)
    assert rig.accounts()[0]["active"] is True


@pytest.mark.parametrize(("old", "new"), [("410 Foundry Lane", "1 New Street"), ('"10:00"', '"10:30"')])
def test_a_new_address_or_agenda_is_mailed_once(rig, old, new):
    rig.journey()
    rig.edit_company(old, new)
    assert [rig.nudge(minutes=1)["resumed"] for _ in range(2)] == [1, 0]
    assert rig.subjects(ADA)[2:] == ["Updated: your first day at Nordlys Robotics"]
    assert new.strip('"') in text_of(rig.mails(ADA)[-1])


def test_a_shorter_retention_reaches_hires_and_held_signals(rig):
    rig.journey()
    rig.run_until(local("04-20 12:00"))
    rig.send("document_signed", hire_id="nobody")
    rig.nudge(days=3)
    rig.edit_company("finished_days = 180", "finished_days = 10\nunmatched_days = 2")
    rig.nudge()
    assert (rig.get("/api/hires/ada").status_code, rig.app.views().unmatched()[0]) == (404, {})


def test_an_edit_that_changes_nothing_for_anyone_sends_and_calls_nothing(rig):
    rig.journey(role="engineer", office="Oslo")
    rig.send("hire_created", hire_id="bob", email="bob@example.com", start_date="2031-03-04")
    rig.nudge()
    before = (len(rig.mails()), rig.directory.calls)
    rig.edit_company(
        "[offices.oslo]",
        "[offices.norway]",
        "[roles.engineer]",
        "[roles.dev]",
        '"Robotics Engineer"',
        '"Engineer"',
    )
    assert rig.nudge(minutes=1)["resumed"] == 2
    assert ((len(rig.mails()), rig.directory.calls), rig.tasks()) == (before, [])


def test_the_previous_deploy_does_not_undo_an_edit_but_a_rollback_does(rig):
    rig.journey()
    rig.nudge()
    previous, environ = rig.app, rig.environ
    rig.edit_company("410 Foundry Lane", "1 New Street")
    rig.nudge()
    assert previous.commands().nudge()["resumed"] == 0
    assert App(environ, rig.clock).commands().nudge()["resumed"] == 1
    assert ["Foundry" in text_of(mail) for mail in rig.mails(ADA)[1:]] == [True, False, True]


@pytest.mark.parametrize("where", [{"office": "Oslo"}, {"country": "NO"}], ids=["named", "inferred"])
def test_a_hire_whose_office_is_gone_keeps_it_and_people_ops_is_told(rig, cli, where):
    rig.journey(2, **where)
    rig.edit_company(*BERGEN, "Verftsbakken 12", "Bryggen 1")
    assert "ada (unknown office)" in cli("doctor")
    rig.nudge()
    assert (rig.tasks(), "Verftsbakken" in text_of(*rig.mails(PEOPLE_OPS))) == (["unknown-office"], True)

    rig.send("hardware_delivered")
    assert "Verftsbakken" in text_of(rig.mails(ADA)[-1])
    assert rig.send("hire_changed", department="Labs", **where)["outcome"] == "applied"
    rig.send("hire_changed", office="bergen")
    assert (rig.tasks(), "Bryggen" in text_of(rig.mails(ADA)[-1]), "ada (" in cli("doctor")) == (
        [],
        True,
        False,
    )


def test_an_office_with_a_new_name_under_the_same_key_is_followed(rig):
    rig.edit_company("[offices.oslo]", "[offices.norway]")
    rig.journey(office="Oslo")
    rig.edit_company('name = "Oslo"', 'name = "Oslo HQ"')
    rig.nudge()
    assert (rig.tasks(), len(rig.mails(ADA))) == ([], 2)


@pytest.mark.parametrize(
    "more", [{}, {"office": "Oslo", "email": None, "start_date": "soon", "reason": "A\nB" * 200, "why": 1}]
)
def test_a_cancellation_is_never_refused(rig, more):
    rig.journey(office="Oslo")
    rig.edit_company(*BERGEN)
    assert rig.post("hire_changed", {"hire_id": "ada", "cancelled": True} | more).json["outcome"] == "applied"
    assert rig.hire()["status"] == "cancelled"


@pytest.mark.parametrize("steps", [1, 2])
def test_a_hire_whose_title_is_gone_keeps_their_groups_and_laptop(rig, cli, steps):
    rig.journey(steps, role="Robotics Engineer")
    rig.edit_company('"Robotics Engineer"', '"Roboticist"')
    assert "ada (unknown role)" in cli("doctor")
    rig.nudge()
    rig.journey()
    assert (rig.groups(*rig.accounts()), rig.tasks()) == ({"everyone", "engineering"}, ["unknown-role"])
    assert "MacBook Pro 14" in text_of(*rig.mails(IT))
    rig.edit_company('"Roboticist"', '"Robotics Engineer"')
    rig.nudge()
    assert rig.tasks() == []
