"""The engine's own record of a case: which jobs are done and begun, what a model decided, and the tasks."""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Self

import pydantic_core
from pydantic import BaseModel, ConfigDict, Field

from dayone.durable.storage.records import Json
from dayone.durable.tasks import Task

Facts = Mapping[str, object]


def _plain(value: object) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return pydantic_core.to_jsonable_python(value) if isinstance(value, BaseModel) else str(value)


_encode = json.JSONEncoder(default=_plain, sort_keys=True).encode


def digest(*values: object) -> str:
    """A short hash, which is the same in every process and every release."""
    return hashlib.sha256(_encode(values).encode()).hexdigest()[:16]


def stamp(facts: Facts) -> dict[str, str]:
    return {name: digest(value) for name, value in facts.items()}


class _Entry(BaseModel):
    """`facts` has a digest for each name. Several names with commas between them can share one."""

    model_config = ConfigDict(defer_build=True)

    facts: dict[str, str]

    def fits(self, facts: Facts) -> bool:
        """Only facts on both sides count, so a deploy that adds or drops one repeats nothing."""
        for joined, stored in self.facts.items():
            names = joined.split(",")
            if all(name in facts for name in names) and digest(*(facts[name] for name in names)) != stored:
                return False
        return True


class Done(_Entry):
    """The last time that a job ended."""

    at: datetime
    times: int = 1
    is_doubtful: bool = False  # A later try was given up, and may have acted.


class Attempt(_Entry):
    """A job that has begun and not ended: its effect may or may not have happened."""

    idempotency_key: str | None = None
    count: int = 0
    cut_short: int = 0  # Tries in a row that ended with their process.
    put_off: int = 0  # Times that it got no turn.
    retry_at: datetime | None = None
    cause: str | None = None
    is_halted: bool = False  # Only a person starts it again.
    is_answered: bool = False  # A person has closed its task.


class Decision(_Entry):
    """The call that was accepted for a step. A retry replays it and asks no model."""

    args: Json | None = None
    agent: str = ""
    model: str = ""
    tokens: int = 0
    failures: int = 0
    refusal: str | None = None  # Why the last call was not accepted. The next try is told.
    not_before: datetime | None = None  # The model was busy.


class Ledger(BaseModel):
    model_config = ConfigDict(defer_build=True)

    done: dict[str, Done] = {}
    tasks: dict[str, Task] = {}
    decisions: dict[str, Decision] = {}
    attempts: dict[str, Attempt] = {}

    case_id: str = Field(default="", exclude=True)
    now: datetime = Field(default_factory=lambda: datetime.now(UTC), exclude=True)
    # Timeline entries on their way to the session's events. History is never part of the state.
    notes: list[Json] = Field(default=[], exclude=True)
    # Stored fields that this code does not have. They are kept, for an upgrade or the release that has them.
    strays: Json = Field(default={}, exclude=True)

    def spread(self) -> Json:
        """Each lasting entry is a key of the session's state, so an event holds only those that changed."""
        parts = self.model_dump(mode="json", exclude_defaults=True)
        state = {"ledger:attempts": parts.pop("attempts", {})}
        return state | {f"{part}:{key}": entry for part in parts for key, entry in parts[part].items()}

    @classmethod
    def gather(cls, state: Json, **more: object) -> Self:
        parts: Json = {"done": {}, "tasks": {}, "decisions": {}}
        for key, entry in state.items():
            part, _, name = key.partition(":")
            if name and entry and part in parts:
                parts[part][name] = entry
        return cls.model_validate(parts | {"attempts": state.get("ledger:attempts", {})} | more)
