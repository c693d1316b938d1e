"""From a stored signal or a due timer to a finished resume."""

import asyncio
import hashlib
import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Generic

from dayone.durable.cases import UNMATCHED, Cases, Names
from dayone.durable.engine.budget import Budget
from dayone.durable.engine.pacing import Systems
from dayone.durable.engine.resume import Resume
from dayone.durable.messages import Outcome
from dayone.durable.storage.editions import Edition
from dayone.durable.storage.lease import Lease, LeaseLost
from dayone.durable.storage.records import Nobody, Signal, Summary
from dayone.durable.storage.store import Store
from dayone.durable.workflow import S, SameAs, Workflow
from dayone.errors import Unavailable
from dayone.logs import log

CASES_AT_ONCE = 128  # In a nudge. Each outside system has turns for far fewer, so that none takes them all.
LATER = timedelta(minutes=15)  # When to come back to what could not be worked on.
GRACE = timedelta(minutes=5)  # Most signals that come before their case are only seconds early.
ROUTINE = "@digest"  # The row that is the timer of `Workflow.routine`. No case's id can hold an "@".


@dataclass
class Report(Generic[S]):
    """What has been committed so far. `outcomes` is by signal key."""

    case_id: str
    stage: str | None = None
    state: S | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    result: str = "finished"


