"""Nothing fails in silence."""

import asyncio
import json

import pytest

from dayone.durable import run_sync
from dayone.durable.storage.records import Signal
from tests.support.marks import on_both_databases
from tests.support.rig import IT, PEOPLE_OPS, hidden, local, text_of

ADA, GRACE = "ada@example.com", "grace@nordlys.example"


def test_closing_an_old_task_never_closes_a_newer_one(rig, cli):
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey()
    cli("close", "ada", "create-account", "--reason=Made", "--corporate-email=ada@nordlys.example")
    rig.run_until(local("04-04 12:00"))
    [enable] = rig.tasks()
    rig.send("hire_changed", start_date="2031-06-02")
    assert "activation/2 (Disable by hand)" in cli("close", "ada", enable, "--reason=Enabled it", fails=True)
    assert "Task: activation/2" in text_of(rig.mails(IT)[-1])


@pytest.mark.parametrize("nudged", [False, True])
def test_a_failed_disable_neither_stands_for_the_later_enable_nor_holds_it_up(rig, cli, nudged):
    rig.journey()
    rig.run_until(local("04-07 08:00"))
    rig.directory.fault = 403
    rig.send("hire_changed", start_date="2031-04-08")
    rig.directory.fault = None
    rig.edit_account(*rig.accounts(), active=False)
    if nudged:
        rig.run_until(local("04-08 06:00"))
    else:
        rig.clock.now = local("04-08 07:00")
        cli("close", "ada", "failed:activation", "--reason=Disabled it")
    assert (rig.accounts()[0]["active"], rig.tasks()) == (True, [])


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("MAIL", "550 sending limit exceeded"),
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("DATA", "554 Rejected"),
    ],
)
def test_only_a_refused_recipient_drops_a_mail(rig, command, reply):
    rig.send("hire_created", start_date="2031-03-10", manager_email=GRACE)
    rig.mailbox.replies = {command: reply}
    rig.run_until(local("03-05 15:00"))
    rig.mailbox.replies = {}
    rig.run_until(local("03-05 16:59"))
    assert ([to for _, to in rig.sent("Reminder")], [to for _, to in rig.sent("At risk")].count(GRACE)) == (
        [ADA],
        1,
    )


def test_a_mistake_in_a_template_drops_no_reminder(rig):
    (folder := rig.folder / "ours" / "en").mkdir(parents=True)
    (folder / "reminder.txt").write_text("Reminder\n\n{{ hire.nmae }}")
    rig.edit_company(before='templates = "ours"\n')
    rig.send("hire_created")
    rig.run_until(local("03-05 10:00"))
    (folder / "reminder.txt").unlink()
    rig.configure()
    rig.run_until(local("03-05 16:00"))
    assert len(rig.sent("Reminder")) == 1


@pytest.mark.parametrize(("fault", "within"), [(503, "04-09 13:20"), (403, "04-10 12:00")])
def test_accounts_open_by_themselves_after_a_long_outage(rig, fault, within):
    rig.journey()
    rig.run_until(local("04-07 05:00"))
    rig.directory.fault, calls = fault, rig.directory.calls
    rig.run_until(local("04-09 12:00"))
    assert (rig.tasks(), len(rig.sent("Blocked")), rig.directory.calls - calls < 65) == (
        ["failed:activation"],
        1,
        True,
    )
    rig.directory.fault = None
    rig.run_until(local(within))
    assert (rig.accounts()[0]["active"], rig.tasks()) == (True, [])


@on_both_databases
@pytest.mark.parametrize("through", ["the command", "the console"])
def test_all_failed_work_can_be_retried_at_once(rig, cli, through):
    rig.journey(hire_id="fine", email="fine@example.com")
    for hire_id, rig.directory.fault in (("blocked", 403), ("backing-off", 503)):
        rig.journey(2, hire_id=hire_id, email=f"{hire_id}@example.com")
    rig.directory.fault = None
    if through == "the command":
        assert "Hires with failed work: 2" in cli("retry", "--all")
    else:
        assert "Retry all failed work (2)" in rig.visitor(IT).get("/tasks").text
        rig.visitor(IT).post("/retry")
        rig.nudge()
    assert [rig.step(one) for one in ("blocked", "backing-off")] == ["IT_PROVISIONED"] * 2
    assert "Retry all" not in rig.visitor(IT).get("/tasks").text


@pytest.mark.parametrize(
    ("kind", "payload"), [("from_the_future", {}), ("hire_changed", {"start_date": 7.5})]
)
def test_a_signal_that_cannot_be_applied_is_set_aside_and_the_next_one_counts(rig, kind, payload):
    rig.journey(2)
    rig.store.receive("ada", Signal("odd", kind, payload, "test", rig.clock()), take_lease=False)
    assert rig.send("hardware_delivered")["current_step"] == "COMPLETED"
    assert (rig.tasks(), kind in text_of(*rig.mails(PEOPLE_OPS))) == (["set-aside:odd"], True)
    assert rig.send("hire_changed", cancelled=True)["outcome"] == "applied"


