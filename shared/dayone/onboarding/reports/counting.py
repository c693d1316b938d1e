"""A hire's share of the reports. The counts' names are stored, and outlast the hire: they name no person."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from functools import cache, partial

from dayone.durable import Job, Tally, Timer
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.history import FirstDay, Verdict
from dayone.onboarding.company import Company
from dayone.onboarding.company.offices import REMOTE

UNKNOWN_OFFICE = "?"
NAMED_PEOPLE = "@"  # In place of a team, for tasks that were given to an address.
HOUR, DAY = 3600, 86400
# A wait counts in the last of these that it has reached, in seconds. So a median needs no list of waits.
BANDS = (0, 60, HOUR, 4 * HOUR, 12 * HOUR, *(days * DAY for days in (1, 2, 3, 4, 5, 7, 10, 14, 21, 30, 60)))


def office_of(case: Case, company: Company) -> str:
    place = case.place(company)
    return place.key or (REMOTE if place.is_remote else UNKNOWN_OFFICE)


def _morning(case: Case, company: Company) -> datetime:
    return case.place(company).hours.at(case.hire.start_date)


def settle(case: Case, company: Company) -> None:
    history, day = case.history, case.hire.start_date
    history.since = history.since or case.now
    # Erasure cancels whoever never got an account. That must not improve a month that is long past.
    history.is_left_out |= bool(case.cancelled_at) and not (case.erase_requested and history.first_day)
    if not history.first_day or history.first_day.day != day:
        morning = _morning(case, company)
        has_come = morning <= case.now
        history.first_day = FirstDay(day=day, verdict=_as_of(morning, case, company)) if has_come else None
    if case.is_ready != len(history.turns) % 2:
        history.turns.append(case.now)


def _as_of(morning: datetime, case: Case, company: Company) -> Verdict:
    """It does not depend on how long after that morning the case wakes."""
    history = case.history
    if not history.since or history.since > morning:
        return "unknown"
    was_ready = sum(turn <= morning for turn in history.turns) % 2
    had_a_late_task = any(
        item.is_pending
        and item.is_for_day_one
        and case.hours(item.owner, company).morning(item.due, 1) <= morning
        for item in case.checklist.values()
    )
    return "ready" if was_ready and not had_a_late_task else "not_ready"


def jobs(case: Case, company: Company) -> Iterator[Job]:
    if not case.history.first_day and not case.cancelled_at:
        morning = _morning(case, company)
        yield Timer(
            "first-day",
            label="Note for the reports whether the hire is ready",
            facts={"at": morning},
            due=morning,
        )


def tally(case: Case, company: Company) -> Tally | None:
    history = case.history
    if history.is_left_out:
        return None
    lasting, current = Counter[str](), Counter[str]()
    if history.first_day:
        lasting[history.first_day.verdict] = 1
    else:
        current["to_come"] = 1
    for step, seconds in history.waited.items():
        if _was_a_wait(case, step):
            lasting[f"wait {step} {max(band for band in BANDS if band <= seconds)}"] = 1
            lasting[f"seconds {step}"] = seconds
    for kind, owner in _tasks(case, company):
        team = NAMED_PEOPLE if "@" in owner else case.standing_in(owner)
        (current if kind == "overdue" else lasting)[f"{kind} {team}"] += 1
    return Tally(f"{case.hire.start_date:%Y-%m}", office_of(case, company), lasting, current)


def _was_a_wait(case: Case, step: str) -> bool:
    if step == OnboardingStep.WELCOME_SENT:
        return case.signing.has_signed
    return step != OnboardingStep.IT_PROVISIONED or case.hire.hardware == "ship"


def _tasks(case: Case, company: Company) -> Iterator[tuple[str, str]]:
    hours = cache(partial(case.hours, company=company))
    for item in case.checklist.values():
        if item.is_pending and item.is_late:
            yield "overdue", item.owner
        elif item.result == "done" and item.at:
            yield "on_time" if item.at < hours(item.owner).morning(item.due, 1) else "late", item.owner
    if case.history.first_day:  # Dayone's own tasks have no date but that.
        morning = _morning(case, company)
        for task in case.own_tasks:
            if task.opened_at < morning and not task.is_a(tasks.OPTIONAL_GROUPS):
                yield "overdue", task.owner
