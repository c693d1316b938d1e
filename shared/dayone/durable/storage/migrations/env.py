"""Alembic's entry point. `storage.migrate` supplies the connection and owns the transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="dayone_version")
context.run_migrations()
