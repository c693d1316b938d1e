"""Chasing whatever is awaited: a signature, a laptop, a task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from dayone.onboarding import vendors
from dayone.onboarding.case import Case
from dayone.onboarding.flow import OnboardingStep
from dayone.onboarding.hire_mail import WELCOME
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.ports import World
from dayone.onboarding.tasks import Task


@dataclass(frozen=True)
class _Wait:
    key: str
    since: datetime
    first_after: int
    ladder: Sequence[str]
    task: Task | None = None


def jobs(case: Case, world: World) -> Iterator[Job]:
    yield from of_tasks(case, world)
    for wait in _waits(case, world):
        yield from _next_reminder(case, world, wait)


def of_tasks(case: Case, world: World) -> Iterator[Job]:
    rules = world.company.reminders
    for task in case.open_tasks.values():
        ladder: list[str] = [task.owner if left else "people_ops" for left in reversed(range(rules.per_task))]
        wait = _Wait(f"task:{task.key}", task.opened_at, rules.every_working_days, ladder, task)
        yield from _next_reminder(case, world, wait)


def _waits(case: Case, world: World) -> Iterator[_Wait]:
    rules = world.company.reminders
    # While a blocker stands, its owner is chased and the hire is left in peace.
    if case.pending_signals and not case.blocker:
        ladder = [who for who in rules.ladder if who != "manager" or case.hire.manager_email]
        if case.current_step is OnboardingStep.WELCOME_SENT:
            yield _Wait("signature", case.done[WELCOME].at, rules.every_working_days, ladder)
        elif case.current_step is OnboardingStep.IT_PROVISIONED:
            yield _Wait("laptop", case.parcel.since or case.step_since, rules.laptop_working_days, ladder)


def _next_reminder(case: Case, world: World, wait: _Wait) -> Iterator[Job]:
    """Each is timed from the one before it, so a gap in the nudges ends in one reminder and not a burst."""
    company, key = world.company, f"remind:{wait.key}"
    effect = Effect(case, world, key, digest(wait.since), counts_anew=True)
    if effect.times_done >= len(wait.ladder):
        return
    who = wait.ladder[effect.times_done]
    place = case.place(company)
    to, hours = {
        "hire": (case.hire.email, place.hours),
        "manager": (
            case.hire.manager_email or "",
            place.office.hours if place.office else company.hours("people_ops"),
        ),
        "people_ops": (company.people_ops.email, company.hours("people_ops")),
        "it": (company.it.email, company.hours("it")),
    }[who]
    last, days = wait.since, wait.first_after
    if effect.times_done:
        last, days = case.done[key].at, company.reminders.every_working_days

    async def send() -> dict[str, Any]:
        if wait.task:
            return await effect.mail("task", to=to, task=wait.task, task_key=wait.task.id, is_reminder=True)
        if who == "hire":
            return await effect.mail_hire("reminder", awaited=wait.key)
        return await effect.mail("staff_reminder", to=to, awaited=wait.key, since=hours.day_of(wait.since))

    label = f"Remind {_CALLED[who]} of the {wait.key.partition(':')[0]}"
    due = hours.morning(hours.day_of(last), days)
    yield from vendors.ask_first(case, world, wait.key, digest(wait.since, effect.times_done), due, hours)
    yield effect.job(label, send, due, hours=hours, skip=effect.mark_done)


_CALLED = {"hire": "the hire", "manager": "the manager", "people_ops": "People Ops", "it": "IT"}