@dataclass(frozen=True)
class Worker(Generic[S]):
    workflow: Workflow[S]
    store: Store
    cases: Cases[S]
    edition: Edition
    systems: Systems
    budget: Budget

    async def work(self, lease: Lease | None, report: Report[S]) -> Report[S]:
        """Resume a case until it waits. This never raises: whatever goes wrong, the case stays due."""
        try:
            while lease:
                more = await self._work_on(lease, report)
                lease = self.store.claim(report.case_id) if more and self.budget.allows_effect else None
        except LeaseLost:
            report.result = "unfinished"
            self._log("lease_lost", report.case_id, level=logging.WARNING)
        except Exception as error:  # noqa: BLE001 - the signal is stored, and a nudge comes back to it
            report.result = "failed"
            self._log("resume_failed", report.case_id, level=logging.ERROR, error=error)
            if lease and not isinstance(error, Unavailable):
                with suppress(Unavailable):
                    edition = None if lease.case_id == ROUTINE else self.edition.number()
                    lease.set_aside(self.store.clock() + LATER, edition)
        return report

    async def work_off_what_is_due(self) -> Counter[str]:
        """Claim due cases one at a time, the urgent first, while the budget has room for a whole step."""
        reserve = min(self.budget.for_model + 2, self.budget.seconds / 2)
        edition = self.edition.number(lead=True)
        if type(self.workflow).routine is not Workflow.routine:
            self.store.ensure(ROUTINE)
        running: set[asyncio.Task[None]] = set()
        results: dict[str, str] = {}

        async def work(lease: Lease) -> None:
            results[lease.case_id] = (await self.work(lease, Report(lease.case_id))).result

        try:
            while self.budget.left > reserve:
                running = {task for task in running if not task.done()}
                if len(running) < CASES_AT_ONCE and (lease := self.store.claim_next(edition)):
                    running.add(asyncio.create_task(work(lease)))
                    await asyncio.sleep(0)
                elif running:  # A case that ends may leave work that is due, and so may the clock.
                    await asyncio.wait(running, timeout=1, return_when=asyncio.FIRST_COMPLETED)
                else:
                    break
        except Unavailable:
            if not running and not results:
                raise
        await asyncio.gather(*running)
        return Counter(result for case_id, result in results.items() if case_id != ROUTINE)

    async def _work_on(self, lease: Lease, report: Report[S]) -> bool:
        """True if there is more to do at once."""
        if lease.case_id == ROUTINE:
            routine = self.workflow.routine(self.cases, self.store.clock())
            return lease.release(Summary(), await asyncio.wait_for(routine, self.budget.for_effect))
        if lease.has_state:
            return await self._resume(
                lease, report, self.workflow.load(lease.case_id, lease.state, self.cases.now)
            )
        return await self._begin(lease, report)

    async def _resume(
        self, lease: Lease, report: Report[S], state: S, opened_by: Signal | None = None
    ) -> bool:
        resume = Resume(self, lease, state)
        more = await resume.run(opened_by)
        report.state, report.stage = (None, None) if resume.erased else (resume.state, resume.state.stage)
        report.result = "unfinished" if resume.unfinished else "finished"
        report.outcomes |= resume.outcomes
        return more

    async def _begin(self, lease: Lease, report: Report[S]) -> bool:
        """A case without state is a new one, another id for a known one, or signals that came first."""
        workflow, names = self.workflow, Names(self.cases, lease)
        opening = next((signal for signal in lease.inbox if signal.kind == workflow.messages[0].kind), None)
        owner = names.claim(lease.case_id) if opening else self.cases.owner(lease.case_id)
        if opening and owner == lease.case_id:
            state = workflow.open(workflow.read(lease.case_id, opening), names)
            if isinstance(state, SameAs):
                return self._forward(lease, state.case_id, report)
            state.ledger.case_id = lease.case_id
            return await self._resume(lease, report, state, opening)
        if owner is Nobody.YET:
            return await self._hold(lease, report)
        if owner is Nobody.ANY_MORE:  # The case was forgotten, and nothing brings it back.
            while not lease.delete():
                pass
            report.outcomes |= {signal.key: Outcome.IGNORED for signal in lease.inbox}
            return False
        return self._forward(lease, owner, report)

    async def _hold(self, lease: Lease, report: Report[S]) -> bool:
        """Keep signals for a case that may yet open, for as long as the workflow says."""
        held, now = list(lease.inbox), self.store.clock()
        until = max(signal.received_at for signal in held) + self.workflow.hold_for
        discarding = {kind.kind for kind in self.workflow.messages if kind.discards_held}
        discards = [signal.key for signal in held if signal.kind in discarding]
        if discards or until <= now:
            if lease.delete():
                report.outcomes |= dict.fromkeys(discards, Outcome.APPLIED)
                return False
            until = now  # Another signal has come in.
        reported, again_at = await self._report_held(lease, held)
        summary = Summary(status=UNMATCHED, reported=reported, edition=self.edition.number())
        more = lease.release(summary, min(until, again_at or until))
        report.outcomes |= {signal.key: Outcome.HELD for signal in held}
        return more

    async def _report_held(self, lease: Lease, held: list[Signal]) -> tuple[int, datetime | None]:
        """Returns how many of the signals have now been reported, and when to go on with the rest."""
        if not (news := held[lease.reported :]):
            return lease.reported, None
        if self.store.clock() < (due := news[0].received_at + GRACE):
            return lease.reported, due
        messages = self.cases.typed(lease.case_id, news)
        key = hashlib.sha256(f"held {lease.row_id} {news[-1].key}".encode()).hexdigest()[:32]
        self._log("signals_held", lease.case_id, level=logging.WARNING, count=len(news))
        try:
            if messages:
                await asyncio.wait_for(
                    self.workflow.report_held(messages, key, self.cases), self.budget.for_effect
                )
        except Exception as error:  # noqa: BLE001 - the signals stay held whatever happens to the report
            self._log("held_report_failed", lease.case_id, level=logging.ERROR, error=error)
            return lease.reported, self.store.clock() + LATER
        return len(held), None

    def _forward(self, lease: Lease, heir: str, report: Report[S]) -> bool:
        while True:
            for signal in lease.consume():
                receipt = self.store.receive(heir, signal, take_lease=False)
                report.stage = receipt.stage
                if not receipt.is_new:
                    report.outcomes[signal.key] = Outcome.DUPLICATE
            if lease.delete(heir=heir):
                report.case_id = heir
                return True

    def _log(self, action: str, case_id: str, **fields: Any) -> None:
        fields[f"{self.workflow.noun}_id"] = case_id
        log(action, **fields)
