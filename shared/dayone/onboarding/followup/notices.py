"""Telling a task's owner of it."""

from collections.abc import Iterator
from functools import partial

from dayone.durable import Job
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.mail.sending import mail_job, send
from dayone.onboarding.ports import World


def jobs(case: Case, world: World) -> Iterator[Job]:
    """A new manager is told of a task too. A team's new contact finds its tasks in the console."""
    for task in case.own_tasks:
        contact, is_personal = case.contact(task.owner, world.company), task.owner == tasks.MANAGER
        yield mail_job(
            case,
            f"notice:{task.key}",
            f"Tell {contact.name} of a task",
            partial(
                send, case, world, "task", to=contact.email, task=task, task_key=task.id, is_reminder=False
            ),
            facts={"task": task.id, "to": contact.email if is_personal else None},
            if_it_fails="skip" if is_personal else "retry",
        )
