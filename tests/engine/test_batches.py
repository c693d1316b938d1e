"""Storing many messages at once keeps the inbox's guarantees."""

from concurrent.futures import ThreadPoolExecutor

from dayone.durable import Runtime, Settings
from dayone.durable.storage.records import Signal, Summary
from tests.engine.toy import Moved, Ordered, Shop
from tests.support.marks import on_both_databases


@on_both_databases
def test_rivals_store_each_message_once_and_in_order(rig, monkeypatch):
    monkeypatch.setattr("dayone.durable.storage.queries.BATCH", 3)
    runtime = Runtime(Shop(), Settings(), database=rig.app.database(), clock=rig.clock)
    messages = [Ordered(case_id=f"o{n}", item="Tea") for n in range(10)]
    messages += [Moved(case_id="o1", address=address) for address in ("Work", "Work", "Cabin")]
    with ThreadPoolExecutor(3) as threads:
        found = threads.map(lambda _: runtime.enqueue_many(messages, delivery_id="file"), range(3))
    assert [sum(one) for one in zip(*found, strict=True)] == [1] * 11 + [0, 1]
    assert [one.address for one in runtime.cases.backlog()["o1"]] == ["Home", "Work", "Cabin"]
    told = {}
    runtime.work_through(["o1"], told.__setitem__)
    assert (told, dict(runtime.cases.states(["o1", "o2"]))["o1"].address) == ({"o1": "applied"}, "Cabin")
    assert len(runtime.cases.backlog()) == 9


@on_both_databases
def test_a_batch_leaves_a_lease_with_its_holder_and_a_repeat_writes_nothing(rig):
    store, (first, second) = rig.store, (Signal(key, "kind", {}, "test", rig.clock()) for key in "ab")
    lease = store.receive("one", first).lease
    before = rig.rows()
    assert (store.receive_many({"one": [first]}), rig.rows()) == (set(), before)
    assert (store.receive_many({"one": [second]}), store.claim("one")) == ({("one", "b")}, None)
    assert lease.release(Summary(), None) is True
    assert store.claim("one").inbox == [first, second]
