"""Reading a workflow's cases. No read needs a lease, and a page costs the same however many there are."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Generic

from dayone.durable.messages import BaseMessage, is_case_id
from dayone.durable.storage.lease import Lease
from dayone.durable.storage.records import Filter, Json, Nobody, Signal
from dayone.durable.storage.store import Store
from dayone.durable.workflow import S, Workflow
from dayone.errors import Unreadable

__all__ = ["Cases", "Listed", "Names", "Nobody"]

ID = "id"  # The kind of name that a case's ids are.
UNMATCHED = "unmatched"  # The status of messages that name no known case.


@dataclass(frozen=True)
class Listed(Generic[S]):
    """A case in a list. If its state cannot be read, that is the error, and the rest still holds."""

    case_id: str
    sort_key: str
    stage: str | None
    status: str | None
    state: S | Unreadable


class Cases(Generic[S]):
    def __init__(self, workflow: Workflow[S], store: Store) -> None:
        self._workflow, self._store, self._read = workflow, store, store.read

    @property
    def now(self) -> datetime:
        return self._store.clock()

    def state(self, case_id: str) -> S | None:
        """The case with this id, or with another id that leads to it. It raises `Unreadable`."""
        found = self.stored(case_id)
        return self._workflow.load(*found, self.now) if found else None

    def stored(self, case_id: str) -> tuple[str, Json] | None:
        """The case's own id, and its state as it is stored."""
        if not is_case_id(case_id):
            return None
        if (state := self._read.state(case_id)) is not None:
            return case_id, state
        known = self.owner(case_id)
        state = self._read.state(known) if isinstance(known, str) else None
        return None if state is None else (str(known), state)

    def owner(self, name: str, kind: str = ID) -> str | Nobody:
        """The case that has this id, or this name of another kind."""
        return self._read.owner(kind, name)

    def waiting(self, case_id: str) -> list[BaseMessage]:
        """The messages that are stored and not yet applied."""
        return self.typed(case_id, self._read.waiting(case_id))

    def signals(self, case_id: str) -> list[Signal]:
        """All that has been sent to this id or to the case that it leads to, oldest first."""
        own = self._read.signals(case_id)  # First, since they may be passed on between the reads.
        owner = self.owner(case_id)
        return [*self._read.signals(owner), *own] if isinstance(owner, str) and owner != case_id else own

    def states(self, case_ids: Iterable[str]) -> Iterator[tuple[str, S | Unreadable]]:
        """Those of these cases that have a state, read in batches. Only their own ids lead to them."""
        return ((case_id, self._load(case_id, stored)) for case_id, stored in self._read.states(case_ids))

    def owners(self, names: Iterable[str], kind: str = ID) -> dict[str, str | Nobody]:
        """`owner` for many names. The free ones are left out."""
        return self._read.owners(kind, names)

    def alike(self, likenesses: Iterable[str]) -> list[str]:
        """The ids of the cases whose `Listing.likeness` is one of these."""
        return self._read.alike(likenesses)

    def backlog(self) -> dict[str, list[BaseMessage]]:
        """`waiting` for every case that has any. Read it before the states, and no message is missed."""
        return {case_id: self.typed(case_id, signals) for case_id, signals in self._read.backlog().items()}

    def _load(self, case_id: str, stored: Json) -> S | Unreadable:
        try:
            return self._workflow.load(case_id, stored, self.now)
        except Unreadable as error:
            return error

    def held(
        self, *, limit: int = 50, after: str = "", before: str | None = None
    ) -> dict[str, list[BaseMessage]]:
        """Messages that name no known case, by that id and in its order, as `page` would turn them."""
        inboxes = self._read.inboxes(UNMATCHED, limit=limit, after=after, before=before)
        return {case_id: self.typed(case_id, signals) for case_id, signals in inboxes.items()}

    def typed(self, case_id: str, signals: list[Signal]) -> list[BaseMessage]:
        messages = []
        for signal in signals:
            with suppress(LookupError, ValueError):  # It will be set aside.
                messages.append(self._workflow.read(case_id, signal))
        return messages

    def page(
        self,
        wanted: Filter | None = None,
        *,
        limit: int = 50,
        after: tuple[str, str] | None = None,
        before: tuple[str, str] | None = None,
    ) -> list[Listed[S]]:
        """Cases in order of sort key and id: the first behind `after`, or else the last ahead of `before`."""
        rows = self._store.lists.page(
            wanted or Filter(), limit, after or before, backwards=bool(before and not after)
        )
        return [
            Listed(case_id, sort_key, stage, status, self._load(case_id, stored))
            for case_id, sort_key, stage, status, stored in rows
        ]

    def stages(self, wanted: Filter, *, limit: int) -> list[tuple[str, datetime]]:
        """The stage of each of the first cases, and since when, without reading their states."""
        return self._store.lists.stages(wanted, limit)

    def periods(self) -> list[str]:
        """Those that have `sums`, in order."""
        return self._read.periods()

    def sums(
        self, first: str, last: str, *, section: str | None = None
    ) -> dict[tuple[str, str], dict[str, int]]:
        """The cases' tallies from one period to another, added up by period and section. It reads no case."""
        return self._read.sums(first, last, section)

    def failing(self) -> int:
        """How many cases have failed work."""
        return self._read.failing()

    def timeline(self, case_id: str) -> list[Json]:
        return self._read.timeline(case_id)

    def turns(self, case_id: str, channel: str, *, last: int) -> list[Json]:
        """What `Runtime.converse` has stored, oldest first: `message`, the answer, and `at`, a Unix time."""
        events = self._read.events(case_id, channel, last=2 * last)
        texts = [event["content"]["parts"][0]["text"] for event in events]
        return [
            {"message": texts[n], "reply": texts[n + 1], "at": events[n]["timestamp"]}
            | (events[n + 1].get("custom_metadata") or {})
            for n in range(0, len(events), 2)
        ]

    def records(self, case_id: str) -> Json:
        """Every signal and event that is stored for a case."""
        return self._read.records(case_id)


class Names(Generic[S]):
    """Lets the case in hand take names that no other can have, such as an address. Only hashes are stored."""

    def __init__(self, cases: Cases[S], lease: Lease) -> None:
        self.cases, self._lease = cases, lease

    def claim(self, name: str, kind: str = ID) -> str | Nobody:
        """Take the name if it is free, and return whose it is now. `kind` has at most seven letters."""
        return self._lease.claim(kind, name)
