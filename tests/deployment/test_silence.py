"""Cloud SQL falls silent, behind the real connector. A request that hung would fail by `ANSWER_SECONDS`."""

import socket
import threading

import pytest
import sqlalchemy as sa
import tenacity

from dayone.durable.storage.database import POSTGRES_OPTIONS
from tests.support.cloud_sql import in_front
from tests.support.marks import on_postgres

pytestmark = on_postgres
ANSWER_SECONDS = 20


@pytest.fixture
def cloud_sql(rig, monkeypatch):
    monkeypatch.setitem(POSTGRES_OPTIONS, "timeout", 0.5)
    monkeypatch.setattr("dayone.durable.storage.cloud_sql.WAIT_SECONDS", 1)
    with in_front(rig, monkeypatch, "postgres", DAYONE_POOL_SIZE=2) as (stand_in, _):
        yield stand_in


def statuses(rig, count=1):
    found = []

    def nudge():
        found.append(rig.client.post("/nudge", headers=rig.bearer).status_code)

    threads = [threading.Thread(target=nudge, daemon=True) for _ in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(ANSWER_SECONDS)
    return found


@tenacity.retry(stop=tenacity.stop_after_delay(ANSWER_SECONDS), reraise=True)
def answers_again(rig):
    assert statuses(rig) == [200]


@pytest.mark.parametrize("stage", ["tls", "login", "statement"])
def test_silence_gives_503_and_frees_the_pool(rig, cloud_sql, stage):
    answers_again(rig)
    engine = rig.app.database().engine
    if stage != "statement":
        engine.dispose()
    cloud_sql.silent_at = stage
    assert statuses(rig, 3) == [503] * 3
    assert engine.pool.checkedout() == 0
    cloud_sql.silent_at = None
    answers_again(rig)
    assert socket.getdefaulttimeout() is None


def test_a_silent_admin_api_gives_503(rig, cloud_sql):
    cloud_sql.silent_at = "admin"
    assert statuses(rig) == [503]


def test_a_migration_may_take_longer_than_a_request(rig, cloud_sql):
    with rig.app.database().make_engine({}, poolclass=sa.NullPool).begin() as connection:
        assert connection.scalar(sa.text("SELECT 1 FROM pg_sleep(0.7)")) == 1
