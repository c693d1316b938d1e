"""Doubtful input waits for a person."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from dayone.onboarding.lifecycle import doubts
from dayone.onboarding.messages import HireChanged
from tests.support.marks import on_both_databases
from tests.support.rig import HIRE, MONDAY, PEOPLE_OPS, PLAIN, hidden, local, text_of

ADA, COMPANY = "ada@example.com", Company.load(PLAIN)
BOB = {"hire_id": "bob", "name": "Bob Other", "email": "bob@example.com"}


@given(st.dates(date(2029, 1, 1), date(2034, 1, 1)))
def test_a_date_is_doubtful_more_than_14_days_back_or_18_months_ahead(day):
    found = " ".join(doubts.about(Hire(**HIRE | {"start_date": day}), ["start_date"], COMPANY, MONDAY))
    assert ("more than" in found) == (not date(2031, 2, 17) <= day <= date(2032, 9, 3))
    assert "day off" in found or day.weekday() < 5


@pytest.mark.parametrize("start_date", ["2030-04-08", "2033-04-07"])
def test_a_doubtful_date_by_webhook_is_stored_and_holds_everything_until_it_is_corrected(rig, start_date):
    assert (
        rig.journey(start_date=start_date, manager_email="grace@nordlys.example")["current_step"] == "START"
    )
    rig.run_until(local("03-06 12:00"))
    assert (rig.hire()["blocker"]["task"], rig.accounts()) == ("start-date", [])
    assert {mail["To"] for mail in rig.mails()} == {PEOPLE_OPS}
    assert rig.send("hire_changed", start_date="2031-04-07")["current_step"] == "COMPLETED"
    assert (rig.tasks(), rig.accounts()[0]["active"]) == ([], False)


def test_a_change_to_last_year_opens_no_account_until_it_is_confirmed(rig, cli):
    rig.journey()
    rig.send("hire_changed", start_date="2030-04-08")
    rig.run_until(local("04-20 12:00"))
    assert (rig.accounts()[0]["active"], len(rig.mails(ADA))) == (False, 2)
    assert "change the date" in cli("close", "ada", "start-date", "--deny", "--reason=Wrong", fails=True)
    cli("close", "ada", "start-date", "--reason=It is so")
    assert rig.accounts()[0]["active"] is True


def test_a_doubtful_date_locks_no_employee_out(rig):
    rig.journey()
    rig.run_until(local("04-20 12:00"))
    rig.send("hire_changed", start_date="2041-04-07")
    assert (rig.accounts()[0]["active"], rig.tasks()) == (True, ["start-date"])


@pytest.mark.parametrize(
    ("start_date", "doubt"), [("2030-04-08", "more than 14 days ago"), ("2031-05-26", "is a day off")]
)
@pytest.mark.parametrize("path", ["/add", "/hires/ada/change"])
def test_a_form_asks_first_and_the_answer_holds_for_that_date_only(rig, path, start_date, doubt):
    staff, fields = rig.visitor(PEOPLE_OPS), HIRE if path == "/add" else {}
    if not fields:
        rig.send("hire_created")
    rows = rig.rows()
    page = staff.post(path, **fields | {"start_date": start_date}).text
    seen = page.partition('name="seen" value="')[2][:16]
    assert "is more than" in staff.post(path, **fields | {"start_date": "2020-01-06"}, seen=seen).text
    assert (doubt in page, rig.rows()) == (True, rows)
    assert staff.post(path, **fields | {"start_date": start_date}, seen=seen).status_code == 303
    assert (rig.hire()["new_hire_details"]["start_date"], rig.tasks()) == (start_date, [])


def test_a_script_that_does_not_confirm_gets_the_blocker(rig, cli):
    add = ["add", "--name=Ada", "--start-date=2030-04-08"]
    assert "Blocked: The start date" in cli(*add, "--email=a@example.com")
    assert "WELCOME_SENT" in cli(*add, "--email=b@example.com", "--yes")


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize(
    ("answer", "status", "mails"), [("--approve", "active", 2), ("--deny", "cancelled", 1)]
)
def test_a_withdrawn_candidate_gets_no_mail_until_the_rehire_is_confirmed(
    rig, cli, erased, answer, status, mails
):
    rig.send("hire_created")
    cli("erase", "ada", "--yes") if erased else cli("cancel", "ada")
    rig.send("hire_created", hire_id="again")
    rig.run_until(local("04-10 12:00"))
    assert (rig.hire("again")["blocker"]["task"], len(rig.mails(ADA))) == ("rehire", 1)
    cli("close", "again", "rehire", answer, "--reason=Asked them")
    assert (rig.hire("again")["status"], len(rig.mails(ADA))) == (status, mails)


@pytest.mark.parametrize("ids", [("ada", "bob"), (None, None), ("ada", None)])
def test_two_people_with_one_address_stay_two_hires(rig, cli, ids):
    first = rig.send("hire_created", hire_id=ids[0])["hire_id"]
    link = rig.link()
    second, again = (rig.send("hire_created", hire_id=ids[1], name="Bob Other")["hire_id"] for _ in range(2))
    assert (second != first, second == again, rig.tasks(second)) == (True, True, ["shared-address"])
    assert "stands while" in cli("close", second, "shared-address", "--reason=Fine", fails=True)

    assert rig.send("hire_changed", hire_id=second, email="bob@example.com")["current_step"] == "WELCOME_SENT"
    assert (rig.client.get(link).status_code, len(rig.mails(ADA)), rig.tasks(first)) == (200, 1, [])
    assert "Bob Other" in rig.client.get(rig.link("bob@example.com")).text


def test_the_second_person_goes_on_once_the_first_ones_address_is_corrected(rig, cli):
    rig.send("hire_created", email="bob@example.com")
    rig.send("hire_created", **BOB)
    rig.send("hire_changed", email=ADA)
    assert "WELCOME_SENT" in cli("close", "bob", "shared-address", "--reason=The other was wrong")


def test_the_portal_of_a_hire_on_hold_shows_no_doubtful_date_and_asks_for_nothing(rig):
    rig.send("hire_created")
    rig.send("hire_changed", start_date="2030-04-08")
    page = rig.client.get(rig.link()).text
    assert ("checking your details" in page, "2030" in page) == (True, False)
    assert (page.count("<form"), f'action="{rig.link()}/close"' in page) == (1, True)


def test_an_address_cannot_be_set_to_another_hires(rig):
    rig.send("hire_changed", hire_id="bob", email=ADA, department="Labs")  # Early, so no door could check it.
    rig.send("hire_created")
    rig.send("hire_created", **BOB)
    assert (
        rig.hire("bob")["new_hire_details"].items() >= {"email": BOB["email"], "department": "Labs"}.items()
    )
    assert rig.tasks("bob") == ["address-taken"]
    refusal = rig.post("hire_changed", {"hire_id": "bob", "email": "ADA@example.com"})
    assert (refusal.status_code, refusal.json["detail"]) == (400, "email: belongs to another hire: ada")


@on_both_databases
def test_two_hires_changed_to_one_address_at_once_do_not_both_get_it(rig):
    rig.send("hire_created")
    rig.send("hire_created", **BOB)
    with ThreadPoolExecutor() as pool:
        for hire_id in ("ada", "bob"):
            pool.submit(rig.post, "hire_changed", {"hire_id": hire_id, "email": "both@example.com"})
    rig.settle()
    assert len({hire["new_hire_details"]["email"] for hire in rig.app.views().everyone()}) == 2


@pytest.mark.parametrize(
    ("action", "change"),
    [
        ("sign", {"email": "right@example.com"}),
        ("laptop", {"email": "right@example.com"}),
        ("sign", {"name": "Kim"}),
    ],
)
def test_what_the_hire_does_is_checked_again_when_it_is_applied(rig, action, change):
    rig.journey(1 if action == "sign" else 2)
    link, step = rig.link(), rig.step()
    form = {"typed_name": "Ada Lovelace", "confirmed": "yes", **hidden(rig.client.get(link).text)}
    rig.app.commands().enqueue(HireChanged(hire_id="ada", **change), sender="staff", delivery_id=None)
    rig.client.post(f"{link}/{action}", data=form)
    assert (rig.step(), "Ignored" in rig.timeline()) == (step, True)


def test_people_ops_hears_once_of_each_held_signal(rig):
    rig.journey()
    rig.send("hire_changed", hire_id="Ada", cancelled=True)
    rig.send("document_signed", hire_id="bob")
    rig.nudge(minutes=1)
    rig.send("hire_created", **BOB)
    rig.mailbox.fault = "busy"
    rig.nudge(minutes=5)
    rig.mailbox.fault = None
    rig.run_until(local("03-05 12:00"))
    assert "There is a hire with the id ada." in text_of(*rig.mails(PEOPLE_OPS))
    rig.send("hardware_delivered", hire_id="Ada")
    rig.run_until(local("03-07 12:00"))
    assert rig.subjects(PEOPLE_OPS) == [
        "Held: a cancellation for the unknown hire Ada",
        "Held: hardware_delivered (delivered) for the unknown hire Ada",
    ]


def test_the_console_pages_through_all_held_signals(rig, monkeypatch):
    monkeypatch.setattr("dayone.onboarding.views.PAGE_SIZE", 2)
    for hire_id in "abc":
        rig.send("hire_changed", hire_id=hire_id, cancelled=True)
    staff = rig.visitor(PEOPLE_OPS)
    assert "/tasks?unmatched_after=b" in staff.get("/tasks").text
    assert "<td>c</td><td>a cancellation" in staff.get("/tasks?unmatched_after=b").text


def test_a_cancellation_that_comes_before_its_hire_opens_no_task(rig):
    rig.send("hire_changed", cancelled=True)
    rig.send("hire_created", role="Wizard")
    rig.settle()
    assert (rig.hire()["status"], rig.tasks(), rig.mails()) == ("cancelled", [], [])


def test_changes_keep_their_order_when_the_senders_clock_is_fast(rig):
    def change(department, seconds):
        rig.send(
            "hire_changed",
            department=department,
            changed_at=(MONDAY + timedelta(seconds=seconds)).isoformat(),
        )
        rig.clock.advance(seconds=4)
        return rig.hire()["new_hire_details"]["department"]

    rig.send("hire_created")
    assert [change("Newer", 10), change("Older", 5)] == ["Newer", "Newer"]
    assert [change("Next year", 365 * 86400), change("Then", 30)] == ["Next year", "Then"]
