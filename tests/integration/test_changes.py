"""Changed details, cancellations and rehires."""

from concurrent.futures import ThreadPoolExecutor

import icalendar
import pytest

from tests.support.gemini import behave
from tests.support.marks import on_both_databases
from tests.support.rig import IT, JOURNEY, PEOPLE_OPS, local, text_of

ADA = "ada@example.com"


def calendar_entry(mail):
    return icalendar.Calendar.from_ical(next(mail.iter_attachments()).get_content()).events[0]


@on_both_databases
def test_a_later_start_postpones_the_account_and_updates_the_same_calendar_entry(rig):
    rig.journey()
    assert rig.send("hire_changed", start_date="2031-05-05")["outcome"] == "applied"
    old, new = map(calendar_entry, rig.mails(ADA)[1:])
    assert (new["uid"], new["sequence"], new.start) == (old["uid"], old["sequence"] + 1, local("05-05 09:00"))
    rig.run_until(local("05-05 05:59"))
    assert rig.accounts()[0]["active"] is False
    rig.nudge(minutes=1)
    assert rig.accounts()[0]["active"] is True


def test_a_start_postponed_on_the_day_closes_the_account_again(rig):
    rig.journey()
    rig.run_until(local("04-07 08:00"))
    rig.send("hire_changed", start_date="2031-04-14")
    assert rig.accounts()[0]["active"] is False


def test_an_earlier_start_runs_overdue_work_once(rig):
    rig.journey(2)
    rig.send("hire_changed", start_date="2031-03-03")
    rig.settle()
    assert rig.accounts()[0]["active"] is True
    assert [
        len(rig.sent(subject)) for subject in ("Your first day", "At risk", "Updated: laptop", "To do")
    ] == [1] * 4


def test_a_repeated_or_late_change_does_not_undo_a_newer_one(rig):
    rig.send("hire_created")
    rig.send("hire_changed", "first", start_date="2031-05-05")
    rig.send("hire_changed", "second", start_date="2031-06-02")
    assert rig.send("hire_changed", "first", start_date="2031-05-05")["outcome"] == "duplicate"
    rig.send("hire_changed", start_date="2031-07-07", department="Labs", changed_at="2031-03-01T00:00:00Z")
    rig.send("hire_created")
    details = rig.hire()["new_hire_details"]
    assert (details["start_date"], details["department"], rig.hire()["tasks"]) == ("2031-06-02", "Labs", [])


def test_bad_changes_are_refused_and_null_clears_a_field(rig):
    rig.send("hire_created", department="Labs")
    for field, value in [
        ("name", None),
        ("office", "Atlantis"),
        ("cancelled", "no"),
        ("start_date", "2031-02-30"),
    ]:
        response = rig.post("hire_changed", {"hire_id": "ada", field: value})
        assert (response.status_code, response.json["errors"][0]["field"]) == (400, field)
    rig.post("hire_changed", {"hire_id": "ada", "department": None})
    assert "department" not in rig.hire()["new_hire_details"]


def test_a_corrected_address_gets_the_packet_and_voids_old_links(rig, cli):
    rig.send("hire_created", email="typo@example.com")
    old = rig.link("typo@example.com")
    assert rig.client.get(old).status_code == 200
    cli("change", "ada", f"--email={ADA}")
    assert rig.subjects(ADA) == ["Welcome to Nordlys Robotics"]
    assert (rig.client.get(old).status_code, rig.client.get(rig.link()).status_code) == (404, 200)
    assert rig.send("hire_created", hire_id=None)["hire_id"] == "ada"
    assert rig.send("hire_created", hire_id="real-owner", email="typo@example.com")["hire_id"] == "real-owner"


