"""The crash sweep: a story is run once cleanly, and then once for each point at which a process can die."""

import copy
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

from dayone.durable.engine import loops
from dayone.durable.jobs import AgentStep, Call, Job
from dayone.durable.messages import BaseMessage
from dayone.durable.runtime import Reply, Runtime
from dayone.durable.storage.tables import cases
from dayone.durable.testing.trial import Trial
from dayone.durable.workflow import S, Workflow

T = TypeVar("T")


class _Killed(BaseException):
    """No handler of the engine's or the workflow's catches it."""


class _Life:
    """Counts the points that a process passes. Once it is dead, it can neither commit nor call."""

    def __init__(self, dies_at: int | None) -> None:
        self.points: list[str] = []
        self.is_dead = self.is_watched = False
        self._dies_at = dies_at

    def point(self, name: str) -> None:
        if self.is_watched and not self.is_dead:
            self.points.append(name)
            self.is_dead = len(self.points) - 1 == self._dies_at
        if self.is_dead:
            raise _Killed

    def around(self, job: Job) -> Job:
        if isinstance(job, Call):

            async def run(key: str) -> Any:
                self.point(f"before the call {job.key}")
                result = await loops.call(job.run, key)
                self.point(f"after the call {job.key}")
                return result

            return replace(job, run=run)
        if isinstance(job, AgentStep):
            # The commits on either side of the model and before the tool are points already.
            def record(result: Any) -> None:
                self.point(f"after the tool {job.effect}")
                if job.record:
                    job.record(result)

            return replace(job, record=record)
        return job


class _MortalTrial(Trial[S], Generic[S]):
    def __init__(self, workflow: Workflow[S], database_url: str | None, life: _Life) -> None:
        mortal = copy.copy(workflow)
        mortal.jobs = lambda state: map(life.around, workflow.jobs(state))  # type: ignore[method-assign]
        super().__init__(mortal, database_url)
        self._life, database = life, self.runtime.database
        transaction = database.transaction

        @contextmanager
        def watched() -> Iterator[sa.Connection]:
            with transaction() as connection:
                yield connection
                life.point("before a commit")
            life.point("after a commit")

        database.transaction = watched  # type: ignore[method-assign]

    def send(self, message: BaseMessage, *, delivery_id: str | None = None) -> Reply[S]:
        """A sender that gets no reply sends the same again."""
        delivery_id = delivery_id or uuid.uuid4().hex
        return self._surviving(lambda: Trial.send(self, message, delivery_id=delivery_id))

    def nudge(self) -> None:
        self._surviving(super().nudge)

    def _surviving(self, request: Callable[[], T]) -> T:
        life, old = self._life, self.runtime
        life.is_watched = True
        try:
            result = request()
        except _Killed:
            pass
        finally:
            life.is_watched = False
        if not life.is_dead:
            return result
        life.is_dead = False
        with old.database.transaction() as connection:  # The dead process's leases run out.
            connection.execute(
                sa.update(cases).where(cases.c.lease_owner.is_not(None)).values(due_at=self.clock())
            )
        self.runtime = Runtime(old.workflow, old.settings, database=old.database, clock=self.clock)
        Trial.nudge(self)
        return request()


def crash_sweep(
    story: Callable[[Callable[[Workflow[S]], Trial[S]]], object],
    *,
    new_database: Callable[[], str] | None = None,
) -> list[str]:
    """Show that a story ends the same wherever its process dies. Returns the points that were tried.

    `story(begin)` sets up fresh stand-ins, calls `begin(workflow)` for a `Trial`, sends and waits, and
    returns what the outside world then holds. That, every case's fields and its open tasks must come out
    as in the clean run. `new_database` gives the URL of a fresh, migrated database; the default is SQLite.
    """

    def run(dies_at: int | None) -> tuple[object, list[str]]:
        life, trials = _Life(dies_at), []

        def begin(workflow: Workflow[S]) -> Trial[S]:
            trials.append(_MortalTrial(workflow, new_database() if new_database else None, life))
            return trials[-1]

        outside = story(begin)
        listed = [one for trial in trials for one in trial.runtime.cases.page(limit=1000)]
        states = {one.case_id: _visible(one.state) for one in listed}
        for trial in trials:
            trial.runtime.database.engine.dispose()
        return {"outside": outside, "cases": states}, life.points

    clean, points = run(None)
    for number, point in enumerate(points):
        if (ending := run(number)[0]) != clean:
            raise AssertionError(
                f"Killed {point} (point {number}), it ended as\n{ending}\nand not as\n{clean}"
            )
    return points


def _visible(state: Any) -> object:
    return str(state) if isinstance(state, Exception) else (state.model_dump(), list(state.open_tasks))
