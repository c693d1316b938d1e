"""Tasks in time: opening, chasing, escalating and withdrawing. Ada starts on Monday 7 April."""

import pytest

from dayone.onboarding.messages import Erase, HireCreated
from tests.support.process import (
    FACILITIES,
    GRACE,
    MANAGED,
    SAM,
    answering,
    field,
    own_page,
    results,
    task,
    task_mails,
    with_process,
)
from tests.support.rig import HIRE, PEOPLE_OPS, local, text_of

BADGE = task("badge", "facilities", after=["account"], opens=-10, due=-5)
KIM = "kim@nordlys.example"


def said(rig, to):
    mails = zip(rig.mailbox.times, rig.mailbox.messages(), strict=True)
    return [(at, mail["Subject"].partition(":")[0]) for at, mail in mails if mail["To"] == to]


def test_a_task_is_mailed_when_it_opens_chased_and_escalated_before_day_one(rig):
    with_process(rig, FACILITIES, BADGE)
    rig.journey()
    assert (rig.tasks(), rig.hire()["ready"]) == ([], True)
    rig.run_until(local("04-04 12:00"))
    reminders = [(local(f"{day} 09:00"), "Reminder") for day in ("03-28", "04-01", "04-03")]
    assert said(rig, SAM) == [(local("03-24 09:00"), "To do"), *reminders]
    assert rig.sent("Not done") == [(local("04-01 09:00"), PEOPLE_OPS)]
    assert (rig.hire()["ready"], rig.hire()["missing"]) == (False, [{"what": "Badge", "owner": "facilities"}])
    assert "Badge" in rig.visitor(PEOPLE_OPS).get("/").text
    assert [hire["hire_id"] for hire in rig.get("/api/hires?status=completed").json["hires"]] == ["ada"]

    assert rig.client.post(own_page(rig, SAM), data=answering("badge")).status_code == 303
    assert (results(rig), rig.hire()["ready"]) == ({"badge": "done"}, True)
    assert f"Badge: done' by '{SAM}" in "".join(f"{e['what']}' by '{e['by']}" for e in rig.hire()["timeline"])


def test_tasks_follow_the_start_date_and_whoever_was_asked_hears_of_it(rig):
    with_process(rig, FACILITIES, BADGE, task("flowers", "facilities", opens=-1, due=0))
    rig.journey()
    rig.run_until(local("03-25 12:00"))
    rig.send("hire_changed", start_date="2031-04-21")
    assert "Badge, for Ada Lovelace: due Monday, April 14" in text_of(rig.mails(SAM)[-1])
    rig.send("task_done", task="badge")
    rig.run_until(local("04-18 12:00"))
    assert said(rig, SAM)[1:] == [(local("03-25 12:00"), "New date"), (local("04-18 09:00"), "To do")]


def test_a_person_with_many_tasks_for_many_hires_gets_one_mail(rig):
    with_process(rig, FACILITIES, *(task(key, "facilities", opens=-10, due=-5) for key in ("badge", "desk")))
    for number in range(12):
        rig.send("hire_created", hire_id=f"h{number}", name=f"Hire {number}", email=f"h{number}@example.com")
    rig.run_until(local("03-28 12:00"))
    assert [text_of(mail).count("\n- ") for mail in rig.mails(SAM)] == [24, 24]
    assert rig.subjects(SAM) == ["To do: onboarding of 12 hires", "Reminder: onboarding of 12 hires"]
    assert rig.client.get(own_page(rig, SAM)).text.count("Mark as done") == 24


def test_a_cohort_that_is_added_at_once_costs_its_team_two_mails(rig):
    with_process(rig, FACILITIES, task("badge", "facilities"))
    for number in range(12):
        hire = HIRE | {"hire_id": f"h{number}", "email": f"h{number}@example.com"}
        rig.app.commands().enqueue(HireCreated.parse(hire), sender="test", delivery_id=None)
    rig.settle()
    assert len(rig.mails(SAM)) <= 2
    assert sum(text_of(mail).count("\n- ") for mail in rig.mails(SAM)) == 12


