"""Workflows, editions of their rules, and what lists, sums and a retry of all need to know about a case."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_INDEXES = {
    "cases_due": ["due_at"],
    "cases_flagged": ["flagged_at"],
    "cases_with_tasks": ["open_tasks"],
    "cases_by_viewer": ["viewer"],
    "cases_in_order": ["sort_key", "id"],
    "cases_by_status": ["status", "sort_key", "id"],
    "cases_by_edition": ["edition", "due_at"],
    "cases_failing": ["failing_since"],
    "cases_by_section": ["section", "status", "sort_key", "id"],
    "cases_alike": ["likeness"],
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
    op.add_column("cases", sa.Column("failing_since", sa.DateTime))
    op.add_column("cases", sa.Column("reported", sa.Integer))
    op.add_column("cases", sa.Column("viewer_search", sa.Text))
    op.add_column("cases", sa.Column("tags", sa.Text))
    op.add_column("cases", sa.Column("section", sa.Text))
    op.add_column("cases", sa.Column("likeness", sa.String(64)))
    op.add_column("cases", sa.Column("tally", sa.JSON))
    op.execute("UPDATE cases SET edition = NULL WHERE id = '@digest'")
    for name, columns in _INDEXES.items():
        if name not in {"cases_by_edition", "cases_failing", "cases_by_section", "cases_alike"}:
            op.drop_index(name, "cases")
        op.create_index(name, "cases", ["workflow", *columns])
    behind = sa.text("received > consumed")
    op.create_index("cases_behind", "cases", ["workflow", "id"], postgresql_where=behind, sqlite_where=behind)
