"""Sums follow the cases through repeats, rivals and forgetting."""

import pytest

from dayone.durable import Listing, Runtime, Settings, Tally
from dayone.durable.storage import tallies
from dayone.durable.storage.lease import LeaseLost
from dayone.durable.storage.records import Signal, Summary
from tests.engine.toy import Moved, Ordered, Paid, Shop
from tests.support.marks import on_both_databases, on_postgres

APRIL = ("2031-04", "2031-04")
ONE = Tally("2031-04", lasting={"orders": 1})


class CountingShop(Shop):
    def listing(self, order):
        return Listing(
            tally=Tally("2031-04", order.address, {"shipped": int(bool(order.parcel))}, {"kept": 1})
        )


def lease(rig, case_id):
    return rig.store.receive(case_id, Signal("key", "kind", {}, "test", rig.clock())).lease


@on_both_databases
def test_a_case_counts_once_moves_between_sections_and_leaves_what_is_lasting(rig):
    shop = Runtime(CountingShop(), Settings(), database=rig.app.database(), clock=rig.clock)
    for message in [Ordered(case_id=one, item="Kettle") for one in "aab"] + [Paid(case_id="a")] * 2:
        shop.submit(message, sender="test")
    assert shop.cases.sums(*APRIL) == {("2031-04", "Home"): {"shipped": 1, "kept": 2}}
    shop.submit(Moved(case_id="b", address="Work"), sender="test")
    assert shop.cases.sums(*APRIL, section="Work") == {("2031-04", "Work"): {"kept": 1}}
    rig.clock.advance(days=91)
    shop.nudge()
    assert shop.cases.state("a") is None
    assert shop.cases.sums(*APRIL, section="Home") == {("2031-04", "Home"): {"shipped": 1}}
    assert (shop.cases.periods(), shop.cases.sums("2031-05", "2032-01")) == (["2031-04"], {})
    assert rig.app.views().read.periods() == [], "another workflow has sums of its own"


def test_a_worker_that_lost_its_lease_counts_nothing(rig):
    old = lease(rig, "a")
    old.checkpoint(Summary(tally=ONE))
    rig.clock.advance(minutes=2)
    rig.store.claim("a").release(Summary(tally=ONE), None)
    with pytest.raises(LeaseLost):
        old.release(Summary(tally=ONE), None)
    assert rig.store.read.sums(*APRIL, None) == {("2031-04", ""): {"orders": 1}}


@on_postgres
def test_no_case_waits_for_one_that_froze_while_it_held_the_sums(rig):
    lease(rig, "a").release(Summary(tally=ONE), None)
    with rig.app.database().transaction() as frozen:
        tallies.replace(frozen, "dayone", None, tallies.stored(ONE))
        lease(rig, "b").release(Summary(tally=ONE), None)
    assert rig.store.read.sums(*APRIL, None) == {("2031-04", ""): {"orders": 3}}
    lease(rig, "c").release(Summary(tally=ONE), None)
    assert [row["counts"] for row in rig.rows()["tallies"]] == [{"orders": 4}]
