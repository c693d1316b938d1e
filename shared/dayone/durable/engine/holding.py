"""A case under its lease: its state in memory, and what a commit writes of it."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dayone.durable.engine import agenda
from dayone.durable.jobs import Job
from dayone.durable.storage.lease import Lease
from dayone.durable.storage.records import Summary
from dayone.durable.workflow import S, Workflow
from dayone.logs import log

if TYPE_CHECKING:
    from dayone.durable.engine.worker import Worker

T = TypeVar("T")


def plain(result: T) -> T:
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError("Only a call's `run` and a tool may be async")
    return result


class Holding(Generic[S]):
    def __init__(self, worker: "Worker[S]", lease: Lease, state: S) -> None:
        self.workflow: Workflow[S] = worker.workflow
        self.state, self.lease, self.urgent_at = state, lease, lease.urgent_at
        self.budget, self.systems, self.clock = worker.budget, worker.systems, worker.store.clock
        self.edition = worker.edition.number()
        self.result_unsaved = False

    def record(self, job: Job, record: Callable[[], object] | None) -> None:
        self.state.ledger.now = self.clock()
        agenda.finish(self.state, job)
        if record:
            plain(record())

    def stage(self) -> None:
        """Hand the state to the lease, for its next commit."""
        self.lease.update(self.workflow.dump(self.state), self.state.ledger.notes)
        self.state.ledger.notes = []

    def summary(self) -> Summary:
        state, ledger = self.state, self.state.ledger
        return Summary(
            **vars(self.workflow.listing(state)),
            stage=state.stage,
            open_tasks=len(state.open_tasks),
            failing_since=min(
                (one.retry_at for one in ledger.attempts.values() if one.retry_at and one.count), default=None
            ),
            edition=self.edition,
            urgent_at=self.urgent_at,
        )

    def checkpoint(self) -> None:
        self.stage()
        self.lease.checkpoint(self.summary())
        self.result_unsaved = False

    def log(self, action: str, job: Job | None = None, **fields: Any) -> None:
        fields[f"{self.workflow.noun}_id"] = self.lease.case_id
        log(action, step=self.state.stage, job=job and job.key, **fields)
