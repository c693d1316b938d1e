"""A function is killed, or frozen, at every point where that could matter."""

import itertools
import json
import re
import signal
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from dayone.durable.storage.tables import metadata, signals
from tests.support.marks import on_postgres
from tests.support.process import FACILITIES, SAM, field, task, with_process
from tests.support.rig import JOURNEY, Rig, soon, text_of
from tests.support.saboteur import Saboteur

pytestmark = on_postgres

# It opens some 11 days ago, for a start that is `soon`.
PERMIT = task("permit", "facilities", opens=-32, due=-2, blocks="account", fields=[field("number")])
STORY = {
    "nudge": {},  # The gate opens for Ada and Bob, in one mail.
    "task_done": {"task": "permit", "answers": {"number": "P-1"}},  # Ada gets her account.
    "hire_changed": {"hire_id": "bob", "cancelled": True},  # Bob's gate is withdrawn.
}


@pytest.fixture(scope="module")
def saboteur():
    with Saboteur() as saboteur:
        yield saboteur


@pytest.fixture
def parked_before(postgres, gemini, tmp_path):
    """A new database and new servers, with Ada waiting for the given webhook."""
    numbers = itertools.count()

    @contextmanager
    def park(webhook):
        with postgres.lend() as url, Rig(tmp_path / str(next(numbers)), url) as rig:
            rig.clock.now = datetime.now(UTC)
            for earlier in JOURNEY[: JOURNEY.index(webhook)]:
                rig.send(earlier, **soon(earlier))
            rig.configure(DAYONE_MODEL=gemini.environ["DAYONE_MODEL"])
            gemini.bodies.clear()
            yield rig

    return park


def tell_the_story(rig, *, up_to):
    with_process(rig, FACILITIES, PERMIT)
    rig.clock.now = datetime.now(UTC) - timedelta(days=21)
    for name in ("ada", "bob"):
        rig.journey(2, hire_id=name, name=name.title(), email=f"{name}@example.com", **soon())
    rig.clock.now = datetime.now(UTC) - timedelta(hours=1)
    for earlier in itertools.takewhile(up_to.__ne__, STORY):
        if earlier == "nudge":
            rig.settle()
        else:
            rig.send(earlier, **STORY[earlier])


def snapshot(rig):
    """Returns what puts the database, the mailbox and the directory back as they are now."""
    mails, resources, tables = set(rig.mailbox.files()), rig.directory.resources(), metadata.sorted_tables
    with rig.app.database().transaction() as connection:
        rows = {
            table: [dict(row) for row in connection.execute(table.select()).mappings()] for table in tables
        }

    def rewind():
        with rig.app.database().transaction() as connection:
            for table in reversed(tables):
                connection.execute(table.delete())
            for table in filter(rows.get, tables):
                connection.execute(table.insert().values(rows[table]))
        for file in set(rig.mailbox.files()) - mails:
            file.unlink()
        rig.directory.load(resources)
        rig.clock.now = datetime.now(UTC)

    return rewind


def end_state(rig, hire_id="ada"):
    hire = rig.hire(hire_id)
    return {
        **hire,
        "timeline": [(entry["what"], entry["by"], entry.get("model")) for entry in hire["timeline"]],
        "accounts": [
            (account["userName"], account["active"], rig.groups(account)) for account in rig.accounts()
        ],
        "mails": {(mail["Message-ID"], mail["To"], mail["Subject"]) for mail in rig.mailbox.messages()},
    }


def uncommitted(call, points):
    """Whether the process made this call and then died before its next commit."""
    return any(name == f"after {call}" and "after commit" not in points[n:] for n, name in enumerate(points))


@pytest.mark.parametrize("webhook", JOURNEY)
def test_a_kill_at_any_point_ends_as_the_clean_run_does(saboteur, parked_before, gemini, webhook):
    with parked_before(webhook) as rig:
        rewind, points = snapshot(rig), saboteur.start(rig, webhook)["points"]
        clean, clean_mails = end_state(rig), len(rig.mailbox.messages())
        assert {"before commit", "after commit", "after model", "before mail", "after mail"} <= set(points)
        assert points[points.index("after model") + 1 :][:2] == ["before commit", "after commit"], (
            "decide, then act"
        )
        print(f"{webhook}: {len(points)} points")

        for at, name in enumerate(points):
            rewind()
            gemini.bodies.clear()
            killed = saboteur.start(rig, webhook, at=at, strike=signal.SIGKILL)
            assert (killed["points"], killed["status"]) == (points[: at + 1], None)
            if "after commit" not in killed["points"]:  # Once it is stored, nudges alone must do.
                rig.send(webhook, webhook, **soon(webhook))
            rig.settle()

            where = f"killed at point {at}, {name}"
            assert end_state(rig) == clean, where
            assert len(rig.mailbox.messages()) == clean_mails + uncommitted("mail", killed["points"]), where
            assert len(gemini.requests) == 1 + uncommitted("model", killed["points"]), where


