"""Workers that meet: signals under a held lease, and nudges that overlap."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from dayone.durable.storage.lease import LeaseLost
from dayone.durable.storage.records import Signal, Summary
from tests.support.marks import on_both_databases, on_postgres


def signal(rig, key):
    return Signal(key, "test", {}, "test", rig.clock())


def make_due(rig, count):
    rig.mailbox.fault = "busy"
    for number in range(count):
        rig.send("hire_created", hire_id=f"h{number}", email=f"{number}@example.com")
    rig.mailbox.fault = None
    rig.clock.advance(minutes=1)


@on_both_databases
@pytest.mark.parametrize("during", ["the account", "the last mail"])
def test_a_signal_that_arrives_under_the_lease_is_applied_by_its_holder(rig, during):
    rig.send("hire_created")
    replies = []

    def deliver(*_):
        rig.mailbox.on_mail = rig.directory.on_call = lambda *_: None
        replies.append(pool.submit(rig.send, "hardware_delivered").result())

    with ThreadPoolExecutor() as pool:
        setattr(
            *((rig.directory, "on_call") if during == "the account" else (rig.mailbox, "on_mail")), deliver
        )
        assert rig.send("document_signed")["current_step"] == "COMPLETED"
    assert [reply["outcome"] for reply in replies] == ["pending"]


@on_both_databases
def test_a_signal_that_the_holder_never_saw_leaves_the_case_due(rig):
    store = rig.store
    lease = store.receive("case", signal(rig, "first")).lease
    assert store.receive("case", signal(rig, "second")).lease is None
    assert [one.key for one in lease.consume()] == ["first"]
    assert lease.release(Summary(), due_at=None) is True
    assert [one.key for one in store.claim("case").inbox] == ["second"]


@on_both_databases
def test_every_write_of_a_lost_lease_is_refused(rig):
    store = rig.store
    old = store.receive("case", signal(rig, "first")).lease
    assert store.claim("case") is None
    rig.clock.advance(seconds=61)
    assert store.claim("case") is not None
    rows = rig.rows()

    old.update({"written": True})
    for write in (
        lambda: old.checkpoint(Summary()),
        lambda: old.release(Summary(), None),
        lambda: old.claim("id", "name"),
        old.delete,
    ):
        with pytest.raises(LeaseLost):
            write()
    assert rig.rows() == rows


@on_both_databases
def test_overlapping_nudges_share_what_is_due(rig):
    make_due(rig, 24)
    with ThreadPoolExecutor(3) as pool:
        counts = [reply["finished"] for reply in pool.map(lambda _: rig.nudge(), range(3))]
    assert (sum(counts), len(rig.mails())) == (24, 24)
    assert max(counts) < 24


@on_postgres
def test_a_nudge_skips_a_locked_hire_and_does_not_wait_for_it(rig, postgres, database_url):
    make_due(rig, 3)
    with closing(postgres.connect(database_url.rpartition("/")[2])) as other:
        other.run("BEGIN")
        other.run("SELECT 1 FROM cases WHERE id = 'h0' FOR UPDATE")
        assert rig.nudge()["finished"] == 2
    assert rig.step("h0") == "START"


def test_a_nudge_stops_at_its_budget_and_leaves_the_rest_due(rig, monkeypatch):
    monkeypatch.setattr("dayone.durable.engine.worker.CASES_AT_ONCE", 8)
    make_due(rig, 12)
    rig.configure(DAYONE_NUDGE_SECONDS=1)
    rig.mailbox.fault = "slow"
    with rig.deadline(10):
        first = rig.nudge()
    assert 0 < first["resumed"] == first["unfinished"] < 12

    rig.configure(DAYONE_NUDGE_SECONDS=None)
    rig.mailbox.fault = None
    assert rig.nudge()["finished"] >= 12 - first["resumed"]
