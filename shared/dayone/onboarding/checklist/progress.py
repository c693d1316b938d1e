"""Opening each task when its time has come, and withdrawing what is no longer wanted."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from functools import cache, partial

from dayone.durable import Job, TaskKind, Timer
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.items import Item, Result, Told
from dayone.onboarding.checklist import built_in, plan
from dayone.onboarding.checklist.plan import Entry
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.process import MILESTONES
from dayone.onboarding.company.teams import HIRE
from dayone.onboarding.company.when import Traits

_STEPS = (OnboardingStep.DOCUMENTS_SIGNED, OnboardingStep.IT_PROVISIONED, OnboardingStep.HARDWARE_DELIVERED)
_WAKE = "checklist"
_JUST_NOW = timedelta(hours=1)


def settle(case: Case, company: Company) -> None:
    if not company.tasks and not case.checklist and not case.awaits_place and not built_in.needed(case):
        return
    is_off = case.cancelled_at or case.erase_requested
    wanted = {} if is_off else {one.duty.key: one for one in plan.entries(case, company) if not one.is_quiet}
    over = {name for name, step in zip(MILESTONES, _STEPS, strict=True) if case.current_step.reached(step)}
    hours, is_on_hold, wake = cache(partial(case.hours, company=company)), case.is_on_hold, []
    for key, duty in plan.duties(case, company).items():
        is_reached = over.issuperset(duty.after)
        if (entry := wanted.get(key)) and (item := _followed(case, company, entry)).result is None:
            late = hours(entry.owner).morning(entry.due, 1)
            opening = hours(entry.owner).at(entry.opens) if entry.opens else case.now
            _set(item, is_late=case.now >= late)
            wake += [opening, late]
            _ask(case, entry, may_open=is_reached and opening <= case.now and not is_on_hold)
        elif (known := case.checklist.get(key)) and known.result == "failed" and (entry or known.blocks):
            if not is_off:
                _report_failure(case, key, known)
        elif is_reached:
            over.add(key)
    gates = (duty.when for duty in company.tasks if duty.blocks and duty.when)
    case.awaits_place = case.place(company).is_unknown and any(when.office or when.country for when in gates)
    case.checklist_wakes_at = min((moment for moment in wake if moment > case.now), default=None)
    _withdraw(case, company, wanted.keys())


def _withdraw(case: Case, company: Company, wanted: Collection[str]) -> None:
    address = cache(lambda owner: case.contact(owner, company).email)
    for key, item in case.checklist.items():
        if key not in wanted:
            if item.is_wanted and _may_be_undone(case, item):
                item.withdraw.append(address(item.owner))
            _set(item, is_wanted=False)
            case.close_task(TaskKind(key), f"{item.title} is no longer needed")
        if item.told and not (item.is_wanted and item.result is None and address(item.owner) == item.told.to):
            _take_back(item, item.told, company)


def jobs(case: Case) -> Iterator[Job]:
    if moment := case.checklist_wakes_at:
        yield Timer(_WAKE, label="A task opens, or is late", facts={"at": moment}, due=moment)


def _set(item: Item, **values: object) -> None:
    vars(item).update(values)  # For every task after every change, so it is spared Pydantic's `setattr`.


def item_of(case: Case, entry: Entry) -> Item:
    if entry.duty.key not in case.checklist:
        title = translate(entry.duty.title, "en")
        case.checklist[entry.duty.key] = Item(
            title=title, owner=entry.owner, due=entry.due, blocks=entry.duty.blocks
        )
    return case.checklist[entry.duty.key]


def _followed(case: Case, company: Company, entry: Entry) -> Item:
    duty, item = entry.duty, item_of(case, entry)
    if item.result == "lapsed" and not _is_past(case, entry, company):
        end(case, duty.key, None)
    if item.result is None:
        _set(item, title=translate(duty.title, "en"), owner=entry.owner, due=entry.due)
        if not item.is_wanted and not item.added and _lapses(case, entry, company):
            end(case, duty.key, "lapsed")
    is_for_day_one = duty.due_day < 0 or duty.blocks is not None
    _set(item, blocks=duty.blocks, is_for_day_one=is_for_day_one, is_wanted=True)
    return item


def _lapses(case: Case, entry: Entry, company: Company) -> bool:
    """A task that is new to someone who has started is asked for only if it is still to come.

    A gate that a change of the hire brings, such as a move to another country, is asked for all the same.
    """
    is_brought = any(
        case.now - case.changed_at[field] < _JUST_NOW for field in case.changed_at.keys() & Traits._fields
    )
    was_asked = entry.duty.key in case.ledger.tasks or built_in.is_one(entry.duty)
    return _is_past(case, entry, company) and not was_asked and not (entry.duty.blocks and is_brought)


def _is_past(case: Case, entry: Entry, company: Company) -> bool:
    if entry.duty.blocks:
        return case.has_opened
    has_begun = case.current_step is not OnboardingStep.START
    return has_begun and max(entry.due, case.hire.start_date) < case.today(company)


def _may_be_undone(case: Case, item: Item) -> bool:
    """Whoever made a badge for someone who is not coming wants to know."""
    is_in_time = case.cancelled_at and case.cancelled_at.date() <= case.hire.start_date + moments.PATIENCE
    return bool(is_in_time) and item.result == "done" and item.owner not in {HIRE, tasks.PEOPLE_OPS}


def _ask(case: Case, entry: Entry, *, may_open: bool) -> None:
    """Once a task is open it stays so, whatever happens to its date."""
    duty, task = entry.duty, case.ledger.tasks.get(entry.duty.key)
    is_open = task is not None and task.closed_at is None
    if not is_open and not may_open:
        return
    title, remedy = translate(duty.title, "en"), f"It is due on {entry.due}."
    if task and is_open:
        vars(task).update(cause=title, remedy=remedy, owner=entry.owner)
    else:
        case.open_task(TaskKind(duty.key, entry.owner), title, remedy)


def _report_failure(case: Case, key: str, item: Item) -> None:
    cause = f"{item.title}: {'failed' if item.blocks else 'it could not be done'}"
    remedy = (
        "Approve, and the hire goes on as if it had passed. Deny, and the hire is cancelled for good. "
        "Or reopen the task, to have it done again."
        if item.blocks
        else "Close this task, and the hire goes on without it. Or reopen that task, and reassign it."
    )
    kind = tasks.GATE_FAILED if item.blocks else tasks.NOT_DONE
    if not case.open_task_of(tasks.GATE_FAILED, key) and not case.open_task_of(kind, key):
        case.close_task(case.open_task_of(tasks.NOT_DONE, key), "The task has become a gate")
        case.open_task(kind, f"{cause}. {item.reason}" if item.reason else cause, remedy, subject=key)


def end(
    case: Case, key: str, result: Result | None, *, by: str = "dayone", reason: str | None = None
) -> None:
    """Give a task its result, or with `None` take that away."""
    item = case.checklist[key]
    item.result, item.reason, item.at, item.by, item.is_late = result, reason, case.now, by, False
    if result is None:  # It may go to someone who was not named for these. The export still has them.
        case.answers.pop(key, None)
    said = f"{item.title}: {result or 'reopened'}" + (f". {reason}" if reason else "")
    task = case.open_task_of(TaskKind(key))
    if task:
        case.close_task(task, said, by=by, answered=True)
    else:
        case.note(said, by=by)
    for kind in (tasks.GATE_FAILED, tasks.NOT_DONE):
        case.close_task(case.open_task_of(kind, key), "It is settled", by=by)


def _take_back(item: Item, told: Told, company: Company) -> None:
    """The hire sees that on their page, and a team's former address may now be nobody's."""
    item.told, item.turn = None, item.turn + 1
    is_team = told.owner in company.all_teams
    is_former = is_team and not company.is_in(told.owner, told.to)
    if item.result not in {"done", "failed"} and told.owner != HIRE and not is_former:
        item.withdraw.append(told.to)
