import asyncio
import logging
import re
import threading
import traceback
from dataclasses import replace

import pytest
from google.auth.exceptions import DefaultCredentialsError, TransportError

from dayone.durable import EffectFailed, run_sync
from dayone.integrations.directories.workspace import Client
from dayone.onboarding.ports import Account, Profile
from dayone.settings import Settings
from tests.support.rig import local, text_of
from tests.support.workspace import Workspace, error, not_found

LOGIN = "ada.lovelace@nordlys.example"
ADA = Profile("dayone:ada", "Ada Lovelace", "Ada", "Lovelace", "Engineer", "Labs")


@pytest.fixture
def google(monkeypatch):
    stand_in = Workspace()
    monkeypatch.setattr("google.auth.default", stand_in.credentials.default)
    yield stand_in
    stand_in.stop()


@pytest.fixture
def rig(rig, google):
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None, **google.environ)
    return rig


@pytest.fixture
def client(google):
    return Client(Settings.read(google.environ))


def once(method, response):
    left = [response]
    return lambda request: left.pop() if left and request.method == method else None


def failure(call):
    with pytest.raises(EffectFailed) as caught:
        run_sync(call)
    return caught.value


def test_the_account_opens_on_day_one_and_only_the_hire_learns_its_password(rig, google, gemini, caplog):
    caplog.set_level(logging.DEBUG)
    rig.journey(role="Software Engineer")
    rig.run_until(local("04-06 23:00"))
    [user] = google.users
    assert (user["primaryEmail"], user["suspended"]) == (LOGIN, True)
    assert google.groups(user) == {"everyone", "engineering"}
    assert rig.sent("Your account is open") == []

    rig.run_until(local("04-09 12:00"))
    thrown_away, first = google.passwords[user["id"]]
    assert (user["suspended"], user["changePasswordAtNextLogin"]) == (False, True)
    [mail] = [mail for mail in rig.mails() if first in text_of(mail)]
    assert (mail["To"], mail["Cc"]) == ("ada@example.com", None)
    assert re.search(r"First password: (\S+)", text_of(mail))[1] == first
    assert gemini.bodies
    kept = f"{rig.rows()} {caplog.text} {[vars(record) for record in caplog.records]} {gemini.bodies}"
    assert first not in kept
    assert thrown_away not in kept + "".join(text_of(mail) for mail in rig.mails())


def test_a_lost_reply_makes_no_second_account_while_the_search_lags(rig, google):
    google.search_lags = True
    google.lose = once("POST", error(503, "backendError", "Backend Error"))
    assert rig.journey(2)["current_step"] == "DOCUMENTS_SIGNED"
    rig.settle()
    [user] = google.users
    assert (rig.step(), user["suspended"], google.groups(user)) == ("IT_PROVISIONED", True, {"everyone"})


def test_a_lost_reply_makes_no_second_account_when_the_login_changes_meanwhile(rig, google):
    google.search_lags = True
    google.lose = once("POST", error(503, "backendError", "Backend Error"))
    rig.journey(2)
    rig.send("hire_changed", login="countess")
    assert (rig.step(), [user["primaryEmail"] for user in google.users]) == ("IT_PROVISIONED", [LOGIN])


def test_a_login_that_is_taken_but_not_readable_yet_is_waited_for(client, google):
    account = run_sync(client.create(LOGIN, ADA))
    google.refuse = once("GET", not_found("userKey"))
    assert not failure(client.create(LOGIN, ADA)).permanent
    assert run_sync(client.create(LOGIN, ADA)) == account


def test_someone_elses_login_alias_or_group_is_left_alone(rig, google):
    ids = [{"type": "custom", "customType": "dayone", "value": "dayone:ADA"}]
    other = google.add(LOGIN, suspended=False, externalIds=ids, aliases=["ada.lovelace2@nordlys.example"])
    google.members["ada.lovelace3@nordlys.example"] = set()
    before = dict(other)
    rig.journey(2)
    assert (other, google.groups(other)) == (before, set())
    assert [user["primaryEmail"] for user in google.users] == [LOGIN, "ada.lovelace4@nordlys.example"]


