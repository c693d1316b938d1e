"""A nudge with more to do than it can do at once."""

import asyncio
from collections import Counter
from datetime import timedelta

import pytest

from dayone.durable import Call, EffectFailed, Message, Runtime, Settings, State, Workflow, take_turn
from dayone.durable.engine import pacing, worker
from dayone.durable.engine.budget import Budget
from tests.support.marks import on_both_databases


class Asked(Message):
    systems: list[str]


class Alarm(Message):
    @property
    def is_urgent(self):
        return True


class Errands(State):
    systems: list[str]
    is_alarmed: bool = False


class Office(Workflow[Errands]):
    """Each case calls its systems, an hour after it opens. A call to "door" is urgent."""

    name, state, messages = "office", Errands, (Asked, Alarm)

    def __init__(self, due):
        self.due, self.calls, self.busy, self.most = due, [], Counter(), Counter()
        self.answer = {}

    def apply(self, case, message):
        case.is_alarmed = True

    def jobs(self, case):
        if case.is_alarmed:
            yield Call("shut", lambda _: self.call("door", case), urgent=True)
        for system in case.systems:
            due = self.due + timedelta(minutes=system == "door")
            yield Call(system, lambda _, to=system: self.call(to, case), due=due, urgent=system == "door")

    async def call(self, system, case):
        await take_turn(f"the {system}", at_once=2)
        self.calls.append((system, case.case_id))
        self.busy[system] += 1
        self.most |= self.busy
        try:
            await self.answer.get(system, lambda: asyncio.sleep(0.02))()
        finally:
            self.busy[system] -= 1


@pytest.fixture
def office(rig):
    office = Office(rig.clock() + timedelta(hours=1))
    office.runtime = Runtime(office, Settings(), database=rig.app.database(), clock=rig.clock)

    def ask(count, *systems):
        for number in range(count):
            office.runtime.submit(Asked(case_id=f"{systems[0]}{number}", systems=list(systems)))

    office.ask = ask
    return office


@on_both_databases
def test_urgent_work_goes_before_older_work_and_before_the_rest_of_its_own_case(rig, office, monkeypatch):
    monkeypatch.setattr(worker, "CASES_AT_ONCE", 1)
    office.ask(3, "mail")
    office.ask(2, "door", "mail")
    rig.clock.advance(hours=2)
    office.runtime.enqueue(Alarm(case_id="mail2"))
    office.runtime.enqueue_many([Alarm(case_id="mail1")])
    assert office.runtime.nudge() == {"resumed": 5, "finished": 5, "unfinished": 0, "failed": 0}
    assert [system for system, _ in office.calls] == ["door"] * 4 + ["mail"] * 5


@on_both_databases
def test_a_message_that_a_nudge_had_no_time_for_stays_urgent(rig, office, monkeypatch):
    async def alarm_until_time_is_up():
        office.runtime.enqueue(Alarm(case_id="fax0"))
        budget.setattr(Budget, "left", 0)

    monkeypatch.setattr(worker, "CASES_AT_ONCE", 1)
    office.answer["fax"] = alarm_until_time_is_up
    office.ask(1, "fax")
    rig.clock.advance(hours=2)
    with monkeypatch.context() as budget:
        office.runtime.nudge()
    rig.clock.advance(seconds=-1)  # So this has been due for longer.
    office.runtime.enqueue(Asked(case_id="mail", systems=["mail"]))
    rig.clock.advance(minutes=1)
    office.runtime.nudge()
    assert [system for system, _ in office.calls] == ["fax", "door", "mail"]


def test_an_edit_wakes_no_case_while_any_is_due(rig, office, monkeypatch):
    monkeypatch.setattr(worker, "CASES_AT_ONCE", 1)
    office.ask(1, "door")
    office.due += timedelta(days=9)
    office.ask(3, "mail")
    rig.clock.advance(hours=2)
    office.due, office.edition = rig.clock() - timedelta(minutes=5), "edited"
    Runtime(office, Settings(), database=rig.app.database(), clock=rig.clock).nudge()
    assert [system for system, _ in office.calls] == ["door", "mail", "mail", "mail"]


def test_a_system_that_hangs_holds_up_no_other_and_costs_the_waiting_no_try(rig, office, monkeypatch):
    monkeypatch.setattr(worker, "CASES_AT_ONCE", 4)
    monkeypatch.setattr(pacing, "_SILENT", 0)
    office.ask(8, "door")
    office.ask(4, "mail")

    async def hang_until_the_mail_is_out():
        while sum(system == "mail" for system, _ in office.calls) < 4:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        raise TimeoutError

    async def at_once():
        pass

    office.answer = {"door": hang_until_the_mail_is_out, "mail": at_once}
    rig.clock.advance(hours=2)
    office.runtime.nudge()
    assert Counter(system for system, _ in office.calls)["door"] == 2
    assert (
        sorted(office.runtime.cases.state(f"door{n}").attempt("door").count for n in range(8))
        == [0] * 6 + [1] * 2
    )
    assert all(office.runtime.cases.state(f"mail{n}").done("mail") for n in range(4))
    assert office.runtime.cases.failing() == 2

    monkeypatch.setattr(pacing, "_SILENT", 60)
    office.answer.clear()
    rig.clock.advance(minutes=1)
    office.runtime.nudge()
    assert all(office.runtime.cases.state(f"door{n}").done("door") for n in range(8))
    assert office.most["door"] == 2


def test_one_refusal_pauses_every_call_to_that_system_and_no_other(rig, office, monkeypatch):
    monkeypatch.setattr(worker, "CASES_AT_ONCE", 1)

    async def refuse():
        raise EffectFailed("Too many requests", retry_after=50)

    office.answer["door"] = refuse
    office.ask(4, "door", "mail")
    rig.clock.advance(hours=2)
    office.runtime.nudge()
    assert Counter(system for system, _ in office.calls) == {"door": 1, "mail": 4}
    assert office.runtime.next_due() >= rig.clock() + timedelta(seconds=50)

    office.answer.clear()
    rig.clock.advance(minutes=10)
    assert office.runtime.nudge()["finished"] == 4


def test_a_slowed_system_is_called_at_half_the_rate_and_recovers(rig, monkeypatch):
    async def sleep(seconds):
        rig.clock.advance(seconds=seconds)

    async def seconds_for(calls):
        began = rig.clock()
        for _ in range(calls):
            await system.pace(patience=5)
            rig.clock.advance(seconds=0.01)
        return (rig.clock() - began).total_seconds()

    monkeypatch.setattr(pacing.asyncio, "sleep", sleep)
    system = pacing.System("it", 8, rig.clock)
    assert asyncio.run(seconds_for(100)) == pytest.approx(1)
    for _ in range(8):  # All that were under way are refused.
        system.slow_down(1, seen=0)
    assert asyncio.run(seconds_for(100)) == pytest.approx(1 + 2, rel=0.05)
    rig.clock.advance(minutes=5)
    assert asyncio.run(seconds_for(100)) == pytest.approx(1)
