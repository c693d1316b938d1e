"""One resume: under a case's lease, apply its signals and do what is due, up to the next wait."""

import asyncio
import hashlib
import inspect
import logging
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dayone.durable.cases import Names
from dayone.durable.engine import agenda, failures
from dayone.durable.engine.budget import Budget
from dayone.durable.engine.failures import Miswired, ModelFailed
from dayone.durable.engine.retry import MAX_ATTEMPTS, EffectFailed
from dayone.durable.jobs import AgentStep, Call, Effect, Forget, Job, Timer
from dayone.durable.ledger import Attempt, digest, stamp
from dayone.durable.messages import BaseMessage, CloseTask, Outcome, Retry
from dayone.durable.storage.lease import Lease, LeaseLost
from dayone.durable.storage.records import Signal, Summary
from dayone.durable.tasks import SET_ASIDE
from dayone.durable.workflow import S, Workflow
from dayone.errors import Unavailable
from dayone.logs import log

if TYPE_CHECKING:
    from dayone.durable.engine.worker import Worker

T = TypeVar("T")
MOST_REPEATS = 200  # Of one job in one resume. More means that its facts never stand still.


class _Overtaken(Exception):
    """A signal came in before the effect began. It may change what is to be done."""


class _OutOfTime(Exception):
    """The rest is due for the next nudge."""


def _plain(result: T) -> T:
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError("Only a call's `run` and a tool may be async")
    return result


