"""The end of a case: retention, and what must be done before a hire's data is erased."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from dayone.durable import Job, Timer
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.company import Company
from dayone.onboarding.followup import risks
from dayone.onboarding.lifecycle import changes
from dayone.onboarding.mail.sending import mail_job, send
from dayone.onboarding.ports import World
from dayone.onboarding.steps.plan import PLAN

_LONGEST_WAIT = timedelta(days=90)


def keeps_account(case: Case, company: Company) -> bool:
    return case.has_started(case.today(company))


def request(case: Case, company: Company, *, by: str) -> None:
    case.account.is_left_open = keeps_account(case, company)
    _begin(case, company, by=by)
    case.note("Erasure requested", by=by)


def _begin(case: Case, company: Company, *, by: str = "dayone") -> None:
    """An employee keeps their account. Anyone else is cancelled: nothing could finish their onboarding."""
    if not keeps_account(case, company):
        changes.cancel(case, by=by)
    case.erase_requested = True


def last_word(case: Case, world: World) -> Iterator[Job]:
    """Dayone cannot tell an employee from a no-show, and afterwards it cannot disable the account."""
    if case.account.is_left_open and case.account.open_for and not case.cancelled_at:
        run = partial(send, case, world, "left_open", to=case.local(world.company).it.email)
        yield mail_job(case, "left-open", "Tell IT that the account stays enabled", run, if_it_fails="retry")


def retention(case: Case, company: Company) -> Iterator[Job]:
    """Every case ends. If the hire never got as far as a first day, People Ops is asked before it does."""
    kept, since = timedelta(days=company.retention.finished_days), moments.standstill(case, company)
    erase = partial(Timer, "retention", partial(_begin, case, company), label="Erase the hire's data")
    got_there = (case.done(PLAN) and not case.is_gated("activation")) or case.account.belongs_to_it

    def give_up() -> None:
        if not got_there:
            remedy = (
                "If they are not coming, cancel the hire. If they start later, move the date. "
                f"Otherwise the record is erased on {max(since + kept, case.now + moments.PATIENCE).date()}."
            )
            cause = f"The start date has passed. {risks.reason(case) if case.lacks else risks.missing(case)}"
            case.open_task(tasks.NOT_STARTED, cause, remedy, about=str(case.hire.start_date))

    if case.cancelled_at:
        yield erase(due=case.cancelled_at + kept)
        return
    if not got_there or risks.at_risk_from(case, company):
        label, facts = "Stop listing the hire as at risk", {"start_date": case.hire.start_date}
        yield Timer(risks.OVERDUE, give_up, label=label, facts=facts, due=since + moments.PATIENCE)
    if got_there:
        yield erase(due=max([since + kept, *_after_tasks(case, company, kept)]))
    elif asked_at := risks.given_up_at(case):
        yield erase(due=max(since + kept, asked_at + moments.PATIENCE))


def _after_tasks(case: Case, company: Company, kept: timedelta) -> Iterator[datetime]:
    """A check-in starts the time anew. One that nobody ever does is not waited for without end."""
    hours = case.place(company).hours
    for item in case.checklist.values():
        if item.is_pending:
            yield hours.at(item.due) + max(kept, _LONGEST_WAIT)
        elif item.result == "done" and item.at:
            yield item.at + kept
