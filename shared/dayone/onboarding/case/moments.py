"""The moments that follow from a hire's start date."""

from datetime import datetime, timedelta

from dayone.onboarding.case import Case, tasks
from dayone.onboarding.company import Company
from dayone.onboarding.company.working_time import WorkingTime

PATIENCE = timedelta(days=14)


def warning(case: Case, company: Company) -> datetime:
    """When an unready hire is escalated: early enough by the hire's calendar and by People Ops' own."""
    days = -company.reminders.escalate_working_days
    calendars = (case.hours("people_ops", company), case.place(company).hours)
    return min(hours.morning(case.hire.start_date, days) for hours in calendars)


def last_morning(case: Case, hours: WorkingTime) -> datetime:
    """That of the last working day before the start."""
    return hours.morning(case.hire.start_date, -1)


def last_call(case: Case, company: Company) -> datetime:
    """The hire's own last morning. From then on, a laptop that has not come is late."""
    return last_morning(case, case.place(company).hours)


def opening(case: Case, company: Company) -> datetime:
    """When the account is enabled. Where IT does that by hand, it is asked on its last morning before."""
    if case.account.by_hand:
        return last_morning(case, case.hours("it", company))
    return case.place(company).hours.at(case.hire.start_date, company.accounts_open_at)


def standstill(case: Case, company: Company) -> datetime:
    """From when nothing more is expected: the start, or the last step or doubt of it if that came later."""
    doubt = case.open_task_of(tasks.START_DATE)
    return max(case.step_since, opening(case, company), doubt.opened_at if doubt else case.step_since)
