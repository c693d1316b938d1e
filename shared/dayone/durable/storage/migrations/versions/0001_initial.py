"""Dayone's tables, and ADK's v1 session tables where ADK has not made them already."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from dayone.errors import Misconfigured

revision = "0001"
down_revision = None


def upgrade() -> None:
    _adk_tables()
    op.create_table(
        "cases",
        _key("id"),
        sa.Column("lease_owner", sa.String(32)),
        *(sa.Column(name, sa.DateTime) for name in ("due_at", "flagged_at", "stage_since")),
        sa.Column("open_tasks", sa.Integer),
        *(sa.Column(name, sa.Text) for name in ("viewer", "search")),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("received", "consumed")),
        *(sa.Column(name, sa.String(32)) for name in ("stage", "status", "sort_key")),
        sa.CheckConstraint("lease_owner IS NULL OR due_at IS NOT NULL", name="a_lease_ends"),
        sa.CheckConstraint("consumed <= received", name="only_received_signals_are_consumed"),
    )
    op.create_index("cases_due", "cases", ["due_at"])
    op.create_index("cases_flagged", "cases", ["flagged_at"])
    op.create_index("cases_with_tasks", "cases", ["open_tasks"])
    op.create_index("cases_by_viewer", "cases", ["viewer"])
    op.create_index("cases_in_order", "cases", ["sort_key", "id"])
    op.create_index("cases_by_status", "cases", ["status", "sort_key", "id"])
    op.create_table(
        "signals",
        sa.Column("case_id", sa.String(128), sa.ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.String(64), nullable=False) for name in ("key", "kind")),
        sa.Column("payload", sa.JSON, nullable=False),
        sa.Column("sender", sa.Text, nullable=False),
        sa.Column("received_at", sa.DateTime, nullable=False),
        sa.UniqueConstraint("case_id", "key", name="a_signal_is_stored_once"),
    )
    op.create_table(
        "names",
        sa.Column("name", sa.String(64), primary_key=True),
        sa.Column("case_id", sa.String(128), sa.ForeignKey("cases.id", ondelete="SET NULL")),
    )
    op.create_index("names_by_case", "names", ["case_id"])


def _adk_tables() -> None:
    found = sa.inspect(op.get_bind())
    if found.has_table("adk_internal_metadata"):
        return
    if found.has_table("sessions") or found.has_table("events"):
        raise Misconfigured(
            "The database has `sessions` or `events` tables that are not ADK's v1 tables: "
            "use an empty database, or convert them with `adk migrate session`"
        )
    version = op.create_table(
        "adk_internal_metadata", _key("key"), sa.Column("value", sa.String(256), nullable=False)
    )
    op.bulk_insert(version, [{"key": "schema_version", "value": "1"}])
    op.create_table("app_states", _key("app_name"), *_state())
    op.create_table("user_states", _key("app_name"), _key("user_id"), *_state())
    op.create_table(
        "sessions",
        *map(_key, ("app_name", "user_id", "id")),
        *_state(),
        sa.Column("create_time", sa.DateTime, nullable=False),
    )
    session = ["app_name", "user_id", "session_id"]
    op.create_table(
        "events",
        *map(_key, ("id", *session)),
        sa.Column("invocation_id", sa.String(256), nullable=False),
        sa.Column("timestamp", sa.DateTime, nullable=False),
        sa.Column("event_data", sa.JSON),
        sa.ForeignKeyConstraint(
            session, ["sessions.app_name", "sessions.user_id", "sessions.id"], ondelete="CASCADE"
        ),
    )
    op.create_index(
        "idx_events_app_user_session_ts_id",
        "events",
        [*session, sa.text("timestamp DESC"), sa.text("id DESC")],
    )


def _key(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.String(128), primary_key=True)


def _state() -> list[sa.Column[Any]]:
    return [
        sa.Column("state", sa.JSON, nullable=False),
        sa.Column("update_time", sa.DateTime, nullable=False),
    ]
