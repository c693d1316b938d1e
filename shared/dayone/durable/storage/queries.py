"""The statements of the inbox and the lease, built once. Postgres and SQLite run the same ones."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from dayone.durable.storage.records import Signal
from dayone.durable.storage.tables import (
    FIRST_WORKFLOW,
    Utc,
    cases,
    editions,
    events,
    names,
    sessions,
    signals,
    user_states,
)

# The invocation id of the events that code, and no agent, adds to a session.
OWN_EVENTS = "dayone"

_case = sa.bindparam("case", type_=sa.String)
_bare = sa.bindparam("bare", type_=sa.String)  # The id as its workflow knows it.
_owner = sa.bindparam("owner", type_=sa.String)
_now = sa.bindparam("now", type_=Utc)
_until = sa.bindparam("until", type_=Utc)

BATCH = 250  # Cases in one statement. Each transaction stays far below the time that others wait for it.
MANY: sa.BindParameter[Any] = sa.bindparam("many", expanding=True)

_PLACE = (
    cases.c.id,
    cases.c.lease_owner,
    cases.c.received,
    cases.c.consumed,
    cases.c.stage,
    cases.c.reported,
    cases.c.edition,
    cases.c.tally,
    cases.c.urgent_at,
)
_ONE = sa.literal_column("1", sa.Integer)  # As a parameter, it would leave the plan to guess.
_is_free = sa.or_(cases.c.lease_owner.is_(None), cases.c.due_at <= _now)
_is_all_seen = cases.c.received == sa.bindparam("seen")
_is_ours = sa.and_(cases.c.id == _case, cases.c.lease_owner == _owner)


def batches(values: Iterable[str]) -> Iterator[list[str]]:
    """In one order for everyone, so that two who lock the same rows never wait for each other in a ring."""
    ordered = sorted(set(values))
    return (ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH))


def session_of(workflow: Any, case_id: Any) -> sa.ColumnElement[bool]:
    return sa.and_(sessions.c.app_name == workflow, sessions.c.user_id == case_id, sessions.c.id == case_id)


def _first_unlocked(*where: sa.ColumnElement[bool], order: list[Any]) -> sa.ScalarSelect[str]:
    """Overlapping nudges skip the row that another is claiming, and so share the work."""
    first = sa.select(cases.c.id).where(*where).order_by(*order).limit(_ONE).with_for_update(skip_locked=True)
    return first.correlate(None).scalar_subquery()


class Queries:
    def __init__(self, dialect: str, workflow: str) -> None:
        self.workflow, self.prefix = workflow, "" if workflow == FIRST_WORKFLOW else f"{workflow}/"
        self.is_its = its = cases.c.workflow == workflow
        upsert = sqlite.insert if dialect == "sqlite" else postgresql.insert

        new = upsert(cases).excluded
        urgent_at = sa.case(
            (cases.c.urgent_at < new.urgent_at, cases.c.urgent_at),
            else_=sa.func.coalesce(new.urgent_at, cases.c.urgent_at),
        )

        # Number the next signal, and take the lease if nobody holds it.
        self.knock = (
            upsert(cases)
            .values(id=_case, workflow=workflow, lease_owner=_owner, due_at=_until, received=1, consumed=0)
            .on_conflict_do_update(
                index_elements=[cases.c.id],
                set_={
                    "received": cases.c.received + 1,
                    "lease_owner": sa.case((_is_free, _owner), else_=cases.c.lease_owner),
                    "due_at": sa.case((_is_free, _until), else_=cases.c.due_at),
                    "urgent_at": urgent_at,
                },
            )
            .returning(*_PLACE)
        )
        # The same for many cases, in two steps: lock their rows, and count the signals that are new.
        was_free = sa.or_(cases.c.lease_owner.is_(None), cases.c.due_at <= new.due_at)
        self.lock_many = (
            upsert(cases)
            .on_conflict_do_update(index_elements=[cases.c.id], set_={"received": cases.c.received})
            .returning(cases.c.id, cases.c.received)
        )
        self.knock_on_many = (
            upsert(cases)
            .on_conflict_do_update(
                index_elements=[cases.c.id],
                set_={
                    "received": new.received,
                    "lease_owner": sa.case((was_free, sa.null()), else_=cases.c.lease_owner),
                    "due_at": sa.case((was_free, new.due_at), else_=cases.c.due_at),
                    "urgent_at": urgent_at,
                },
            )
            .returning(cases.c.id)
        )
        self.add_signal = upsert(signals).on_conflict_do_nothing().returning(signals.c.number)
        self.add_case = upsert(cases).on_conflict_do_nothing()
        self.add_name = upsert(names).on_conflict_do_nothing()
        self.set_edition = upsert(editions).on_conflict_do_update(
            index_elements=[editions.c.workflow, editions.c.fingerprint],
            set_={"number": upsert(editions).excluded.number},
        )
        self.set_memo = upsert(user_states).on_conflict_do_update(
            index_elements=[user_states.c.app_name, user_states.c.user_id],
            set_={name: upsert(user_states).excluded[name] for name in ("state", "update_time")},
        )

        is_due = cases.c.due_at <= _now
        is_outdated = sa.and_(cases.c.edition < sa.bindparam("newest"), cases.c.lease_owner.is_(None))
        first = sa.func.coalesce(  # It looks no further than it must.
            _first_unlocked(its, is_due, cases.c.urgent_at <= _now, order=[cases.c.urgent_at]),
            _first_unlocked(its, is_due, order=[cases.c.due_at]),
            _first_unlocked(its, is_outdated, order=[cases.c.edition, cases.c.due_at]),
        )
        self.claim_next = self._claim.where(cases.c.id == first)
        self.knock_on_failing = (
            sa.update(cases)
            .where(its, cases.c.failing_since.is_not(None))
            .values(received=cases.c.received + 1, due_at=sa.case((_is_free, _now), else_=cases.c.due_at))
            .values(urgent_at=sa.case((cases.c.urgent_at > _now, _now), else_=cases.c.urgent_at))
            .returning(cases.c.id, cases.c.received)
        )
        self.session = sa.select(sessions.c.state, sessions.c.update_time).where(session_of(workflow, _bare))
        self._upsert, self.commit = upsert, cache(self._commit)

    def _commit(self, fence: sa.Update, events_count: int) -> list[sa.Executable]:
        """`fence`, and the state with any new events. Postgres takes all as one statement."""
        if not events_count:
            return [fence]
        at = [sa.bindparam(f"at{n}", type_=Utc) for n in range(events_count)]
        key = {"app_name": sa.literal(self.workflow), "user_id": _bare}
        state = {"state": sa.bindparam("new_state", type_=sa.JSON), "update_time": at[-1]}
        session = self._upsert(sessions).values(**key, id=_bare, create_time=at[0], **state)
        session = session.on_conflict_do_update(
            index_elements=sessions.primary_key, set_={name: session.excluded[name] for name in state}
        )
        rows = [
            {
                **key,
                "session_id": _bare,
                "id": sa.bindparam(f"id{n}", type_=sa.String),
                "invocation_id": sa.bindparam(f"invocation{n}", type_=sa.String),
                "timestamp": at[n],
                "event_data": sa.bindparam(f"event{n}", type_=sa.JSON),
            }
            for n in range(events_count)
        ]
        # SQLAlchemy would compile one INSERT of several rows anew each time.
        writes = [session, *(sa.insert(events).values(row) for row in rows)]
        return (
            [fence, *writes]
            if self._upsert is sqlite.insert
            else [fence.add_cte(*(one.cte() for one in writes))]
        )

    def name(self, kind: str, text: str) -> str:
        return f"{kind}:{hashlib.sha224((self.prefix + text).encode()).hexdigest()}"

    _claim = sa.update(cases).values(lease_owner=_owner, due_at=_until).returning(*_PLACE)
    claim_if_due = _claim.where(cases.c.id == _case, cases.c.due_at <= _now)
    claim_if_free = _claim.where(cases.c.id == _case, _is_free)

    # Each write of a lease starts with one of these three. No row means that the lease was lost.
    hold = sa.select(cases.c.received).where(_is_ours).with_for_update()
    renew = sa.update(cases).where(_is_ours).values(due_at=_until).returning(cases.c.received)
    # A signal that came in under the lease leaves the case due at once, so it is never stranded.
    # It may be an urgent one, too.
    release = (
        sa.update(cases)
        .where(_is_ours)
        .values(
            lease_owner=None,
            due_at=sa.case((_is_all_seen, _until), else_=_now),
            urgent_at=sa.case((_is_all_seen, sa.bindparam("urgent", type_=Utc)), else_=_now),
        )
        .returning(cases.c.received)
    )

    set_aside = (
        sa.update(cases)
        .where(_is_ours)
        .values(lease_owner=None, due_at=_until, flagged_at=_now, failing_since=_now)
    )

    inbox = (
        sa.select(*(signals.c[field.name] for field in fields(Signal)))
        .where(signals.c.case_id == _case, signals.c.number > sa.bindparam("after"))
        .order_by(signals.c.number)
    )
    waiting = (
        sa.select(*inbox.selected_columns)
        .join(cases, sa.and_(cases.c.id == signals.c.case_id, signals.c.number > cases.c.consumed))
        .where(cases.c.id == _case)
        .order_by(signals.c.number)
    )
    signal_keys = sa.select(signals.c.case_id, signals.c.key).where(signals.c.case_id.in_(MANY))
    named = sa.select(names.c.case_id).where(names.c.name == sa.bindparam("name"))
