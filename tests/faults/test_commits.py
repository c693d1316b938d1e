"""What the database holds, and is asked for, in the middle of a resume."""

import re
from datetime import timedelta

import sqlalchemy as sa

from dayone.durable.storage.records import Signal
from dayone.onboarding.steps.welcome import PACKET
from tests.support.marks import on_both_databases


@on_both_databases
def test_a_signal_for_a_parked_hire_makes_it_due_though_its_worker_dies_at_once(rig):
    rig.send("hire_created")
    signal = Signal("key", "document_signed", {"hire_id": "ada"}, "test", rig.clock())
    assert rig.store.receive("ada", signal).lease
    rig.nudge(minutes=2)
    assert rig.step() == "IT_PROVISIONED"


def test_a_decision_is_committed_before_its_effect_and_the_step_only_after(rig):
    seen = []
    rig.mailbox.on_mail = lambda *_: seen.append(rig.app.views().case("ada"))
    rig.send("hire_created")
    [case] = seen
    assert (case.current_step, list(case.decision(PACKET).args)) == ("START", ["note"])


def test_no_step_reads_the_history(rig):
    statements = []
    engine = rig.app.database().engine
    sa.event.listen(engine, "before_cursor_execute", lambda _, __, text, *rest: statements.append(text))
    assert rig.journey()["current_step"] == "COMPLETED"
    read = set(re.findall(r"(?:FROM|JOIN) (\w+)", " ".join(statements)))
    assert ("sessions" in read, "events" in read) == (True, False)


def test_a_prompt_holds_no_address_and_no_link(rig, gemini):
    rig.journey(manager_email="grace@nordlys.example", buddy_email="bo@nordlys.example")
    prompts = str(gemini.requests)
    assert (len(gemini.requests), "Ada" in prompts) == (3, True)
    assert re.findall(r"\w+@\w+|https?://\S+", prompts) == []


@on_both_databases
def test_nothing_is_claimed_before_its_timer(rig):
    rig.send("hire_created")
    rig.clock.now = rig.next_due() - timedelta(seconds=1)
    assert rig.store.claim_next(edition=0) is None
    rig.clock.advance(seconds=1)
    assert rig.store.claim_next(edition=0).case_id == "ada"
