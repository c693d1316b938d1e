"""No account is made or enabled past a gate."""

import pytest

from dayone.onboarding.messages import FromRecruiting
from tests.support.process import answering, field, results, task, with_process
from tests.support.rig import HIRE, IT, PEOPLE_OPS, body_of, local, text_of

SEEN = field("seen", "choice", options=["Passport", "Share code"])
VISA = task("visa", when={"country": ["GB"]}, due=-5, blocks="account", fields=[SEEN])
CHECK = task("check", after=["signature"], due=-3, blocks="activation")
JONAS = "jonas.lie@nordlys.example"


def test_a_gate_holds_the_account_of_those_it_applies_to_until_it_is_passed(rig):
    with_process(rig, VISA)
    rig.journey(country="GB")
    rig.journey(hire_id="bob", name="Bob Other", email="bob@example.com")
    rig.run_until(local("04-03 12:00"))
    assert [account["displayName"] for account in rig.accounts()] == ["Bob Other"]
    assert (rig.hire()["missing"], rig.hire()["status"]) == (
        [{"what": "Visa", "owner": "people_ops"}],
        "active",
    )
    [warning] = [mail for mail in rig.mails(PEOPLE_OPS) if mail["Subject"].startswith("At risk")]
    assert "Waiting for: Visa (People Ops)" in text_of(warning)

    outcomes = [rig.send("task_done", task="visa", answers={"seen": "passport"})["outcome"] for _ in range(2)]
    assert (outcomes, rig.step(), len(rig.accounts())) == (["applied", "duplicate"], "COMPLETED", 2)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_gate_holds_the_activation_past_the_start_and_the_hire_is_not_ready(rig, cli, by_hand):
    with_process(rig, CHECK)
    if by_hand:
        rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey()
    if by_hand:
        cli("close", "ada", "create-account", "--corporate-email", "ada@nordlys.example", "--reason", "Made")
    rig.run_until(local("04-08 12:00"))

    def is_enabled():
        return "activation" in rig.tasks() if by_hand else rig.accounts()[0]["active"]

    assert (rig.step(), rig.hire()["ready"], is_enabled()) == ("COMPLETED", False, False)
    assert "Everything is ready" not in rig.client.get(rig.link()).text
    assert "not ready" in cli("list")
    assert "Ada" not in rig.visitor(PEOPLE_OPS).get("/?show=Ready").text
    rig.send("task_done", task="check")
    assert (rig.hire()["ready"], is_enabled()) == (True, True)


@pytest.mark.parametrize("approved", [True, False])
def test_a_failure_blocks_the_hire_until_people_ops_and_nobody_else_decides(rig, approved):
    with_process(rig, CHECK)
    rig.journey()
    rig.send("task_done", task="check")
    rig.send("task_done", task="check", result="failed", reason="A record was found")
    assert rig.send("task_done", task="check")["outcome"] == "ignored"
    rig.run_until(local("04-08 12:00"))
    assert (rig.hire()["blocker"]["task"], rig.accounts()[0]["active"]) == ("gate-failed:check", False)
    assert "record" not in rig.client.get(rig.link()).text

    answer = {"task": "gate-failed:check", "approved": approved, "reason": "We have talked"}
    assert [rig.visitor(who).post("/hires/ada/close", **answer).status_code for who in (IT, JONAS)] == [
        403
    ] * 2
    rig.visitor(PEOPLE_OPS).post("/hires/ada/close", **answer)
    rig.send("task_done", task="check", result="failed", reason="A record was found")
    ending = ("completed", True) if approved else ("cancelled", False)
    assert (rig.hire()["status"], rig.accounts()[0]["active"]) == ending


def test_only_its_owner_and_people_ops_pass_skip_or_reassign_a_gate(rig):
    with_process(rig, CHECK)
    rig.journey()
    for who in (IT, JONAS):
        staff = rig.visitor(who)
        assert staff.post("/hires/ada/finish", **answering("check")).status_code == 403
        for spelt in ("check", "check ", "\u00a0check/1"):
            assert staff.post("/hires/ada/close", task=spelt, reason="R").status_code == 403
            assert staff.post("/hires/ada/tasks", action="skip", task=spelt, reason="R").status_code == 403
        assert "said=gone" in staff.post("/mine", **answering("check")).location
    rig.client.post(rig.link() + "/task", data=answering("check"))
    assert results(rig) == {"check": None}
    rig.visitor(PEOPLE_OPS).post("/hires/ada/finish", **answering("check"))
    assert results(rig) == {"check": "done"}


