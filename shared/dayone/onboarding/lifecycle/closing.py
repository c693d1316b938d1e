"""A person closes a task: what that takes, and what follows from it."""

from dayone.durable import FAILED, Outcome, Task
from dayone.errors import Invalid
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.checklist import progress, results
from dayone.onboarding.followup import questions
from dayone.onboarding.lifecycle import changes, remedies
from dayone.onboarding.messages import TaskClosed
from dayone.onboarding.ports import Account
from dayone.onboarding.steps.accounts import account

_LINE = 200


def meant(case: Case, task_id: str) -> Task | None:
    """An account made from an outdated request exists all the same. It is then brought up to date."""
    request = case.open_task_of(tasks.CREATE_ACCOUNT)
    return request if request and results.key_of(task_id) == request.key else case.open_tasks.get(task_id)


def check(case: Case, closing: TaskClosed) -> Task:
    if (task := meant(case, closing.task)) is None:
        listed = ", ".join(f"{one.id} ({one.cause})" for one in case.open_tasks.values())
        raise Invalid({"task": f"is not open. Open tasks: {listed or 'none'}"})
    if remedies.stands(case, task):
        raise Invalid({"task": remedies.refusal(case, task)})
    if not task.is_a(tasks.QUESTION) and ("\n" in closing.reason or len(closing.reason) > _LINE):
        raise Invalid({"reason": f"must be one line of at most {_LINE} characters"})
    asks = tasks.rules(task).asks
    if asks == "address" and not closing.corporate_email:
        raise Invalid({"corporate_email": "is required: give the address of the account that was made"})
    if asks in {"yes_or_no", "groups"} and closing.approved is None:
        raise Invalid({"approved": "is required: this task asks for a yes or a no"})
    if not set(closing.groups or ()) <= set(case.access.proposed if asks == "groups" else ()):
        raise Invalid({"groups": "must be among those that this task proposes"})
    if task.is_a(tasks.START_DATE) and closing.approved is False:
        raise Invalid({"task": "confirms the start date. If that is wrong, change the date"})
    return task


def _grant(case: Case, closing: TaskClosed) -> list[str]:
    picks, chosen = case.access, case.access.proposed if closing.groups is None else closing.groups
    granted = [one for one in picks.proposed if closing.approved and one in chosen]
    picks.optional_groups, picks.proposed = [*picks.optional_groups, *granted], {}
    return granted


def apply(case: Case, closing: TaskClosed) -> Outcome:
    if (task := meant(case, closing.task)) is None:
        return Outcome.DUPLICATE
    try:
        check(case, closing)  # Again, since the case may have changed while this lay in the inbox.
    except Invalid as error:
        case.note(f"The task {task.id} stays open: {error}", by=closing.sent_by)
        return Outcome.IGNORED
    asks, approved, by = tasks.rules(task).asks, bool(closing.approved), closing.sent_by
    verdict = {"yes_or_no": "Approved. " if approved else "Denied. "}.get(asks or "", "")
    if asks == "groups":
        verdict = f"Granted {', '.join(_grant(case, closing)) or 'none'}. "
    case.close_task(task, verdict + closing.reason, by=by, answered=True)

    if asks == "address":
        case.account.by_hand = True
        if closing.task == task.id:
            case.account.settle()
        account.record(case, Account("", closing.corporate_email or ""))
        case.move(OnboardingStep.IT_PROVISIONED)
    elif task.is_a(tasks.UPDATE_ACCOUNT) and task.about == case.account.owed(case.hire):
        case.account.settle()
    else:
        _act_on(case, task, closing)
    return Outcome.APPLIED


def _act_on(case: Case, task: Task, closing: TaskClosed) -> None:
    approved, by = bool(closing.approved), closing.sent_by
    if task.is_a(tasks.APPROVE):
        case.access.verdicts[task.subject or ""] = approved
    elif task.is_a(tasks.REUSE_ACCOUNT):
        case.account.reuse = approved
    elif task.is_a(tasks.REHIRE) and not approved:
        changes.cancel(case, by=by, reason="The rehire is denied")
    elif task.is_a(tasks.GATE_FAILED) and not approved:
        changes.cancel(case, by=by, reason="A gate has failed")
    elif task.is_a(tasks.GATE_FAILED, tasks.NOT_DONE):
        progress.end(case, task.subject or "", "waived", by=by, reason=closing.reason)
    elif task.is_a(tasks.QUESTION):
        questions.reply(case, task, closing.reason)
    elif task.is_a(FAILED):
        case.retry(by=by)