def test_a_changed_role_and_manager_take_effect(rig, gemini):
    rig.journey(2, role="Software Engineer", manager_name="Old Boss", manager_email="old@nordlys.example")
    rig.send(
        "hire_changed",
        role="Product Designer",
        manager_name="Grace Hopper",
        manager_email="grace@nordlys.example",
    )
    [account] = rig.accounts()
    assert (account["title"], rig.groups(account)) == ("Product Designer", {"everyone", "design"})
    assert "MacBook Pro 16" in text_of(rig.mails(IT)[-1])
    rig.run_until(local("04-04 12:00"))
    warned = [to for _, to in rig.sent("Reminder") + rig.sent("At risk")]
    assert [warned.count(f"{who}@nordlys.example") for who in ("old", "grace")] == [0, 2]
    assert rig.subjects("old@nordlys.example")[-1] == "No longer yours: Ada Lovelace"
    assert "with Grace Hopper" in text_of(rig.mails(ADA)[-1])


def test_a_change_never_reopens_an_account_that_it_has_suspended(rig):
    rig.journey()
    rig.run_until(local("04-20 12:00"))
    rig.edit_account(*rig.accounts(), active=False)
    rig.send("hire_changed", department="Labs")
    assert rig.accounts()[0]["active"] is False


@on_both_databases
@pytest.mark.parametrize("steps", [0, 1, 2, 3])
def test_cancelling_at_any_step_ends_everything_and_nothing_revives_the_hire(rig, steps):
    for name in JOURNEY[:steps]:
        rig.send(name)
    before = len(rig.mails(ADA))
    rig.send("hire_changed", cancelled=True)
    late = [rig.send(name)["outcome"] for name in JOURNEY]
    late += [
        rig.send("hire_created", hire_id=None)["outcome"],
        rig.send("hire_changed", start_date="2031-03-04")["outcome"],
    ]
    rig.run_until(local("05-01 12:00"))

    assert late[1:] == ["ignored"] * 4
    assert [(hire["status"], hire["pending_signals"]) for hire in rig.get("/api/hires").json["hires"]] == [
        ("cancelled", [])
    ]
    assert len(rig.mails(ADA)) == before
    assert [account["active"] for account in rig.accounts()] == [False] * (steps >= 2)
    assert [task["task"] for task in rig.hire()["tasks"] if task["owner"] == "it"] == [
        "return-laptop"
    ]  # The late parcel did arrive.


def test_cancelling_disables_an_open_account_even_through_an_outage(rig, cli):
    rig.journey()
    link = rig.link()
    rig.run_until(local("04-07 08:00"))
    rig.directory.fault = 503
    assert "pending" in cli("cancel", "ada", "--reason=Offer withdrawn")
    rig.directory.fault = None
    rig.settle()
    assert (rig.accounts()[0]["active"], rig.client.get(link).status_code) == (False, 404)
    assert "arrange the laptop's return" in text_of(rig.mails(IT)[-1])


@pytest.mark.parametrize("during", ["the model call", "the directory call"])
def test_cancelling_in_the_middle_of_a_step_stops_it_there(rig, gemini, during):
    rig.send("hire_created", start_date="2031-03-03")

    def cancel(*_):
        rig.directory.on_call = lambda _: None
        assert pool.submit(rig.send, "hire_changed", cancelled=True).result()["outcome"] == "pending"

    with ThreadPoolExecutor() as pool:
        if during == "the model call":
            gemini.reply = lambda request: cancel() or behave(request)
        else:
            rig.directory.on_call = cancel
        rig.send("document_signed")
    rig.settle()
    assert (rig.hire()["status"], len(rig.mails(ADA)), rig.sent("Laptop")) == ("cancelled", 1, [])
    assert [account["active"] for account in rig.accounts()] == [False] * (during == "the directory call")