def test_a_result_that_comes_early_is_held_and_nobody_is_asked(rig):
    with_process(rig, CHECK, VISA)
    assert rig.send("task_done", task="visa", answers={"seen": "Passport"})["outcome"] == "held"
    rig.send("hire_created", country="GB")
    assert rig.send("task_done", task="check")["outcome"] == "held"
    rig.send("document_signed")
    assert (rig.step(), rig.tasks(), rig.sent("To do")) == ("IT_PROVISIONED", [], [])


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ({"task": "vsia"}, "task: must be one of delivery, visa"),
        ({"task": "visa"}, "answers.seen: is required"),
        (
            {"task": "visa", "answers": {"seen": "Licence"}},
            "answers.seen: must be one of Passport, Share code",
        ),
        ({"task": "visa", "answers": {"seen": "Passport", "scan": "x"}}, "answers.scan: is not a field"),
    ],
)
def test_a_result_that_does_not_fit_is_refused_and_stores_nothing(rig, body, told):
    with_process(rig, VISA)
    response = rig.post("task_done", body_of("task_done", **body))
    assert (response.status_code, told in response.text, rig.rows()["signals"]) == (400, True, [])


def test_a_gate_that_comes_to_apply_holds_what_has_not_happened_yet(rig):
    with_process(rig, VISA)
    rig.journey()
    rig.send("hire_changed", country="GB")
    rig.run_until(local("04-08 12:00"))
    assert rig.accounts()[0]["active"] is False
    rig.send("hire_changed", country="US")
    assert (rig.accounts()[0]["active"], rig.tasks()) == (True, [])


def test_it_is_told_when_a_gate_overtakes_what_it_was_asked_to_do_by_hand(rig, cli):
    with_process(rig, VISA)
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey()
    rig.send("hire_changed", country="GB")
    assert "Do not make the account yet" in text_of(rig.mails(IT)[-1])
    rig.send("task_done", task="visa", answers={"seen": "Passport"})
    cli("close", "ada", "create-account", "--corporate-email", "ada@nordlys.example", "--reason", "Made")
    rig.run_until(local("04-04 12:00"))
    assert "is enabled from" in text_of(rig.mails(IT)[-1])
    rig.send("task_done", task="visa", result="failed")
    assert "ada@nordlys.example is disabled" in text_of(rig.mails(IT)[-1])


def test_a_gate_that_came_too_late_holds_once_the_start_has_moved(rig):
    rig.journey()
    rig.run_until(local("04-08 12:00"))
    with_process(rig, CHECK)
    rig.nudge()
    assert results(rig) == {"check": "lapsed"}
    rig.send("hire_changed", start_date="2031-04-14")
    rig.run_until(local("04-15 12:00"))
    assert (rig.tasks(), rig.accounts()[0]["active"]) == (["check"], False)


def test_an_employee_who_moves_under_a_gate_is_checked_and_keeps_the_account(rig):
    with_process(rig, VISA)
    rig.journey()
    rig.run_until(local("04-08 12:00"))
    rig.send("hire_changed", country="GB")
    assert (rig.tasks(), rig.accounts()[0]["active"]) == (["visa"], True)


def test_no_account_is_made_while_it_is_unknown_whether_a_gate_applies(rig):
    with_process(rig, VISA)
    rig.app.commands().submit(FromRecruiting.parse(HIRE | {"office": "London HQ"}), sender="test")
    rig.send("document_signed")
    assert (rig.accounts(), rig.hire()["blocker"]["task"].partition("/")[0]) == ([], "unknown-office")
    rig.send("hire_changed", office="austin")
    assert len(rig.accounts()) == 1


def test_every_new_failure_reaches_people_ops_even_of_a_gate_that_does_not_apply(rig, cli):
    with_process(rig, VISA)
    rig.journey()
    for reason in ("A mismatch", "A forgery"):
        assert rig.send("task_done", task="visa", result="failed", reason=reason)["outcome"] == "applied"
        assert reason in text_of(rig.mails(PEOPLE_OPS)[-1])
        cli("close", "ada", rig.hire()["blocker"]["task"], "--approve", "--reason", "Explained")


def test_people_ops_is_asked_about_a_hire_whom_a_gate_never_let_in(rig):
    with_process(rig, CHECK)
    rig.journey()
    rig.run_until(local("04-23 12:00"))
    assert rig.tasks() == ["check", "not-started"]
