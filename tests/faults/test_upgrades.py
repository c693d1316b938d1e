"""What a release stored opens whole, repeats nothing, and finishes."""

import json
from collections import Counter
from datetime import datetime, timedelta

import pytest

from dayone.durable import Filter
from dayone.durable.storage.migrate import migrate
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.steps.plan import PLAN
from tests.support.marks import on_both_databases, on_sqlite
from tests.support.rig import IT, PEOPLE_OPS
from tests.support.stored import STORED, Release, restore

# The hires whose account the release had yet to make or switch.
OWED_A_CALL = {"at-documents_signed", "decided", "erasing"}
# What the release would have kept quiet about.
NEW_MAIL = {
    (PEOPLE_OPS, "Held: a cancellation for the unknown hire held-cancellation"),
    (PEOPLE_OPS, "Held: document_signed (signed) for the unknown hire held"),
    *((PEOPLE_OPS, f"{what}: onboarding of Kim Never-Signed") for what in ("To do", "Reminder")),
    *((IT, f"{what}: onboarding of Kim Decided") for what in ("To do", "Reminder")),
    (IT, "Reminder: onboarding of Kim Erasing"),
    *((PEOPLE_OPS, f"Reminder: onboarding of Kim {who}") for who in ("Decided", "Erasing")),
}
ASKED = [(IT, "To do"), (IT, "Reminder"), (PEOPLE_OPS, "Not done")]


@pytest.fixture(params=sorted(path.name for path in STORED.glob("*-*")))
def release(request, rig, empty, gemini, monkeypatch):
    stored = Release(STORED / request.param, rig, monkeypatch)
    yield stored
    stored.stop()


@on_both_databases
def test_an_upgrade_repeats_nothing_goes_on_where_the_release_would_and_finishes(rig, release, gemini, cli):
    before = {hire["hire_id"]: rig.hire(hire["hire_id"]) for hire in rig.app.views().everyone()}
    assert rig.nudge()["failed"] == 0
    assert {row["edition"] for row in rig.rows()["cases"]} == {1, None}, "every hire has woken"
    rig.settle()

    repeats_nothing(rig, release, gemini)
    for hire_id, old in before.items():
        assert rig.hire(hire_id)["timeline"][: len(old["timeline"])] == old["timeline"]
    goes_on_as_the_release_did(rig, release)
    finish(rig, cli)
    assert {hire["status"] for hire in rig.app.views().everyone()} <= {"completed", "cancelled"}
    assert not {mail["Message-ID"] for mail in rig.mails()} & {mail[3] for mail in release.outside["mails"]}


def repeats_nothing(rig, release, gemini):
    outside = release.outside
    soon = [mail for mail in outside["later_mails"] if datetime.fromisoformat(mail[0]) <= rig.clock()]
    assert set(sent(rig) - Counter((to, subject) for _, to, subject, _ in soon)) <= new_mail(rig, release)
    assert {mail[3] for mail in soon if mail[1].startswith("at-")} <= {
        mail["Message-ID"] for mail in rig.mails()
    }
    assert not {body.decode() for _, _, body in release.receiver.posts} & set(outside["posts"])
    assert (len(release.docusign.envelopes), release.docusign.asked_to_void) == (
        len(outside["envelopes"]),
        [],
    )
    assert (release.easypost.calls, release.google.users) == ([], outside["workspace"]["users"])
    # Stored decisions are replayed. Only the hire whose first signal was still unread is new to the model.
    assert ["Kim Unread" in json.dumps(request) for request in gemini.requests] in ([], [True])

    settled = [
        one
        for one in outside["directory"]
        if "userName" in one and one["externalId"].removeprefix("dayone:") not in OWED_A_CALL
    ]
    accounts = {one["id"]: one for one in rig.accounts()}
    assert [accounts[one["id"]] for one in settled] == settled
    assert not [path for _, path in release.writes if any(one["id"] in path for one in settled)]
    for group in (one for one in outside["directory"] if "members" in one):
        for member in {one["value"] for one in group["members"]}:
            assert group["displayName"] in rig.groups(accounts[member])


def goes_on_as_the_release_did(rig, release):
    until = datetime.fromisoformat(release.outside["now"]) + timedelta(days=10)
    rig.run_until(until)
    later = [mail for mail in release.outside["later_mails"] if datetime.fromisoformat(mail[0]) <= until]
    expected = Counter((to, subject) for _, to, subject, _ in later if "digest" not in subject)
    found = Counter({key: count for key, count in sent(rig).items() if "digest" not in key[1]})
    assert set(found - expected) <= new_mail(rig, release)
    assert not expected - found


