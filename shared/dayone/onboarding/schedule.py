"""What is left to do for a hire, and when. It is derived from the case, so no timer can go stale."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from dayone.onboarding import (
    accounts,
    announcements,
    erasure,
    hire_mail,
    laptop,
    reminders,
    risks,
    signing,
    vendors,
)
from dayone.onboarding.case import Case
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agent_step

ERASE = "erase"


def jobs(case: Case, world: World) -> list[Job]:
    """Every unfinished job, the most important first."""
    found = [*accounts.jobs(case, world), *vendors.jobs(case, world)]
    if case.erase_requested:
        return _before_erasure(case, world, found)
    if not case.cancelled_at and not case.is_on_hold:
        if step := agent_step(case, world.company):
            found.append(Job(step.tool, step.label, world.clock(), owner=step.owner))
        found += [*laptop.request(case, world), *hire_mail.jobs(case, world), *risks.jobs(case, world)]
    return [
        *found,
        *signing.jobs(case, world),
        *_task_notices(case, world),
        *announcements.jobs(case, world),
        *erasure.retention(case, world),
        *reminders.jobs(case, world),
    ]


def _before_erasure(case: Case, world: World, outside: list[Job]) -> list[Job]:
    """Erasure waits for the account, the envelope, the signed copy and the tasks that must not be lost."""
    if not case.cancelled_at:  # An employee's first morning must still come.
        outside = [job for job in outside if job.key in accounts.MUST_HAPPEN]
    left = [*outside, *signing.jobs(case, world), *erasure.last_word(case, world)]
    if left or case.holds_erasure:
        return [*left, *_task_notices(case, world), *reminders.of_tasks(case, world)]
    # Followers get one try at the last news: a job that is backing off does not hold up the next.
    return [*announcements.jobs(case, world), Job(ERASE, "Erase the hire's data", world.clock())]


def runnable(case: Case, unfinished: list[Job], now: datetime) -> list[Job]:
    """The jobs that wait for no person, each due no sooner than its back-off and its hours allow."""
    found = []
    for job in unfinished:
        attempt = case.attempts.get(job.key)
        if not (attempt and attempt.is_halted):
            due = max(job.due, (attempt and attempt.retry_at) or job.due)
            found.append(replace(job, due=job.hours.next_open(max(due, now)) if job.hours else due))
    return found


def _task_notices(case: Case, world: World) -> Iterator[Job]:
    for task in case.open_tasks.values():
        contact = case.contact(task.owner, world.company)
        effect = Effect(case, world, f"notice:{task.key}", notice_facts(task.id, task.owner, contact.email))
        if effect.is_stale:
            send = partial(
                effect.mail, "task", to=contact.email, task=task, task_key=task.id, is_reminder=False
            )
            skip = effect.mark_done if task.owner == "manager" else None
            yield effect.job(f"Tell {contact.name} of a task", send, skip=skip)


def notice_facts(task_id: str, owner: str, to: str) -> str:
    """A new manager is told of the task too. A team's new contact finds its tasks in the console."""
    return digest(task_id, to if owner == "manager" else None)