@pytest.mark.parametrize(
    ("verdict", "logins"), [("--approve", ["ada.lovelace"]), ("--deny", ["ada.lovelace", "ada.lovelace2"])]
)
def test_a_rehire_is_a_new_case_and_a_person_decides_on_the_old_account(rig, gemini, cli, verdict, logins):
    rig.journey(2, role="engineer")
    cli("cancel", "ada")
    again = rig.send("hire_created", hire_id=None, start_date="2031-09-01", role="sales")["hire_id"]
    cli("close", again, "rehire", "--approve", "--reason=Hired again")
    assert rig.send("document_signed", hire_id=again)["current_step"] == "DOCUMENTS_SIGNED"
    assert rig.hire(again)["blocker"]["task"] == "reuse-account"
    assert "approved: is required" in cli("close", again, "reuse-account", "--reason=Checked", fails=True)

    cli("close", again, "reuse-account", verdict, "--reason=Checked")
    rig.run_until(local("09-01 07:00"))
    accounts = sorted(rig.accounts(), key=lambda account: account["meta"]["created"])
    assert [account["userName"].partition("@")[0] for account in accounts] == logins
    assert [account["active"] for account in accounts] == [False] * (len(logins) - 1) + [True]
    assert rig.groups(accounts[-1]) == {"everyone", "sales"}
    assert len(gemini.requests) == 4


def test_a_cancelled_id_sent_with_a_new_date_goes_to_a_person(rig):
    rig.send("hire_created")
    rig.send("hire_changed", cancelled=True)
    assert rig.send("hire_created", start_date="2031-09-01")["outcome"] == "ignored"
    assert "under a new id" in text_of(*rig.mails(PEOPLE_OPS))


def test_cancelling_disables_an_account_that_it_enabled_early(rig):
    rig.journey(2)
    rig.edit_account(*rig.accounts(), active=True)
    rig.send("hire_changed", cancelled=True)
    assert rig.accounts()[0]["active"] is False


def test_tasks_for_an_account_made_by_hand_follow_changes_and_hold_erasure(rig, cli):
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey(2, role="sales")
    rig.send("hire_changed", role="designer")
    assert "everyone, design" in rig.hire()["blocker"]["remedy"]
    cli("close", "ada", "create-account", "--reason=Made", "--corporate-email=ada@nordlys.example")
    rig.run_until(local("04-04 12:00"))
    rig.send("hire_changed", start_date="2031-06-02")

    assert "pending" in cli("erase", "ada", "--yes")
    assert "is disabled" in str(rig.hire()["tasks"])
    cli("close", "ada", "return-laptop", "--reason=It is back")
    assert "erased" in cli("close", "ada", *rig.tasks(), "--reason=Disabled")


def test_a_group_that_the_company_file_no_longer_grants_is_left(rig):
    rig.journey(2, role="engineer", department="Labs")
    rig.edit_company('["everyone", "engineering"]', '["everyone"]')
    rig.send("hire_changed", department="")
    assert (rig.groups(*rig.accounts()), "Labs" in str(rig.accounts())) == ({"everyone"}, False)


def test_a_hire_who_no_longer_needs_a_parcel_is_not_blocked_by_a_lost_one(rig):
    rig.journey(2)
    rig.send("hardware_delivered", status="lost")
    rig.send("hire_changed", hardware="pickup")
    assert (rig.hire()["status"], rig.hire()["tasks"]) == ("completed", [])


def test_the_late_laptop_follows_a_moved_start(rig, cli):
    rig.journey(2)
    rig.run_until(local("04-04 12:00"))
    cli("close", "ada", "late-laptop", "--reason=Loan ready")
    rig.send("hire_changed", start_date="2031-06-02")
    assert "has not arrived" not in text_of(rig.mails(ADA)[-1])
    rig.run_until(local("06-02 12:00"))
    assert rig.sent("To do") == [(local("04-04 09:00"), IT), (local("05-30 09:00"), IT)]


def test_a_laptop_that_must_be_shipped_after_all_is_a_task_until_it_arrives(rig):
    rig.journey(2, hardware="pickup")
    rig.send("hire_changed", hardware="ship")
    assert [task["cause"] for task in rig.hire()["tasks"]] == ["The laptop must now be shipped"]
    rig.send("hardware_delivered")
    assert rig.hire()["tasks"] == []
