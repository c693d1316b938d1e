"""What is particular to Okta. The contract suite has the rest."""

import asyncio
import json
import time
from dataclasses import replace

import pytest
from joserfc import jwk

from dayone.durable import EffectFailed
from dayone.errors import Misconfigured
from dayone.integrations.directories.okta import Client
from dayone.onboarding.ports import Profile
from dayone.settings import Settings
from tests.directories.kinds.okta import Directory
from tests.support.okta import Okta, app_key, error
from tests.support.rig import local, text_of

ADA, LOGIN = "ada@example.com", "ada.lovelace@nordlys.example"
PROFILE = Profile("dayone:ada", "Ada Lovelace", "Ada", "Lovelace", "Engineer", None)
OPEN = ["ACTIVE", "PROVISIONED", "RECOVERY", "PASSWORD_EXPIRED", "LOCKED_OUT"]


@pytest.fixture
def okta(monkeypatch):
    monkeypatch.setattr("dayone.integrations.directories.okta._WAITS", (0, 0))
    made = Okta()
    made.key = jwk.ECKey.generate_key("P-256", {"kid": "key-2"})  # Far quicker to load than RSA.
    made.environ["DAYONE_OKTA_PRIVATE_KEY"] = json.dumps(made.key.as_dict(private=True))
    yield made
    made.stop()


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture
def client(okta):
    return client_of(okta)


@pytest.fixture
def account(client, run):
    return run(client.create(LOGIN, PROFILE))


@pytest.fixture
def org(rig, monkeypatch):
    made = Directory(rig, monkeypatch)
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None, **made.environ)
    yield made
    made.stop()


def client_of(okta, **settings):
    return Client(Settings.read(okta.environ | settings))


def refusal(run, call):
    with pytest.raises(EffectFailed) as raised:
        run(call)
    return raised.value


def test_a_start_that_is_moved_shuts_the_account_and_it_opens_again_with_a_password(rig, org, caplog):
    rig.journey(2, start_date="2031-03-03", role="sales")
    user = org.okta.user(LOGIN)
    password = org.okta.passwords[user["id"]]
    rig.send("hire_changed", start_date="2031-03-10")
    assert (user["status"], org.has_ended_sessions(LOGIN)) == ("SUSPENDED", True)
    rig.run_until(local("03-10 06:30"))
    first, second = [text_of(one) for one in rig.mails(ADA) if one["Subject"] == "Your account is open"]
    assert org.lets_in(LOGIN, first)
    assert org.lets_in(LOGIN, second)
    assert org.users()[0].groups == {"everyone", "sales"}
    assert password not in f"{rig.rows()}{caplog.text}"


@pytest.mark.parametrize(("number", "kept"), [("dayone:ada", "dayone:again"), ("E-1815", "E-1815")])
def test_a_rehire_gets_a_deactivated_account_back_shut_until_the_day(rig, org, cli, number, kept):
    rig.journey(2, start_date="2031-03-03", role="sales")
    cli("cancel", "ada")
    user = org.okta.user(LOGIN)
    user["status"], user["profile"]["employeeNumber"], org.lags = "DEPROVISIONED", number, True
    rig.journey(2, hire_id="again", name="Ada King", role="Product Designer", start_date="2031-03-10")
    cli("close", "again", "rehire", "--approve", "--reason=Hired again")
    cli("close", "again", "reuse-account", "--approve", "--reason=Same person")
    [seen] = org.users()
    assert (seen.active, seen.family, seen.groups) == (False, "King", {"everyone", "design"})
    assert user["profile"]["employeeNumber"] == kept
    rig.run_until(local("03-10 06:30"))
    assert any(org.lets_in(LOGIN, text_of(one)) for one in rig.mails(ADA)[-2:])


@pytest.mark.parametrize("status", [*OPEN, "STAGED", "SUSPENDED", "DEPROVISIONED"])
def test_from_any_status_it_shuts_and_opens_though_every_write_loses_its_reply(
    okta, client, run, account, status
):
    user, lost = okta.user(LOGIN), set()

    def lose_the_first(request):
        write = (request.method, request.path, user["status"])
        is_first = request.method != "GET" and write not in lost
        lost.add(write)
        return is_first and error(503, "E0000010")

    def insist(call):
        okta.lose = lose_the_first
        lost.clear()
        for _ in range(8):
            try:
                return run(call())
            except EffectFailed as failure:
                cause, is_permanent = failure.cause, failure.permanent
            assert not is_permanent, cause
        raise AssertionError(cause)

    user["status"] = status
    insist(lambda: client.set_active(account, False))
    assert user["status"] == ("SUSPENDED" if status in OPEN else status)
    assert (user["id"] in okta.signed_out) == (user["status"] == "SUSPENDED")
    user["status"] = status
    insist(lambda: client.set_active(account, True))
    insist(lambda: client.set_password(account, "first-ONE-7"))
    assert (user["status"], okta.passwords[user["id"]], okta.mailed) == (
        "PASSWORD_EXPIRED",
        "first-ONE-7",
        [],
    )


def test_a_slow_activation_is_waited_for_and_a_cancellation_does_not_miss_it(okta, client, run, account):
    okta.activation_reads = 4
    assert not refusal(run, client.set_active(account, True)).permanent
    run(client.set_active(account, False))
    assert okta.user(LOGIN)["status"] == "SUSPENDED"


