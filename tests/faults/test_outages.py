"""The mail server, the directory, the model and the database fail, and come back."""

import socket
from contextlib import ExitStack, closing, suppress
from datetime import timedelta

import pg8000.native
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.durable.engine.retry import MAX_ATTEMPTS, backoff
from dayone.local.processes import free_port
from tests.support.gemini import NOTE, behave
from tests.support.marks import on_both_databases, on_postgres
from tests.support.rig import HIRE, IT, PEOPLE_OPS, text_of


@pytest.mark.parametrize("fault", ["down", "busy", "slow", "lost reply"])
def test_a_mail_outage_delays_the_step_and_never_asks_the_model_again(rig, gemini, fault):
    rig.configure(DAYONE_LEASE_SECONDS=2)
    rig.mailbox.fault = fault
    if fault == "down":
        rig.mailbox.stop()
    assert rig.send("hire_created") == {"hire_id": "ada", "current_step": "START", "outcome": "pending"}
    assert rig.nudge(seconds=29)["resumed"] == 0

    rig.mailbox.fault = None
    if fault == "down":
        rig.mailbox.start()
    assert rig.nudge(seconds=10)["finished"] == 1
    assert (rig.step(), len(gemini.requests)) == ("WELCOME_SENT", 1)
    assert [NOTE in text_of(mail) for mail in rig.mails()] == [True] * (2 if fault == "lost reply" else 1)
    assert len({mail["Message-ID"] for mail in rig.mails()}) == 1


@pytest.mark.parametrize("fault", ["down", 503, 429, "slow", "lost reply"])
def test_a_directory_outage_delays_the_step_and_makes_one_account(rig, gemini, fault):
    rig.send("hire_created")
    url = rig.environ["DAYONE_SCIM_URL"]
    down = f"http://127.0.0.1:{free_port()}"
    rig.configure(DAYONE_LEASE_SECONDS=2, DAYONE_SCIM_URL=down if fault == "down" else url)
    rig.directory.fault = fault
    assert rig.send("document_signed")["outcome"] == "pending"
    if fault == "lost reply":  # Each of the writes loses its reply in turn.
        rig.settle()
    assert (rig.step(), rig.hire()["status"]) == ("DOCUMENTS_SIGNED", "active")

    rig.configure(DAYONE_SCIM_URL=url)
    rig.directory.fault = None
    rig.settle()
    [account] = rig.accounts()
    assert (rig.step(), rig.groups(account), len(gemini.requests)) == ("IT_PROVISIONED", {"everyone"}, 2)


def test_retry_after_is_honoured(rig):
    rig.directory.fault, rig.directory.retry_after = 429, "600"
    rig.journey(2)
    rig.directory.fault = None
    assert [rig.nudge(seconds=later)["resumed"] for later in (599, 152)] == [0, 1]
    assert rig.step() == "IT_PROVISIONED"


@given(attempt=st.integers(1, 10_000), retry_after=st.floats(-10, 20_000))
def test_back_off_doubles_with_jitter_up_to_a_cap(attempt, retry_after):
    least = timedelta(seconds=max(min(30 * 2 ** (attempt - 1), 3600), retry_after))
    waits = {backoff(attempt, 30, retry_after) for _ in range(5)}
    assert len(waits) > 1
    assert all(least <= wait <= least * 1.26 for wait in waits)


@pytest.mark.parametrize(
    ("status", "calls"), [(403, 1), (500, 2 * (MAX_ATTEMPTS + 3))], ids=["permanent", "retries spent"]
)
def test_a_lasting_failure_blocks_the_hire_until_retry(rig, gemini, cli, status, calls):
    """A 500 may be about the filter, so each try asks once more, by another."""
    rig.directory.fault = status
    rig.journey(2)
    for _ in range(MAX_ATTEMPTS + 2):
        rig.nudge(minutes=76)

    hire = rig.hire()
    assert (hire["status"], hire["blocker"]["owner"], rig.directory.calls) == ("blocked", "it", calls)
    assert f"The directory answered {status}" in hire["blocker"]["cause"]
    assert "dayone retry ada" in text_of(*rig.mails(IT))

    rig.directory.fault = None
    assert "IT_PROVISIONED  applied" in cli("retry", "ada")
    assert (rig.hire()["status"], len(gemini.requests)) == ("active", 2)


