"""What a person is told after an action: what came of it, and not only that it was taken."""

from flask import flash, g

from dayone.durable import Outcome
from dayone.onboarding.case import Case
from dayone.web.console.formats import moment
from dayone.web.pages import dayone

_SAID = {
    Outcome.APPLIED: ("Done.", "good"),
    Outcome.PENDING: ("Saved. Some of the work is left, and goes on by itself.", "info"),
    Outcome.HELD: ("Saved. It applies when the hire reaches that step.", "info"),
    Outcome.DUPLICATE: ("That was on record already, so nothing changed.", "warn"),
    Outcome.IGNORED: ("That does not apply to this hire, so nothing changed.", "warn"),
}


def tell(outcome: Outcome, before: Case | None, hire_id: str) -> None:
    case = dayone().runtime().cases.state(hire_id)
    said, tone = (case and _trouble(outcome, before, case)) or _SAID[outcome]
    flash(said, tone)


def _trouble(outcome: Outcome, before: Case | None, case: Case) -> tuple[str, str] | None:
    """Causes can be private, so someone who is not staff hears only of their own tasks."""
    person, known = g.person, before.open_tasks if before else {}
    saved = _SAID[outcome][0] if outcome in {Outcome.DUPLICATE, Outcome.IGNORED} else "Saved."
    blockers = [
        task
        for task in case.own_tasks
        if task.blocks and (person.is_staff or person.desk.owns(case, task.owner))
    ]
    if new := next((task for task in blockers if task.id not in known), None):
        return f"Saved, but the hire is blocked. {new.cause.rstrip('.')}. See the task below.", "bad"
    if blockers:
        return f"{saved} The hire is still blocked. {blockers[0].cause.rstrip('.')}.", "warn"
    tried = before.ledger.attempts if before else {}
    for key, attempt in case.ledger.attempts.items():
        if attempt.cause and (outcome is Outcome.PENDING or attempt != tried.get(key)):
            cause = attempt.cause.rstrip(".") if person.is_staff else "People Ops can see why"
            then = f" It is tried again on {moment(attempt.retry_at)}." if attempt.retry_at else ""
            how = "failed" if attempt.count else "has to wait"
            return f"{saved} Some of the work {how}. {cause}.{then}", "warn"
    if case.erase_requested and person.is_staff:
        return f"{saved} The hire is not erased yet: that waits for the open tasks and work.", "warn"
    if case.cancelled_at and before and not before.cancelled_at:
        return "Done. The hire is cancelled.", "good"
    return None
