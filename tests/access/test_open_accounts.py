"""Once an account has opened it is IT's, and before that Dayone notices what happens to it."""

import shutil

import pytest

from tests.support.marks import on_sqlite
from tests.support.rig import IT, PEOPLE_OPS, local, text_of

SRE = '["everyone", "engineering", "production"]'


@pytest.fixture
def employee(rig, cli):
    """An SRE who has started, and whom IT has since renamed and taken out of production."""
    rig.journey(role="sre", department="Labs")
    cli("close", "ada", "approve:production", "--approve", "--reason=On call")
    rig.run_until(local("04-07 07:00"))
    [account] = rig.accounts()
    rig.remove_from("production", account)
    rig.edit_account(account, displayName="Ada King")
    return lambda: (rig.accounts()[0]["displayName"], rig.groups(account), rig.accounts()[0]["active"])


def test_neither_company_edits_nor_erasure_touch_an_open_account(rig, employee):
    calls = rig.directory.calls
    rig.edit_company(SRE, SRE.replace("]", ', "pager"]'), before='accounts_open_at = "13:00"\n')
    rig.nudge()
    rig.edit_company("[roles.sre]", "[roles.ops]", '["everyone", "engineering", "pro', '["engineering", "pro')
    rig.nudge(days=181)
    assert rig.get("/api/hires/ada").status_code == 404
    assert (employee(), rig.directory.calls) == (("Ada King", {"everyone", "engineering"}, True), calls)


def test_an_explicit_change_touches_only_what_changed(rig, employee):
    rig.edit_company(SRE, SRE.replace("]", ', "pager"]'))
    rig.send("hire_changed", department="Robots", role="Site Reliability Engineer", name="Ada Lovelace")
    assert employee() == ("Ada King", {"everyone", "engineering"}, True)
    assert (rig.accounts()[0]["title"], "Robots" in str(rig.accounts())) == (
        "Site Reliability Engineer",
        True,
    )

    rig.remove_from("everyone", rig.accounts()[0])
    rig.send("hire_changed", role="sales")
    assert employee() == ("Ada King", {"sales"}, True)
    rig.send("hire_changed", name="Ada Byron")
    assert employee() == ("Ada Byron", {"sales"}, True)


def test_a_group_whose_grant_was_cut_short_is_left_again(rig):
    rig.journey(role="sales")
    rig.run_until(local("04-07 07:00"))

    def fail_after_joining(_):
        rig.directory.fault = "lost reply" if "design" in str(rig.directory.resources("Group")) else None

    rig.directory.on_call = fail_after_joining
    assert rig.send("hire_changed", role="designer")["outcome"] == "pending"
    assert "design" in rig.groups(*rig.accounts())
    rig.directory.on_call, rig.directory.fault = lambda _: None, None
    rig.send("hire_changed", role="sales")
    assert rig.groups(*rig.accounts()) == {"everyone", "sales"}


def test_cancelling_disables_an_account_whose_external_id_was_overwritten(rig, employee):
    rig.edit_account(*rig.accounts(), externalId="E-17")
    rig.send("hire_changed", cancelled=True)
    assert rig.accounts()[0]["active"] is False


def test_it_is_told_of_a_cancelled_account_that_cannot_be_recognised(rig, employee):
    rig.edit_account(*rig.accounts(), externalId="E-17", userName="king@nordlys.example")
    rig.send("hire_changed", cancelled=True)
    assert "activation" in rig.tasks()
    assert any("ada.lovelace@nordlys.example is disabled" in text_of(mail) for mail in rig.mails(IT))


@on_sqlite
@pytest.mark.parametrize("then", ["cancelled", "signed again"])
def test_a_restored_backup_from_before_the_account_still_finds_it(rig, then):
    rig.send("hire_created", role="sales")
    backup = shutil.copy(rig.folder / "dayone.db", rig.folder / "backup.db")
    rig.journey()
    rig.run_until(local("04-07 07:00"))
    rig.remove_from("sales", *rig.accounts())
    rig.configure(DAYONE_DATABASE_URL=f"sqlite:///{backup}")

    rig.send("hire_changed", cancelled=True) if then == "cancelled" else rig.send("document_signed")
    [account] = rig.accounts()
    assert (account["active"], rig.groups(account)) == (then != "cancelled", {"everyone"})


