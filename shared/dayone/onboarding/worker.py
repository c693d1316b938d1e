"""From a stored signal or a due timer to a finished resume."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from dayone.durable.editions import Edition
from dayone.durable.lease import Lease, LeaseLost
from dayone.durable.records import Signal, Summary
from dayone.durable.store import Store
from dayone.errors import Unavailable
from dayone.logs import log
from dayone.onboarding import digest, held, identity, signals, upgrades
from dayone.onboarding.budget import Budget
from dayone.onboarding.case import UNMATCHED, Case
from dayone.onboarding.messages import Erase, HireCreated
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import Agents, World
from dayone.onboarding.resume import Resume

# A nudge works on several hires at once, so that one slow provider call holds up no other hire.
AT_ONCE = 8
SET_ASIDE_FOR = timedelta(minutes=15)


@dataclass
class Report:
    """What has been committed so far. `outcomes` is by signal key."""

    hire_id: str
    step: str | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    result: str = "finished"


@dataclass(frozen=True)
class Worker:
    store: Store
    world: World
    agents: Callable[[], Agents]
    budget: Budget
    edition: Edition

    async def work(self, lease: Lease | None, report: Report) -> Report:
        """Resume a hire until it waits. This never raises: whatever goes wrong, the hire stays due."""
        try:
            if lease and lease.case_id == digest.CASE_ID:
                await digest.send(lease, self.store, self.world, self.budget.for_effect)
                lease = None
            while lease:
                more = await (self._resume(lease, report) if lease.has_state else self._begin(lease, report))
                lease = self.store.claim(report.hire_id) if more and self.budget.allows_effect else None
        except LeaseLost:
            report.result = "unfinished"
            log("lease_lost", level=logging.WARNING, hire_id=report.hire_id)
        except Exception as error:  # noqa: BLE001 - the signal is stored, and the lease's end brings a nudge
            report.result = "failed"
            log("resume_failed", level=logging.ERROR, error=error, hire_id=report.hire_id)
            if lease and not isinstance(error, Unavailable):
                with suppress(Unavailable):
                    lease.set_aside(self.world.clock() + SET_ASIDE_FOR, self.edition.number())
        return report

    async def work_off_what_is_due(self) -> Counter[str]:
        """Claim due hires one at a time, while the budget has room for a whole step."""
        reserve = min(self.budget.for_model + 2, self.budget.seconds / 2)
        free = asyncio.Semaphore(AT_ONCE)
        self.store.ensure(digest.CASE_ID)
        edition = self.edition.number(lead=True)
        started: list[asyncio.Task[Report]] = []
        try:
            while (
                await free.acquire()
                and self.budget.left > reserve
                and (lease := self.store.claim_next(edition))
            ):
                task = asyncio.create_task(self.work(lease, Report(lease.case_id)))
                task.add_done_callback(lambda _: free.release())
                started.append(task)
                await asyncio.sleep(0)
        except Unavailable:
            if not started:
                raise
        reports = await asyncio.gather(*started)
        return Counter(report.result for report in reports if report.hire_id != digest.CASE_ID)

    async def _resume(self, lease: Lease, report: Report, new: tuple[Case, Signal] | None = None) -> bool:
        case, opened_by = new or (upgrades.load(lease.case_id, lease.state, self.world.company), None)
        people = identity.People(self.store, self.world.company)
        resume = Resume(lease, case, self.world, self.agents, self.budget, people, self.edition.number())
        more = await resume.run(opened_by)
        report.step, report.result = (
            resume.case.current_step,
            "unfinished" if resume.unfinished else "finished",
        )
        report.outcomes |= resume.outcomes
        if resume.erased:
            report.step = None
        return more

    async def _begin(self, lease: Lease, report: Report) -> bool:
        """A case without state is a new hire, another id for a known one, or signals that came first."""
        created = next((signal for signal in lease.inbox if signal.kind == HireCreated.kind), None)
        owners, background = identity.People(self.store, self.world.company).owner(lease, created)
        match owners:
            case [lease.case_id] if created:
                case = signals.open_case(lease.case_id, created, background, self.world)
                return await self._resume(lease, report, (case, created))
            case [str(heir)]:
                return self._forward(lease, heir, report)
            case [None]:  # The hire was erased, and nothing brings them back.
                while not lease.delete():
                    pass
                report.outcomes |= {signal.key: Outcome.IGNORED for signal in lease.inbox}
                return False
            case _:
                return await self._hold(lease, report)

    async def _hold(self, lease: Lease, report: Report) -> bool:
        """Keep signals for a hire that may yet come, until the retention for unmatched signals ends."""
        waiting = {signal.key: Outcome.HELD for signal in lease.inbox}
        kept = timedelta(days=self.world.company.retention.unmatched_days)
        until = max(signal.received_at for signal in lease.inbox) + kept
        erasures = [signal.key for signal in lease.inbox if signal.kind == Erase.kind]
        if (erasures or until <= self.world.clock()) and lease.delete():
            report.outcomes |= dict.fromkeys(erasures, Outcome.APPLIED)
            return False
        is_stale = len(lease.inbox) > len(waiting)
        reported, again_at = await held.report(lease, self.store, self.world, self.budget.for_effect)
        summary = Summary(status=UNMATCHED, reported=reported, edition=self.edition.number())
        more = lease.release(summary, self.world.clock() if is_stale else min(until, again_at or until))
        report.outcomes |= waiting
        return more

    def _forward(self, lease: Lease, heir: str, report: Report) -> bool:
        while True:
            for signal in lease.consume():
                receipt = self.store.receive(heir, signal, take_lease=False)
                report.step = receipt.stage
                if not receipt.is_new:
                    report.outcomes[signal.key] = Outcome.DUPLICATE
            if lease.delete(heir=heir):
                report.hire_id = heir
                return True