def new_mail(rig, release):
    """Also what the release never sent, but only about a plan or an opening that it had yet to come to."""
    found, upgraded = set(NEW_MAIL), datetime.fromisoformat(release.outside["now"])
    for case in rig.app.views().each(Filter()):
        name, plan, switch = case.hire.name, case.done(PLAN), case.done("activation")
        if not plan or plan.at >= upgraded:
            found |= {key for key in sent(rig) if key[1].startswith("Invitation") and key[1].endswith(name)}
        if switch and switch.at >= upgraded:
            found.add((case.hire.email, "Your account is open"))
        if "first_sign_in" in case.checklist:
            assert case.account.open_for is None or switch.at >= upgraded, name
            found |= {(to, f"{what}: onboarding of {name}") for to, what in ASKED}
    return found


def sent(rig):
    return Counter((mail["To"], str(mail["Subject"])) for mail in rig.mails())


def finish(rig, cli):
    """Staff do what each hire's page asks for."""
    rig.mailbox.refused.clear()
    for hire_id in [hire["hire_id"] for hire in rig.app.views().everyone()]:
        assert rig.visitor(PEOPLE_OPS).get(f"/hires/{hire_id}").status_code == 200
        if rig.hire(hire_id)["status"] in {"active", "blocked"}:
            cli("retry", hire_id)
            for webhook in ("document_signed", "hardware_delivered"):
                rig.send(webhook, hire_id=hire_id)
        while (hire := rig.get(f"/api/hires/{hire_id}").json).get("tasks"):
            made = f"--corporate-email={hire_id}@nordlys.example"
            cli("close", hire_id, hire["tasks"][0]["task"], "--reason=Seen to", "--approve", made)


@on_sqlite
@pytest.mark.parametrize("release", ["0.1.0-directory"], indirect=True)
def test_stored_chat_signatures_aliases_and_held_signals_still_count(rig, release):
    assert rig.hire("second-id")["hire_id"] == "early-laptop"
    assert "Any news?" in rig.visitor(PEOPLE_OPS).get("/hires/chat").text
    assert "Signed by: Kim Chat" in rig.visitor(PEOPLE_OPS).get("/hires/chat/signed-documents.txt").text
    added = {"start_date": "2031-05-05", "email": "new@example.com"}
    assert rig.send("hire_created", hire_id="held", **added)["current_step"] == "IT_PROVISIONED"
    assert rig.send("hire_created", hire_id="erased-old-account", **added)["outcome"] == "ignored"


@on_sqlite
@pytest.mark.parametrize("release", ["0.1.0-directory"], indirect=True)
def test_an_unfinished_update_and_a_long_past_date_go_to_a_person(rig, release):
    employee, unsigned = (rig.app.views().stored(hire_id)[1] for hire_id in ("employee", "early-laptop"))
    [account] = [one for one in rig.accounts() if one["externalId"] == "dayone:employee"]
    rig.remove_from("production", account)
    rig.store_state(
        "employee", employee | {"attempts": {"account": {"count": 1, "retry_at": None, "cause": None}}}
    )
    unsigned["new_hire_details"]["start_date"] = "2030-05-06"
    rig.store_state("early-laptop", unsigned)
    rig.send("hire_changed", hire_id="employee", preferred_name="Kim")
    rig.send("document_signed", hire_id="early-laptop")
    assert (rig.groups(account), rig.tasks("employee")) == ({"everyone", "engineering"}, ["account:groups"])
    assert (rig.step("early-laptop"), rig.tasks("early-laptop")) == ("DOCUMENTS_SIGNED", ["start-date"])


@on_both_databases
def test_hires_that_the_first_release_parked_at_every_step_all_finish(rig, empty):
    restore(STORED / "0.1.0.sql", rig.app.database())
    migrate(rig.app.database())
    assert [rig.step(step) for step in OnboardingStep] == list(OnboardingStep)

    rig.settle()
    for hire_id in OnboardingStep:
        rig.send("document_signed", hire_id=hire_id)
        assert rig.send("hardware_delivered", hire_id=hire_id)["current_step"] == "COMPLETED"
        assert rig.timeline(hire_id).startswith("Hire added")
    assert (
        rig.send("hire_created", hire_id="HELD", email="held@example.com")["current_step"] == "IT_PROVISIONED"
    )
    assert rig.mails("completed@example.com") == []


@on_sqlite
@pytest.mark.parametrize("release", ["0.1.0-directory"], indirect=True)
def test_an_account_that_was_begun_is_looked_for_under_the_login_that_the_release_gave(rig, release):
    state = rig.app.views().stored("early-laptop")[1]
    state["new_hire_details"]["name"] = "山田 太郎"
    state["attempts"] = {"provision_software_accounts": {"count": 1, "retry_at": None, "cause": None}}
    rig.store_state("early-laptop", state)
    assert rig.app.views().case("early-laptop").account.tried == ["shan.lang@nordlys.example"]
