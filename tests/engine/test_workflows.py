"""What a workflow gets without writing any of it."""

import itertools
import re
import subprocess
import sys
import time
from datetime import timedelta

import pytest
import sqlalchemy as sa
from hypothesis import given
from hypothesis import strategies as st

from dayone.durable import Call, CloseTask, EffectFailed, Filter, Listing, Retry, Runtime, Settings, Timer
from dayone.durable.ledger import Done, stamp
from dayone.durable.testing import Trial, crash_sweep
from dayone.errors import Misconfigured, Unavailable, Unreadable
from tests.engine.toy import Moved, Order, Ordered, Paid, Shop
from tests.support.marks import on_both_databases
from tests.support.rig import MONDAY, ROOT

ORDERED, PAID = Ordered(case_id="a", item="Kettle"), Paid(case_id="a")


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def trial(shop):
    return Trial(shop)


def redeploy(trial, workflow):
    return Trial(workflow, trial.database_url, trial.clock)


@pytest.mark.parametrize("order", list(itertools.permutations([ORDERED, ORDERED, PAID, PAID]))[::4])
def test_early_and_repeated_messages_end_as_one_orderly_run(trial, shop, order):
    outcomes = [trial.send(message, delivery_id=message.kind).outcome for message in order]
    assert sorted(outcomes) == [
        "applied",
        *sorted(["duplicate"] * 2 + ["held" if order[0] is PAID else "applied"]),
    ]
    assert (trial.send(ORDERED).outcome, trial.state("a").parcel, len(shop.calls)) == (
        "duplicate",
        "parcel to Home",
        1,
    )


def test_a_job_is_done_again_for_new_facts_under_a_new_key(trial, shop):
    for message in (ORDERED, PAID, *(Moved(case_id="a", address=to) for to in ("Home", "Work", "Home"))):
        trial.send(message)
    assert [address for _, address in shop.calls] == ["Home", "Work", "Home"]
    assert len({key for key, _ in shop.calls}) == 3


def test_a_deadline_opens_a_task_that_a_person_closes(trial):
    trial.send(ORDERED)
    trial.wait(days=7, seconds=-1)
    assert trial.runtime.cases.page(Filter(("blocked",))) == []
    trial.wait(seconds=1)
    assert [one.case_id for one in trial.runtime.cases.page(Filter(("blocked",), with_tasks=True))] == ["a"]
    assert [trial.send(CloseTask(case_id="a", task="unpaid", reason="Called")).outcome for _ in "12"] == [
        "applied",
        "duplicate",
    ]
    assert trial.timeline("a") == ["Blocked: It is unpaid", "Task closed: Called"]


def test_a_failing_call_keeps_its_key_blocks_and_is_tried_on(trial, shop):
    shop.fault = OSError("A private detail")
    trial.send(ORDERED)
    assert trial.send(PAID).outcome == "pending"
    trial.wait(hours=6)
    assert (trial.state("a").blocking_task.id, "private" in str(trial.runtime.cases.records("a"))) == (
        "failed:ship",
        False,
    )
    shop.fault = None
    trial.wait(hours=2)
    assert (trial.state("a").open_tasks, trial.state("a").stage, len(set(shop.calls))) == ({}, "shipped", 1)


@pytest.mark.parametrize(
    ("options", "then", "calls", "is_done"),
    [
        ({"if_it_fails": "skip"}, None, 1, True),
        ({}, Retry(case_id="a"), 2, False),
        ({}, CloseTask(case_id="a", task="failed:ship", reason="Mended"), 2, False),
        ({"by_hand": True}, CloseTask(case_id="a", task="failed:ship", reason="Took it there"), 1, True),
    ],
)
def test_what_a_refusal_leads_to(trial, shop, options, then, calls, is_done):
    shop.fault, shop.shipping = EffectFailed("No such street", permanent=True), options
    for message in filter(None, [ORDERED, PAID, then]):
        trial.send(message)
    assert (len(shop.calls), trial.state("a").is_done("ship")) == (calls, is_done)


def test_a_plain_function_that_hangs_is_cut_off(trial, shop, monkeypatch):
    monkeypatch.setattr(shop, "ship", lambda *_: time.sleep(1))
    runtime = Runtime(shop, Settings(database_url=trial.database_url, reply_seconds=0.3))
    runtime.enqueue(ORDERED)
    assert "no answer in time" in runtime.submit(PAID).state.attempt("ship").cause


def test_a_forgotten_case_leaves_no_row_and_does_not_come_back(trial, shop):
    trial.send(ORDERED)
    trial.send(PAID)
    trial.wait(days=91)
    assert [trial.send(message).outcome for message in (ORDERED, PAID)] == ["ignored"] * 2
    assert (trial.runtime.cases.records("a"), len(shop.calls)) == ({"signals": [], "events": []}, 1)


def test_held_messages_are_reported_once_and_dropped_in_the_end(trial, shop):
    reports = []

    async def report_held(messages, key, cases):
        reports.append([message.kind for message in messages])

    shop.report_held = report_held
    trial.send(PAID)
    trial.wait(days=29)
    assert (reports, list(trial.runtime.cases.held())) == ([["paid"]], ["a"])
    trial.wait(days=2)
    assert trial.runtime.cases.held() == {}