@on_both_databases
@pytest.mark.parametrize("damage", [{"new_hire_details": 7}, {"version": 99}, {"current_step": "X"}, None])
def test_an_unreadable_hire_is_flagged_and_hides_no_other(rig, cli, damage):
    rig.send("hire_created", role="Wizard")
    rig.send("hire_created", hire_id="bob", name="Bob Other", email="bob@example.com", role="Wizard")
    state = rig.app.views().stored("ada")[1]

    rig.store_state("ada", state | damage if damage else {})
    for path in ("/", "/tasks", "/hires.csv", "/api/hires"):
        page = rig.visitor(PEOPLE_OPS).get(path)
        assert (page.status_code, "Bob Other" in page.text, "ire ada" in page.text) == (200, True, True), path
    assert ("Bob Other" in cli("list"), "ada (cannot be read)" in cli("doctor")) == (True, True)
    assert json.loads(cli("export", "ada"))["signals"]
    assert rig.send("hire_changed", cancelled=True)["outcome"] == "pending"
    rig.nudge()
    assert "ire ada" in text_of(rig.mails(PEOPLE_OPS)[-1])

    rig.store_state("ada", state)
    rig.nudge(minutes=15)
    assert rig.hire()["status"] == "cancelled"


def test_erasure_waits_for_the_laptop_and_says_so(rig, cli):
    rig.journey()
    assert "pending" in cli("erase", "ada", "--yes")
    rig.run_until(local("03-06 12:00"))
    assert "the laptop must come back" in text_of(rig.mails(PEOPLE_OPS)[-1])
    assert "is erased as soon as" in rig.visitor(IT).get("/hires/ada").text
    assert "erased" in cli("close", "ada", "return-laptop", "--reason=It is back")


def test_erasure_waits_for_the_signed_copy(rig, cli):
    rig.send("hire_created", hardware="none")
    link, rig.mailbox.fault = rig.link(), "busy"
    rig.client.post(f"{link}/sign", data={"typed_name": "Ada Lovelace", **hidden(rig.client.get(link).text)})
    assert "pending" in cli("erase", "ada", "--yes")
    rig.mailbox.fault = None
    rig.settle()
    assert (rig.subjects(PEOPLE_OPS), rig.get("/api/hires/ada").status_code) == (
        ["Signed: Ada Lovelace"],
        404,
    )


def test_erasing_on_the_start_date_says_that_the_account_stays_enabled(rig, cli):
    rig.journey()
    rig.run_until(local("04-07 11:00"))
    said = "ada.lovelace@nordlys.example stays enabled"
    assert said in rig.visitor(PEOPLE_OPS).get("/hires/ada").text
    assert said in cli("erase", "ada", "--yes")
    assert (said in text_of(rig.mails(IT)[-1]), rig.get("/api/hires/ada").status_code) == (True, 404)


def test_it_is_not_told_that_an_account_stays_enabled_before_it_is(rig, cli):
    rig.journey()
    rig.run_until(local("04-07 03:00"))
    cli("erase", "ada", "--yes")
    rig.run_until(local("04-07 07:00"))
    assert rig.sent("Still enabled") == [(local("04-07 06:00"), IT)]


def test_people_ops_is_asked_about_a_hire_who_never_signs_and_then_retention_runs(rig):
    rig.send("hire_created")
    rig.run_until(local("05-30 12:00"))
    assert (rig.tasks(), rig.sent("Onboarding digest")[-1][0]) == (["not-started"], local("04-18 09:00"))
    assert "erased on 2031-10-04" in rig.hire()["tasks"][0]["remedy"]
    assert [rig.nudge(days=days)["resumed"] for days in (126, 2)] == [0, 1]
    assert rig.get("/api/hires/ada").status_code == 404


def test_a_managers_search_does_not_match_the_personal_address(rig):
    rig.send("hire_created", email="secret@example.com", manager_email=GRACE)
    assert ["Ada Lovelace" in rig.visitor(who).get("/?q=secret").text for who in (GRACE, IT)] == [False, True]
    assert "Ada Lovelace" in rig.visitor(GRACE).get("/?q=lovelace").text


def test_a_copied_cookie_is_no_use_after_signing_out(rig):
    staff, thief = rig.visitor(PEOPLE_OPS), rig.visitor()
    thief.client.set_cookie("dayone", staff.client.get_cookie("dayone").value)
    assert thief.get("/").status_code == 200
    staff.post("/sign-out")
    rig.configure()
    assert [thief.get(path).status_code for path in ("/", "/api/hires")] == [302, 401]
    assert [rig.visitor(who).get("/").status_code for who in (PEOPLE_OPS, IT)] == [200, 200]


def test_events_grow_in_step_with_a_hires_tasks(rig):
    rig.send("hire_created")
    sizes = []
    for numbers in (range(20), range(20, 40)):
        for number in numbers:
            rig.send("hire_created", department=f"Team {number}")
        sizes.append(len(str(rig.rows()["events"])))
    assert (len(rig.tasks()), sizes[1] < 2.05 * sizes[0]) == (40, True)


def test_a_loop_is_kept_and_left_clean_when_its_work_raises():
    seen = []

    async def fail():
        seen.append((asyncio.get_running_loop(), asyncio.create_task(asyncio.sleep(60))))
        raise ValueError("No")

    for _ in range(2):
        with pytest.raises(ValueError, match="No"):
            run_sync(fail())
    assert (seen[0][0] is seen[1][0], [task.cancelled() for _, task in seen]) == (True, [True, True])
