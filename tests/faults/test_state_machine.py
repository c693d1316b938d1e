"""Random histories: of signals and faults against a model of three facts, and of people's acts against the
oracle of access."""

import itertools
import shutil
from contextlib import ExitStack
from datetime import date, timedelta

import pytest
import sqlalchemy as sa
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.support.access_machine import Access
from tests.support.marks import on_both_databases, on_sqlite
from tests.support.people import People, propose_every_group
from tests.support.rig import HIRE, IT, JOURNEY, Rig, body_of

STEPS = [
    None,
    "START",
    "WELCOME_SENT",
    "DOCUMENTS_SIGNED",
    "IT_PROVISIONED",
    "HARDWARE_DELIVERED",
    "COMPLETED",
]
HIRES = ["ada", "bob"]
# Shrinking replays a history hundreds of times, which would take minutes.
UNSHRUNK = settings(phases=[Phase.generate])


def expected_step(facts):
    """The whole model: a hire gets as far as its unbroken run of facts allows."""
    run = len(list(itertools.takewhile(facts.__contains__, JOURNEY)))
    return [None, "WELCOME_SENT", "IT_PROVISIONED", "COMPLETED"][run]


class Onboarding(RuleBasedStateMachine):
    def __init__(self, rig):
        super().__init__()
        self.rig, self.oracle = rig, People(rig).oracle
        self.facts = {hire: set() for hire in HIRES}
        self.highest = dict.fromkeys(HIRES, 0)
        for hire in HIRES:
            self.oracle.hired(hire, "US", date.fromisoformat(HIRE["start_date"]))
        self.commits_left = None
        self.may_repeat_mail = False
        sa.event.listen(rig.app.database().engine, "commit", self._commit)

    def _commit(self, connection):
        if self.commits_left is not None:
            self.commits_left -= 1
            if self.commits_left == -1:
                connection.connection.rollback()
                raise ConnectionResetError

    def _step(self, hire):
        response = self.rig.get(f"/api/hires/{hire}")
        return None if response.status_code == 404 else response.json["current_step"]

    @rule(
        hire=st.sampled_from(HIRES),
        webhook=st.sampled_from(JOURNEY),
        delivery=st.sampled_from(["one", "two"]),
        failing_commit=st.none() | st.integers(0, 6),
    )
    def send(self, hire, webhook, delivery, failing_commit):
        fields = {"email": f"{hire}@example.com"} if webhook == "hire_created" else {}
        self.commits_left = failing_commit
        response = self.rig.post(webhook, body_of(webhook, hire_id=hire, **fields), delivery)
        self.may_repeat_mail |= failing_commit is not None and self.commits_left < 0
        self.commits_left = None
        assert response.status_code == 200 or (response.status_code, failing_commit) == (503, 0)
        if response.status_code == 200:
            self.facts[hire].add(webhook)
            self.oracle.hires[hire].is_signed |= webhook == "document_signed"

    @rule(seconds=st.sampled_from([-30, 1, 45, 4000, 90_000]))
    def nudge(self, seconds):
        assert self.rig.nudge(seconds=seconds)["failed"] == 0

    @rule(
        mail=st.sampled_from([None, "busy", "lost reply"]),
        directory=st.sampled_from([None, 403, 503, "lost reply"]),
    )
    def weather(self, mail, directory):
        self.rig.mailbox.fault, self.rig.directory.fault = mail, directory
        self.may_repeat_mail |= mail == "lost reply"

    @invariant()
    def steps_only_rise_and_their_names_are_true(self):
        for hire in HIRES:
            reached = STEPS.index(self._step(hire))
            assert self.highest[hire] <= reached <= STEPS.index(expected_step(self.facts[hire]))
            self.highest[hire] = reached
            accounts = [one for one in self.rig.accounts() if one["externalId"] == f"dayone:{hire}"]
            assert int(reached >= STEPS.index("IT_PROVISIONED")) <= len(accounts) <= 1
            assert reached < STEPS.index("WELCOME_SENT") or self._mails(hire, "Welcome")

    @invariant()
    def nobody_has_access_that_was_not_granted(self):
        self.oracle.look()
        assert not self.oracle.found()

    def _mails(self, hire, subject):
        return [
            m["Message-ID"] for m in self.rig.mails(f"{hire}@example.com") if m["Subject"].startswith(subject)
        ]

    def teardown(self):
        with self.rig:
            self.weather(None, None)
            for _ in range(2):
                self.rig.nudge(days=1)
                for hire in filter(self._step, HIRES):
                    if self.rig.hire(hire)["blocker"]:
                        self.rig.visitor(IT).post(f"/hires/{hire}/retry")
            for hire in HIRES:
                step = expected_step(self.facts[hire])
                assert self._step(hire) == step
                for subject, is_due in (
                    ("Welcome", step is not None),
                    ("Your first day", step == "COMPLETED"),
                ):
                    mails = self._mails(hire, subject)
                    assert len(set(mails) if self.may_repeat_mail else mails) == is_due


@on_both_databases
def test_any_history_ends_where_the_model_says(new_rig):
    run_state_machine_as_test(
        lambda: Onboarding(new_rig()), settings=settings(UNSHRUNK, max_examples=15, stateful_step_count=25)
    )


@on_sqlite
def test_no_history_of_edits_and_slips_gives_access_that_was_not_granted(new_rig, gemini):
    gemini.reply = propose_every_group

    def machine():
        rig = new_rig()
        rig.configure(DAYONE_MODEL=gemini.environ["DAYONE_MODEL"])
        return Access(rig)

    run_state_machine_as_test(machine, settings=settings(UNSHRUNK, max_examples=6, stateful_step_count=40))


@on_sqlite
def test_an_account_that_a_later_start_closes_has_the_default_groups_of_an_unlisted_title(rig):
    people, today = People(rig), rig.clock().date()
    people.hire("ada", "US", today, "Developer", hardware="none")
    people.sign("ada")
    people.retitle("ada", "Dveloper")
    assert rig.groups(rig.accounts()[0]) == {"everyone", "engineering"}
    people.move("ada", today + timedelta(days=4))
    people.oracle.look(is_settled=True)
    assert (rig.groups(rig.accounts()[0]), people.oracle.found()) == ({"everyone"}, {})


@pytest.fixture
def new_rig(request, database_url, migrated_sqlite, tmp_path_factory):
    def make():
        lent.close()
        folder = tmp_path_factory.mktemp("machine")
        if database_url.startswith("sqlite"):
            return Rig(folder, f"sqlite:///{shutil.copy(migrated_sqlite, folder)}")
        return Rig(folder, lent.enter_context(request.getfixturevalue("postgres").lend()))

    with ExitStack() as lent:
        yield make
