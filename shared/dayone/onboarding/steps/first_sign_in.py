"""How a hire gets into their account on the day."""

from typing import Literal

from dayone.onboarding.case import Case, tasks
from dayone.onboarding.company import Company
from dayone.onboarding.ports import SetsPasswords, World


def way_in(case: Case, world: World) -> Literal["password", "company", "it"]:
    """By a password that Dayone mails, as the company file's `sign_in_help` says, or with IT's help."""
    if isinstance(world.directory, SetsPasswords) and not case.account.by_hand:
        return "password"
    return "company" if world.company.sign_in_help else "it"


def is_open(case: Case, company: Company) -> bool:
    """Where IT enables accounts by hand, it is asked the day before, and must have said that it has."""
    start = case.hire.start_date
    is_time = case.now >= case.place(company).hours.at(start, company.accounts_open_at)
    is_enabled = case.account.open_for == start and not case.open_task_of(tasks.SWITCH_ACCOUNT)
    return is_time and is_enabled and not case.cancelled_at and not case.account.is_gone
