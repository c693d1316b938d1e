"""Bring the schema up to date. Only `dayone migrate` runs DDL."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from dayone.durable.storage.database import Database, explained, stored_revision
from dayone.durable.storage.tables import metadata
from dayone.errors import Misconfigured

_ADVISORY_LOCK = int.from_bytes(b"dayone")


def migrate(database: Database, revision: str = "head", *, grant: str | None = None) -> str | None:
    """Migrate in one transaction under a lock, so that rival or interrupted runs are harmless.

    Returns the revision that the database had before.
    """
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    engine = database.make_engine({}, poolclass=sa.NullPool)  # Without the time limits of a request.
    with explained(), engine.begin() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(sa.text(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})"))
        before = stored_revision(connection)
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
        if grant:
            _grant_rows(connection, grant)
    return before


def _grant_rows(connection: sa.Connection, role: str) -> None:
    if connection.dialect.name != "postgresql":
        raise Misconfigured("--grant needs Postgres: SQLite has no roles")
    role = connection.dialect.identifier_preparer.quote_identifier(role)
    connection.exec_driver_sql("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    connection.exec_driver_sql(f"GRANT SELECT ON dayone_version TO {role}")
    connection.exec_driver_sql(
        f"GRANT SELECT, INSERT, UPDATE, DELETE ON {', '.join(metadata.tables)} TO {role}"
    )