@pytest.mark.parametrize("search_lags", [False, True])
def test_an_account_is_suspended_even_if_the_insert_ignores_that_and_is_slow(rig, google, search_lags):
    google.ignores_suspended_on_insert, google.search_lags = True, search_lags
    google.refuse = once("PUT", error(412, "conditionNotMet", "User creation is not complete."))
    rig.journey(2)
    rig.settle()
    assert (rig.step(), [user["suspended"] for user in google.users]) == ("IT_PROVISIONED", [True])


@pytest.mark.parametrize(
    ("status", "reason", "message", "permanent"),
    [
        (403, "userRateLimitExceeded", "Slow down. " * 30, False),
        (403, "quotaExceeded", "Slow down.", False),
        (400, "invalid", "User creation is not complete.", False),
        (404, "notFound", "Resource Not Found: userKey", False),
        (403, "forbidden", "Not Authorized to access this resource/api", True),
    ],
    ids=["rate", "quota", "incomplete", "too new", "no role"],
)
def test_rate_limits_and_new_users_pass_but_a_missing_role_does_not(
    client, google, status, reason, message, permanent
):
    google.refuse = lambda _: error(status, reason, message)
    assert failure(client.create(LOGIN, ADA)).permanent == permanent
    failed = failure(client.set_active(Account("1000", LOGIN), True))
    assert (failed.permanent, message[:10] in failed.cause) == (permanent, True)


@pytest.mark.parametrize("status", [400, 503])
def test_a_reply_that_quotes_a_password_reaches_no_error(client, google, status):
    sent = []

    def quote(request):
        sent.append(request.json["password"])
        return error(status, "invalid", f"Invalid Password: {sent[-1]}")

    google.refuse, password = quote, "correct-horse"
    failures = [
        failure(client.create(LOGIN, ADA)),
        failure(client.set_password(Account("1", LOGIN), password)),
    ]
    for failed, secret in zip(failures, sent, strict=True):
        assert (str(status) in failed.cause, failed.__context__) == (True, None)
        assert secret[:7] not in "".join(traceback.format_exception(failed))


def test_a_role_change_moves_groups_and_keeps_what_it_set_by_hand(rig, google):
    rig.journey(2, role="Software Engineer", department="Labs")
    [user] = google.users
    badge = {"type": "organization", "value": "E-17"}
    user["externalIds"].append(badge)
    user["organizations"][0]["costCenter"] = "42"
    user["suspended"] = False
    rig.send("hire_changed", role="Product Designer")
    assert google.groups(user) == {"everyone", "design"}
    assert user["organizations"] == [
        {"primary": True, "title": "Product Designer", "department": "Labs", "costCenter": "42"}
    ]
    assert (badge in user["externalIds"], user["suspended"]) == (True, False)


def test_cancelling_suspends_an_open_account_and_signs_it_out(rig, google):
    rig.journey(2, start_date="2031-03-03")
    [user] = google.users
    assert not user["suspended"]
    rig.send("hire_changed", cancelled=True)
    assert (user["suspended"], google.signed_out) == (True, [user["id"]])


def test_a_rehire_gets_the_old_account_with_new_groups_and_a_new_password(rig, google, cli):
    rig.journey(2, role="engineer", start_date="2031-03-03")
    cli("cancel", "ada")
    again = rig.send("hire_created", hire_id=None, start_date="2031-03-10", role="sales")["hire_id"]
    rig.send("document_signed", hire_id=again)
    cli("close", again, "rehire", "--approve", "--reason=Hired again")
    cli("close", again, "reuse-account", "--approve", "--reason=Checked")
    [user] = google.users
    assert (user["suspended"], google.groups(user)) == (True, {"everyone", "sales"})
    assert [one["value"] for one in user["externalIds"]] == [f"dayone:{again}"]
    rig.run_until(local("03-10 08:00"))
    assert (user["suspended"], len(set(google.passwords[user["id"]]))) == (False, 3)


