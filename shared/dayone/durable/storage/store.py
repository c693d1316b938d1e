"""The way in: store a signal, or take a lease."""

import uuid
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache

import sqlalchemy as sa

from dayone.durable.storage.database import Database
from dayone.durable.storage.lease import Lease
from dayone.durable.storage.lists import Lists
from dayone.durable.storage.queries import Queries, batches
from dayone.durable.storage.reader import Reader
from dayone.durable.storage.records import Clock, Json, Signal


@dataclass(frozen=True)
class Receipt:
    is_new: bool
    stage: str | None
    lease: Lease | None


_queries = cache(Queries)


class Store:
    def __init__(self, database: Database, workflow: str, clock: Clock, lease_length: timedelta) -> None:
        self.database = database
        self.clock = clock
        self.lease_length = lease_length
        self.queries = _queries(database.engine.dialect.name, workflow)
        self.read = Reader(database, self.queries)
        self.lists = Lists(database, self.queries, clock)

    def receive(
        self, case_id: str, signal: Signal, *, take_lease: bool = True, urgent: bool = False
    ) -> Receipt:
        """Commit a signal, and take the case's lease if it is free. A repeat writes nothing.

        The same commit leaves the case due, so from here on the signal cannot be lost.
        """
        terms = self._terms(case=self.queries.prefix + case_id)
        terms["urgent_at"] = terms["now"] if urgent else None
        if not take_lease:
            terms |= {"owner": None, "until": terms["now"]}
        with self.database.transaction() as connection:
            row = connection.execute(self.queries.knock, terms).one()
            stored = {"case_id": row.id, "number": row.received, **vars(signal)}
            if connection.execute(self.queries.add_signal, stored).first() is None:
                connection.rollback()
                return Receipt(is_new=False, stage=row.stage, lease=None)
            is_ours = take_lease and row.lease_owner == terms["owner"]
            lease = Lease(self, connection, row, signal) if is_ours else None
            return Receipt(is_new=True, stage=row.stage, lease=lease)

    def receive_many(
        self, inboxes: Mapping[str, Sequence[Signal]], urgent: Container[str] = ()
    ) -> set[tuple[str, str]]:
        """`receive` without a lease, a batch to a commit. Returns the case id and key of each new signal."""
        queries, stored = self.queries, set[tuple[str, str]]()
        for batch in batches(case_id for case_id, signals in inboxes.items() if signals):
            now = self.clock()
            empty = {"workflow": queries.workflow, "received": 0, "consumed": 0, "due_at": now}
            rows: dict[str, Json] = {
                queries.prefix + one: empty
                | {"id": queries.prefix + one, "urgent_at": now if one in urgent else None}
                for one in batch
            }
            with self.database.transaction() as connection:
                locked = connection.execute(queries.lock_many, list(rows.values()))
                last = {row.id: row.received for row in locked}
                seen = set(map(tuple, connection.execute(queries.signal_keys, {"many": list(rows)})))
                new = []
                for case_id, row_id in zip(batch, rows, strict=True):
                    for signal in inboxes[case_id]:
                        if (row_id, signal.key) not in seen:
                            seen.add((row_id, signal.key))
                            stored.add((case_id, signal.key))
                            last[row_id] += 1
                            new.append({"case_id": row_id, "number": last[row_id], **vars(signal)})
                if new:
                    knocked = dict.fromkeys(one["case_id"] for one in new)
                    connection.execute(queries.add_signal, new)
                    connection.execute(
                        queries.knock_on_many, [rows[one] | {"received": last[one]} for one in knocked]
                    )
        return stored

    def receive_where_failing(self, signal: Signal) -> int:
        """Give every case that has failed work this signal, for the next nudge. Returns how many."""
        with self.database.transaction() as connection:
            rows = connection.execute(self.queries.knock_on_failing, {"now": self.clock()})
            stored = [{"case_id": row.id, "number": row.received, **vars(signal)} for row in rows]
            if stored:
                connection.execute(self.queries.add_signal, stored)
            return len(stored)

    def claim_next(self, edition: int) -> Lease | None:
        """Take the lease of a case with urgent work, or else the longest overdue, or else an outdated one."""
        if lease := self._claim(self.queries.claim_next, newest=edition):
            lease.is_for_urgent_work = lease.urgent_at is not None and lease.urgent_at <= self.clock()
        return lease

    def claim(self, case_id: str, *, only_if_due: bool = True) -> Lease | None:
        return self._claim(
            self.queries.claim_if_due if only_if_due else self.queries.claim_if_free,
            case=self.queries.prefix + case_id,
        )

    def _claim(self, statement: sa.Executable, **values: object) -> Lease | None:
        with self.database.transaction() as connection:
            row = connection.execute(statement, self._terms(**values)).first()
            return None if row is None else Lease(self, connection, row)

    def ensure(self, case_id: str) -> None:
        """Make a case that is only a timer, due now, unless it exists."""
        row = {"id": self.queries.prefix + case_id, "workflow": self.queries.workflow, "edition": None}
        with self.database.transaction() as connection:
            connection.execute(
                self.queries.add_case, row | {"due_at": self.clock(), "received": 0, "consumed": 0}
            )

    def set_memo(self, key: str, value: Json) -> None:
        """It is the ADK user state of a user whom no case can be."""
        row = {"app_name": self.queries.workflow, "user_id": self.queries.name("memo", key)}
        with self.database.transaction() as connection:
            connection.execute(self.queries.set_memo, row | {"state": value, "update_time": self.clock()})

    def _terms(self, **values: object) -> Json:
        now, owner = self.clock(), "+" + uuid.uuid4().hex[1:]  # The schema asks for the mark.
        return {"owner": owner, "now": now, "until": now + self.lease_length, **values}
