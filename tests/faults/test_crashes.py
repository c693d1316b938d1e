"""A function is killed, or frozen, at every point where that could matter."""

import itertools
import signal
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from tests.support.marks import on_postgres
from tests.support.rig import JOURNEY, Rig, soon
from tests.support.saboteur import Saboteur

pytestmark = on_postgres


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


def end_state(rig):
    hire = rig.hire()
    return {
        **hire,
        "timeline": [(entry["what"], entry["by"], entry.get("model")) for entry in hire["timeline"]],
        "accounts": [
            (account["userName"], account["active"], rig.groups(account)) for account in rig.accounts()
        ],
        "mails": {(mail["Message-ID"], mail["To"], mail["Subject"]) for mail in rig.mails()},
    }


def uncommitted(call, points):
    """Whether the process made this call and then died before its next commit."""
    return any(name == f"after {call}" and "after commit" not in points[n:] for n, name in enumerate(points))


@pytest.mark.parametrize("webhook", JOURNEY)
def test_a_kill_at_any_point_ends_as_the_clean_run_does(saboteur, parked_before, gemini, webhook):
    with parked_before(webhook) as rig:
        points = saboteur.start(rig, webhook)["points"]
        clean, clean_mails = end_state(rig), len(rig.mails())
    assert {"before commit", "after commit", "after model", "before mail", "after mail"} <= set(points)
    assert points[points.index("after model") + 1 :][:2] == ["before commit", "after commit"], (
        "decide, then act"
    )
    print(f"{webhook}: {len(points)} points")

    for at, name in enumerate(points):
        with parked_before(webhook) as rig:
            killed = saboteur.start(rig, webhook, at=at, strike=signal.SIGKILL)
            assert (killed["points"], killed["status"]) == (points[: at + 1], None)
            if "after commit" not in killed["points"]:  # Once it is stored, nudges alone must do.
                rig.send(webhook, webhook, **soon(webhook))
            rig.settle()

            where = f"killed at point {at}, {name}"
            assert end_state(rig) == clean, where
            assert len(rig.mails()) == clean_mails + uncommitted("mail", killed["points"]), where
            assert len(gemini.requests) == 1 + uncommitted("model", killed["points"]), where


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
    monkeypatch.setattr("dayone.durable.engine.resume.MAX_ATTEMPTS", 1)
    with parked_before("hire_created") as rig:
        at = saboteur.start(rig, "hire_created")["points"].index("before mail")
    with parked_before("hire_created") as rig:
        saboteur.start(rig, "hire_created", at=at, strike=signal.SIGKILL)
        rig.settle()
        assert "It was cut short" in rig.hire()["blocker"]["cause"]
        assert rig.mails("ada@example.com") == []
