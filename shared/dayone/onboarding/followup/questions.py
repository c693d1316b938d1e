"""The hire passes a question on to a team, whose reply is mailed to them and shown on their page."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from dayone.durable import Job, Outcome, Task
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.notified import Asked
from dayone.onboarding.mail.sending import mail_job, send_to_hire
from dayone.onboarding.messages import HireAsked
from dayone.onboarding.ports import World

OPEN_AT_ONCE, A_DAY, IN_ALL = 3, 5, 30
REPLY = "reply"
_REMEDY = "Write your reply in the console. The hire gets it by mail and on their page."


def of(case: Case) -> list[Asked]:
    """Whoever has an earlier address may be someone else."""
    return [one for one in case.notified.questions if one.link_epoch == case.welcome.link_epoch]


def waiting(case: Case) -> list[Asked]:
    return [one for one in of(case) if case.open_task_of(tasks.QUESTION, str(one.number))]


def is_too_many(case: Case) -> bool:
    asked = of(case)
    today = sum(one.at > case.now - timedelta(days=1) for one in asked)
    return len(waiting(case)) >= OPEN_AT_ONCE or today >= A_DAY or len(asked) >= IN_ALL


def apply(case: Case, message: HireAsked) -> Outcome:
    if any(one.text == message.text for one in waiting(case)):
        return Outcome.DUPLICATE
    if is_too_many(case):
        return Outcome.IGNORED
    number, epoch = len(case.notified.questions) + 1, case.welcome.link_epoch
    asked = Asked(number=number, text=message.text, team=message.team, at=case.now, link_epoch=epoch)
    case.notified.questions.append(asked)
    cause = f'The hire asks: "{message.text}"'
    case.open_task(tasks.QUESTION, cause, _REMEDY, subject=str(number), owner=message.team)
    return Outcome.APPLIED


def reply(case: Case, task: Task, text: str) -> None:
    case.notified.questions[int(task.subject or 0) - 1].reply = text


def settle(case: Case) -> None:
    for one in case.notified.questions:
        if one.link_epoch != case.welcome.link_epoch:
            case.close_task(case.task(tasks.QUESTION, str(one.number)), "It came from the earlier address")


def jobs(case: Case, world: World) -> Iterator[Job]:
    for one in of(case):
        if one.reply:
            team = case.contact(one.team, world.company)
            yield mail_job(
                case,
                f"{REPLY}:{one.number}",
                "Mail the hire the reply to their question",
                partial(send_to_hire, case, world, "reply", asked=one, team=team, reply_to=team.email),
                by_hand=True,
            )
