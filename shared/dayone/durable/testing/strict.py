"""A workflow under watch, for the mistakes that are too costly to look for in production."""

import inspect
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Generic

from dayone.durable.engine.holding import plain
from dayone.durable.jobs import Call, Effect, Job
from dayone.durable.messages import BaseMessage, Outcome
from dayone.durable.workflow import S, Workflow

_TICK = timedelta(microseconds=1)


class Strict(logging.Handler, Generic[S]):
    """`workflow` acts as the one that was given, and `watching` raises what it was seen to do wrong."""

    def __init__(self, workflow: Workflow[S]) -> None:
        super().__init__(logging.ERROR)
        workflow.check()
        kind = type(workflow)
        members = {"jobs": self._jobs, "apply": self._apply, "__module__": kind.__module__}
        self._given = workflow
        self.workflow: Workflow[S] = object.__new__(type(kind.__name__, (kind,), members))
        self.workflow.__dict__ = workflow.__dict__  # What a test sets on one, the other has too.
        self._faults: list[BaseException] = []

    @contextmanager
    def watching(self) -> Iterator[None]:
        logging.getLogger("dayone").addHandler(self)
        try:
            yield
        finally:
            logging.getLogger("dayone").removeHandler(self)
        faults, self._faults = self._faults, []
        if faults:
            raise faults[0]

    def emit(self, record: logging.LogRecord) -> None:
        if record.msg == "resume_failed" and record.exc_info and record.exc_info[1]:
            self._faults.append(record.exc_info[1])

    def _apply(self, state: S, message: BaseMessage) -> Outcome | None:
        outcome: object = plain(self._given.apply(state, message))
        if outcome is None or isinstance(outcome, Outcome):
            return outcome
        self._faults.append(AssertionError("`apply` must change the state, and return an Outcome or nothing"))
        return None

    def _jobs(self, state: S) -> list[Job]:
        before = self._given.dump(state)
        self._given.load(state.case_id, before, state.now)
        jobs = list(self._given.jobs(state))
        self._unchanged(state, before, "`jobs`")
        state.ledger.now += _TICK
        later = {job.key: job.due for job in self._given.jobs(state)}
        state.ledger.now -= _TICK
        for job in jobs:
            if problem := _problem(job, later.get(job.key), state.now):
                raise AssertionError(f"The job {job.key} {problem}")
        return [self._watched(job, state) if isinstance(job, Call) else job for job in jobs]

    def _watched(self, job: Call, state: S) -> Call:
        async def run(key: str) -> Any:
            before = self._given.dump(state)
            try:
                result = job.run(key)
                return await result if inspect.isawaitable(result) else result
            finally:
                self._unchanged(state, before, f"The `run` of {job.key}")

        return replace(job, run=run)

    def _unchanged(self, state: S, before: dict[str, Any], who: str) -> None:
        if changed := [key for key, value in self._given.dump(state).items() if before.get(key) != value]:
            self._faults.append(AssertionError(f"{who} must change nothing, and changed {changed[0]}"))


def _problem(job: Job, due_a_tick_later: object, now: datetime) -> str | None:
    if job.due and job.due > now and due_a_tick_later == job.due + _TICK:
        return "is never due, since it counts from `now`. Count from a stored time, such as `done(key).at`"
    if isinstance(job, Effect) and job.if_it_fails not in {"block", "skip", "retry"}:
        return 'must have "block", "skip" or "retry" for `if_it_fails`'
    if isinstance(job, Call) and not _takes_a_key(job.run):
        return "must have a function for `run` that takes the idempotency key as its one argument"
    return None


def _takes_a_key(run: Any) -> bool:
    try:
        inspect.signature(run).bind("key")
    except TypeError:
        return False
    except ValueError:  # Some built-in functions have no signature.
        pass
    return True
