"""An account that waits for its login: the name must be spelt in Latin letters, or the login is taken."""

import re

from dayone.durable import Outcome
from dayone.onboarding import naming
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.company import Company
from dayone.onboarding.fields import RESERVED_LOGINS
from dayone.onboarding.messages import HireReport
from dayone.onboarding.steps.accounts import logins

_NO_NAMES = RESERVED_LOGINS | {"ceo", "cfo", "coo", "cto", "chief", "president", "director", "board", "legal"}
_NO_NAMES |= {"it", "hr", "people", "payroll", "finance", "billing", "accounts", "sales", "office", "team"}
_NO_NAMES |= {"help", "helpdesk", "support", "service", "info", "contact", "noreply", "reply", "system"}


def from_the_hire(case: Case, company: Company, report: HireReport) -> Outcome:
    """One that gives a login of one word, or one that sounds like an office, waits for People Ops."""
    spelling = report.detail or ""
    if not case.hire.needs_spelling or case.account.offered_spelling:
        return Outcome.DUPLICATE
    if not naming.is_latin(spelling):
        return Outcome.IGNORED
    hire = case.hire.changed({"latin_name": spelling})
    words = re.split("[._-]", logins.candidates(hire, company)[0].partition("@")[0])
    if " " not in str(naming.read(spelling)) or len(words) < 2 or _NO_NAMES & set(words):
        case.note(f"The hire spells their name {spelling}, which staff must confirm", by=report.sent_by)
        case.account.offered_spelling = spelling
        if case.open_task_of(tasks.SPELLING):
            ask(case, company)
    else:
        case.new_hire_details = hire
        case.note(f"The hire spells their name {spelling} in Latin letters", by=report.sent_by)
        case.close_task(tasks.CREATE_ACCOUNT, "Replaced, since the login has changed")
    return Outcome.APPLIED


def ask(case: Case, company: Company) -> None:
    """The account is due, and there is no login to make it with."""
    if login := case.hire.login:
        remedy = (
            "Set another login, or clear it to follow the company's pattern. "
            "If this one has been freed, close this task and Dayone tries it again."
        )
        cause = f"The account is not made, since the login {login}@{company.domain} is taken"
        case.open_task(tasks.LOGIN_TAKEN, cause, remedy, about=login)
        return
    offered = case.account.offered_spelling
    remedy = (
        f'The hire wrote "{offered}". If that is their name, save it as the name in Latin letters. '
        "If not, ask them, or set a login."
        if offered
        else "Ask the hire how they write it, and save that or a login. They can also give it on their page."
    )
    case.open_task(
        tasks.SPELLING,
        f"The account waits for the name {case.hire.name} in Latin letters",
        remedy,
        about=offered,
    )


def settle(case: Case) -> None:
    if not case.hire.needs_spelling:
        case.close_task(tasks.SPELLING, "The login is known")
    if (task := case.open_task_of(tasks.LOGIN_TAKEN)) and task.about != case.hire.login:
        case.close_task(task, "The login is changed")
