"""The hire says that something is wrong."""

from dayone.durable import Outcome
from dayone.onboarding.case import Case
from dayone.onboarding.messages import HireReport


def apply(case: Case, report: HireReport) -> Outcome:
    raise NotImplementedError


def settle(case: Case) -> None:
    pass
