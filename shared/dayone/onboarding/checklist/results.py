"""A task is done or fails, or staff change it: what that takes, and what follows from it."""

from pydantic import TypeAdapter, ValidationError

from dayone.durable import Outcome, TaskKind
from dayone.errors import Invalid
from dayone.onboarding.case import Case
from dayone.onboarding.checklist import plan, progress
from dayone.onboarding.company import Company, Duty, forms
from dayone.onboarding.company.process import delivery
from dayone.onboarding.company.teams import HIRE
from dayone.onboarding.fields import Email
from dayone.onboarding.messages import TaskChanged, TaskDone

MOST_ADDED = 50


def key_of(task_id: str) -> str:
    """A task that has been reopened has a number in its id."""
    return task_id.partition("/")[0]


def checked(report: TaskDone, case: Case | None, company: Company) -> TaskDone:
    """With the answers as they are stored. Without a `case`, it is held, and must fit the company file."""
    duties = plan.duties(case, company) if case else {delivery().key: delivery()} | company.duties
    if (duty := duties.get(key_of(report.task))) is None:
        raise Invalid({"task": f"must be one of {', '.join(duties)}"[:1000]})
    if report.result == "failed":
        if report.answers or duty is delivery():
            raise Invalid({"result": "cannot be failed for a form that is answered"})
        return report.model_copy(update={"task": duty.key})
    answers = forms.checked(duty.fields, report.answers or {})
    buddy = answers.get(duty.buddy_field or "")
    if case and buddy and not case.hire.is_someone_else(buddy["email"]):
        raise Invalid({f"answers.{duty.buddy_field}": "must be someone other than the hire"})
    return report.model_copy(update={"task": duty.key, "answers": answers or None})


def record(case: Case, company: Company, report: TaskDone) -> Outcome:
    key, answers, by = report.task, report.answers or {}, report.sent_by
    if (duty := plan.duties(case, company).get(key)) is None:
        case.note(f"Ignored the result of {key}: the company file has no such task", by=by)
        return Outcome.IGNORED
    item = progress.item_of(case, plan.entry(case, duty, case.place(company).hours))
    has_failed = item.result in {"failed", "waived"} and report.reason in {None, item.failure}
    if (
        has_failed
        if report.result == "failed"
        else item.result == "done" and answers == case.answers.get(key, {})
    ):
        return Outcome.DUPLICATE
    if item.result == "failed" and duty.blocks:
        case.note(f"{item.title} is now reported as done. After the failure, People Ops decides", by=by)
        return Outcome.IGNORED
    is_early = item.result is None and not case.task(TaskKind(key)) and duty is not delivery()
    if item.result == "done":
        _check_again(case, company, duty, by)
    progress.end(case, key, report.result, by=by, reason=report.reason)
    if report.result == "done":
        _keep(case, duty, answers, by)
    else:
        item.failure = report.reason
    return (
        Outcome.HELD
        if is_early and not (report.result == "failed" and (item.is_wanted or item.blocks))
        else Outcome.APPLIED
    )


def _check_again(case: Case, company: Company, changed: Duty, by: str) -> None:
    """A gate that came after a task was passed on that task's earlier answers."""
    for key, duty in plan.duties(case, company).items():
        if (
            duty.blocks
            and changed.key in duty.after
            and (gate := case.checklist.get(key))
            and gate.result == "done"
        ):
            progress.end(case, key, None, by=by, reason=f"{case.checklist[changed.key].title} has changed")


def _keep(case: Case, duty: Duty, answers: dict[str, dict[str, str]], by: str) -> None:
    before = case.answers.pop(duty.key, {})
    case.answers |= {duty.key: answers} if answers else {}
    buddy = answers.get(duty.buddy_field or "")
    if buddy and buddy != before.get(duty.buddy_field or ""):
        case.hire.buddy_name, case.hire.buddy_email = buddy.get("name"), buddy["email"]
        case.changed_at |= dict.fromkeys(["buddy_name", "buddy_email"], case.now)
        case.note("The buddy is picked", by=by)


def ask_the_hire_again(case: Case) -> None:
    """What came through a link to the earlier address may be a stranger's."""
    for key, item in case.checklist.items():
        if item.owner == HIRE and item.result == "done" and not case.account.belongs_to_it:
            progress.end(case, key, None, reason="The hire's address has changed")


def check_change(change: TaskChanged, case: Case, company: Company) -> None:
    needs = {"add": ("title", "owner", "due"), "reassign": ("task", "owner")}.get(change.action, ("task",))
    if missing := [field for field in needs if getattr(change, field) is None]:
        raise Invalid(dict.fromkeys(missing, "is required"))
    if change.owner and change.owner not in company.owners:
        try:
            TypeAdapter(Email).validate_python(change.owner)
        except ValidationError:
            raise Invalid({"owner": f"must be an address, or one of {', '.join(company.owners)}"}) from None
    if problem := _obstacle(change, case):
        raise Invalid({"task": problem})


def _obstacle(change: TaskChanged, case: Case) -> str | None:
    if change.action == "add":
        is_full = sum(bool(item.added) for item in case.checklist.values()) >= MOST_ADDED
        return f"cannot be added: a hire can have {MOST_ADDED} such tasks" if is_full else None
    wanted = {key: item for key, item in case.checklist.items() if item.is_wanted}
    if (item := wanted.get(key_of(change.task or ""))) is None:
        return f"is not among the hire's tasks: {', '.join(wanted) or 'there are none'}"[:1000]
    if change.action == "reopen":
        return None if item.result else "has no result to take back"
    return f"is {item.result} already. Reopen it first" if item.result else None


def change(case: Case, company: Company, message: TaskChanged) -> Outcome:
    if _obstacle(message, case):
        return Outcome.IGNORED
    key, by, reason = key_of(message.task or ""), message.sent_by, message.reason
    if message.action == "add":
        key = f"added-{sum(bool(item.added) for item in case.checklist.values()) + 1}"
        added = {"key": key, "title": message.title, "owner": message.owner, "due": message.due}
        entry = plan.entry(case, Duty.parse(added), case.place(company).hours)
        progress.item_of(case, entry).added = added
        case.note(f"Task added: {message.title}. {reason}", by=by)
    elif message.action == "reassign":
        case.checklist[key].assignee = message.owner
        case.note(f"{case.checklist[key].title}: reassigned to {message.owner}. {reason}", by=by)
    else:
        progress.end(case, key, "skipped" if message.action == "skip" else None, by=by, reason=reason)
    return Outcome.APPLIED
