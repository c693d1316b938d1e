"""Changed details, retries and cancellation."""

from datetime import datetime, timedelta

from dayone.durable.records import Signal
from dayone.onboarding import accounts, doubts, laptop, tasks
from dayone.onboarding.case import Attempt, Case
from dayone.onboarding.flow import AWAITED_AT
from dayone.onboarding.hire import Hire
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import World

CLOCK_SKEW = timedelta(minutes=5)


def change(case: Case, signal: Signal, world: World) -> Outcome:
    if signal.payload.get("cancelled"):
        return cancel(case, world, by=signal.sender, reason=signal.payload.get("reason"))
    fields, now = _latest(case, signal), world.clock()
    old, new = case.hire, case.hire.changed(fields)
    news = {field: getattr(new, field) for field in fields if field in old.differences(new)}
    is_confirmed = bool(signal.payload.get("start_date_confirmed")) and "start_date" in fields
    if not news and not (is_confirmed and case.open_task_of(tasks.START_DATE)):
        return Outcome.DUPLICATE

    if news.keys() - {"email", "start_date"}:
        case.decision = None  # It was made for other facts.
    case.new_hire_details = new
    if news:
        described = ", ".join(f"{field} to {value or 'nothing'}" for field, value in news.items())
        case.note(now, f"Changed {described}", by=signal.sender)
    if "start_date" in news or is_confirmed:
        doubts.new_start_date(case, world, given_at=signal.received_at, is_confirmed=is_confirmed)
        case.close_task(tasks.NOT_STARTED, now, "The start date has moved")
    if "email" in news:
        case.link_epoch += 1
        _doubt_the_old_address(case, world)
        for kind in (tasks.SHARED_ADDRESS, tasks.ADDRESS_TAKEN):
            case.close_task(kind, now, "The address is changed")
        resend(case, signal, world)
    if news.get("hardware") == "ship" and case.current_step.reached(
        AWAITED_AT["hardware_delivered"].following
    ):
        remedy = "Ship it in time for the first day. The delivery closes this task."
        case.open_task(tasks.LATE_LAPTOP, now, "The laptop must now be shipped", remedy)
    try_again(case, world, by=signal.sender)  # The change may be what a failed job was waiting for.
    return Outcome.APPLIED


def _latest(case: Case, signal: Signal) -> dict[str, object]:
    """Each field keeps its latest value: by the sender's clock if it gave a time that can be believed."""
    stated = signal.payload.get("changed_at")
    at = datetime.fromisoformat(stated) if stated else None
    at = at if at and at <= signal.received_at + CLOCK_SKEW else None
    fields = {
        field: value
        for field, value in signal.payload.items()
        if field in Hire.model_fields and (at is None or at >= case.changed_at.get(field, at))
    }
    at = at or signal.received_at
    case.changed_at |= {field: max(at, case.changed_at.get(field, at)) for field in fields}
    return fields


def _doubt_the_old_address(case: Case, world: World) -> None:
    """It may have been a stranger's. Only a person can tell, and a reset could lock out an employee."""
    if case.signed_at:
        cause = "The documents were signed before the address was changed"
        remedy = "Check who signed. If it was someone else, cancel and add the hire under a new id."
        case.open_task(tasks.WHO_SIGNED, world.clock(), cause, remedy)
    if accounts.PASSWORD in case.done or accounts.PASSWORD in case.attempts:
        cause = "The first password went to the earlier address"
        remedy = "Unless the hire has used it, reset the password and sign the account out."
        case.open_task(tasks.RESET_PASSWORD, world.clock(), cause, remedy)


def resend(case: Case, signal: Signal, world: World) -> Outcome:
    case.packets += 1
    if not case.signed_at:
        case.envelope.replace(None, world.clock())
    case.close_task(tasks.SIGNATURE, world.clock(), "A new packet replaces the old one", by=signal.sender)
    return Outcome.APPLIED


def retry(case: Case, signal: Signal, world: World) -> Outcome:
    gone = case.open_task_of(tasks.ACCOUNT_GONE)
    case.close_task(gone, world.clock(), "Making it again", by=signal.sender)
    try_again(case, world, by=signal.sender)
    return Outcome.APPLIED if case.attempts or gone else Outcome.IGNORED


def try_again(case: Case, world: World, *, by: str) -> None:
    for key, attempt in case.attempts.items():
        case.attempts[key] = Attempt(facts=attempt.facts, sent_as=attempt.sent_as, cause=attempt.cause)
        case.close_task(case.open_task_of(tasks.FAILED, key), world.clock(), "Trying again", by=by)


def cancel(case: Case, world: World, *, by: str, reason: str | None = None) -> Outcome:
    if case.cancelled_at:
        return Outcome.DUPLICATE
    case.cancelled_at = now = world.clock()
    case.announce("hire.cancelled", now)
    case.note(now, f"Cancelled: {reason}" if reason else "Cancelled", by=by)
    was_asked_for_an_account = any(task.asks == "address" for task in case.open_tasks.values())
    for task in case.open_tasks.values():
        case.close_task(task, now, "The hire is cancelled")
    if was_asked_for_an_account:
        cause = "The hire is cancelled, so the account is not needed"
        remedy = "If you have made it already, disable it. Then close this task."
        case.open_task(tasks.SWITCH_ACCOUNT, now, cause, remedy)
    if laptop.REQUEST in case.done or laptop.REQUEST in case.attempts or case.parcel.id or case.delivered_at:
        ask_for_the_laptop_back(case, world)
    try_again(case, world, by=by)
    return Outcome.APPLIED


def ask_for_the_laptop_back(case: Case, world: World) -> None:
    remedy = "Stop the shipment, or arrange the laptop's return. Then close this task."
    case.open_task(
        tasks.RETURN_LAPTOP, world.clock(), "The hire is cancelled, and the laptop must come back", remedy
    )
