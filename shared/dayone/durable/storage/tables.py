"""The tables, as the queries see them. `migrations/` creates them, and a test holds the two equal."""

import uuid
from datetime import UTC, datetime

import sqlalchemy as sa

FIRST_WORKFLOW = "dayone"  # Its cases' ids stand alone. Any other's follow its name and a slash.
SCHEMA_REVISION = "0002"


class Utc(sa.TypeDecorator[datetime]):
    """An aware time, stored as naive UTC the way ADK stores its own."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


metadata = sa.MetaData()
WORDS_OF = "array_to_tsvector(array_remove(string_to_array({}, ' '), ''))"  # Postgres indexes these.


def _index_where(name: str, where: str, *columns: str) -> sa.Index:
    return sa.Index(name, "workflow", *columns, postgresql_where=sa.text(where), sqlite_where=sa.text(where))


# One row a case: its lease, its timer and its place in the inbox. Every write locks this row first.
cases = sa.Table(
    "cases",
    metadata,
    sa.Column("id", sa.String(128), primary_key=True),
    sa.Column("workflow", sa.String(32), nullable=False, server_default=FIRST_WORKFLOW),
    sa.Column("lease_owner", sa.String(32)),
    # When the case next needs a worker. Under a lease that is the lease's end, so the nudge that
    # fires timers also rescues the work of a process that died.
    sa.Column("due_at", Utc),
    sa.Column("urgent_at", Utc),  # When it next has urgent work.
    sa.Column("received", sa.Integer, nullable=False),
    sa.Column("consumed", sa.Integer, nullable=False),
    sa.Column("stage", sa.String(32)),
    sa.Column("status", sa.String(32)),
    sa.Column("sort_key", sa.String(32)),
    sa.Column("flagged_at", Utc),
    sa.Column("stage_since", Utc),
    sa.Column("open_tasks", sa.Integer),
    sa.Column("viewer", sa.Text),
    sa.Column("search", sa.Text),
    sa.Column("viewer_search", sa.Text),
    sa.Column("tags", sa.Text),
    sa.Column("section", sa.Text),
    sa.Column("likeness", sa.String(64)),
    sa.Column("tally", sa.JSON(none_as_null=True)),  # The case's share of `tallies`.
    sa.Column("edition", sa.Integer, server_default="0"),
    sa.Column("failing_since", Utc),
    sa.Column("reported", sa.Integer),
    sa.CheckConstraint("lease_owner IS NULL OR due_at IS NOT NULL", name="a_lease_ends"),
    sa.CheckConstraint("consumed <= received", name="only_received_signals_are_consumed"),
    sa.Index("cases_due", "workflow", "due_at"),
    sa.Index("cases_by_edition", "workflow", "edition", "due_at"),
    _index_where("cases_urgent", "urgent_at IS NOT NULL", "urgent_at"),
    _index_where("cases_failing", "failing_since IS NOT NULL", "failing_since"),
    sa.Index("cases_flagged", "workflow", "flagged_at"),
    _index_where("cases_with_tasks", "open_tasks > 0", "sort_key", "id"),
    sa.Index("cases_by_viewer", "workflow", "viewer"),
    sa.Index("cases_in_order", "workflow", "sort_key", "id"),
    sa.Index("cases_by_status", "workflow", "status", "sort_key", "id"),
    sa.Index("cases_by_section", "workflow", "section", "status", "sort_key", "id"),
    sa.Index("cases_alike", "workflow", "likeness"),
    _index_where("cases_behind", "received > consumed", "id"),
    *(
        sa.Index(f"cases_by_{name}", sa.text(WORDS_OF.format(name)), postgresql_using="gin").ddl_if(
            "postgresql"
        )
        for name in ("search", "tags")
    ),
)

# A period and section can have several rows, which add up.
tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True, default=lambda: uuid.uuid4().hex),
    sa.Column("workflow", sa.String(32), nullable=False),
    sa.Column("period", sa.Text, nullable=False),
    sa.Column("section", sa.Text, nullable=False),
    sa.Column("counts", sa.JSON, nullable=False),
    sa.Index("tallies_by_period", "workflow", "period", "section"),
)

# The inbox. A case has consumed the signals numbered up to `cases.consumed`; they stay to spot repeats.
signals = sa.Table(
    "signals",
    metadata,
    sa.Column("case_id", sa.ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("key", sa.String(64), nullable=False),
    sa.Column("kind", sa.String(64), nullable=False),
    sa.Column("payload", sa.JSON, nullable=False),
    sa.Column("sender", sa.Text, nullable=False),
    sa.Column("received_at", Utc, nullable=False),
    sa.UniqueConstraint("case_id", "key", name="a_signal_is_stored_once"),
)

# Other names of a case, as hashes. A name without a case belonged to one that was erased.
names = sa.Table(
    "names",
    metadata,
    sa.Column("name", sa.String(64), primary_key=True),
    sa.Column("case_id", sa.ForeignKey("cases.id", ondelete="SET NULL")),
    sa.Index("names_by_case", "case_id"),
)

editions = sa.Table(
    "editions",
    metadata,
    sa.Column("workflow", sa.String(32), primary_key=True),
    sa.Column("fingerprint", sa.String(64), primary_key=True),
    sa.Column("number", sa.Integer, nullable=False),
)

# ADK's own v1 tables. A case's state is its workflow's session whose id and user id are the case's.
sessions = sa.Table(
    "sessions",
    metadata,
    sa.Column("app_name", sa.String(128), primary_key=True),
    sa.Column("user_id", sa.String(128), primary_key=True),
    sa.Column("id", sa.String(128), primary_key=True),
    sa.Column("state", sa.JSON, nullable=False),
    sa.Column("create_time", Utc, nullable=False),
    sa.Column("update_time", Utc, nullable=False),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("id", sa.String(128), primary_key=True),
    sa.Column("app_name", sa.String(128), primary_key=True),
    sa.Column("user_id", sa.String(128), primary_key=True),
    sa.Column("session_id", sa.String(128), primary_key=True),
    sa.Column("invocation_id", sa.String(256), nullable=False),
    sa.Column("timestamp", Utc, nullable=False),
    sa.Column("event_data", sa.JSON),
    sa.ForeignKeyConstraint(
        ["app_name", "user_id", "session_id"],
        ["sessions.app_name", "sessions.user_id", "sessions.id"],
        ondelete="CASCADE",
    ),
)

user_states = sa.Table(
    "user_states",
    metadata,
    sa.Column("app_name", sa.String(128), primary_key=True),
    sa.Column("user_id", sa.String(128), primary_key=True),
    sa.Column("state", sa.JSON, nullable=False),
    sa.Column("update_time", Utc, nullable=False),
)