def has_signal(rig, kind):
    with rig.app.database().transaction() as connection:
        return kind in connection.scalars(sa.select(signals.c.kind)).all()


def ending(rig):
    """Both hires, and what their tasks' owner was told. The times of day differ from run to run."""
    hires = json.dumps([end_state(rig, "ada"), end_state(rig, "bob")], default=sorted)
    told = {mail["Message-ID"]: re.sub(r"http\S+", "", text_of(mail)) for mail in rig.mails(SAM)}
    answers = rig.app.views().case("ada").answers
    return json.loads(re.sub(r"T\d\d:\d\d:[\d.]+", "", hires)), told, answers


@pytest.mark.parametrize(
    ("function", "subjects", "accounts"),
    [
        ("nudge", ["To do: onboarding of 2 hires"], 0),
        ("task_done", ["To do: onboarding of 2 hires"], 1),
        ("hire_changed", ["To do: onboarding of 2 hires", "No longer needed: onboarding of Bob"], 1),
    ],
)
def test_a_kill_among_tasks_ends_as_the_clean_run_does(saboteur, rig, function, subjects, accounts):
    tell_the_story(rig, up_to=function)
    fields, rewind = STORY[function], snapshot(rig)
    rewind()
    points = saboteur.start(rig, function, **fields)["points"]
    rig.settle()
    clean, clean_mails = ending(rig), len(rig.mailbox.messages())
    assert (rig.subjects(SAM), len(rig.accounts())) == (subjects, accounts)
    assert "after mail" in points
    print(f"{function}: {len(points)} points")

    for at, name in enumerate(points):
        rewind()
        killed = saboteur.start(rig, function, at=at, strike=signal.SIGKILL, **fields)
        assert (len(killed["points"]), killed["status"]) == (at + 1, None)
        if fields and not has_signal(rig, function):  # Once it is stored, nudges alone must do.
            rig.send(function, function, **fields)
        rig.settle()

        where = f"killed at point {at}, {name}"
        assert ending(rig) == clean, where
        assert len(rig.mailbox.messages()) == clean_mails + uncommitted("mail", killed["points"]), where


def test_a_worker_frozen_past_its_lease_writes_nothing_when_it_thaws(saboteur, parked_before):
    with parked_before("document_signed") as rig:
        points = saboteur.start(rig, "document_signed")["points"]
    commits = [at for at, name in enumerate(points) if name == "after commit"]
    inside_a_transaction = commits[1] - 1

    for at in [*commits[:-1], inside_a_transaction, points.index("after model"), points.index("after scim")]:
        with parked_before("document_signed") as rig:
            frozen = saboteur.start(rig, "document_signed", at=at, strike=signal.SIGSTOP)
            try:
                rig.clock.advance(minutes=2)
                # A row that the frozen worker had locked is free once Postgres has ended its session.
                assert any(
                    rig.post("hardware_delivered", {"hire_id": "ada"}).status_code == 200 for _ in range(3)
                )
                rig.settle()
                assert rig.step() == "COMPLETED"
                rows = rig.rows()
            finally:
                thawed = saboteur.thaw(frozen)

            assert (thawed["status"], thawed["reply"]["outcome"]) == (200, "pending"), points[at]
            assert (rig.rows(), len(rig.accounts())) == (rows, 1), points[at]


def test_work_that_is_cut_short_every_time_blocks_the_hire(saboteur, parked_before, monkeypatch):
    monkeypatch.setattr("dayone.durable.engine.effects.MAX_ATTEMPTS", 1)
    with parked_before("hire_created") as rig:
        at = saboteur.start(rig, "hire_created")["points"].index("before mail")
    with parked_before("hire_created") as rig:
        saboteur.start(rig, "hire_created", at=at, strike=signal.SIGKILL)
        rig.settle()
        assert "It was cut short" in rig.hire()["blocker"]["cause"]
        assert rig.mails("ada@example.com") == []
