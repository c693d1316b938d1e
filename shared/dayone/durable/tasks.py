"""Tasks: what only a person can do."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, ConfigDict


@dataclass(frozen=True)
class TaskKind:
    """`name` is stored. `owner` and `blocks` are what a task of this kind has unless it says otherwise."""

    name: str
    owner: str = "operator"
    blocks: bool = False

    def key(self, subject: str | None = None) -> str:
        return f"{self.name}:{subject}" if subject else self.name


FAILED = TaskKind("failed", blocks=True)  # Its subject is the job's key.
SET_ASIDE = TaskKind("set-aside")


class Task(BaseModel):
    """A case has one task for each kind and subject. `about` is the facts that it was opened for."""

    model_config = ConfigDict(defer_build=True)

    kind: str
    subject: str | None = None
    number: int = 1
    about: str | None = None
    owner: str
    cause: str
    remedy: str
    blocks: bool
    opened_at: datetime
    closed_at: datetime | None = None
    answered: bool = False  # A person closed it, and not the workflow.

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.subject}" if self.subject else self.kind

    @property
    def id(self) -> str:
        """No other task of the case has it, so an old mail or page cannot close a newer task."""
        return self.key if self.number == 1 else f"{self.key}/{self.number}"

    def is_a(self, *kinds: TaskKind) -> bool:
        return any(self.kind == kind.name for kind in kinds)
