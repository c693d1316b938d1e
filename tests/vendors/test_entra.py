"""What is particular to Entra ID. `tests/directories` has what every directory must do."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from dayone.durable import EffectFailed, run_sync
from dayone.integrations.directories import entra
from dayone.onboarding.ports import Account, Profile
from dayone.settings import Settings
from tests.support.microsoft import CUSTOM, DOMAIN, OURS, ROLES, SECRET, Microsoft, error
from tests.support.process import GRACE, MANAGED
from tests.support.rig import IT, text_of

LOGIN = "ada.lovelace@nordlys.example"
ADA = Profile("dayone:ada", "Ada Lovelace", "Ada", "Lovelace", "Engineer", "Robots", None, "Austin", "US")


@pytest.fixture
def microsoft(monkeypatch):
    monkeypatch.setattr(entra, "PAUSES", (0, 0, 0))
    stand_in = Microsoft(mailbox=None)
    yield stand_in
    stand_in.stop()


def connect(environ):
    client = entra.Client(Settings.read(environ))

    def waiting(name):
        return lambda *arguments: run_sync(getattr(client, name)(*arguments))

    return SimpleNamespace(**{name: waiting(name) for name in dir(client)})


@pytest.fixture
def directory(microsoft):
    return connect(microsoft.environ)


def failure(call, *arguments):
    with pytest.raises(EffectFailed) as caught:
        call(*arguments)
    return caught.value


@pytest.mark.parametrize(
    ("setting", "says"),
    [("TENANT_ID", "no such tenant"), ("CLIENT_ID", "no such app"), ("CLIENT_SECRET", "not its ID")],
)
def test_a_wrong_setting_is_named_and_not_quoted(microsoft, setting, says):
    cause = failure(connect(microsoft.environ | {f"DAYONE_MICROSOFT_{setting}": "mistaken"}).check).cause
    assert (says in cause, setting in cause, "mistaken" in cause, SECRET in cause) == (
        True,
        True,
        False,
        False,
    )


def test_an_expired_secret_is_named(microsoft, directory):
    microsoft.secret_has_expired = True
    assert "CLIENT_SECRET has expired" in failure(directory.check).cause


@pytest.mark.parametrize("missing", [*([one] for one in ROLES), ROLES])
def test_the_check_names_exactly_the_missing_permissions(microsoft, directory, missing):
    microsoft.roles -= set(missing)
    assert f"lacks {', '.join(missing)}. Add" in failure(directory.check).cause


def test_a_permission_counts_as_soon_as_it_is_granted(microsoft, directory):
    microsoft.roles.remove(ROLES[1])
    account = directory.create(LOGIN, ADA)
    assert "lacks a permission" in failure(directory.set_password, account, "First-123").cause
    microsoft.roles.add(ROLES[1])
    directory.set_password(account, "First-123")
    assert microsoft.user(LOGIN)["passwordProfile"]["password"] == "First-123"


def test_an_address_of_a_user_a_group_or_a_contact_is_taken(microsoft, directory):
    microsoft.add(f"other@{DOMAIN}", mail=f"A@{DOMAIN}", proxyAddresses=[f"SMTP:b@{DOMAIN}"])
    microsoft.add_group("list", proxyAddresses=[f"smtp:c@{DOMAIN}"])
    microsoft.contacts.add(f"d@{DOMAIN}")
    assert [directory.create(f"{name}@{DOMAIN}", ADA) for name in ("a", "b", "c", "d", "other")] == [None] * 5
    assert len(microsoft.users) == 1


def test_a_short_lag_is_waited_out_and_a_long_one_makes_no_second_account(microsoft, directory):
    microsoft.unseen_for = 3
    assert directory.create(LOGIN, ADA).login == LOGIN
    microsoft.lags, bo = True, replace(ADA, external_id="dayone:bo")
    assert [failure(directory.create, f"bo@{DOMAIN}", bo).permanent for _ in range(2)] == [False, False]
    microsoft.lags = False
    assert (directory.create(f"bo@{DOMAIN}", bo).id, len(microsoft.users)) == (microsoft.users[1]["id"], 2)


def test_long_and_quoted_text_fits_and_ids_differ_by_case(microsoft, directory):
    long = Profile(
        "dayone:" + "O'x" * 21, "𠮷" * 200, "a" + "𠮷" * 40, "b" * 65, "t" * 200, "", None, "o" * 200
    )
    account = directory.create(LOGIN, long)
    assert (microsoft.user(LOGIN)["givenName"], "employeeId" in microsoft.user(LOGIN)) == (
        "a" + "𠮷" * 31,
        False,
    )
    assert (directory.find(long.external_id), directory.find(long.external_id.lower())) == (account, None)
    microsoft.add_group("Ada's & #1")
    directory.join(account, "Ada's & #1")
    assert microsoft.groups_of(microsoft.user(LOGIN)) == {"Ada's & #1"}


def test_only_what_changed_is_written_and_the_usage_location_is_never_emptied(microsoft, directory):
    account = directory.create(LOGIN, ADA)
    microsoft.requests.clear()
    directory.update(account, replace(ADA, office=None, country=None), ["office"])
    assert [body for _, _, body in microsoft.requests] == [{"officeLocation": None}]
    assert microsoft.user(LOGIN)["usageLocation"] == "US"


def test_a_rehire_gets_the_new_id_but_another_systems_value_stays(microsoft, directory):
    account = directory.create(LOGIN, ADA)
    directory.update(account, replace(ADA, external_id="dayone:again"))
    assert (directory.find("dayone:again"), directory.find("dayone:ada", account)) == (account, None)
    microsoft.user(LOGIN)[CUSTOM] = {OURS: "cost centre 7"}
    assert directory.find("dayone:again", account) == account
    assert "Set it to dayone:ada" in failure(directory.update, account, ADA).cause
    assert microsoft.user(LOGIN)[CUSTOM] == {OURS: "cost centre 7"}


def test_a_group_is_known_by_name_address_or_id_and_repeats_are_harmless(microsoft, directory):
    account = directory.create(LOGIN, ADA)
    twin = microsoft.add_group("sales", mail=f"sales@{DOMAIN}", mailEnabled=True, groupTypes=["Unified"])
    assert "2 groups called sales" in failure(directory.join, account, "sales").cause
    assert "no group nowhere" in failure(directory.join, account, "nowhere").cause
    for name in (twin["id"], twin["mail"]):
        directory.join(account, name)
        assert twin["members"] == {account.id}
    for name in (twin["mail"], twin["id"], "nowhere"):
        directory.leave(account, name)
        assert twin["members"] == set()


@pytest.mark.parametrize(
    ("kind", "says"),
    [
        ({"groupTypes": ["DynamicMembership"]}, "its rule"),
        ({"onPremisesSyncEnabled": True}, "Active Directory"),
        ({"mailEnabled": True}, "Exchange"),
        ({"isAssignableToRole": True}, "admin roles"),
    ],
)
def test_a_group_that_is_managed_elsewhere_passes_once_it_is_as_wanted(microsoft, directory, kind, says):
    account, group = directory.create(LOGIN, ADA), microsoft.add_group("theirs", **kind)
    directory.leave(account, "theirs")
    refusal = failure(directory.join, account, "theirs")
    assert (refusal.permanent, says in refusal.cause, f"Add {LOGIN}" in refusal.cause) == (True,) * 3
    group["members"].add(account.id)
    directory.join(account, "theirs")
    assert f"Remove {LOGIN}" in failure(directory.leave, account, "theirs").cause


@pytest.mark.parametrize(
    ("domains", "says"), [({DOMAIN: "federated"}, "is federated"), ({}, "not a verified")]
)
def test_a_domain_that_cannot_take_accounts_is_named(microsoft, directory, domains, says):
    microsoft.domains = domains
    refusal = failure(directory.create, LOGIN, ADA)
    assert (refusal.permanent, says in refusal.cause) == (True, True)


@pytest.mark.parametrize(
    ("status", "permanent", "wait"), [(400, True, 0), (429, False, 120), (503, False, 0)]
)
def test_a_refusal_keeps_its_meaning_and_quotes_no_password(microsoft, directory, status, permanent, wait):
    microsoft.refuse = lambda request: request.data and error(status, message=request.data.decode())
    for refusal in (
        failure(directory.set_password, Account("1", LOGIN), "First-123"),
        failure(directory.create, LOGIN, ADA),
    ):
        assert refusal.cause == f"Entra ID answered {status}: Request_BadRequest"
        assert (refusal.permanent, refusal.retry_after) == (permanent, wait)


def test_a_manager_who_is_not_there_is_a_task_that_holds_nothing_up(rig, microsoft):
    rig.configure(**microsoft.environ, DAYONE_DIRECTORY="entra")
    rig.journey(2, **MANAGED)
    rig.settle()
    [task] = rig.hire()["tasks"]
    assert (rig.step(), GRACE in task["cause"], task["blocks"]) == ("IT_PROVISIONED", True, False)
    assert any(task["cause"] in text_of(mail) for mail in rig.mails(IT))

    microsoft.add(f"gh@{DOMAIN}", proxyAddresses=[f"smtp:hopper@{DOMAIN}"])
    rig.send("hire_changed", manager_email=f"hopper@{DOMAIN}")
    assert (microsoft.user(LOGIN)["manager"], rig.tasks()) == (f"gh@{DOMAIN}", [])
    rig.send("hire_changed", manager_email=GRACE)
    assert (microsoft.user(LOGIN).get("manager"), len(rig.tasks())) == (None, 1)
    rig.send("hire_changed", manager_email="")
    assert rig.tasks() == []
