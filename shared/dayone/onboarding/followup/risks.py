"""The promise to People Ops: a hire is ready on day one, or a named person was told in time."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from dayone.durable import Job
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.case.flow import FLOW
from dayone.onboarding.case.items import Lack
from dayone.onboarding.company import Company
from dayone.onboarding.company.teams import called
from dayone.onboarding.mail.sending import mail_job, send
from dayone.onboarding.ports import World
from dayone.onboarding.steps.accounts.account import ACTIVATION

OVERDUE = "overdue"
_A_TASK = "Something that day one needs is not done"


def missing(case: Case) -> str | None:
    """What stands between the hire and a good first day."""
    if case.cancelled_at:
        return None
    if case.account.is_gone:
        return "The account cannot be found in the directory"
    if (activation := case.attempt(ACTIVATION)) and activation.count >= 3:
        return "The account cannot be switched on or off"
    return FLOW[case.current_step].missing or (_A_TASK if case.lacks else None)


def to_warn_of(case: Case, company: Company) -> str | None:
    """Once the account has opened or the day has passed, a late task is only chased."""
    what = missing(case)
    is_over = what == _A_TASK and (case.account.belongs_to_it or case.start_has_passed(company))
    return None if is_over else what


def given_up_at(case: Case) -> datetime | None:
    done = case.done(OVERDUE)
    return done.at if done and case.is_done(OVERDUE, {"start_date": case.hire.start_date}) else None


def at_risk_from(case: Case, company: Company) -> datetime | None:
    """A blocker puts a hire at risk at once. Anything else that is unfinished does so at the warning.

    Some time after the start date, only a new blocker does, or a task that erasure waits for.
    """
    found = [task.opened_at for task in case.open_tasks.values() if task.blocks]
    is_open = any(not task.is_a(tasks.OPTIONAL_GROUPS, tasks.QUESTION) for task in case.own_tasks)
    found += [
        case.hours(item.owner, company).morning(item.due, 1)
        for item in case.checklist.values()
        if item.is_pending and item.is_for_day_one and item.is_late
    ]
    if since := given_up_at(case):
        found = [moment for moment in found if moment > since]
    elif missing(case) or (is_open and not case.cancelled_at):
        found.append(moments.warning(case, company))
    if case.erase_requested:
        found += [task.opened_at for task in case.holds_erasure]
    return min(found, default=None)


def _with_lacks(found: list[Lack], *causes: str | None) -> str:
    lacks = [f"Waiting for: {lack.what} ({called(lack.owner)})" for lack in found]
    return ". ".join(dict.fromkeys(one for one in (*causes, *lacks) if one and one != _A_TASK))


def reason(case: Case) -> str:
    causes = (task.cause for task in case.own_tasks if not task.is_a(tasks.APPROVE, tasks.QUESTION))
    return _with_lacks(case.lacks, missing(case), *causes)


def jobs(case: Case, world: World) -> Iterator[Job]:
    """Once for each start date and thing missing. It does not wait for working hours."""
    if not (what := to_warn_of(case, world.company)):
        return
    # A manager is told what is missing. Causes can be private, and are for People Ops.
    warnings = [
        ("escalate:ops", "People Ops", case.local(world.company).people_ops.email, reason(case), "retry"),
        (
            "escalate:manager",
            "the manager",
            case.hire.manager_address,
            _with_lacks([lack.for_the_manager for lack in case.lacks], what),
            "skip",
        ),
    ]
    for key, who, to, said, if_it_fails in warnings:
        if to:
            yield mail_job(
                case,
                key,
                f"Warn {who} if the hire is not ready",
                partial(send, case, world, "escalation", to=to, reason=said),
                facts={"start_date": case.hire.start_date, "missing": what, "to": to},
                due=moments.warning(case, world.company),
                if_it_fails=if_it_fails,
            )
