"""Reading cases. No read needs a lease, and a page costs the same however many cases there are."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa

from dayone.durable.database import Database
from dayone.durable.queries import OWN_EVENTS, Queries, events_of, session_of
from dayone.durable.records import Clock, Filter, Json, Listed, Signal
from dayone.durable.tables import cases, events, sessions, signals


class Reader:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    def _rows(self, query: sa.Executable, **values: object) -> list[Any]:
        with self._database.transaction() as connection:
            return list(connection.execute(query, values))

    def state(self, case_id: str) -> Json | None:
        return next((row.state for row in self._rows(Queries.session, case=case_id)), None)

    def waiting(self, case_id: str) -> list[Signal]:
        """The signals that the case has yet to consume."""
        return [Signal(*row) for row in self._rows(Queries.waiting, case=case_id)]

    def named(self, name: str) -> list[str | None]:
        """The case with this name: `[]` if the name is free, `[None]` if its case was erased."""
        return [row.case_id for row in self._rows(Queries.named, name=name)]

    def events(self, case_id: str, invocation: str | None = None, *, last: int | None = None) -> list[Json]:
        """Oldest first."""
        query = sa.select(events.c.event_data).where(events_of(case_id))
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
        inbox = self._rows(Queries.inbox, case=case_id, after=0)
        return {"signals": [row._asdict() for row in inbox], "events": self.events(case_id)}

    def inboxes(self, status: str, *, limit: int, after: str) -> dict[str, list[Signal]]:
        """The signals of the cases in this status, in order of id, starting behind `after`."""
        found = sa.select(cases.c.id).where(cases.c.status == status, cases.c.id > after)
        query = sa.select(signals.c.case_id, *Queries.inbox.selected_columns).where(
            signals.c.case_id.in_(found.order_by(cases.c.id).limit(limit))
        )
        inboxes: dict[str, list[Signal]] = {}
        for case_id, *signal in self._rows(query.order_by(signals.c.case_id, signals.c.number)):
            inboxes.setdefault(case_id, []).append(Signal(*signal))
        return inboxes

    def failing(self) -> int:
        """How many cases have failed work."""
        return int(self._rows(sa.select(sa.func.count()).where(cases.c.failing_since.is_not(None)))[0][0])

    def page(self, wanted: Filter, *, limit: int, after: tuple[str, str] | None = None) -> list[Listed]:
        """Cases in order of sort key and id, starting behind `after`."""
        found = self._first(wanted, limit, after).subquery()
        query = (
            sa.select(found.c.id, found.c.sort_key, found.c.stage, found.c.status, sessions.c.state)
            .join(sessions, session_of(found.c.id))
            .order_by(found.c.sort_key, found.c.id)
        )
        return [Listed(*row) for row in self._rows(query)]

    def stages(self, wanted: Filter, *, limit: int) -> list[tuple[str, datetime]]:
        found = self._first(wanted, limit, None).subquery()
        return self._rows(sa.select(found.c.stage, found.c.stage_since))

    def _first(self, wanted: Filter, limit: int, after: tuple[str, str] | None) -> Any:
        query = sa.select(cases.c.id, cases.c.sort_key, cases.c.stage, cases.c.status, cases.c.stage_since)
        text = cases.c.search if wanted.viewer is None else cases.c.viewer_search
        conditions = [
            (True, cases.c.sort_key.is_not(None)),
            (after, sa.tuple_(cases.c.sort_key, cases.c.id) > (after or ("", ""))),
            (wanted.stage, cases.c.stage == wanted.stage),
            (wanted.viewer is not None, cases.c.viewer == (wanted.viewer or "")),
            (wanted.search, text.contains(wanted.search or "", autoescape=True)),
            (wanted.flagged, cases.c.flagged_at <= self._clock()),
            (wanted.with_tasks, cases.c.open_tasks > 0),
        ]
        query = query.where(*(condition for applies, condition in conditions if applies))
        query = query.order_by(cases.c.sort_key, cases.c.id).limit(limit)
        if not wanted.statuses:
            return query
        # One short walk of the index for each status. With IN, the database would sort all their rows.
        walks = (sa.select(query.where(cases.c.status == status).subquery()) for status in wanted.statuses)
        both = sa.union_all(*walks).subquery()
        return sa.select(both).order_by(both.c.sort_key, both.c.id).limit(limit)