class Resume(Generic[S]):
    def __init__(self, worker: "Worker[S]", lease: Lease, state: S) -> None:
        self.state = state
        self.outcomes: dict[str, Outcome] = {}
        self.unfinished = self.erased = False
        self._workflow: Workflow[S] = worker.workflow
        self._budget: Budget = worker.budget
        self._lease, self._names, self._clock = lease, Names(worker.cases, lease), worker.store.clock
        self._edition = worker.edition.number()
        self._result_unsaved = False

    async def run(self, opened_by: Signal | None = None) -> bool:
        """Work, then release the lease. True if another signal came in at the last moment."""
        blocker, repeats = None if opened_by else self.state.blocking_task, Counter[str]()
        self.outcomes |= {opened_by.key: Outcome.APPLIED} if opened_by else {}
        # After a deploy, what the new rules add is taken as it stood before any signal changes it.
        if self._lease.edition != self._edition and not opened_by:
            self._left()
        self._settle()
        while True:
            self._apply_signals()
            left = self._left()
            job = next((job for due, job in left if due <= self.state.now), None)
            if job is None:
                break
            repeats[job.key] += 1
            if repeats[job.key] > MOST_REPEATS:
                raise RuntimeError(f"The job {job.key} is never done")
            try:
                await self._do(job)
            except _Overtaken:
                continue
            except _OutOfTime:
                break
            if self.erased:
                return False
        if (new := self.state.blocking_task) and new is not blocker:
            self._log(f"{self._workflow.noun}_blocked", level=logging.WARNING, task=new.id, owner=new.owner)
        self.unfinished = job is not None or any(map(self._holds_up, self._jobs.values()))
        return self._lease.release(self._stage(), min((due for due, _ in left), default=None))

    def _holds_up(self, job: Job) -> bool:
        is_begun = self.state.attempt(job.key) or agenda.model_is_busy_until(self.state, job)
        return isinstance(job, Effect) and job.if_it_fails == "block" and is_begun is not None

    def _settle(self) -> None:
        self.state.ledger.now = self._clock()
        self._workflow.settle(self.state)

    def _left(self) -> list[tuple[datetime, Job]]:
        while True:
            self._settle()
            self._jobs = agenda.by_key(self._workflow.jobs(self.state))
            if not agenda.reconcile(self.state, self._jobs):
                return list(agenda.timed(self.state, self._jobs.values()))

    def _apply_signals(self) -> None:
        workflow, case_id = self._workflow, self._lease.case_id
        for signal in self._lease.consume():
            if signal.key in self.outcomes:
                continue
            before, notes = workflow.dump(self.state), list(self.state.ledger.notes)
            try:
                message = workflow.screen(self.state, workflow.read(case_id, signal), self._names)
                self.outcomes[signal.key] = _plain(self._apply(message)) or Outcome.APPLIED
                self._settle()
            except (LeaseLost, Unavailable):
                raise
            except Exception as error:  # noqa: BLE001 - the signals behind it must still count
                self.state = workflow.load(case_id, before, self._clock())
                self.state.ledger.notes = notes
                cause = f"A signal of the kind {signal.kind}, from {signal.sender}, could not be applied"
                remedy = (
                    "It changed nothing. Do by hand what it asks: the export has it. Then close this task."
                )
                self.state.open_task(
                    SET_ASIDE, cause, remedy, subject=signal.key[:6], owner=workflow.operator
                )
                self.outcomes[signal.key] = Outcome.IGNORED
                self._log("signal_set_aside", level=logging.ERROR, error=error)

    def _apply(self, message: BaseMessage) -> Outcome | None:
        state, workflow = self.state, self._workflow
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
            self.erased = self._lease.delete(tally=self._workflow.listing(self.state).tally)
            if self.erased:
                self._log("erased", job)
        elif isinstance(job, Timer):
            self._record(job, job.then)
        elif isinstance(job, Call | AgentStep):
            await self._attempt(job)

    def _record(self, job: Job, record: Callable[[], object] | None) -> None:
        self.state.ledger.now = self._clock()
        agenda.finish(self.state, job)
        if record:
            _plain(record())

    async def _attempt(self, job: Call | AgentStep) -> None:
        if not self._budget.allows_effect:
            raise _OutOfTime
        times = self.state.times_done(job.key)
        try:
            self._refuse_a_crash_loop(job)
            await (self._call(job) if isinstance(job, Call) else self._take_step(job))
        except (_Overtaken, _OutOfTime, LeaseLost, Unavailable):
            raise
        except Exception as error:
            if self.state.times_done(job.key) > times:
                raise  # The error is in `record`, which may have left the state half changed.
            self.state.ledger.now = self._clock()
            failures.record(self._workflow, self.state, job, error, self._budget.settings, self._log)
            self._result_unsaved |= isinstance(error, ModelFailed)  # The next try needs a whole lease.
        else:
            self._result_unsaved = True
            self._log("job_done", job)

    def _refuse_a_crash_loop(self, job: Effect) -> None:
        """Work that kills its process every time would otherwise repeat its effect for ever."""
        attempt = self.state.attempt(job.key)
        if attempt and attempt.cut_short >= MAX_ATTEMPTS:
            attempt.is_halted = job.if_it_fails == "block"
            raise EffectFailed(f"It was cut short {attempt.cut_short} times", permanent=True)

    async def _call(self, job: Call) -> None:
        async with asyncio.timeout(None) as limit:
            key = self._before_effect(job, limit)
            # A plain function runs in a thread, so that the time limit holds and other cases go on.
            is_async = inspect.iscoroutinefunction(job.run)
            result = job.run(key) if is_async else await asyncio.to_thread(job.run, key)
            result = await result if inspect.isawaitable(result) else result
        self._record(job, job.record and partial(job.record, result))

    def _before_effect(self, job: Job, limit: asyncio.Timeout) -> str:
        """Commit all that is known, a decision too, and prove that the lease is ours. Returns the key."""
        limit.reschedule(asyncio.get_running_loop().time() + self._budget.for_effect)
        attempts, before = self.state.ledger.attempts, self.state.attempt(job.key)
        begun = attempts[job.key] = before.model_copy() if before else Attempt(facts=stamp(job.facts))
        begun.count, begun.cut_short, begun.retry_at = begun.count + 1, begun.cut_short + 1, None
        purpose = (
            f"{self._lease.row_id} {job.key} {self.state.times_done(job.key)} {digest(*job.facts.values())}"
        )
        begun.idempotency_key = begun.idempotency_key or hashlib.sha256(purpose.encode()).hexdigest()[:32]
        self._checkpoint()
        if self._lease.inbox or not self._budget.allows_effect:
            del attempts[job.key]
            attempts |= {job.key: before} if before else {}
            raise _Overtaken if self._lease.inbox else _OutOfTime
        return begun.idempotency_key

    async def _take_step(self, step: AgentStep) -> None:
        budget, limit = self._budget, asyncio.timeout(None)
        if self._result_unsaved:
            self._checkpoint()

        # Loading ADK on a cold instance takes time. The model gets what is left, as a try that is free.
        had_time, is_cut_short = budget.left >= budget.for_model, False

        def before_model(round_number: int) -> None:
            nonlocal is_cut_short
            is_cut_short = budget.left < budget.for_model
            if is_cut_short and (round_number or not had_time or not budget.allows_effect):
                raise _OutOfTime
            if round_number:
                self._checkpoint()  # It extends the lease.
            limit.reschedule(asyncio.get_running_loop().time() + min(budget.for_model, budget.left))

        from dayone.durable.adk import Turn, runner

        turn = Turn(self._workflow, self.state, step, before_model, partial(self._before_effect, step, limit))
        self._stage()
        try:
            async with limit:
                await runner.take(turn, self._lease)
        except (_Overtaken, _OutOfTime, LeaseLost, Unavailable):
            raise
        except Exception as error:
            if not turn.asks_model or turn.decision.args is not None:
                raise
            if isinstance(error, TimeoutError):
                raise (_OutOfTime() if is_cut_short else ModelFailed("it gave no answer in time")) from error
            if isinstance(error, ModelFailed | Miswired):
                raise
            self._log("step_crashed", step, level=logging.ERROR, error=error)
            raise ModelFailed(f"the step's own code raised {type(error).__name__}") from error

    def _stage(self) -> Summary:
        """Hand the state to the lease, for its next commit."""
        state, ledger = self.state, self.state.ledger
        self._lease.update(self._workflow.dump(state), ledger.notes)
        ledger.notes = []
        return Summary(
            **vars(self._workflow.listing(state)),
            stage=state.stage,
            open_tasks=len(state.open_tasks),
            failing_since=min(
                (one.retry_at for one in ledger.attempts.values() if one.retry_at), default=None
            ),
            edition=self._edition,
        )

    def _checkpoint(self) -> None:
        self._lease.checkpoint(self._stage())
        self._result_unsaved = False

    def _log(self, action: str, job: Job | None = None, **fields: Any) -> None:
        fields[f"{self._workflow.noun}_id"] = self._lease.case_id
        log(action, step=self.state.stage, job=job and job.key, **fields)
