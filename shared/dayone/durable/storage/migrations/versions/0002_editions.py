"""Workflows, editions of their rules, and what lists, sums and a retry of all need to know about a case."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_REPLACED = ("due", "flagged", "with_tasks", "by_viewer", "in_order", "by_status")
# Each has the workflow, these columns, and only the rows that meet any condition.
_INDEXES = {
    "due": ("due_at", None),
    "urgent": ("urgent_at", "urgent_at IS NOT NULL"),
    "flagged": ("flagged_at", None),
    "with_tasks": ("sort_key id", "open_tasks > 0"),
    "by_viewer": ("viewer", None),
    "in_order": ("sort_key id", None),
    "by_status": ("status sort_key id", None),
    "by_edition": ("edition due_at", None),
    "failing": ("failing_since", "failing_since IS NOT NULL"),
    "by_section": ("section status sort_key id", None),
    "alike": ("likeness", None),
    "behind": ("id", "received > consumed"),
}


def upgrade() -> None:
    op.create_table(
        "editions",
        sa.Column("workflow", sa.String(32), primary_key=True),
        sa.Column("fingerprint", sa.String(64), primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
    )
    op.create_table(
        "tallies",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("workflow", sa.String(32), nullable=False),
        sa.Column("period", sa.Text, nullable=False),
        sa.Column("section", sa.Text, nullable=False),
        sa.Column("counts", sa.JSON, nullable=False),
    )
    op.create_index("tallies_by_period", "tallies", ["workflow", "period", "section"])
    # A warm instance of the first release claims every due row, and would take another workflow's case
    # for stray signals. Its leases lack the mark that this check asks for.
    op.execute(
        "ALTER TABLE cases ADD COLUMN workflow VARCHAR(32) NOT NULL DEFAULT 'dayone' "
        "CONSTRAINT a_lease_knows_its_workflow "
        "CHECK (workflow = 'dayone' OR lease_owner IS NULL OR substr(lease_owner, 1, 1) = '+')"
    )
    # Edition 0 is older than any, so the next nudges wake every case, and that fills in the other columns.
    op.add_column("cases", sa.Column("edition", sa.Integer, server_default="0"))
    op.add_column("cases", sa.Column("urgent_at", sa.DateTime))
    op.add_column("cases", sa.Column("failing_since", sa.DateTime))
    op.add_column("cases", sa.Column("reported", sa.Integer))
    op.add_column("cases", sa.Column("viewer_search", sa.Text))
    op.add_column("cases", sa.Column("tags", sa.Text))
    op.add_column("cases", sa.Column("section", sa.Text))
    op.add_column("cases", sa.Column("likeness", sa.String(64)))
    op.add_column("cases", sa.Column("tally", sa.JSON))
    op.execute("UPDATE cases SET edition = NULL WHERE id = '@digest'")
    for name in _REPLACED:
        op.drop_index(f"cases_{name}", "cases")
    for name, (columns, condition) in _INDEXES.items():
        where = sa.text(condition) if condition else None
        op.create_index(
            f"cases_{name}",
            "cases",
            ["workflow", *columns.split()],
            postgresql_where=where,
            sqlite_where=where,
        )
    for name in ("search", "tags") if op.get_bind().dialect.name == "postgresql" else ():
        # Every search reads the list of pending entries, so it is kept short.
        op.execute(
            f"CREATE INDEX cases_by_{name} ON cases USING gin "
            f"(array_to_tsvector(array_remove(string_to_array({name}, ' '), ''))) "
            "WITH (gin_pending_list_limit = 128)"
        )