@pytest.mark.parametrize("how", ["cancel", "erase"])
def test_cancelling_withdraws_tasks_and_tells_only_those_who_were_asked(rig, how):
    with_process(rig, FACILITIES, BADGE, task("plan", "manager"), task("photo", "hire"))
    rig.journey(**MANAGED, hardware="none", steps=2)
    page, to_the_hire = own_page(rig, GRACE), rig.subjects("ada@example.com")
    if how == "cancel":
        rig.send("hire_changed", cancelled=True, reason="A private matter")
    else:
        rig.app.commands().submit(Erase(hire_id="ada"), sender="test")
    rig.run_until(local("04-01 12:00"))
    assert [what for _, what in said(rig, GRACE) if what not in {"Invitation", "Cancelled"}] == [
        "Joining your team",
        "To do",
        "Not starting",
    ]
    assert "no longer needed from you:\n\n- Plan, for Ada" in text_of(rig.mails(GRACE)[-1])
    assert "private" not in text_of(rig.mails(GRACE)[-1])
    assert (rig.mails(SAM), rig.subjects("ada@example.com")) == ([], to_the_hire)
    assert "said=gone" in rig.client.post(page, data=answering("plan")).location
    assert "Ada" not in rig.client.get(page).text


def test_a_new_manager_takes_the_tasks_over_and_the_old_one_loses_them(rig):
    with_process(rig, task("plan", "manager"))
    rig.send("hire_created")
    assert "Plan, for Ada" in text_of(*task_mails(rig, PEOPLE_OPS)), "People Ops stands in"
    rig.send("hire_changed", **MANAGED)
    rig.send("hire_changed", manager_email=KIM)
    assert "said=gone" in rig.client.post(own_page(rig, GRACE), data=answering("plan")).location
    assert [[what for _, what in said(rig, to)] for to in (GRACE, KIM)] == [
        ["Joining your team", "To do", "No longer yours"],
        ["Joining your team", "To do"],
    ]


def test_the_managers_pick_becomes_the_buddy_whose_task_waited_for_that(rig):
    with_process(rig, task("pick", "manager", fields=[field("buddy", "person")]), task("hello", "buddy"))
    rig.send("hire_created", **MANAGED)
    assert rig.tasks() == ["pick"]
    page = own_page(rig, GRACE)
    assert rig.client.post(page, data=answering("pick", buddy="ada@example.com")).status_code == 400
    rig.client.post(page, data=answering("pick", buddy=KIM) | {"answer.buddy.name": "Kim Ro"})
    assert rig.hire()["new_hire_details"].items() >= {"buddy_name": "Kim Ro", "buddy_email": KIM}.items()
    rig.client.post(own_page(rig, KIM), data=answering("hello"))
    assert results(rig) == {"pick": "done", "hello": "done"}


def test_check_ins_run_on_after_day_one_and_retention_waits_for_them(rig):
    with_process(rig, task("check_in", "manager", after=["account"], opens=59, due=64))
    rig.edit_company("finished_days = 180", "finished_days = 30")
    rig.journey(**MANAGED)
    rig.run_until(local("07-15 12:00"))
    assert (rig.tasks(), rig.hire()["ready"], len(rig.sent("Not done"))) == (["check_in"], True, 1)
    rig.send("task_done", task="check_in")
    rig.run_until(local("08-13 12:00"))
    assert rig.app.views().knows("ada")
    rig.run_until(local("08-15 12:00"))
    assert (rig.was_erased("ada"), rig.accounts()[0]["active"]) == (True, True)


def test_an_edit_reaches_hires_in_progress_and_asks_nothing_whose_moment_has_passed(rig):
    rig.journey(**MANAGED)
    rig.run_until(local("04-21 12:00"))
    before = len(rig.mails())
    with_process(
        rig,
        task("desk", "manager", due=-2),
        task("visa", blocks="account"),
        task("review", "manager", due=40),
    )
    rig.settle()
    assert results(rig) == {"desk": "lapsed", "visa": "lapsed", "review": None}
    assert ([mail["To"] for mail in rig.mails()[before:]], rig.accounts()[0]["active"]) == ([GRACE], True)


