"""Having one task for a hire, or managing them, gives no more than that."""

from tests.support.gemini import REASON, call, candidate
from tests.support.process import GRACE, LEE, MANAGED, answering, field, results, task, with_process
from tests.support.rig import HIRE, PEOPLE_OPS

FORM = {"fields": [field("note")]}


def as_a_member_of_it(rig, *tables):
    with_process(rig, f'[teams.it]\nmembers = ["{LEE}"]', *tables)
    return rig.visitor(LEE)


def test_a_member_with_a_task_of_their_own_neither_sees_nor_closes_another_teams(rig):
    lee = as_a_member_of_it(rig)
    rig.journey(2, role="Juggler")
    rig.send("hardware_delivered", status="lost")
    assert set(rig.tasks()) == {"unknown-role", "parcel"}
    page = lee.get("/mine").text
    assert ("lost" in page, "matches no role" in page) == (True, False)
    assert lee.post("/hires/ada/close", task="unknown-role", reason="Fine").status_code == 403
    assert "unknown-role" in rig.tasks()


def test_a_teams_remedies_are_for_its_own_members(rig):
    with_process(rig, f'[teams.facilities]\nname = "Sam"\nemail = "{LEE}"')
    rig.journey(2, **MANAGED)
    rig.send("hardware_delivered", status="lost")
    for who in (LEE, GRACE):
        assert rig.visitor(who).post("/hires/ada/delivered", reason="Seen").status_code == 403
    assert rig.tasks() == ["parcel"]


def test_a_member_cannot_cancel_a_hire_though_the_teams_task_offers_that_to_staff(rig):
    lee = as_a_member_of_it(rig)
    rig.journey(2)
    rig.by_hand("DELETE", f"/Users/{rig.accounts()[0]['id']}")
    rig.nudge(days=33)
    assert "account-gone" in rig.tasks()
    assert lee.post("/hires/ada/cancel", reason="Gone").status_code == 403
    assert rig.hire()["status"] == "blocked"


def test_the_form_for_proposed_groups_answers_no_other_task(rig):
    rig.journey(2, role="sre", **MANAGED)
    for who in (PEOPLE_OPS, GRACE):
        rig.visitor(who).post("/hires/ada/grant", task="approve:production", approved="true")
    assert (rig.tasks(), "production" in rig.groups(*rig.accounts())) == (["approve:production"], False)


def test_a_manager_cannot_grant_a_proposal_that_is_its_to_answer(rig, gemini):
    picks = {"optional_groups": ["firmware"], "reasons": [REASON], "laptop": "MacBook Pro 14"}
    rig.send("hire_created", role="engineer", manager_email=HIRE["email"])  # Nobody manages themselves.
    gemini.reply = lambda request: candidate(call("provision_software_accounts", **picks))
    rig.send("document_signed")
    assert [(one["task"], one["owner"]) for one in rig.hire()["tasks"]] == [("optional-groups", "it")]
    answer = {"task": "optional-groups", "approved": "true", "groups": "firmware"}
    rig.visitor(HIRE["email"]).post("/hires/ada/grant", **answer)
    assert (rig.tasks(), "firmware" in rig.groups(*rig.accounts())) == (["optional-groups"], False)


def test_whoever_has_done_one_task_sees_no_answer_to_another(rig):
    lee = as_a_member_of_it(rig, task("desk", "it", **FORM), task("payroll", **FORM))
    rig.send("hire_created")
    rig.send("task_done", task="desk", answers={"note": "By the window"})
    rig.send("task_done", task="payroll", answers={"note": "Band seven"})
    page = lee.get("/mine?show=done").text
    assert ("By the window" in page, "Band seven" in page) == (True, False)


def test_a_manager_does_not_see_what_is_shared_with_a_buddy_who_is_not_known(rig):
    with_process(rig, task("worries", share_with=["buddy"], **FORM))
    rig.send("hire_created", **MANAGED)
    rig.send("task_done", task="worries", answers={"note": "Rather shy"})
    assert "Rather shy" in rig.visitor(PEOPLE_OPS).get("/hires/ada").text
    for path in ("/hires/ada", "/mine?show=done"):
        assert "Rather shy" not in rig.visitor(GRACE).get(path).text


def told_to(rig, who):
    """All that the console says of Ada."""
    person = rig.visitor(who)
    for question in ("Who is not ready?", "Where does Ada stand?"):
        person.post("/chat", message=question)
    return "".join(person.get(path).text for path in ("/", "/hires/ada", "/mine", "/chat"))


def test_a_manager_is_told_neither_the_name_of_a_gate_nor_why_it_failed(rig):
    with_process(rig, task("criminal_record", blocks="account"))
    rig.journey(2, **MANAGED)
    for secret in ("Criminal record", "Two convictions"):
        assert [secret in told_to(rig, who) for who in (PEOPLE_OPS, GRACE)] == [True, False]
        rig.send("task_done", task="criminal_record", result="failed", reason="Two convictions")
    assert "Criminal record" not in told_to(rig, GRACE)


def test_a_manager_is_not_told_why_a_call_failed(rig):
    rig.mailbox.fault = "busy"
    rig.send("hire_created", **MANAGED)
    assert ["packet failed" in told_to(rig, who) for who in (PEOPLE_OPS, GRACE)] == [True, False]


def test_a_hire_cannot_fail_their_own_task(rig):
    with_process(rig, task("photo", "hire"))
    rig.send("hire_created")
    rig.client.post(f"{rig.link()}/task", data=answering("photo") | {"result": "failed", "reason": "No"})
    assert (results(rig), rig.tasks()) == ({"photo": "done"}, [])
