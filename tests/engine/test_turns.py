"""Turns are given back, go to the right system, and keep no job waiting for ever."""

import asyncio
import threading
from collections import Counter
from contextlib import suppress

import pytest

from dayone.durable import (
    Call,
    EffectFailed,
    Message,
    Runtime,
    Settings,
    State,
    Workflow,
    system_clock,
    take_turn,
)
from dayone.durable.engine import pacing
from dayone.durable.testing import Trial


class Chores(Workflow[State]):
    """A case has one job for each of the words in its id."""

    name, state, messages = "chores", State, (Message,)

    def __init__(self, **runs):
        self.runs = runs

    def jobs(self, case):
        return [Call(key, self.runs[key]) for key in case.case_id.split("-") if key in self.runs]


def deployed(chores):
    """Without a trial's watch over each job, so that its threads are the engine's own."""
    trial = Trial(chores)
    trial.runtime = Runtime(chores, Settings(), database=trial.runtime.database, clock=trial.clock)
    return trial


def nudged(trial, *ids):
    trial.runtime.enqueue_many([Message(case_id=one) for one in ids])
    trial.runtime.nudge()
    return [trial.state(one) for one in ids]


def many(key, count):
    return [f"{key}-{number}" for number in range(count)]


async def bill():
    await take_turn("billing", at_once=2)
    await asyncio.sleep(0)


async def side_by_side(_):
    await asyncio.gather(bill(), bill())


def in_a_thread(_):
    asyncio.run(bill())


async def left_running(_):
    _strays.append(asyncio.ensure_future(bill()))


_strays = []


@pytest.mark.parametrize("run", [side_by_side, in_a_thread, left_running])
def test_a_job_gives_back_every_turn_however_it_took_them(run):
    trial = deployed(Chores(pay=run, ask=lambda _: bill()))
    assert all(case.done("pay") and case.done("ask") for case in nudged(trial, *many("pay-ask", 12)))


def test_a_system_may_have_the_name_of_its_job():
    everyone = asyncio.Barrier(12)

    async def run(_):
        await take_turn("billing", at_once=12)
        await asyncio.wait_for(everyone.wait(), 2)

    assert all(case.done("billing") for case in nudged(Trial(Chores(billing=run)), *many("billing", 12)))


def test_plain_functions_that_hang_leave_threads_for_other_jobs():
    is_paid = threading.Event()
    hanging = {key: lambda _: is_paid.wait(2) or 1 / 0 for key in "abcd"}
    ids = [one for key in hanging for one in many(key, 8)]
    cases = nudged(deployed(Chores(pay=lambda _: is_paid.set(), **hanging)), *ids, "pay")
    assert [case.ledger.attempts for case in cases] == [{}] * 33


def test_a_job_that_never_gets_a_turn_becomes_a_task():
    async def run(_):
        raise pacing.Postponed("billing")

    trial = Trial(Chores(pay=run))
    nudged(trial, "pay")
    trial.wait(minutes=10)
    assert trial.state("pay").attempt("pay").count == 0
    trial.wait(hours=5)
    assert (
        trial.state("pay").blocking_task.cause == "pay failed: It gets no turn behind other calls (billing)"
    )


def test_being_put_off_forgives_no_try_that_was_cut_short():
    class Killed(BaseException):
        pass

    async def die(_):
        raise Killed

    async def busy(_):
        raise EffectFailed("Too many requests", retry_after=50)

    trial = Trial(chores := Chores(pay=die))
    with suppress(Killed):
        trial.send(Message(case_id="pay-1"))
    trial.clock.advance(seconds=61)
    chores.runs["pay"] = busy
    trial.send(Message(case_id="pay-2"))
    trial.nudge()
    attempt = trial.state("pay-1").attempt("pay")
    assert (attempt.count, attempt.cut_short, attempt.retry_at > trial.clock()) == (1, 1, True)


def test_what_is_done_is_committed_before_the_next_job_waits_for_a_turn():
    seen = []

    async def slow(_):
        await asyncio.sleep(0.1)
        seen.append(trial.state("z-mail-pay").is_done("mail"))

    async def mail(_):
        pass

    trial = Trial(Chores(mail=mail, pay=slow))
    nudged(trial, *many("pay", 8), "z-mail-pay")
    assert seen == [True] * 9


def test_a_slowed_system_finishes_the_jobs_that_it_begins(monkeypatch):
    calls, systems = Counter(), pacing.Systems(system_clock)

    async def jobs(number):
        await asyncio.sleep(number * 0.002)
        for turn in range(8):
            with suppress(pacing.Postponed), systems.for_a_job(0.1):
                for _ in range(3):
                    await take_turn("it", at_once=48)
                    calls[number, turn] += 1
                    await asyncio.sleep(0.003)

    async def together():
        await asyncio.gather(*map(jobs, range(48)))

    monkeypatch.setattr(pacing.System, "_gap", 0.01)
    asyncio.run(together())
    assert list(calls.values()).count(3) > len(calls) / 2


def test_a_system_is_not_silent_while_long_jobs_get_answers_nor_for_an_old_timeout(monkeypatch):
    async def hang(_):
        await bill()
        raise TimeoutError

    async def chat(_):
        for _ in range(8):
            await bill()
            await asyncio.sleep(0.05)

    async def dawdle(_):
        await asyncio.sleep(0.35)

    monkeypatch.setattr(pacing, "_SILENT", 0.25)
    trial = Trial(chores := Chores(old=hang, pay=chat, wait=dawdle))
    nudged(trial, "old", "wait")
    del chores.runs["old"]
    trial.clock.advance(hours=1)
    assert all(case.done("pay") for case in nudged(trial, *many("pay", 3), "wait-pay"))
