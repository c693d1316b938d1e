"""The right to write one case, held by one worker at a time.

Changes gather in memory and commit together: state, events, consumed signals and the timer. Every
write first checks that the lease is still ours, so a worker that froze and woke up changes nothing.
No connection is held between calls.
"""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from dayone.durable.storage import tallies
from dayone.durable.storage.queries import OWN_EVENTS, session_of
from dayone.durable.storage.records import PRIVATE, Json, Nobody, Signal, Summary, Tally
from dayone.durable.storage.tables import cases, names, sessions, user_states

if TYPE_CHECKING:
    from dayone.durable.storage.store import Store


class LeaseLost(Exception):
    """The lease ran out and another worker took the case."""


class Lease:
    def __init__(
        self, store: "Store", connection: sa.Connection, row: Any, latest: Signal | None = None
    ) -> None:
        """Load the case in the transaction that took its lease. `latest` is the signal stored there."""
        self._store = store
        self._owner: str = row.lease_owner
        self._consumed: int = row.consumed
        self._tally: Json | None = row.tally
        self._events: list[tuple[datetime, Json]] = []
        self._workflow = store.queries.workflow
        self.row_id: str = row.id
        self.case_id: str = row.id.removeprefix(store.queries.prefix)
        self.edition: int | None = row.edition
        self.urgent_at: datetime | None = row.urgent_at
        self.is_for_urgent_work = False
        self.reported: int = row.reported or 0
        self.inbox: list[Signal] = []
        if latest and row.received == row.consumed + 1:
            self.inbox.append(latest)
        else:
            self._read_inbox(connection, row.received)
        session = connection.execute(store.queries.session, {"bare": self.case_id}).first()
        self.state: Json = session.state if session else {}
        self.has_state = session is not None
        self._last_event_at: datetime = session.update_time if session else store.clock()

    @property
    def _seen(self) -> int:
        return self._consumed + len(self.inbox)

    def consume(self) -> list[Signal]:
        """Take the waiting signals. They count as consumed only once the next commit succeeds."""
        taken, self.inbox = self.inbox, []
        self._consumed += len(taken)
        return taken

    def append(self, event: Json) -> None:
        """Add an ADK event and apply its state delta, with a time that rises whatever the clock does."""
        self._last_event_at = max(self._store.clock(), self._last_event_at + timedelta(microseconds=10))
        self.state = self.state | event.get("actions", {}).get("state_delta", {})
        self._events.append((self._last_event_at, event | {"timestamp": self._last_event_at.timestamp()}))

    def update(self, state: Json, timeline: Sequence[Json] = ()) -> None:
        """Record a change made by code, as an event that ADK's own tools can read."""
        delta = {
            key: value for key, value in state.items() if key not in self.state or self.state[key] != value
        }
        delta |= dict.fromkeys(self.state.keys() - state.keys())  # ADK's deltas have no other way to delete.
        if delta or timeline:  # Even if all of it is private: the state is written only with an event.
            delta = {key: value for key, value in delta.items() if not key.startswith(PRIVATE)}
            self.append(
                {
                    "id": str(uuid.uuid4()),
                    "invocation_id": OWN_EVENTS,
                    "author": "user",
                    "actions": {"state_delta": delta},
                    "custom_metadata": {"timeline": list(timeline)},
                }
            )
        self.state = state

    def checkpoint(self, summary: Summary) -> None:
        """Commit, extend the lease, and bring signals that have come in meanwhile into `inbox`."""
        with self._store.database.transaction() as connection:
            until = self._store.clock() + self._store.lease_length
            received = self._save(connection, self._store.queries.renew, summary, until=until)
            self._read_inbox(connection, received)

    def release(self, summary: Summary, due_at: datetime | None) -> bool:
        """Commit, set the timer and let go. True if a signal came in meanwhile: the case is then due now."""
        with self._store.database.transaction() as connection:
            release, now = self._store.queries.release, self._store.clock()
            # Checkpoints are spared the sums: if this worker dies, the one that takes over gets here.
            tally = tallies.stored(summary.tally)
            times = {"until": due_at, "urgent": summary.urgent_at, "now": now}
            received = self._save(connection, release, summary, **times, seen=self._seen, tally=tally)
            tallies.replace(connection, self._workflow, self._tally, tally)
            return received > self._seen

    def set_aside(self, until: datetime, edition: int | None) -> None:
        """Let go of a case that cannot be worked on, and flag it. Nothing since the last commit is kept."""
        values = {"case": self.row_id, "owner": self._owner, "now": self._store.clock(), "until": until}
        with self._store.database.transaction() as connection:
            connection.execute(self._store.queries.set_aside, values | {"edition": edition})

    def claim(self, kind: str, text: str) -> str | Nobody:
        """Give this case a name if it is free, and return whose it is now."""
        queries, name = self._store.queries, self._store.queries.name(kind, text)
        with self._held() as (connection, _):
            connection.execute(queries.add_name, {"name": name, "case_id": self.row_id})
            owner: str | None = connection.scalar(queries.named, {"name": name})
        return owner.removeprefix(queries.prefix) if owner else Nobody.ANY_MORE

    def delete(self, *, heir: str | None = None, tally: Tally | None = None) -> bool:
        """Remove the case and all that it stored, unless a signal came in meanwhile (False).

        Its names pass to `heir`, or else stay as tombstones. The lasting part of `tally` stays in the sums.
        """
        with self._held() as (connection, received):
            if received > self._seen:
                self._read_inbox(connection, received)
                return False
            heir = heir and self._store.queries.prefix + heir
            connection.execute(sa.update(names).where(names.c.case_id == self.row_id).values(case_id=heir))
            connection.execute(sa.delete(sessions).where(session_of(self._workflow, self.case_id)))
            its_user = (user_states.c.app_name == self._workflow, user_states.c.user_id == self.case_id)
            connection.execute(sa.delete(user_states).where(*its_user))
            connection.execute(sa.delete(cases).where(cases.c.id == self.row_id))
            tallies.replace(connection, self._workflow, self._tally, tallies.stored(tally, is_forgotten=True))
            return True

    @contextmanager
    def _held(self) -> Iterator[tuple[sa.Connection, int]]:
        with self._store.database.transaction() as connection:
            yield connection, self._fence(connection, self._store.queries.hold)

    def _fence(self, connection: sa.Connection, statement: sa.Executable, **values: object) -> int:
        received = connection.scalar(statement, {"case": self.row_id, "owner": self._owner, **values})
        if received is None:
            raise LeaseLost
        return int(received)

    def _save(self, connection: sa.Connection, fence: sa.Update, summary: Summary, **values: object) -> int:
        first, *others = self._store.queries.commit(fence, len(self._events))
        written: Json = {"bare": self.case_id, "new_state": self.state} if self._events else {}
        for n, (at, event) in enumerate(self._events):
            written |= {
                f"id{n}": event["id"],
                f"invocation{n}": event["invocation_id"],
                f"at{n}": at,
                f"event{n}": event,
            }
        received = self._fence(
            connection, first, consumed=self._consumed, **summary.columns(), **values, **written
        )
        for statement in others:
            connection.execute(statement, written)
        # If the commit now fails, the error ends this worker's turn: a lease is not used again.
        self._events, self.has_state = [], self.has_state or bool(self._events)
        return received

    def _read_inbox(self, connection: sa.Connection, received: int) -> None:
        if received > self._seen:
            rows = connection.execute(self._store.queries.inbox, {"case": self.row_id, "after": self._seen})
            self.inbox.extend(Signal(*row) for row in rows)