def test_an_account_that_cannot_be_suspended_loses_its_password_and_sessions(okta, client, run, account):
    okta.user(LOGIN)["status"], okta.password_activates = "RECOVERY", False
    before = okta.passwords[account.id]
    assert "deactivate it there" in refusal(run, client.set_active(account, False)).cause
    assert (okta.signed_out, okta.passwords[account.id] != before) == ([account.id], True)


def test_what_it_has_shut_stays_shut(okta, client, run, account):
    okta.user(LOGIN)["status"] = "DEPROVISIONED"
    assert "deactivated" in refusal(run, client.update(account, replace(PROFILE, title="A"), ["role"])).cause
    assert "gets no password" in refusal(run, client.set_password(account, "first-ONE-7")).cause
    assert okta.user(LOGIN)["status"] == "DEPROVISIONED"


def test_groups_of_each_kind(okta, client, run, account):
    quoted, imported, ruled = (
        okta.add_group('R"D \\ ø'),
        okta.add_group("ad", "APP_GROUP"),
        okta.add_group("r"),
    )
    run(client.join(account, 'R"D \\ ø'))
    run(client.join(account, "engineering"))  # On the second page, after an imported namesake.
    assert [one["type"] for one in okta.groups if account.id in one["members"]] == ["OKTA_GROUP"] * 2
    assert quoted["members"] == [account.id]
    assert "no group gone" in refusal(run, client.join(account, "gone")).cause
    assert "at its source" in refusal(run, client.join(account, "ad")).cause
    for group in ("gone", "ad", "everyone"):
        run(client.leave(account, group))
    imported["members"], ruled["by_rule"] = [account.id], [account.id]
    run(client.join(account, "ad"))
    for group in ("ad", "r"):
        assert "A rule or an app keeps" in refusal(run, client.leave(account, group)).cause


def test_the_search_is_not_trusted(okta, client, run, account):
    assert (run(client.find("dayone:ada")), run(client.find("dayone:ADA"))) == (account, None)
    okta.lag(True)
    okta.users.remove(okta.user(LOGIN))
    assert run(client.find("dayone:ada", account)) is None


def test_long_names_are_cut_and_an_unknown_manager_holds_nothing_up(okta, client, run):
    long = replace(PROFILE, name="A" * 60, given_name="A" * 60, manager_email="new@nordlys.example")
    account = run(client.create(LOGIN, long))
    made = okta.user(LOGIN)["profile"]
    assert (made["firstName"], made["displayName"], made["manager"]) == (
        "A" * 50,
        "A" * 60,
        long.manager_email,
    )
    okta.refuse = lambda request: request.method != "GET" and error(500, "E")
    run(client.update(account, long))  # Nothing differs, so nothing is written.
    okta.refuse = lambda request: None
    failure = refusal(run, client.create("b@nordlys.example", replace(PROFILE, title="<b>")))
    assert (failure.permanent, "title: The field must not contain HTML" in failure.cause) == (True, True)


def test_a_refusal_never_quotes_the_password(okta, client, run, account):
    run(client.set_active(account, True))
    okta.refuse = lambda r: r.method == "POST" and error(400, "E0000001", f"password: {r.json} is weak")
    cause = refusal(run, client.set_password(account, "first-ONE-7")).cause
    assert cause == "Okta answered 400 E0000001: Check the password policy"


def test_throttling_waits_for_the_reset(okta, client, run):
    okta.refuse = lambda _: error(429, "E0000047", headers={"X-Rate-Limit-Reset": int(time.time()) + 600})
    failure = refusal(run, client.check())
    assert (failure.permanent, 500 < failure.retry_after <= 600) == (False, True)


def test_a_token_is_kept_and_follows_the_apps_dpop_switch(okta, client, run):
    for okta.wants_dpop in (False, True, False):
        okta.tokens.clear()
        run(client.check())
        assert [holder != "anyone" for holder in okta.tokens.values()] == [okta.wants_dpop]


def test_keys_in_each_form(okta, run):
    okta.key = app_key()
    pem = client_of(okta, DAYONE_OKTA_PRIVATE_KEY=okta.key.as_pem(private=True).decode().replace("\n", "\\n"))
    assert "Okta grants" in run(pem.check())
    okta.keys = 2
    okta.tokens.clear()
    assert "give it as a JWK" in refusal(run, pem.check()).cause
    for wrong in ("a secret", "{", '{"keys": []}', json.dumps(okta.key.as_dict(private=False))):
        failure = refusal(run, client_of(okta, DAYONE_OKTA_PRIVATE_KEY=wrong).check())
        assert failure.cause.startswith("DAYONE_OKTA_PRIVATE_KEY must be the app's private key")


def test_each_missing_scope_and_the_role_are_named(okta, client, run):
    okta.scopes = set()
    assert refusal(run, client.check()).cause.count("okta.") == 4
    okta.scopes = {"okta.users.read", "okta.groups.read"}
    assert "lacks okta.users.manage, okta.groups.manage." in refusal(run, client.check()).cause
    okta.scopes |= {"okta.users.manage", "okta.groups.manage"}
    okta.groups.clear()
    assert "lacks an admin role that may read groups" in refusal(run, client.check()).cause


@pytest.mark.parametrize("url", ["https://a-admin.okta.example", "https://a.okta.example/oauth2/default"])
def test_the_admin_address_and_an_issuer_are_explained(url):
    with pytest.raises(Misconfigured, match="without -admin and without a path"):
        Client(Settings.read({"DAYONE_OKTA_URL": url}))