def test_a_deploy_upgrades_states_moves_timers_and_repeats_nothing(trial, shop):
    class Basket(Order):
        items: list[str] = []

    class Later(Shop):
        state, upgrades = Basket, [lambda old: old | {"items": [old["item"]]}]

        def jobs(self, basket):
            self.shipping = {"facts": {"address": basket.address, "items": basket.items}}
            yield from super().jobs(basket)
            yield Timer("new", lambda: basket.note("Woken"))

        def apply(self, basket, message):
            basket.items.append(message.address)

    trial.send(ORDERED)
    trial.send(PAID)
    later = redeploy(trial, workflow := Later())
    later.nudge()
    assert (later.state("a").items, later.timeline("a"), workflow.calls) == (["Kettle"], ["Woken"], [])
    later.send(Moved(case_id="a", address="Cups"))
    assert len(workflow.calls) == 1
    with pytest.raises(Unreadable, match="newer release"):
        trial.state("a")


@given(*[st.dictionaries(st.sampled_from("abcd"), st.integers(0, 2))] * 2)
def test_only_a_fact_on_both_sides_can_make_a_job_stale(old, new):
    assert Done(facts=stamp(old), at=MONDAY).fits(new) == all(
        old[name] == new[name] for name in old.keys() & new
    )


@pytest.mark.parametrize("mistake", ["two keys", "never done", "a bad record"])
def test_a_mistake_in_the_rules_sets_the_case_aside_and_loses_nothing(trial, shop, mistake):
    mistakes = {
        "two keys": lambda order: [Timer("a"), Timer("a")],
        "never done": lambda order: [Timer("a", facts={"number": order.times_done("a")})],
        "a bad record": lambda order: [Call("a", str, lambda _: order.shipped("half") or 1 / 0)],
    }
    trial.send(ORDERED)
    shop.jobs = mistakes[mistake]
    assert trial.runtime.submit(PAID).outcome == "pending"
    assert [one.state.parcel for one in trial.runtime.cases.page(Filter(flagged=True))] == [None]
    del shop.jobs
    trial.wait(minutes=15)
    assert trial.state("a").parcel == "parcel to Home"


@on_both_databases
def test_workflows_in_one_database_do_not_touch_each_others_cases(rig, database_url):
    class Other(Shop):
        name = "other"

    shops = [Trial(kind(), database_url, rig.clock) for kind in (Shop, Other)]
    rig.send("hire_created")
    for shop in shops:
        shop.send(Ordered(case_id="ada", item="Kettle"))
        shop.send(Paid(case_id="early"))
    shops[0].send(Paid(case_id="ada"))
    hires = [row for row in rig.rows()["cases"] if row["workflow"] == "dayone"]
    shops[0].wait(days=100)
    assert hires == [row for row in rig.rows()["cases"] if row["workflow"] == "dayone"]
    assert (rig.nudge()["resumed"], rig.app.views().unmatched()[0], rig.step()) == (1, {}, "WELCOME_SENT")
    assert [[one.stage for one in shop.runtime.cases.page()] for shop in shops] == [[], ["ordered"]]
    assert (list(shops[1].runtime.cases.held()), shops[1].send(Paid(case_id="ada")).stage) == (
        ["early"],
        "shipped",
    )


@on_both_databases
def test_a_warm_instance_of_the_first_release_cannot_claim_another_workflows_case(database_url):
    trial = Trial(Shop(), database_url)
    trial.send(ORDERED)
    with (
        pytest.raises(Unavailable, match="a_lease_knows_its_workflow"),
        trial.runtime.database.transaction() as db,
    ):
        db.execute(sa.text("UPDATE cases SET lease_owner = :owner"), {"owner": "0" * 32})


def test_a_message_of_another_workflow_is_refused_at_once(trial):
    class Stray(Paid):
        pass

    with pytest.raises(Misconfigured, match="Stray is not among the messages of shop"):
        trial.send(Stray(case_id="a"))


@pytest.mark.parametrize("uses_the_key", [True, False])
def test_the_crash_sweep_catches_an_effect_that_ignores_its_key(uses_the_key):
    def story(begin):
        trial = begin(shop := Shop())
        trial.send(ORDERED)
        trial.send(PAID)
        return set(shop.calls) if uses_the_key else shop.calls

    if uses_the_key:
        assert {"before a commit", "after a commit", "after the call ship"} < set(crash_sweep(story))
    else:
        with pytest.raises(AssertionError, match="Killed after the call ship"):
            crash_sweep(story)


def test_the_engine_loads_neither_adk_nor_onboarding_and_has_no_word_of_hires():
    code = "import sys, dayone.durable, dayone.durable.functions, dayone.durable.testing; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not re.search(r"google\.adk|dayone\.(onboarding|settings)", loaded)
    for file in (ROOT / "shared" / "dayone" / "durable").rglob("*.py"):
        assert not re.search(r"\bhire|onboard|employee", file.read_text(), re.IGNORECASE), file


def test_what_is_upcoming_is_listed_without_changing_anything(trial):
    order = trial.send(ORDERED).state
    before = trial.runtime.workflow.dump(order)
    assert [(due, job.key) for due, job in trial.runtime.upcoming(order)] == [
        (MONDAY + timedelta(days=7), "deadline")
    ]
    assert trial.runtime.workflow.dump(order) == before


def test_a_change_of_only_a_private_field_is_stored(shop):
    class Discreet(Order):
        private = ("address",)

    shop.state = Discreet
    (trial := Trial(shop)).send(ORDERED)
    assert trial.send(Moved(case_id="a", address="Work")).outcome == "applied"
    assert (trial.state("a").address, "Work" in str(trial.runtime.cases.records("a")["events"])) == (
        "Work",
        False,
    )


@on_both_databases
def test_a_very_long_tag_finds_its_case_and_an_empty_one_finds_none(shop, database_url):
    shop.listing = lambda order: Listing(sort_key="", tags="t" * 3000)
    (trial := Trial(shop, database_url)).send(ORDERED)
    assert [len(trial.runtime.cases.page(Filter(tags=(tag,)))) for tag in ("t" * 3000, "")] == [1, 0]