@pytest.mark.parametrize(
    ("deleted", "noticed"), [("03-04", "04-02 09:00"), ("04-03", "04-04 09:00"), ("04-05", "04-07 06:00")]
)
@pytest.mark.parametrize("remedy", [["retry", "ada"], ["close", "ada", "account-gone", "--reason=A slip"]])
def test_a_deleted_account_is_noticed_before_day_one_and_made_again(rig, cli, deleted, noticed, remedy):
    rig.journey(role="sales")
    rig.run_until(local(f"{deleted} 12:00"))
    rig.by_hand("DELETE", f"/Users/{rig.accounts()[0]['id']}")
    rig.run_until(local(noticed))
    assert (rig.sent("Blocked"), rig.sent("At risk")) == (
        [(local(noticed), IT)],
        [(local(noticed), PEOPLE_OPS)],
    )

    cli(*remedy)
    rig.run_until(local("04-07 06:00"))
    [account] = rig.accounts()
    assert (account["userName"], account["active"]) == ("ada.lovelace@nordlys.example", True)
    assert (rig.groups(account), rig.hire()["status"]) == ({"everyone", "sales"}, "completed")


def test_an_account_that_it_deleted_after_opening_is_not_made_again(rig, employee):
    rig.by_hand("DELETE", f"/Users/{rig.accounts()[0]['id']}")
    rig.send("hire_changed", department="Robots")
    rig.settle()
    assert (rig.accounts(), "cannot find it" in rig.hire()["tasks"][0]["cause"]) == ([], True)


def test_it_has_one_task_for_all_that_is_owed_by_hand_and_erasure_waits_for_a_removal(rig, cli):
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey(2, role="sales")
    cli("close", "ada", "create-account", "--reason=Made", "--corporate-email=ada@nordlys.example")
    rig.send("hire_changed", role="designer")
    rig.send("hire_changed", department="Labs")
    assert [task["remedy"].partition(": ")[2] for task in rig.hire()["tasks"]] == [
        "department is Labs; role is designer; in the group design; not in the group sales. "
        "Then close this task."
    ]
    rig.send("hardware_delivered")
    rig.run_until(local("04-08 12:00"))
    cli("close", "ada", "activation", "--reason=Enabled")
    assert "pending" in cli("erase", "ada", "--yes")
    assert "erased" in cli("close", "ada", "account:changes/2", "--reason=Moved")


@pytest.mark.parametrize(
    ("request_id", "left"), [("create-account", ["account:changes"]), ("create-account/2", [])]
)
def test_an_account_made_from_an_outdated_request_is_brought_up_to_date(rig, cli, request_id, left):
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey(2, role="sales")
    rig.edit_company('["everyone", "sales"]', '["everyone"]')
    rig.nudge()
    cli("close", "ada", request_id, "--reason=Made", "--corporate-email=ada@nordlys.example")
    assert (rig.tasks(), "not in the group sales" in str(rig.hire()["tasks"])) == (left, bool(left))


def test_a_mistyped_title_takes_no_group_from_an_employee(rig, employee):
    rig.send("hire_changed", role="Acount Executive")
    assert (employee()[1], rig.tasks()) == ({"everyone", "engineering"}, ["unknown-role"])
    rig.send("hire_changed", role="Account Executive")
    assert (employee()[1], rig.tasks()) == ({"everyone", "sales"}, [])


def test_a_doubtful_date_does_not_delay_a_new_role_or_ask_whether_an_employee_is_coming(rig, employee):
    rig.send("hire_changed", start_date="2030-04-08")
    rig.send("hire_changed", role="sales")
    rig.nudge(days=20)
    assert (employee()[1:], rig.tasks()) == (({"everyone", "sales"}, True), ["start-date"])


def test_an_account_that_a_later_start_has_closed_follows_the_company_file_again(rig):
    rig.journey(role="sales", start_date="2031-03-03")
    rig.send("hire_changed", start_date="2031-05-05")
    rig.edit_company('["everyone", "sales"]', '["everyone"]')
    rig.nudge()
    assert rig.groups(*rig.accounts()) == {"everyone"}


def test_an_account_that_a_rehire_has_taken_over_is_no_longer_the_earlier_cases(rig, employee, cli):
    rig.clock.advance(days=30)
    rig.journey(2, hire_id="again", start_date="2031-05-07")
    cli("close", "again", "reuse-account", "--approve", "--reason=Same person")
    rig.send("hire_changed", cancelled=True)
    assert (employee()[2], "activation" in rig.tasks()) == (True, False)


def test_someone_else_at_an_employees_address_is_no_rehire(rig, employee):
    rig.clock.advance(days=3)
    rig.send("hire_created", hire_id="bob", name="Bob Other", start_date="2031-05-05")
    assert rig.tasks("bob") == ["shared-address"]


def test_cancelling_before_there_is_an_account_troubles_nobody_in_an_outage(rig):
    rig.send("hire_created")
    rig.directory.fault = 403
    rig.send("hire_changed", cancelled=True)
    rig.run_until(local("03-04 12:00"))
    assert (rig.tasks(), len(rig.mails())) == ([], 1)
