"""Everything known about one case. It is stored as the state of the case's ADK session."""

from collections.abc import Collection
from datetime import datetime
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field

from dayone.durable.ledger import Attempt, Decision, Done, Facts, Ledger, stamp
from dayone.durable.tasks import FAILED, Task, TaskKind


class State(BaseModel):
    """Subclass it with your own fields. The methods read and write the ledger, which is stored with them."""

    # A request that reads no case does not pay to build it.
    model_config = ConfigDict(defer_build=True, validate_assignment=True)

    private: ClassVar[Collection[str]] = ()  # Fields that are stored in no event, and that no prompt can use.
    spread: ClassVar[Collection[str]] = ()  # Large dicts, of which an event holds only the changed entries.

    ledger: Ledger = Field(default_factory=Ledger, exclude=True, repr=False)

    @property
    def case_id(self) -> str:
        return self.ledger.case_id

    @property
    def now(self) -> datetime:
        """The runtime's clock. Rules that read no other can be tested by moving it."""
        return self.ledger.now

    @property
    def stage(self) -> str | None:
        """A word for where the case stands, for replies, logs and the timeline."""
        return None

    def note(self, what: str, *, by: str = "dayone", **details: object) -> None:
        """Add to the timeline."""
        self.ledger.notes.append(
            {"at": self.now.isoformat(), "step": self.stage, "what": what, "by": by, **details}
        )

    def done(self, key: str) -> Done | None:
        """When a job last ended (`at`) and how many `times` it has, whatever its facts were."""
        return self.ledger.done.get(key)

    def times_done(self, key: str) -> int:
        done = self.done(key)
        return done.times if done else 0

    def is_done(self, key: str, facts: Facts | None = None) -> bool:
        """A try that was cut short may have acted on other facts, so it too leaves the job to be done."""
        done = self.done(key)
        if done is None or done.is_doubtful or key in self.ledger.attempts:
            return False
        return done.fits(facts or {})

    def mark_done(self, key: str, facts: Facts | None = None) -> None:
        """The engine marks the jobs that it runs. This is for one that other work has made needless."""
        self.ledger.done[key] = Done(facts=stamp(facts or {}), at=self.now, times=self.times_done(key) + 1)

    def attempt(self, key: str) -> Attempt | None:
        """A job that has begun and not ended, with its `count` of tries and the last failure's `cause`."""
        return self.ledger.attempts.get(key)

    def decision(self, key: str) -> Decision | None:
        """An agent step's accepted `args`, and its `agent`, `model` and `tokens`."""
        return self.ledger.decisions.get(key)

    def retry(self, *, by: str = "dayone") -> bool:
        """Have all failed work tried now. False if there is none."""
        for key, attempt in self.ledger.attempts.items():
            attempt.count = attempt.cut_short = attempt.put_off = 0
            attempt.retry_at, attempt.is_halted = None, False
            self.close_task(self.open_task_of(FAILED, key), "Trying again", by=by)
        return bool(self.ledger.attempts)

    @property
    def open_tasks(self) -> dict[str, Task]:
        """By id."""
        return {task.id: task for task in self.ledger.tasks.values() if task.closed_at is None}

    @property
    def blocking_task(self) -> Task | None:
        return next((task for task in self.ledger.tasks.values() if task.blocks and not task.closed_at), None)

    def task(self, kind: TaskKind, subject: str | None = None) -> Task | None:
        """The latest, open or closed."""
        return self.ledger.tasks.get(kind.key(subject))

    def open_task_of(self, kind: TaskKind, subject: str | None = None) -> Task | None:
        task = self.task(kind, subject)
        return task if task and task.closed_at is None else None

    def open_task(
        self,
        kind: TaskKind,
        cause: str,
        remedy: str,
        *,
        subject: str | None = None,
        about: str | None = None,
        owner: str | None = None,
        blocks: bool | None = None,
        once: bool = False,
    ) -> None:
        """An open one stays if it is `about` the same. With `once`, so does one that a person has closed."""
        old = self.task(kind, subject)
        if old and old.about == about and (old.closed_at is None or (once and old.answered)):
            return
        self.close_task(old, "Replaced by a newer one")
        task = Task(
            kind=kind.name,
            subject=subject,
            number=old.number + 1 if old else 1,
            about=about,
            owner=owner or kind.owner,
            cause=cause,
            remedy=remedy,
            blocks=kind.blocks if blocks is None else blocks,
            opened_at=self.now,
        )
        self.ledger.tasks[task.key] = task
        self.note(f"{'Blocked' if task.blocks else 'Task opened'}: {cause}", task=task.id, owner=task.owner)
        self.task_changed(task)

    def close_task(
        self, which: Task | TaskKind | None, reason: str, *, by: str = "dayone", answered: bool = False
    ) -> None:
        """If a person has `answered` a failed job's task, the job is done by hand or else tried again."""
        task = self.task(which) if isinstance(which, TaskKind) else which
        if task and task.closed_at is None:
            task.closed_at, task.answered = self.now, answered
            if answered and task.is_a(FAILED) and (attempt := self.attempt(task.subject or "")):
                attempt.is_answered = True
            self.note(f"Task closed: {reason}", by=by, task=task.id)
            self.task_changed(task)

    def task_changed(self, task: Task) -> None:
        """Called when any task has opened or closed, the engine's own too."""
