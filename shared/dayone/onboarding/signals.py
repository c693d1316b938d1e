"""What each signal means for a case. A signal only records a fact; `schedule` draws the consequences."""

from collections.abc import Callable
from datetime import timedelta

from dayone.durable.records import Signal
from dayone.onboarding import changes, closing, doubts, erasure, messages, tasks, waits
from dayone.onboarding.case import Case
from dayone.onboarding.flow import AWAITED_AT
from dayone.onboarding.hire import Hire
from dayone.onboarding.identity import Background
from dayone.onboarding.jobs import digest
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import World
from dayone.onboarding.steps import advance


def open_case(hire_id: str, created: Signal, background: Background, world: World) -> Case:
    hire, now, earlier = Hire.model_validate(created.payload), world.clock(), background.earlier
    case = Case(hire_id=hire_id, step_since=now, new_hire_details=hire, first_details=digest(created.payload))
    case.note(now, "Hire added", by=created.sender)
    is_confirmed = bool(created.payload.get("start_date_confirmed"))
    doubts.new_start_date(case, world, given_at=created.received_at, is_confirmed=is_confirmed)
    if other := background.shared_with:
        remedy = "Correct the address that is wrong. If this is the same person, cancel this hire."
        case.open_task(
            tasks.SHARED_ADDRESS, now, f"Another hire, {other}, has the same personal address", remedy
        )
    if earlier == "erased":
        cause = "This person was hired before, and that record is erased"
        remedy = "They will get a new account. Deal with any old one, then close this task."
        case.open_task(tasks.OLD_ACCOUNT, now, cause, remedy)
    elif earlier:
        case.note(now, f"This is a rehire, after {earlier.hire_id}")
        case.earlier_ids, old = [*earlier.earlier_ids, earlier.hire_id], earlier.account
        case.account.id, case.account.earlier_login = (
            old.id,
            earlier.hire.corporate_email or old.earlier_login,
        )
        case.account.regroup = dict.fromkeys([*old.groups, *old.regroup], False)
    if earlier == "erased" or (earlier and earlier.cancelled_at):
        was = "erased" if earlier == "erased" else f"cancelled, as {earlier.hire_id}"
        remedy = (
            "Approve if they are hired again, and the packet goes out. Deny, and this hire is cancelled too."
        )
        case.open_task(tasks.REHIRE, now, f"An earlier hire of this person was {was}", remedy)
    return case


def apply(case: Case, signal: Signal, world: World) -> Outcome:
    if case.cancelled_at and signal.kind not in _AFTER_CANCELLING:
        return _after_cancelling(case, signal, world)
    if signal.payload.get("link_epoch", case.link_epoch) != case.link_epoch:
        case.note(world.clock(), f"Ignored {signal.kind}: it came through a link to the earlier address")
        return Outcome.IGNORED
    outcome = _HANDLERS[signal.kind](case, signal, world)
    advance(case, world)
    return outcome


def set_aside(case: Case, signal: Signal, world: World) -> Outcome:
    cause = f"Dayone could not apply a signal of the kind {signal.kind}, from {signal.sender}"
    remedy = "It changed nothing. Do by hand what it asks: the hire's export has it. Then close this task."
    case.open_task(tasks.SET_ASIDE, world.clock(), cause, remedy, subject=signal.key[:6])
    return Outcome.IGNORED


def refuse_address(case: Case, email: str, holder: str, world: World) -> None:
    cause = f"The address was not changed to {email}, since another hire, {holder}, has it"
    remedy = "Correct the address that is wrong. Then close this task."
    case.open_task(tasks.ADDRESS_TAKEN, world.clock(), cause, remedy, about=email)


def _after_cancelling(case: Case, signal: Signal, world: World) -> Outcome:
    """Nothing revives the hire. But a laptop that turns up must come back, and a renewed offer be seen."""
    if signal.kind == messages.HardwareDelivered.kind and tasks.RETURN_LAPTOP.name not in case.tasks:
        changes.ask_for_the_laptop_back(case, world)
    # A late repeat and a renewed offer look the same, so a person is asked once.
    if signal.kind == messages.HireCreated.kind and tasks.SENT_AGAIN.name not in case.tasks:
        remedy = "If they are hired after all, add them under a new id. Then close this task."
        case.open_task(tasks.SENT_AGAIN, world.clock(), "The cancelled hire was sent again", remedy)
    return Outcome.DUPLICATE if signal.payload.get("cancelled") else Outcome.IGNORED


def _sent_again(case: Case, signal: Signal, world: World) -> Outcome:
    """A repeat may be older than a correction, so it never changes a hire. A person settles differences."""
    known = case.hire.model_dump(mode="json")
    differences = [
        f"{field} is {value}"
        for field, value in signal.payload.items()
        if field in known and str(value).casefold() != str(known[field]).casefold()
    ]
    subject = digest(differences)[:6]
    is_news = tasks.key_of(tasks.DETAILS.name, subject) not in case.tasks
    if differences and digest(signal.payload) != case.first_details and is_news:
        cause = f"The hire was sent again with other details: {', '.join(differences)}"
        remedy = "If these are right, change the hire. Then close this task."
        case.open_task(tasks.DETAILS, world.clock(), cause, remedy, subject=subject)
    return Outcome.DUPLICATE


def _renew_link(case: Case, signal: Signal, world: World) -> Outcome:
    if case.link_wanted_at and world.clock() < case.link_wanted_at + timedelta(hours=1):
        return Outcome.DUPLICATE
    case.link_wanted_at = world.clock()
    return Outcome.APPLIED


_HANDLERS: dict[str, Callable[[Case, Signal, World], Outcome]] = {
    **dict.fromkeys(AWAITED_AT, waits.arrival),
    messages.HireCreated.kind: _sent_again,
    messages.HireChanged.kind: changes.change,
    messages.DocumentSigned.kind: waits.signature,
    messages.HardwareDelivered.kind: waits.delivery,
    messages.Resend.kind: changes.resend,
    messages.RenewLink.kind: _renew_link,
    messages.Retry.kind: changes.retry,
    messages.TaskClosed.kind: closing.apply,
    messages.Erase.kind: erasure.request,
}
_AFTER_CANCELLING = {messages.Retry.kind, messages.TaskClosed.kind, messages.Erase.kind}
