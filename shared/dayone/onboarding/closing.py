"""A person closes a task: what that takes, and what follows from it."""

from dayone.durable.records import Signal
from dayone.errors import Invalid
from dayone.onboarding import accounts, changes, schedule, tasks
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.flow import OnboardingStep
from dayone.onboarding.messages import TaskClosed
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import World


def _meant(case: Case, task_id: str) -> tasks.Task | None:
    """An account made from an outdated request exists all the same. It is then brought up to date."""
    request = case.open_task_of(tasks.CREATE_ACCOUNT)
    return request if request and task_id.partition("/")[0] == request.key else case.open_tasks.get(task_id)


def check(case: Case, closing: TaskClosed, company: Company) -> tasks.Task:
    if (task := _meant(case, closing.task)) is None:
        listed = ", ".join(f"{one.id} ({one.cause})" for one in case.open_tasks.values())
        raise Invalid({"task": f"is not open. Open tasks: {listed or 'none'}"})
    if task.asks == "address" and not closing.corporate_email:
        raise Invalid({"corporate_email": "is required: give the address of the account that was made"})
    if task.asks in {"yes_or_no", "groups"} and closing.approved is None:
        raise Invalid({"approved": "is required: this task asks for a yes or a no"})
    if not set(closing.groups or ()) <= set(case.access.proposed if task.asks == "groups" else ()):
        raise Invalid({"groups": "must be among those that this task proposes"})
    if task.rules is tasks.START_DATE and closing.approved is False:
        raise Invalid({"task": "confirms the start date. If that is wrong, change the date"})
    if task.rules is tasks.UNKNOWN_OFFICE and case.place(company).is_unknown:
        raise Invalid({"task": "closes by itself, once the hire's office is one in the company file"})
    return task


def apply(case: Case, signal: Signal, world: World) -> Outcome:
    said, now = signal.payload, world.clock()
    if (task := _meant(case, said["task"])) is None:
        return Outcome.DUPLICATE
    reason = said["reason"]
    if task.asks == "yes_or_no":
        case.verdicts[task.key] = said["approved"]
        reason = f"{'Approved' if said['approved'] else 'Denied'}. {reason}"
    elif task.asks == "groups":
        picks = case.access
        granted = [one for one in picks.proposed if said["approved"] and one in said.get("groups", [one])]
        picks.optional_groups, picks.proposed = [*picks.optional_groups, *granted], {}
        reason = f"Granted {', '.join(granted) or 'none'}. {reason}"
    task.answered = True
    case.close_task(task, now, reason, by=signal.sender)

    if task.asks == "address":
        case.account.by_hand = True
        if said["task"] == task.id:
            case.account.settle()
        accounts.record(case, world, said["corporate_email"])
        case.move(OnboardingStep.IT_PROVISIONED, now)
    elif task.rules is tasks.REHIRE and not said["approved"]:
        changes.cancel(case, world, by=signal.sender, reason="The rehire is denied")
    elif task.rules is tasks.FAILED:
        for job in schedule.jobs(case, world):
            # What the person did by hand is what had failed, which may no longer be what is wanted.
            if job.key == task.subject and job.by_hand and case.attempts[job.key].facts == job.facts:
                job.by_hand()
                del case.attempts[job.key]
        changes.try_again(case, world, by=signal.sender)
    return Outcome.APPLIED
