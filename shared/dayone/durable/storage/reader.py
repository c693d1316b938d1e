"""The queries that read one workflow's cases, as they are stored."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from dayone.durable.storage.database import Database
from dayone.durable.storage.queries import BATCH, MANY, OWN_EVENTS, Queries, batches
from dayone.durable.storage.records import Json, Nobody, Signal
from dayone.durable.storage.tables import cases, events, names, sessions, signals, tallies, user_states


class Reader:
    def __init__(self, database: Database, queries: Queries) -> None:
        self._database, self._queries = database, queries
        self._workflow, self._prefix = queries.workflow, queries.prefix

    def _rows(self, query: sa.Executable, **values: object) -> list[Any]:
        with self._database.transaction() as connection:
            return list(connection.execute(query, values))

    def state(self, case_id: str) -> Json | None:
        return next((row.state for row in self._rows(self._queries.session, bare=case_id)), None)

    def waiting(self, case_id: str) -> list[Signal]:
        """The signals that the case has yet to consume."""
        return [Signal(*row) for row in self._rows(Queries.waiting, case=self._prefix + case_id)]

    def signals(self, case_id: str) -> list[Signal]:
        """All that the case has received, oldest first."""
        return [Signal(*row) for row in self._rows(Queries.inbox, case=self._prefix + case_id, after=0)]

    def owner(self, kind: str, text: str) -> str | Nobody:
        for row in self._rows(Queries.named, name=self._queries.name(kind, text)):
            return self._owner(row.case_id)
        return Nobody.YET

    def _owner(self, row_id: str | None) -> str | Nobody:
        return row_id.removeprefix(self._prefix) if row_id else Nobody.ANY_MORE

    def _among(self, query: sa.Executable, values: Iterable[str]) -> Iterator[Any]:
        for batch in batches(values):
            yield from self._rows(query, many=batch)

    def owners(self, kind: str, texts: Iterable[str]) -> dict[str, str | Nobody]:
        by_name = {self._queries.name(kind, text): text for text in texts}
        rows = self._among(sa.select(names.c.name, names.c.case_id).where(names.c.name.in_(MANY)), by_name)
        return {by_name[name]: self._owner(row_id) for name, row_id in rows}

    def states(self, case_ids: Iterable[str]) -> Iterator[tuple[str, Json]]:
        its = sessions.c.app_name == self._workflow, sessions.c.id == sessions.c.user_id
        query = sa.select(sessions.c.id, sessions.c.state).where(*its, sessions.c.user_id.in_(MANY))
        return self._among(query, case_ids)

    def alike(self, likenesses: Iterable[str]) -> list[str]:
        query = sa.select(cases.c.id).where(self._queries.is_its, cases.c.likeness.in_(MANY))
        return [row.id.removeprefix(self._prefix) for row in self._among(query, likenesses)]

    def backlog(self) -> dict[str, list[Signal]]:
        behind = sa.select(cases.c.id, cases.c.consumed).where(
            self._queries.is_its, cases.c.received > cases.c.consumed, cases.c.id > sa.bindparam("after")
        )
        first = behind.order_by(cases.c.id).limit(BATCH).subquery()
        query = (
            sa.select(signals.c.case_id, *Queries.inbox.selected_columns)
            .join(first, sa.and_(first.c.id == signals.c.case_id, signals.c.number > first.c.consumed))
            .order_by(signals.c.case_id, signals.c.number)
        )
        found: list[Any] = []
        while rows := self._rows(query, after=found[-1].case_id if found else ""):
            found += rows
        return self._by_case(found)

    def _by_case(self, rows: Iterable[Any]) -> dict[str, list[Signal]]:
        inboxes: dict[str, list[Signal]] = {}
        for row_id, *signal in rows:
            inboxes.setdefault(row_id.removeprefix(self._prefix), []).append(Signal(*signal))
        return inboxes

    def memo(self, key: str) -> Json | None:
        user = (
            user_states.c.app_name == self._workflow,
            user_states.c.user_id == self._queries.name("memo", key),
        )
        return next((row.state for row in self._rows(sa.select(user_states.c.state).where(*user))), None)

    def next_due(self) -> datetime | None:
        query = sa.select(sa.func.min(cases.c.due_at)).where(self._queries.is_its)
        due: datetime | None = self._rows(query)[0][0]
        return due

    def events(self, case_id: str, invocation: str | None = None, *, last: int | None = None) -> list[Json]:
        """Oldest first."""
        query = sa.select(events.c.event_data).where(
            events.c.app_name == self._workflow, events.c.user_id == case_id, events.c.session_id == case_id
        )
        if invocation:
            query = query.where(events.c.invocation_id == invocation)
        return [
            row.event_data
            for row in reversed(self._rows(query.order_by(events.c.timestamp.desc()).limit(last)))
        ]

    def timeline(self, case_id: str) -> list[Json]:
        return [
            entry
            for event in self.events(case_id, OWN_EVENTS)
            for entry in event["custom_metadata"]["timeline"]
        ]

    def records(self, case_id: str) -> Json:
        """Every signal and event that is stored for a case."""
        return {"signals": [vars(signal) for signal in self.signals(case_id)], "events": self.events(case_id)}

    def inboxes(self, status: str, *, limit: int, after: str, before: str | None) -> dict[str, list[Signal]]:
        """The signals of the cases in this status, in order of id, next to `after` or `before`."""
        side = cases.c.id < self._prefix + before if before else cases.c.id > self._prefix + after
        found = sa.select(cases.c.id).where(self._queries.is_its, cases.c.status == status, side)
        query = sa.select(signals.c.case_id, *Queries.inbox.selected_columns).where(
            signals.c.case_id.in_(found.order_by(cases.c.id.desc() if before else cases.c.id).limit(limit))
        )
        return self._by_case(self._rows(query.order_by(signals.c.case_id, signals.c.number)))

    def failing(self) -> int:
        """How many cases have failed work."""
        query = sa.select(sa.func.count()).where(self._queries.is_its, cases.c.failing_since.is_not(None))
        return int(self._rows(query)[0][0])

    def periods(self) -> list[str]:
        query = sa.select(tallies.c.period).distinct().where(tallies.c.workflow == self._workflow)
        return sorted(row.period for row in self._rows(query))

    def sums(self, first: str, last: str, section: str | None) -> dict[tuple[str, str], dict[str, int]]:
        query = sa.select(tallies.c.period, tallies.c.section, tallies.c.counts).where(
            tallies.c.workflow == self._workflow,
            tallies.c.period.between(first, last),
            sa.true() if section is None else tallies.c.section == section,
        )
        found: dict[tuple[str, str], Counter[str]] = {}
        for row in self._rows(query):
            found.setdefault((row.period, row.section), Counter()).update(row.counts)
        return {
            group: {name: count for name, count in counts.items() if count}
            for group, counts in found.items()
            if any(counts.values())
        }
