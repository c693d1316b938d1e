"""Editions of the rules, and what lists and a retry of all need to know about a case."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "editions",
        sa.Column("fingerprint", sa.String(64), primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
    )
    # Edition 0 is older than any, so the next nudges wake every case, and that fills in the other columns.
    op.add_column("cases", sa.Column("edition", sa.Integer, server_default="0"))
    op.add_column("cases", sa.Column("failing_since", sa.DateTime))
    op.add_column("cases", sa.Column("reported", sa.Integer))
    op.add_column("cases", sa.Column("viewer_search", sa.Text))
    op.execute("UPDATE cases SET edition = NULL WHERE id = '@digest'")
    op.create_index("cases_by_edition", "cases", ["edition", "due_at"])
    op.create_index("cases_failing", "cases", ["failing_since"])