@pytest.mark.parametrize(
    ("given", "family", "stored"),
    [(None, "Sukarno", ("Sukarno", "Sukarno")), ("Å" * 70, "李" * 70, ("Å" * 60, "李" * 60))],
    ids=["single", "long"],
)
def test_single_and_long_names_fit(client, google, given, family, stored):
    whole = f"{given or ''} {family}".strip()
    run_sync(client.create(LOGIN, replace(ADA, name=whole, given_name=given, family_name=family)))
    assert google.users[0]["name"] == {"givenName": stored[0], "familyName": stored[1], "displayName": whole}


def test_joining_and_leaving_can_be_repeated_and_a_missing_group_is_named(client, google):
    account = run_sync(client.create(LOGIN, ADA))
    google.members["board@holding.example"] = set()
    for change, groups in [(client.join, {"sales", "board@holding.example"}), (client.leave, set())]:
        for group in ["sales", "board@holding.example"] * 2:
            run_sync(change(account, group))
        assert google.groups(google.users[0]) == groups
    run_sync(client.leave(account, "gone"))
    missing = failure(client.join(account, "gone"))
    assert (missing.permanent, "no group gone@nordlys.example" in missing.cause) == (True, True)
    assert not failure(client.join(Account("7", "too.new@nordlys.example"), "sales")).permanent


def test_credentials_are_fetched_on_first_use_off_the_event_loop_and_kept_until_they_expire(client, google):
    async def find_several():
        await asyncio.gather(*(client.find("dayone:o'hara") for _ in range(3)))
        return threading.current_thread()

    assert google.credentials.scopes == []
    loop_thread = run_sync(find_several())
    google.credentials.token = None
    run_sync(find_several())
    assert len(google.credentials.refreshed_in) == 2
    assert loop_thread not in google.credentials.refreshed_in


@pytest.mark.parametrize(("kind", "permanent"), [(DefaultCredentialsError, True), (TransportError, False)])
def test_missing_credentials_need_a_person_and_unreachable_ones_pass(client, monkeypatch, kind, permanent):
    def default(scopes):
        raise kind("No.")

    monkeypatch.setattr("google.auth.default", default)
    assert failure(client.find("dayone:ada")).permanent == permanent


def test_opening_cancelling_and_reuse_do_not_depend_on_the_search(rig, google, cli):
    google.search_lags = True
    rig.journey(2, start_date="2031-03-03")
    assert [user["suspended"] for user in google.users] == [False]
    cli("cancel", "ada")
    assert [user["suspended"] for user in google.users] == [True]
    rig.journey(2, hire_id="again", name="Ada King")
    cli("close", "again", "rehire", "--approve", "--reason=Hired again")
    cli("close", "again", "reuse-account", "--approve", "--reason=Same person")
    assert (rig.step("again"), len(google.users)) == ("IT_PROVISIONED", 1)


def test_a_password_that_went_to_a_wrong_address_is_a_task_for_it(rig):
    rig.journey(2, start_date="2031-03-03")
    rig.send("hire_changed", email="right@example.com")
    assert "reset-password" in [task["task"] for task in rig.hire()["tasks"]]


def test_an_open_account_gets_only_what_changed_and_is_known_without_its_external_id(rig, google):
    rig.journey(2, start_date="2031-03-03", role="sales")
    [user] = google.users
    user |= {"externalIds": [], "name": {"givenName": "Ada", "familyName": "King"}}
    user["organizations"][0]["title"] = "Director"
    rig.send("hire_changed", department="Labs")
    assert (user["name"]["familyName"], user["externalIds"]) == ("King", [])
    assert user["organizations"] == [{"primary": True, "title": "Director", "department": "Labs"}]
    rig.send("hire_changed", cancelled=True)
    assert user["suspended"] is True