def test_a_refused_address_blocks_the_hire_and_tells_people_ops(rig, caplog):
    rig.mailbox.refused.add("ada@example.com")
    assert rig.send("hire_created")["current_step"] == "START"
    assert "refused the address ada@example.com" in text_of(*rig.mails(PEOPLE_OPS))
    assert "hire_blocked" in caplog.text
    assert "ada@" not in str([vars(record) for record in caplog.records])


@on_both_databases
def test_one_broken_hire_holds_up_no_other(rig):
    rig.mailbox.fault = "busy"
    for hire_id in "abc":
        rig.send("hire_created", hire_id=hire_id, email=f"{hire_id}@example.com")
    rig.mailbox.fault = None
    rig.clock.advance(minutes=1)
    rig.store_state("a", rig.app.views().stored("a")[1] | {"version": 99})

    assert rig.nudge(minutes=2) == {"resumed": 3, "finished": 2, "unfinished": 0, "failed": 1}
    assert [hire["current_step"] for hire in rig.get("/api/hires").json["hires"]] == [
        "START",
        *["WELCOME_SENT"] * 2,
    ]
    assert "stored by a newer release" in rig.get("/api/hires/a").json["detail"]


@pytest.mark.parametrize("hanging", ["model", "mail", "directory"])
def test_a_webhook_answers_while_what_it_called_still_hangs(rig, gemini, hanging):
    rig.send("hire_created")
    rig.configure(DAYONE_REPLY_SECONDS=2, DAYONE_MODEL_SECONDS=1.2)
    gemini.reply = (lambda request: "hang") if hanging == "model" else behave
    rig.mailbox.fault = "slow" if hanging == "mail" else None
    rig.directory.fault = "slow" if hanging == "directory" else None

    with rig.deadline(10):
        assert rig.send("document_signed")["outcome"] == "pending"

    rig.mailbox.fault = rig.directory.fault = None
    rig.settle()
    assert (rig.step(), len(rig.mails(IT))) == ("IT_PROVISIONED", 1)


@on_postgres
def test_a_restart_of_postgres_between_requests_or_during_a_model_call_goes_unnoticed(rig, gemini, postgres):
    rig.send("hire_created")
    postgres.restart()
    gemini.reply = lambda request: postgres.restart() or behave(request)
    assert rig.send("document_signed") == {
        "hire_id": "ada",
        "current_step": "IT_PROVISIONED",
        "outcome": "applied",
    }


@on_postgres
def test_with_postgres_down_a_stored_signal_is_pending_and_a_new_one_gets_503(rig, gemini, postgres):
    rig.send("hire_created")
    gemini.reply = lambda request: postgres.crash() or behave(request)
    try:
        assert rig.send("document_signed")["outcome"] == "pending"
        refused = rig.post("hardware_delivered", {"hire_id": "ada"})
    finally:
        postgres.start()
    assert (refused.status_code, refused.headers["Retry-After"], rig.accounts()) == (503, "5", [])

    gemini.reply = behave
    rig.settle()
    assert rig.step() == "IT_PROVISIONED"


@on_postgres
def test_exhausted_connections_give_503_until_one_is_free(rig, postgres):
    with ExitStack() as hogs:
        with suppress(pg8000.native.DatabaseError):
            for _ in range(200):
                hogs.enter_context(closing(postgres.connect()))
        assert rig.post("hire_created", HIRE).status_code == 503
    assert any(rig.post("hire_created", HIRE).status_code == 200 for _ in range(20))
    assert rig.step() == "WELCOME_SENT"


def test_no_connection_is_held_across_an_outside_call(rig, gemini):
    held = []

    def look(*_):
        held.append(rig.app.database().engine.pool.checkedout())

    rig.mailbox.on_mail = rig.directory.on_call = look
    gemini.reply = lambda request: look() or behave(request)
    rig.journey()
    assert len(held) > 6
    assert set(held) == {0}


@on_postgres
def test_the_end_of_a_large_statement_waits_for_no_acknowledgement(rig):
    with rig.app.database().transaction() as connection:
        wire = connection.connection.dbapi_connection._connection._usock
        assert wire.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
