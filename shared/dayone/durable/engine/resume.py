"""One resume: under a case's lease, apply its signals and do what is due, up to the next wait."""

import logging
from collections import Counter
from datetime import datetime
from typing import TYPE_CHECKING

from dayone.durable.cases import Names
from dayone.durable.engine import agenda
from dayone.durable.engine.effects import OutOfTime, Overtaken, attempt
from dayone.durable.engine.holding import Holding, plain
from dayone.durable.jobs import AgentStep, Call, Effect, Forget, Job, Timer
from dayone.durable.messages import BaseMessage, CloseTask, Outcome, Retry
from dayone.durable.storage.lease import Lease, LeaseLost
from dayone.durable.storage.records import Signal
from dayone.durable.tasks import SET_ASIDE
from dayone.durable.workflow import S
from dayone.errors import Unavailable

if TYPE_CHECKING:
    from dayone.durable.engine.worker import Worker

MOST_REPEATS = 200  # Of one job in one resume. More means that its facts never stand still.


class Resume(Holding[S]):
    def __init__(self, worker: "Worker[S]", lease: Lease, state: S) -> None:
        super().__init__(worker, lease, state)
        self.outcomes: dict[str, Outcome] = {}
        self.unfinished = self.erased = False
        self._names = Names(worker.cases, lease)

    async def run(self, opened_by: Signal | None = None) -> bool:
        """Work, then release the lease. True if another signal came in at the last moment."""
        blocker, repeats = None if opened_by else self.state.blocking_task, Counter[str]()
        self.outcomes |= {opened_by.key: Outcome.APPLIED} if opened_by else {}
        # After a deploy, what the new rules add is taken as it stood before any signal changes it.
        if self.lease.edition != self.edition and not opened_by:
            self._left()
        self._settle()
        while True:
            self._apply_signals()
            left = self._left()
            job = self._next(left)
            if job is None:
                break
            repeats[job.key] += 1
            if repeats[job.key] > MOST_REPEATS:
                raise RuntimeError(f"The job {job.key} is never done")
            try:
                await self._do(job)
            except Overtaken:
                continue
            except OutOfTime:
                break
            if self.erased:
                return False
        if (new := self.state.blocking_task) and new is not blocker:
            self.log(f"{self.workflow.noun}_blocked", level=logging.WARNING, task=new.id, owner=new.owner)
        due_at = min((due for due, _ in left), default=None)
        is_due = due_at is not None and due_at <= self.state.now
        self.unfinished = is_due or any(map(self._holds_up, self._jobs.values()))
        self.stage()
        return self.lease.release(self.summary(), due_at)

    def _next(self, left: list[tuple[datetime, Job]]) -> Job | None:
        """A case that was claimed for its urgent work leaves the rest to take its turn among all cases."""
        self.urgent_at = min((due for due, job in left if job.urgent), default=None)
        if self.lease.is_for_urgent_work and not (self.urgent_at and self.urgent_at <= self.state.now):
            return None
        return next((job for due, job in left if due <= self.state.now), None)

    def _holds_up(self, job: Job) -> bool:
        is_begun = self.state.attempt(job.key) or agenda.model_is_busy_until(self.state, job)
        return isinstance(job, Effect) and job.if_it_fails == "block" and is_begun is not None

    def _settle(self) -> None:
        self.state.ledger.now = self.clock()
        self.workflow.settle(self.state)

    def _left(self) -> list[tuple[datetime, Job]]:
        while True:
            self._settle()
            self._jobs = agenda.by_key(self.workflow.jobs(self.state))
            if not agenda.reconcile(self.state, self._jobs):
                return list(agenda.timed(self.state, self._jobs.values()))

    def _apply_signals(self) -> None:
        workflow, case_id = self.workflow, self.lease.case_id
        for signal in self.lease.consume():
            if signal.key in self.outcomes:
                continue
            before, notes = workflow.dump(self.state), list(self.state.ledger.notes)
            try:
                message = workflow.screen(self.state, workflow.read(case_id, signal), self._names)
                self.outcomes[signal.key] = plain(self._apply(message)) or Outcome.APPLIED
                self._settle()
            except (LeaseLost, Unavailable):
                raise
            except Exception as error:  # noqa: BLE001 - the signals behind it must still count
                self.state = workflow.load(case_id, before, self.clock())
                self.state.ledger.notes = notes
                cause = f"A signal of the kind {signal.kind}, from {signal.sender}, could not be applied"
                remedy = (
                    "It changed nothing. Do by hand what it asks: the export has it. Then close this task."
                )
                self.state.open_task(
                    SET_ASIDE, cause, remedy, subject=signal.key[:6], owner=workflow.operator
                )
                self.outcomes[signal.key] = Outcome.IGNORED
                self.log("signal_set_aside", level=logging.ERROR, error=error)

    def _apply(self, message: BaseMessage) -> Outcome | None:
        state, workflow = self.state, self.workflow
        if isinstance(message, Retry):
            return Outcome.APPLIED if state.retry(by=message.sent_by) else Outcome.IGNORED
        if isinstance(message, CloseTask):
            task = state.open_tasks.get(message.task)
            state.close_task(task, message.reason, by=message.sent_by, answered=True)
            is_known = message.task.partition("/")[0] in state.ledger.tasks
            return Outcome.APPLIED if task else Outcome.DUPLICATE if is_known else Outcome.IGNORED
        if message.kind == workflow.messages[0].kind and not workflow.takes_repeats:
            return Outcome.DUPLICATE
        return workflow.apply(state, message)

    async def _do(self, job: Job) -> None:
        if job.alias:
            self._names.claim(job.alias)
        if isinstance(job, Forget):
            self.erased = self.lease.delete(tally=self.workflow.listing(self.state).tally)
            if self.erased:
                self.log("erased", job)
        elif isinstance(job, Timer):
            self.record(job, job.then)
        elif isinstance(job, Call | AgentStep):
            await attempt(self, job)
