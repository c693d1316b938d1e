"""The end of a case: retention, and what must be done before a hire's data is erased."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from dayone.durable.records import Signal
from dayone.onboarding import changes, hire_mail, moments, risks, tasks
from dayone.onboarding.case import Case
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import World


def keeps_account(case: Case, world: World) -> bool:
    return case.has_started(case.place(world.company).hours.day_of(world.clock()))


def request(case: Case, signal: Signal, world: World) -> Outcome:
    case.account.is_left_open = keeps_account(case, world)
    _begin(case, world, by=signal.sender)
    case.note(world.clock(), "Erasure requested", by=signal.sender)
    return Outcome.APPLIED


def _begin(case: Case, world: World, *, by: str) -> None:
    """An employee keeps their account. Anyone else is cancelled: nothing could finish their onboarding."""
    if not keeps_account(case, world):
        changes.cancel(case, world, by=by)
    case.erase_requested = True


def last_word(case: Case, world: World) -> Iterator[Job]:
    """Dayone cannot tell an employee from a no-show, and afterwards it cannot disable the account."""
    effect = Effect(case, world, "left-open", "")
    if case.account.is_left_open and not case.cancelled_at and effect.is_stale:
        send = partial(effect.mail, "left_open", to=world.company.it.email)
        yield effect.job("Tell IT that the account stays enabled", send)


def retention(case: Case, world: World) -> Iterator[Job]:
    """Every case ends. If the hire never got as far as a first day, People Ops is asked before it does."""
    kept, since = (
        timedelta(days=world.company.retention.finished_days),
        moments.standstill(case, world.company),
    )
    overdue = Effect(case, world, risks.OVERDUE, digest(case.hire.start_date))
    has_plan = hire_mail.PLAN in case.done and not case.is_on_hold

    async def erase() -> None:
        _begin(case, world, by="dayone")

    async def give_up() -> None:
        if not has_plan:
            erased_on = max(since + kept, world.clock() + moments.PATIENCE).date()
            remedy = (
                "If they are not coming, cancel the hire. If they start later, move the date. "
                f"Otherwise the record is erased on {erased_on}."
            )
            cause = f"The start date has passed. {risks.missing(case)}"
            case.open_task(tasks.NOT_STARTED, world.clock(), cause, remedy, about=overdue.facts)
        overdue.mark_done()

    if case.cancelled_at:
        yield Job("retention", "Erase the hire's data", case.cancelled_at + kept, erase)
        return
    if overdue.is_stale and (not has_plan or risks.at_risk_from(case, world.company)):
        yield Job(overdue.key, "Stop listing the hire as at risk", since + moments.PATIENCE, give_up)
    if has_plan:
        yield Job("retention", "Erase the hire's data", since + kept, erase)
    elif not overdue.is_stale:
        asked_at = case.done[overdue.key].at
        yield Job("retention", "Erase the hire's data", max(since + kept, asked_at + moments.PATIENCE), erase)
