"""The promise to People Ops: a hire is ready on day one, or a named person was told in time."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from dayone.onboarding import moments
from dayone.onboarding.accounts import ACTIVATION
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.flow import FLOW
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.ports import World

OVERDUE = "overdue"


def missing(case: Case) -> str | None:
    """What stands between the hire and a good first day."""
    if case.cancelled_at:
        return None
    if case.account.is_gone:
        return "The account is no longer in the directory"
    activation = case.attempts.get(ACTIVATION)
    if activation and activation.count >= 3:
        return "The account cannot be switched on or off"
    return FLOW[case.current_step].missing


def at_risk_from(case: Case, company: Company) -> datetime | None:
    """A blocker puts a hire at risk at once. Anything else that is unfinished does so at the warning.

    Some time after the start date, only a new blocker does, or a task that erasure waits for.
    """
    overdue = case.done.get(OVERDUE)
    given_up_at = overdue.at if overdue and overdue.digest == digest(case.hire.start_date) else None
    found = [task.opened_at for task in case.open_tasks.values() if task.blocks]
    if given_up_at:
        found = [moment for moment in found if moment > given_up_at]
    elif missing(case) or (case.open_tasks and not case.cancelled_at):
        found.append(moments.warning(case, company))
    if case.erase_requested:
        found += [task.opened_at for task in case.holds_erasure]
    return min(found, default=None)


def reason(case: Case) -> str:
    causes = [missing(case), *(task.cause for task in case.open_tasks.values())]
    return ". ".join(dict.fromkeys(filter(None, causes)))


def jobs(case: Case, world: World) -> Iterator[Job]:
    """Once for each start date and thing missing. It does not wait for working hours."""
    if not (what := missing(case)):
        return
    people = [
        ("escalate:ops", "People Ops", world.company.people_ops.email),
        ("escalate:manager", "the manager", case.hire.manager_email),
    ]
    for key, who, to in people:
        effect = Effect(case, world, key, digest(case.hire.start_date, what, to))
        if to and effect.is_stale:
            # A manager is told what is missing. Causes can be private, and are for People Ops.
            send = partial(
                effect.mail, "escalation", to=to, reason=reason(case) if who == "People Ops" else what
            )
            yield effect.job(
                f"Warn {who} if the hire is not ready",
                send,
                moments.warning(case, world.company),
                skip=None if who == "People Ops" else effect.mark_done,
            )
