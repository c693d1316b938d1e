"""Lists of one workflow's cases, in order, at a cost that does not grow with their number."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from dayone.durable.storage.database import Database
from dayone.durable.storage.queries import Queries, session_of
from dayone.durable.storage.records import LONGEST_WORD, Clock, Filter
from dayone.durable.storage.tables import WORDS_OF, cases, sessions

_WALK = 25  # Cases that are looked at in order, for each that is wanted, before the index of words is.
_SHOWN = ("id", "sort_key", "stage", "status", "stage_since")


@dataclass(frozen=True)
class _Span:
    """The `limit` cases next to `edge`."""

    limit: int
    edge: tuple[str, str] | None = None
    backwards: bool = False

    def of(self, query: sa.Select[Any], rows: sa.FromClause) -> sa.Select[Any]:
        order, place = sa.desc if self.backwards else sa.asc, sa.tuple_(rows.c.sort_key, rows.c.id)
        if self.edge:
            query = query.where(place < self.edge if self.backwards else place > self.edge)
        return query.order_by(order(rows.c.sort_key), order(rows.c.id)).limit(self.limit)


class Lists:
    def __init__(self, database: Database, queries: Queries, clock: Clock) -> None:
        self._database, self._queries, self._clock = database, queries, clock

    def page(self, wanted: Filter, limit: int, edge: tuple[str, str] | None, *, backwards: bool) -> list[Any]:
        """The id, sort key, stage, status and state of the cases next to `edge`, in order."""
        prefix = self._queries.prefix

        def with_states(found: sa.FromClause) -> sa.Select[Any]:
            bare = sa.func.substr(found.c.id, len(prefix) + 1)
            return (
                sa.select(sessions.c.id, found.c.sort_key, found.c.stage, found.c.status, sessions.c.state)
                .join_from(found, sessions, session_of(self._queries.workflow, bare))
                .order_by(found.c.sort_key, found.c.id)
            )

        return self._read(wanted, _Span(limit, edge and (edge[0], prefix + edge[1]), backwards), with_states)

    def stages(self, wanted: Filter, limit: int) -> list[tuple[str, datetime]]:
        return self._read(wanted, _Span(limit), lambda found: sa.select(found.c.stage, found.c.stage_since))

    def _read(
        self, wanted: Filter, span: _Span, select: Callable[[sa.FromClause], sa.Select[Any]]
    ) -> list[Any]:
        """Common words fill a page within a short walk, and rare ones are few in their index.

        Postgres cannot tell which a word is, and would often walk through every case.
        """
        with self._database.transaction() as connection:

            def among(rows: sa.FromClause) -> list[Any]:
                query = sa.select(*(rows.c[name] for name in _SHOWN))
                query = query.where(*self._conditions(wanted, rows), *_with_words(wanted, rows))
                return list(connection.execute(select(_first(query, rows, wanted, span))))

            indexed = _indexed(wanted) if connection.dialect.name == "postgresql" else []
            if not indexed or wanted.viewer is not None:
                return among(cases)
            walk = sa.select(cases).where(*self._conditions(wanted, cases))
            near = among(_first(walk, cases, wanted, replace(span, limit=_WALK * span.limit)))
            if len(near) == span.limit:
                return near
            return among(sa.select(cases).where(*indexed).cte().prefix_with("MATERIALIZED"))

    def _conditions(self, wanted: Filter, rows: sa.FromClause) -> list[sa.ColumnElement[bool]]:
        now, column = self._clock(), rows.c
        conditions = [
            (True, column.workflow == self._queries.workflow),
            (True, column.sort_key.is_not(None)),
            (wanted.section is not None, column.section == wanted.section),
            (wanted.stage, column.stage == wanted.stage),
            (wanted.viewer is not None, column.viewer == (wanted.viewer or "")),
            (wanted.flagged, column.flagged_at <= now),
            (wanted.with_tasks, column.open_tasks > sa.literal_column("0")),  # As its index has it.
            (wanted.due_by, column.due_at <= (wanted.due_by or now)),
        ]
        return [condition for applies, condition in conditions if applies]


def _first(query: sa.Select[Any], rows: sa.FromClause, wanted: Filter, span: _Span) -> sa.Subquery:
    if not wanted.statuses:
        return span.of(query, rows).subquery()
    if rows is not cases:
        return span.of(query.where(rows.c.status.in_(wanted.statuses)), rows).subquery()
    # One short walk of the index for each status. With IN, the database would sort all their rows.
    walks = (span.of(query.where(rows.c.status == status), rows) for status in wanted.statuses)
    both = sa.union_all(*(sa.select(walk.subquery()) for walk in walks)).subquery()
    return span.of(sa.select(both), both).subquery()


def _searched(wanted: Filter) -> list[str]:
    return [word[:LONGEST_WORD] for word in (wanted.search or "").split()]


def _tags(wanted: Filter) -> list[str]:
    return [tag[:LONGEST_WORD] or " " for tag in wanted.tags]  # No case has a space for a tag.


def _with_words(wanted: Filter, rows: sa.FromClause) -> list[sa.ColumnElement[bool]]:
    text = " " + (rows.c.search if wanted.viewer is None else rows.c.viewer_search)
    tags = [(" " + rows.c.tags + " ").contains(f" {tag} ", autoescape=True) for tag in _tags(wanted)]
    words = [text.contains(f" {word}", autoescape=True) for word in _searched(wanted)]
    return [*words, sa.or_(*tags)] if tags else words


def _indexed(wanted: Filter) -> list[sa.ColumnElement[bool]]:
    """`_with_words`, as Postgres's indexes have it."""

    def quoted(word: str) -> str:
        return "'" + word.replace("\\", "\\\\").replace("'", "''") + "'"

    asked = {
        "search": " & ".join(f"{quoted(word)}:*" for word in _searched(wanted)),
        "tags": " | ".join(map(quoted, _tags(wanted))),
    }
    return [
        sa.text(f"{WORDS_OF.format(name)} @@ CAST(:{name} AS tsquery)").bindparams(**{name: query})  # type: ignore[misc]
        for name, query in asked.items()
        if query
    ]
