"""What the waits for the signature and the laptop have in common."""

from dayone.durable import Outcome, TaskKind, digest
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.flow import AWAITED_AT, FLOW
from dayone.onboarding.case.parts import Tracked
from dayone.onboarding.messages import DocumentSigned, HardwareDelivered

News = DocumentSigned | HardwareDelivered

_NEW_PACKET = "Talk to the hire. Then send a new packet, record a signature by hand, or cancel."
_NEW_PARCEL = "Send a replacement and record its tracking number, or record a handover by hand."
_TROUBLE = {
    "declined": ("The hire declined to sign", _NEW_PACKET),
    "expired": ("The request to sign expired", _NEW_PACKET),
    "bounced": ("The hire's address refused the request to sign", "Correct the address."),
    "lost": ("The parcel is lost", _NEW_PARCEL),
    "returned": ("The parcel was returned", _NEW_PARCEL),
}


def arrival(case: Case, news: News) -> Outcome:
    """Note what was awaited. `settle` ends the wait when the hire has come to it."""
    step = AWAITED_AT[news.kind]
    on_time = case.current_step.reached(step)
    what = f"{FLOW[step].next_up} recorded" + ("" if on_time else " early, and held")
    case.note(f"{what}: {news.reason}" if news.reason else what, by=news.sent_by)
    return Outcome.APPLIED if on_time else Outcome.HELD


def settle(case: Case) -> None:
    """End a wait whose fact is on record, however early that fact came."""
    is_shipped = case.hire.hardware == "ship"
    over = {
        DocumentSigned.kind: case.signing.signed_at and "The wait for the signature is over",
        HardwareDelivered.kind: (case.parcel.delivered_at and "The wait for the laptop is over")
        if is_shipped
        else "There is no parcel to wait for",
    }
    while what := over.get(FLOW[case.current_step].awaits or ""):
        case.move(case.current_step.following)
        case.note(what)


def replaced(case: Case, news: News, owner: str, which: str) -> Outcome:
    """It moves nothing. But a real signature or a real laptop is for a person to judge, not to drop."""
    subject = digest(which)[:6]
    if news.status in {"signed", "delivered"} and not case.task(tasks.REPLACED, subject):
        remedy = "If that one counts, complete the wait by hand. Then close this task."
        case.open_task(
            tasks.REPLACED, f"The replaced {which} was {news.status}", remedy, subject=subject, owner=owner
        )
    return Outcome.IGNORED


def other_news(case: Case, news: News, item: Tracked, item_id: str | None, task: TaskKind) -> Outcome:
    """Trouble blocks the hire, and a new envelope or parcel supersedes the old and lifts the block."""
    if news.status in _TROUBLE:
        if item_id in item.failed or (not item_id and case.open_task_of(task)):
            return Outcome.DUPLICATE
        item.id = item.id or item_id
        item.failed += [item_id] if item_id else []
        cause, remedy = _TROUBLE[news.status]
        case.open_task(task, f"{cause}: {news.reason}" if news.reason else cause, remedy)
        return Outcome.APPLIED
    if item_id and (item_id == item.id or item_id in item.failed):
        return Outcome.DUPLICATE
    item.replace(item_id or item.id, case.now)
    noun = "Parcel" if item is case.parcel else "Envelope"
    case.note(f"{noun} {news.status}: {item_id or 'no number'}", by=news.sent_by)
    case.close_task(task, "A replacement is on its way", by=news.sent_by)
    return Outcome.APPLIED
