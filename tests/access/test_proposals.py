"""The model proposes access, and a person grants it."""

import pytest

from tests.support.gemini import REASON, behave, call, candidate, offered
from tests.support.rig import HIRE, IT, PEOPLE_OPS, hidden, local, text_of

GRACE = "grace@nordlys.example"
ROLE = {"everyone", "engineering"}
OPTIONAL = ["firmware", "simulation", "cloud-platform"]


@pytest.fixture
def greedy(gemini):
    def reply(request):
        if offered(request) != ["provision_software_accounts"]:
            return behave(request)
        picks = {"optional_groups": OPTIONAL, "reasons": [REASON, "<b>Why not</b>", "Also"]}
        return candidate(call("provision_software_accounts", laptop="MacBook Pro 14", **picks))

    gemini.reply = reply


def test_the_manager_grants_proposed_groups_in_one_action_and_nothing_waits(rig, greedy):
    assert rig.journey(role="engineer", manager_email=GRACE)["current_step"] == "COMPLETED"
    rig.run_until(local("04-07 07:00"))
    assert (rig.groups(*rig.accounts()), rig.accounts()[0]["active"]) == (ROLE, True)
    assert rig.sent("Onboarding digest") == []
    assert f"- firmware: {REASON}" in text_of(rig.mails(GRACE)[1])

    grace = rig.visitor(GRACE)
    page = grace.get("/hires/ada").text
    assert "&lt;b&gt;Why not" in page
    grace.post("/hires/ada/grant", **hidden(page), groups=["firmware", "simulation"])
    assert (rig.groups(*rig.accounts()), rig.tasks()) == ({*ROLE, "firmware", "simulation"}, [])
    assert (GRACE, "Task closed: Granted firmware, simulation. Answered in the console") in [
        (entry["by"], entry["what"]) for entry in rig.hire()["timeline"]
    ]


@pytest.mark.parametrize(
    ("answer", "granted"),
    [(["--approve"], OPTIONAL), (["--approve", "--group=firmware"], ["firmware"]), (["--deny"], [])],
)
@pytest.mark.parametrize("manager", [None, "ada@example.com"], ids=["no manager", "their own manager"])
def test_without_a_manager_it_answers(rig, greedy, cli, answer, granted, manager):
    rig.journey(2, role="engineer", manager_email=manager)
    assert "firmware" in text_of(rig.mails(IT)[-1])
    assert "must be among" in cli(
        "close", "ada", "optional-groups", "--approve", "--group=x", "--reason=x", fails=True
    )
    cli("close", "ada", "optional-groups", *answer, "--reason=Checked")
    assert rig.groups(*rig.accounts()) == {*ROLE, *granted}


def test_a_manager_can_grant_nothing_else(rig, greedy):
    rig.edit_company('"engineering"]\nopt', '"engineering", "production"]\nopt')
    rig.journey(2, role="engineer", manager_email=GRACE)
    rig.send("hire_created", hire_id="bob", email="bob@example.com", manager_email="o@nordlys.example")
    answer = {"task": "optional-groups", "approved": "true"}
    assert (
        rig.visitor("o@nordlys.example").post("/hires/ada/grant", **answer, groups="firmware").status_code
        == 404
    )
    assert rig.visitor(GRACE).post("/hires/ada/grant", **answer, groups="production").status_code == 400
    rig.visitor(GRACE).post("/hires/ada/grant", task="approve:production", approved="true")
    assert (rig.groups(*rig.accounts()), len(rig.tasks())) == (ROLE, 2)


def test_a_proposed_group_that_has_become_privileged_needs_it_too(rig, greedy, cli):
    rig.journey(role="engineer", manager_email=GRACE)
    rig.run_until(local("04-07 07:00"))
    rig.edit_company('= ["production"]', '= ["production", "firmware", "engineering"]')
    cli("close", "ada", "optional-groups", "--approve", "--group=firmware", "--reason=Needed")
    assert (rig.groups(*rig.accounts()), rig.tasks()) == (ROLE, ["approve:firmware"])


def test_a_new_manager_is_asked_and_a_new_role_withdraws_the_proposal(rig, greedy):
    rig.journey(2, role="engineer", manager_email="old@nordlys.example")
    rig.send("hire_changed", manager_email=GRACE)
    assert rig.subjects(GRACE) == ["Joining your team: Ada Lovelace", "To do: onboarding of Ada Lovelace"]
    rig.send("hire_changed", role="sales")
    assert rig.tasks() == []


@pytest.mark.parametrize("title", ["Contractor (Design)", "Softwre Engineer"])
def test_an_unlisted_title_gets_the_default_access_and_a_task_that_does_not_block(rig, title):
    assert rig.journey(role=title)["current_step"] == "COMPLETED"
    assert (rig.groups(*rig.accounts()), rig.tasks()) == ({"everyone"}, ["unknown-role"])
    assert rig.accounts()[0]["title"] == title
    said = text_of(*rig.mails(PEOPLE_OPS))
    assert (title in said, "is it Software Engineer?" in said) == (True, title.startswith("Soft"))
    rig.send("hire_changed", role="Software Engineer")
    assert (rig.groups(*rig.accounts()), rig.tasks()) == (ROLE, [])


def test_an_accepted_title_is_not_asked_about_again_but_another_is(rig, cli):
    rig.send("hire_created", role="Wizard")
    cli("close", "ada", "unknown-role", "--reason=The default is right")
    rig.journey()
    assert rig.tasks() == []
    rig.send("hire_changed", role="Witch")
    assert rig.tasks() == ["unknown-role/2"]


def test_every_interface_shows_an_unlisted_title_before_saving(rig, cli, tmp_path):
    staff, shown = rig.visitor(PEOPLE_OPS), "matches no role in the company file"
    assert shown in staff.post("/add", **HIRE, role="Wizard").text
    (file := tmp_path / "cohort.csv").write_text(
        "Name,Email,Start,Role\nBo,bo@example.com,2031-04-07,Wizard\n"
    )
    assert shown in cli("import", file, "--dry-run")
    with file.open("rb") as upload:
        assert shown in staff.post("/import", file=upload).text
    assert rig.get("/api/hires").json["hires"] == []
    assert shown in cli("add", "--name=Bo", "--email=bo@example.com", "--start-date=+35", "--role=Wizard")
