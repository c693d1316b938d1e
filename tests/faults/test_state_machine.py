"""Random signals, repeats, clock jumps and faults, checked against a model of three facts."""

import itertools
import shutil

import sqlalchemy as sa
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from dayone.errors import NotFound
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.messages import Retry
from tests.support.marks import on_both_databases
from tests.support.rig import JOURNEY, Rig, body_of

STEPS = [None, *OnboardingStep]
HIRES = ["ada", "bob"]


def expected_step(facts):
    """The whole model: a hire gets as far as its unbroken run of facts allows."""
    run = len(list(itertools.takewhile(facts.__contains__, JOURNEY)))
    return [None, "WELCOME_SENT", "IT_PROVISIONED", "COMPLETED"][run]


class Onboarding(RuleBasedStateMachine):
    def __init__(self, rig):
        super().__init__()
        self.rig = rig
        self.facts = {hire: set() for hire in HIRES}
        self.highest = dict.fromkeys(HIRES, 0)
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
        try:
            return self.rig.app.views().case(hire).current_step
        except NotFound:
            return None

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
                        self.rig.app.commands().submit(Retry(hire_id=hire), sender="test")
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
def test_any_history_ends_where_the_model_says(request, database_url, migrated_sqlite, tmp_path_factory):
    def machine():
        folder = tmp_path_factory.mktemp("machine")
        if database_url.startswith("sqlite"):
            return Onboarding(Rig(folder, f"sqlite:///{shutil.copy(migrated_sqlite, folder)}"))
        return Onboarding(Rig(folder, request.getfixturevalue("postgres").new_database()))

    run_state_machine_as_test(machine, settings=settings(max_examples=15, stateful_step_count=25))