def test_staff_add_reassign_skip_and_reopen_a_task_for_one_hire(rig, cli):
    with_process(rig, FACILITIES, task("badge", "facilities"), task("desk", "facilities", after=["badge"]))
    rig.send("hire_created")
    cli("task", "add", "ada", "Order a chair", "--owner", KIM, "--due", "-2", "--reason", "A bad back")
    assert "Order a chair, for Ada Lovelace: due Thursday, April 3" in text_of(*rig.mails(KIM))
    assert "bad back" not in text_of(*rig.mails(KIM))
    assert "must be an address, or one of" in cli(
        "task", "reassign", "ada", "badge", "--owner", "sam", "--reason", "R", fails=True
    )
    cli("task", "reassign", "ada", "added-1", "--owner", "facilities", "--reason", "Kim is away")
    form = {"action": "skip", "task": "badge", "reason": "Has one"}
    assert rig.visitor(PEOPLE_OPS).post("/hires/ada/tasks", **form | {"reason": ""}).status_code == 400
    rig.visitor(PEOPLE_OPS).post("/hires/ada/tasks", **form)
    assert (sorted(rig.tasks()), rig.subjects(KIM)[-1][:16]) == (["added-1", "desk"], "No longer needed")
    cli("task", "reopen", "ada", "badge", "--reason", "It was lost")
    cli("close", "ada", "badge/2", "--reason", "Made")
    assert results(rig) == {"badge": "done", "desk": None, "added-1": None}
    assert all(
        reason in cli("show", "ada") for reason in ("A bad back", "Kim is away", "Has one", "It was lost")
    )


def test_a_task_that_cannot_be_done_goes_to_people_ops_and_blocks_nothing(rig, cli):
    with_process(rig, FACILITIES, task("badge", "facilities", due=-1))
    rig.send("hire_created")
    rig.client.post(
        own_page(rig, SAM), data=answering("badge") | {"result": "failed", "reason": "No printer"}
    )
    assert (rig.tasks(), rig.hire()["status"]) == (["not-done:badge"], "active")
    assert {"what": "Badge", "owner": "people_ops"} in rig.hire()["missing"]
    assert "No printer" in text_of(rig.mails(PEOPLE_OPS)[-1])
    cli("close", "ada", "not-done:badge", "--reason", "A guest pass will do")
    assert (rig.tasks(), results(rig)) == ([], {"badge": "waived"})


def test_a_link_that_has_expired_or_is_a_hires_opens_nobodys_tasks(rig):
    with_process(rig, task("plan", "manager"))
    rig.send("hire_created", **MANAGED)
    hers, his = rig.link(), own_page(rig, GRACE)
    for own, other in (
        (hers, hers.replace("/portal/", "/portal/tasks/")),
        (his, his.replace("/tasks/", "/")),
    ):
        rig.client.set_cookie("dayone-link", rig.client.get_cookie("dayone-link", path=own).value, path=other)
        assert rig.client.get(other).status_code == 403
    rig.clock.advance(days=31)
    assert rig.client.post(own_page(rig, GRACE), data=answering("plan")).status_code == 410
    assert results(rig) == {"plan": None}


def test_people_ops_hears_at_once_of_an_owner_whose_address_is_refused(rig):
    with_process(rig, task("hello", "buddy"))
    rig.mailbox.refused = {KIM}
    rig.send("hire_created", buddy_email=KIM, buddy_name="Kim Ro")
    assert f"Mail to {KIM} is refused" in text_of(*task_mails(rig, PEOPLE_OPS))
    rig.send("hire_changed", buddy_email=GRACE)
    assert (len(rig.mails(GRACE)), "buddy_name" in rig.hire()["new_hire_details"]) == (1, False)


def test_whoever_has_done_a_task_hears_that_the_hire_is_not_coming(rig):
    with_process(rig, FACILITIES, task("badge", "facilities"))
    rig.send("hire_created")
    rig.send("task_done", task="badge")
    rig.send("hire_changed", cancelled=True)
    assert "Badge, for Ada Lovelace, whose onboarding is cancelled" in text_of(rig.mails(SAM)[-1])


def test_a_late_task_survives_a_slip_and_is_escalated_again_under_a_new_owner(rig, cli):
    with_process(rig, task("talk", "manager", when={"employment": ["employee"]}, opens=0, due=1))
    rig.journey(**MANAGED)
    rig.run_until(local("04-10 12:00"))
    for employment in ("contractor", "employee"):
        rig.send("hire_changed", employment=employment)
    cli("task", "reassign", "ada", "talk", "--owner", KIM, "--reason", "Grace is away")
    rig.run_until(local("04-30 12:00"))
    assert [at for at, _ in rig.sent("Not done")] == [local("04-09 09:00"), local("04-11 09:00")]
