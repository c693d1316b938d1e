"""What every directory must do, through the whole of Dayone, against a server with that vendor's quirks."""

import importlib
import pkgutil

import pytest
import sqlalchemy as sa

from dayone.durable.storage.tables import metadata
from dayone.onboarding.messages import DocumentSigned
from tests.directories import kinds
from tests.support.process import GRACE, MANAGED
from tests.support.rig import local, text_of

ADA, LOGIN = "ada@example.com", "ada.lovelace@nordlys.example"


@pytest.fixture(params=[module.name for module in pkgutil.iter_modules(kinds.__path__)])
def directory(request, rig, monkeypatch):
    made = importlib.import_module(f"{kinds.__name__}.{request.param}").Directory(rig, monkeypatch)
    rig.configure(**{"DAYONE_SCIM_URL": None, "DAYONE_SCIM_TOKEN": None} | made.environ)
    yield made
    made.stop()


def test_an_account_is_made_disabled_opened_on_the_day_left_to_it_and_shut(rig, directory):
    directory.add(GRACE, "Grace Hopper")
    rig.journey(**MANAGED, role="Software Engineer", department="Robots")
    rig.settle()
    _, made = directory.users()
    assert (made.login, made.active, made.groups) == (LOGIN, False, {"everyone", "engineering"})
    assert (made.name, made.given, made.family) == ("Ada Lovelace", "Ada", "Lovelace")
    assert (made.title, made.department) == ("Software Engineer", "Robots")
    if directory.keeps_manager_and_office:
        assert (made.manager, made.office) == (GRACE, "Austin")

    rig.send("hire_changed", role="Product Designer", office="singapore", manager_email="")
    made = directory.users()[1]
    assert (made.title, made.groups, made.active) == ("Product Designer", {"everyone", "design"}, False)
    if directory.keeps_manager_and_office:
        assert (made.manager, made.office) == (None, "Singapore")

    directory.expire_tokens()
    rig.run_until(local("04-07 05:59", "Asia/Singapore"))
    assert not directory.users()[1].active
    rig.run_until(local("04-07 06:30", "Asia/Singapore"))
    assert (directory.users()[1].active, [to for _, to in rig.sent("Your account is open")]) == (True, [ADA])
    if directory.gives_a_way_in:
        assert directory.lets_in(LOGIN, text_of(rig.mails(ADA)[-1]))

    directory.retitle(LOGIN, "By hand")
    rig.send("hire_changed", department="Arms")
    assert (directory.users()[1].title, directory.users()[1].department) == ("By hand", "Arms")
    writes = directory.writes
    rig.edit_company('"everyone", "design"', '"everyone", "sales"', 'name = "Singapore"', 'name = "Harbour"')
    rig.settle()
    assert directory.writes == writes

    rig.send("hire_changed", cancelled=True)
    assert [one.active for one in directory.users()] == [True, False]
    assert not directory.gives_a_way_in or directory.has_ended_sessions(LOGIN)


def test_a_namesake_is_left_alone_and_a_lost_reply_makes_no_second_account(rig, directory):
    directory.add(LOGIN, "Another Ada")
    [namesake] = directory.users()
    directory.loses_a_creation = directory.lags = True
    rig.journey(2)
    rig.settle()
    directory.lags = False
    rig.settle()
    assert (rig.step(), directory.loses_a_creation) == ("IT_PROVISIONED", False)
    first, second = directory.users()
    assert (first, second.login, second.active) == (namesake, "ada.lovelace2@nordlys.example", False)
    assert second.groups == {"everyone"}


def test_namesakes_who_sign_together_get_an_account_each(rig, directory):
    for hire_id in ("one", "two"):
        rig.send("hire_created", hire_id=hire_id, email=f"{hire_id}@example.com")
        rig.app.commands().enqueue(DocumentSigned(hire_id=hire_id), sender="test", delivery_id=None)
    rig.settle()
    logins = {rig.hire(hire_id)["new_hire_details"]["corporate_email"] for hire_id in ("one", "two")}
    assert logins == {one.login for one in directory.users()} == {LOGIN, "ada.lovelace2@nordlys.example"}


def test_throttling_only_delays_and_a_single_name_is_enough(rig, directory):
    directory.throttled = 2
    assert rig.journey(2, name="Sukarno")["outcome"] == "pending"
    assert rig.tasks() == []
    rig.settle()
    assert [(one.login, one.given) for one in directory.users()] == [("sukarno@nordlys.example", "Sukarno")]


def test_a_deleted_account_is_noticed_and_made_again(rig, directory, cli):
    rig.journey()
    directory.delete(LOGIN)
    rig.run_until(local("04-02 10:00"))
    assert rig.tasks() == ["account-gone"]
    cli("retry", "ada")
    assert [(one.login, one.active, one.groups) for one in directory.users()] == [
        (LOGIN, False, {"everyone"})
    ]


def test_an_account_that_a_restored_backup_does_not_know_is_shut(rig, directory):
    rig.journey(2, start_date="2031-03-03")
    rig.settle()
    assert directory.users()[0].active
    with rig.app.database().transaction() as connection:
        for table in reversed(metadata.sorted_tables):
            connection.execute(sa.delete(table))
    rig.configure()
    rig.send("hire_created")
    rig.send("hire_changed", cancelled=True)
    assert [one.active for one in directory.users()] == [False]


def test_doctor_passes_it_without_writing_and_names_a_missing_permission(rig, directory, cli):
    assert ("ok    directory" in cli("doctor"), directory.writes) == (True, 0)
    directory.forbids = True
    said = cli("doctor", fails=True).partition("FAIL  directory")[2].splitlines()[0]
    assert "lacks" in said, said
