"""The rules of one kind of case. Nothing is replayed against them, so a case outlives any deploy."""

import hashlib
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from dayone.durable.jobs import Job
from dayone.durable.ledger import Ledger
from dayone.durable.messages import BaseMessage, CloseTask, Outcome, Retry
from dayone.durable.state import State
from dayone.durable.storage.records import PRIVATE, Json, Listing, Signal
from dayone.errors import Misconfigured, Unreadable

if TYPE_CHECKING:
    from dayone.durable.cases import Cases, Names

S = TypeVar("S", bound=State)


@dataclass(frozen=True)
class SameAs:
    """The id is another one for this case, and leads to it from now on."""

    case_id: str


class Workflow(Generic[S]):
    """Give `name`, `state` and `messages`, and write `apply` and `jobs`. The rest is optional."""

    name: str  # It is stored, as the ADK app name. Workflows of different names share nothing.
    state: type[S]
    messages: Sequence[type[BaseMessage]]  # The first opens a case.
    # Each takes a stored state one version on. Append one whenever an old state would no longer load.
    upgrades: Sequence[Callable[[Json], Json]] = ()
    takes_repeats = False  # Whether `apply` gets further opening messages, which are otherwise duplicates.
    hold_for = timedelta(days=30)  # How long messages wait for a case that has not opened.
    noun = "case"  # What logs and errors call one.
    operator = "operator"  # Who owns the tasks that the engine opens, unless a job names someone.

    def open(self, message: Any, names: "Names[S]", /) -> S | SameAs:
        """The state of a new case. By default it has the message's fields."""
        return self.state.model_validate(dict(message))

    def apply(self, state: S, message: Any, /) -> Outcome | None:
        """Record the fact that a message brings, and call nothing outside. `None` means applied."""
        return Outcome.IGNORED

    def jobs(self, state: S, /) -> Iterable[Job]:
        """What should be done, now or later, the most important first. Listing it changes nothing."""
        raise NotImplementedError

    def settle(self, state: S, /) -> None:
        """Draw conclusions from the facts. It runs after every change, so it must bear repeating."""

    def screen(self, state: S, message: Any, names: "Names[S]", /) -> BaseMessage:
        """Check a message against other cases just before it is applied, and return the one to apply."""
        return message  # type: ignore[no-any-return]

    def listing(self, state: S, /) -> Listing:
        return Listing(status="blocked" if state.blocking_task else "active", sort_key="")

    def remedy(self, state: S, /) -> str:
        """What the task of a failed job tells its owner to do."""
        return "Mend the cause, then retry."

    async def report_held(self, messages: list[Any], key: str, cases: "Cases[S]") -> None:
        """Tell someone of messages that have waited five minutes for their case. A failure is tried again."""

    async def routine(self, cases: "Cases[S]", now: datetime) -> datetime | None:
        """Work that belongs to no case, such as a daily report. It returns when it is next due."""
        return None

    @cached_property
    def edition(self) -> str:
        """When this changes, the next nudges wake every case. By default it follows the class's file."""
        file = Path(getattr(inspect.getmodule(type(self)), "__file__", None) or __file__)
        return hashlib.sha256(file.read_bytes()).hexdigest()

    def load(self, case_id: str, stored: Json, now: datetime) -> S:
        """The one way from a stored state, of whatever version, to a typed one."""
        try:
            if (version := stored["version"]) > len(self.upgrades) + 1:
                raise Unreadable(f"The {self.noun} {case_id} was stored by a newer release: upgrade this one")
            for upgrade in self.upgrades[version - 1 :]:
                stored = {key: value for key, value in stored.items() if ":" in key} | upgrade(dict(stored))
            fields, known = _gather(stored, self.state), self._known
            strays = {name: value for name, value in fields.items() if name not in known}
            ledger = Ledger.gather(stored, case_id=case_id, now=now, strays=strays)
            return self.state.model_validate(fields | {"ledger": ledger})
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise Unreadable(f"What is stored about the {self.noun} {case_id} cannot be read") from error

    def dump(self, state: S) -> Json:
        fields = state.model_dump(mode="json", warnings="error")
        for name in state.spread:
            fields |= {f"{name}:{key}": entry for key, entry in fields.pop(name).items()}
        fields |= {PRIVATE + name: fields.pop(name) for name in state.private}
        return state.ledger.strays | fields | state.ledger.spread() | {"version": len(self.upgrades) + 1}

    def check(self) -> None:
        """Refuse a workflow that could only fail, or lose data, once a case has come."""
        lacking = [part for part in ("name", "state", "messages") if not hasattr(self, part)]
        if lacking or type(self).jobs is Workflow.jobs:
            raise Misconfigured(f"{type(self).__name__} must define `{lacking[0] if lacking else 'jobs'}`")
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", self.name):
            raise Misconfigured("A workflow's name must be up to 32 small letters, digits or '_'")
        if not (isinstance(self.messages, Sequence) and self.messages):
            raise Misconfigured("A workflow's `messages` must be a tuple of classes, such as `(Opened,)`")
        for kind in self.messages:
            if hidden := kind.model_fields.keys() & {"is_urgent", "received_at", "sent_by"}:
                raise Misconfigured(
                    f"`{min(hidden)}` is a property of every message, so it cannot be a field"
                )
        fields, first = self.state.model_fields, self.messages[0]
        if "version" in fields:
            raise Misconfigured("A state cannot have a field named `version`: the engine stores its own")
        given = first.model_fields.keys() - {first.id_field}
        needed = {name for name, field in fields.items() if field.is_required()}
        if type(self).open is Workflow.open and (odd := (given - fields.keys()) | (needed - given)):
            both = f"{first.__name__} and {self.state.__name__}"
            raise Misconfigured(f"Only one of {both} has `{min(odd)}`. Add it to the other, or write `open`")

    def read(self, case_id: str, signal: Signal) -> BaseMessage:
        return self._by_kind[signal.kind].stored(case_id, signal)

    def takes(self, message: BaseMessage | type[BaseMessage]) -> bool:
        return message.kind in self._by_kind

    @cached_property
    def _known(self) -> set[str]:
        return {*self.state.model_fields, *self.state.model_computed_fields}

    @cached_property
    def _by_kind(self) -> dict[str, type[BaseMessage]]:
        kinds: list[type[BaseMessage]] = [Retry, CloseTask, *self.messages]
        return {kind.kind: kind for kind in kinds}


def _gather(stored: Json, state: type[State]) -> Json:
    fields: Json = {name: {} for name in state.spread}
    for key, value in stored.items():
        part, _, name = key.partition(":")
        if key.startswith(PRIVATE):
            fields[name] = value
        elif name and part in state.spread:
            fields[part][name] = value
        elif not name and key != "version":
            fields[key] = value
    return fields
