"""Migrating."""

import os
import subprocess
import sys

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from dayone.durable.storage import tables
from dayone.durable.storage.migrate import migrate
from dayone.errors import Misconfigured
from tests.support.marks import on_both_databases
from tests.support.rig import HIRE

pytestmark = on_both_databases

KILLED_BEFORE_ITS_LAST_INDEX = """
import os, signal, sys, sqlalchemy as sa
from dayone.cli.main import main
@sa.event.listens_for(sa.Engine, "before_cursor_execute")
def die(connection, cursor, statement, *_):
    if "names_by_case" in statement:
        os.kill(os.getpid(), signal.SIGKILL)
main(["migrate"])
"""


def python(rig, *arguments):
    return subprocess.Popen(
        [sys.executable, *arguments], env=os.environ | rig.environ, stdout=subprocess.PIPE, text=True
    )


def test_rival_migrations_all_succeed_and_one_does_the_work(rig, empty):
    runs = [python(rig, "-m", "dayone", "migrate") for _ in range(3)]
    said = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0] * 3
    assert sum("is now" in line for line in said) == 1
    assert rig.journey()["current_step"] == "COMPLETED"


def test_an_interrupted_migration_leaves_nothing_and_can_be_run_again(rig, empty, cli):
    killed = python(rig, "-c", KILLED_BEFORE_ITS_LAST_INDEX)
    killed.communicate()
    assert (killed.returncode, rig.rows()) == (-9, {})
    assert "run `dayone migrate`" in rig.post("hire_created", HIRE).json["detail"]
    assert "run `dayone migrate`" in cli("list", fails=True)
    cli("migrate")
    assert rig.journey()["current_step"] == "COMPLETED"


def test_a_newer_database_is_refused_by_name(rig, cli):
    with rig.app.database().engine.begin() as connection:
        connection.execute(sa.text("UPDATE dayone_version SET version_num = '9999'"))
    response = rig.post("hire_created", HIRE)
    assert (response.status_code, "newer than this release" in response.json["detail"]) == (503, True)
    assert "newer than this release" in cli("migrate", fails=True)


def test_another_programs_sessions_table_is_not_taken_over(rig, empty):
    with rig.app.database().engine.begin() as connection:
        connection.execute(sa.text("CREATE TABLE sessions (token text)"))
    with pytest.raises(Misconfigured, match="not ADK's v1 tables"):
        migrate(rig.app.database())


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_add_up_to_the_tables_that_queries_use(rig):
    def is_ours(item, name, *_):
        return name not in {
            "dayone_version",
            "adk_internal_metadata",
            "app_states",
            "idx_events_app_user_session_ts_id",
        }

    with rig.app.database().transaction() as connection:
        context = MigrationContext.configure(connection, opts={"include_object": is_ours})
        assert compare_metadata(context, tables.metadata) == []
