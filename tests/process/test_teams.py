"""Each office's own people, what a team's members may do, and kinds of employment."""

import pytest
from werkzeug.exceptions import Forbidden

from dayone.web import console
from dayone.web.console.sign_in import begin_session
from tests.support.process import FACILITIES, LEE, SAM, answering, results, task, task_mails, with_process
from tests.support.rig import IT, PEOPLE_OPS, local, text_of

IDA, PRIYA = "ida@nordlys.example", "priya@nordlys.example"
IN_OSLO = f'[offices.oslo.teams]\npeople_ops = {{ name = "Ida Moe", email = "{IDA}" }}\n'
CONTRACTORS = (
    '[employment.contractor]\ngroups = ["guests"]\nwithout_groups = ["everyone"]\nhardware = "none"\n'
)


def test_an_office_has_its_own_people_in_its_own_hours(rig):
    with_process(rig, IN_OSLO, task("papers", opens=-10, due=-5))
    rig.send("hire_created", office="oslo")
    rig.send("hire_created", hire_id="bob", name="Bob Other", email="bob@example.com")
    [welcome] = rig.mails("ada@example.com")
    assert (welcome["Reply-To"], "Ida Moe" in text_of(welcome)) == (IDA, True)
    rig.run_until(local("04-03 12:00"))
    assert rig.sent("To do") == [
        (local("03-24 08:00", "Europe/Oslo"), IDA),
        (local("03-24 09:00"), PEOPLE_OPS),
    ]
    assert (local("04-03 08:00", "Europe/Oslo"), IDA) in rig.sent("Onboarding digest")
    assert "Bob" not in "".join(map(text_of, rig.mails(IDA)))
    assert "Ada" not in "".join(map(text_of, rig.mails(PEOPLE_OPS)))


@pytest.mark.parametrize(("refused", "other"), [(IDA, PEOPLE_OPS), (PEOPLE_OPS, IDA)])
def test_a_refused_digest_keeps_no_other_office_from_its_own(rig, refused, other):
    with_process(rig, IN_OSLO.replace(" }", ', office = "austin" }'))
    rig.send("hire_created", office="oslo", start_date="2031-03-05")
    rig.send("hire_created", hire_id="bob", email="bob@example.com", start_date="2031-03-05")
    rig.mailbox.refused = {refused}
    rig.nudge()
    assert [to for _, to in rig.sent("Onboarding digest")] == [other]


def test_a_member_sees_and_closes_only_the_teams_tasks_and_little_of_the_hire(rig):
    with_process(rig, FACILITIES, task("badge", "facilities"), task("payroll"))
    rig.send("hire_created", department="Labs")
    lee = rig.visitor(LEE)
    page = lee.get("/mine").text
    assert [text in page for text in ("Ada Lovelace", "Badge", "Payroll", "ada@example.com", "Labs")] == [
        True,
        True,
        False,
        False,
        False,
    ]
    assert (lee.get("/hires/ada").location, "Ada" in lee.get("/").text) == ("/mine", False)
    assert [lee.get(path).status_code for path in ("/tasks", "/hires/ada/export.json", "/api/hires")] == [
        403
    ] * 3
    for key in ("badge", "payroll"):
        lee.post("/mine", **answering(key))
    assert results(rig) == {"badge": "done", "payroll": None}
    assert (len(task_mails(rig, SAM)), rig.hire()["checklist"][0]["by"]) == (1, LEE)


def test_whoever_has_a_task_can_sign_in_and_a_stranger_cannot(rig):
    with_process(rig, FACILITIES, task("hello", "buddy"))
    rig.send("hire_created", buddy_email="Kim@nordlys.example")
    with console.create(rig.app).test_request_context():
        assert [begin_session(who).location for who in (LEE, "kim@nordlys.example")] == ["/mine"] * 2
        with pytest.raises(Forbidden):
            begin_session("stranger@nordlys.example")


def test_only_it_approves_a_privileged_group_and_until_then_the_hire_is_not_ready(rig):
    with_process(rig, f'[teams.it]\nmembers = ["{PRIYA}"]')
    rig.journey(role="sre")
    assert (rig.hire()["ready"], rig.hire()["missing"][0]["owner"]) == (False, "it")
    answer = {"task": "approve:production", "approved": "true", "reason": "On call"}
    for who in (PEOPLE_OPS, "jonas.lie@nordlys.example", LEE):
        for spelt in ("approve:production", "approve:production "):
            assert rig.visitor(who).post("/hires/ada/close", **answer | {"task": spelt}).status_code == 403
    assert "Only IT can answer this" in rig.visitor(PEOPLE_OPS).get("/hires/ada").text
    assert "production" not in rig.groups(*rig.accounts())
    assert "Approve" in rig.visitor(PRIYA).get("/mine").text
    assert rig.visitor(PRIYA).post("/hires/ada/close", **answer).location == "/mine"
    assert ("production" in rig.groups(*rig.accounts()), rig.hire()["ready"]) == (True, True)


def test_a_contractor_has_other_groups_and_no_laptop_until_they_are_employed(rig):
    with_process(rig, CONTRACTORS)
    rig.journey(2, role="engineer", employment="contractor")
    assert (rig.step(), rig.groups(*rig.accounts()), rig.mails(IT)) == (
        "COMPLETED",
        {"engineering", "guests"},
        [],
    )
    rig.run_until(local("04-08 12:00"))
    rig.send("hire_changed", employment="employee")
    assert (rig.groups(*rig.accounts()), rig.tasks()) == ({"engineering", "everyone"}, ["late-laptop"])


@pytest.mark.parametrize(
    ("hire", "hardware"),
    [
        ({"role": "assembler", "hardware": "ship"}, "none"),
        ({"employment": "contractor", "hardware": "pickup"}, "pickup"),
    ],
)
def test_a_role_without_laptops_gets_none_and_a_contractor_one_that_is_asked_for(rig, hire, hardware):
    with_process(rig, CONTRACTORS, '[roles.assembler]\ngroups = ["everyone"]')
    rig.journey(2, **hire)
    assert (rig.step(), rig.hire()["new_hire_details"]["hardware"]) == ("COMPLETED", hardware)
    assert len(rig.mails(IT)) == (hardware != "none")
    assert (rig.send("hire_created", **hire)["outcome"], rig.tasks()) == ("duplicate", [])
