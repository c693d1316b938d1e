"""News of the two things that a hire waits for: the signature and the laptop."""

from datetime import date

from dayone.durable.records import Signal
from dayone.onboarding import signing, tasks
from dayone.onboarding.case import Case, Signature, Tracked
from dayone.onboarding.flow import AWAITED_AT, FLOW
from dayone.onboarding.jobs import digest
from dayone.onboarding.messages import plain_code
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import World

_NEW_PACKET = "Talk to the hire. Then send a new packet, record a signature by hand, or cancel."
_NEW_PARCEL = "Send a replacement and record its tracking number, or record a handover by hand."
_TROUBLE: dict[str, tuple[str, str]] = {
    "declined": ("The hire declined to sign", _NEW_PACKET),
    "expired": ("The request to sign expired", _NEW_PACKET),
    "bounced": ("The hire's address refused the request to sign", "Correct the address."),
    "lost": ("The parcel is lost", _NEW_PARCEL),
    "returned": ("The parcel was returned", _NEW_PARCEL),
}


def packet_key(case: Case, world: World) -> str:
    """What tells the current request to sign from every other."""
    parts = (world.company.domain, case.hire_id, case.packets, case.first_details)
    return digest(parts) + digest(parts, "more")


def signature(case: Case, signal: Signal, world: World) -> Outcome:
    envelope = signal.payload.get("envelope_id")
    if envelope in case.envelope.superseded or signal.payload.get("packet") not in {
        None,
        packet_key(case, world),
    }:
        return _replaced(case, signal, world, "people_ops", f"envelope {envelope}")
    if case.signed_at:
        return Outcome.DUPLICATE
    if signal.payload["status"] != "signed":
        return _other_news(case, signal, world, case.envelope, envelope, tasks.SIGNATURE)
    evidence = signal.payload.get("signature")
    if evidence and evidence["sha256"] != signing.sha256(signing.agreement(case, world)):
        case.note(world.clock(), "Ignored a signature: the text had changed since it was shown")
        return Outcome.IGNORED
    if envelope and (envelope == case.envelope.id or "packet" in signal.payload):
        case.requests.pop(packet_key(case, world), None)  # Finished, so there is nothing to void.
    if evidence:
        case.signature = Signature.model_validate(evidence)
    case.close_task(tasks.SIGNATURE, world.clock(), "The documents are signed")
    return arrival(case, signal, world)


def delivery(case: Case, signal: Signal, world: World) -> Outcome:
    parcel = signal.payload.get("tracking_id")
    if parcel:  # Carriers respell what people type.
        known = filter(None, [case.parcel.id, *case.parcel.superseded])
        parcel = next((one for one in known if plain_code(one) == plain_code(parcel)), parcel)
    if parcel in case.parcel.superseded and signal.payload.get("reinstate"):
        case.parcel.superseded.remove(parcel)
    if parcel in case.parcel.superseded:
        return _replaced(case, signal, world, "it", f"parcel {parcel}")
    if case.delivered_at:
        return Outcome.DUPLICATE
    if signal.payload["status"] != "delivered":
        outcome = _other_news(case, signal, world, case.parcel, parcel, tasks.PARCEL)
        return Outcome.APPLIED if parcel == case.parcel.id and _progress(case, signal, world) else outcome
    case.parcel.id = parcel or case.parcel.id
    case.parcel.detail, case.parcel.estimate = signal.payload.get("detail"), None
    return arrival(case, signal, world)


def _progress(case: Case, signal: Signal, world: World) -> bool:
    """Keep what the carrier says. IT hears of a late estimate at once, while there is time to act."""
    parcel, detail, stated = case.parcel, signal.payload.get("detail"), signal.payload.get("estimate")
    estimate = date.fromisoformat(stated) if stated else None
    if detail is None or (detail, estimate) == (parcel.detail, parcel.estimate):
        return False
    if estimate and estimate != parcel.estimate and estimate >= case.hire.start_date:
        remedy = "Speed it up, or have a loan laptop ready for the first day. The delivery closes this task."
        cause = f"The carrier expects the laptop on {estimate}"
        case.open_task(tasks.LATE_LAPTOP, world.clock(), cause, remedy)
    parcel.detail, parcel.estimate = detail, estimate
    case.note(
        world.clock(),
        f"The parcel is {detail}" + (f", expected on {estimate}" if estimate else ""),
        by=signal.sender,
    )
    return True


def _replaced(case: Case, signal: Signal, world: World, owner: tasks.Owner, which: str) -> Outcome:
    """It moves nothing. But a real signature or a real laptop is for a person to judge, not to drop."""
    status, subject = signal.payload["status"], digest(which)[:6]
    if status in {"signed", "delivered"} and tasks.key_of(tasks.REPLACED.name, subject) not in case.tasks:
        cause = f"The replaced {which} was {status}"
        remedy = "If that one counts, complete the wait by hand. Then close this task."
        case.open_task(tasks.REPLACED, world.clock(), cause, remedy, subject=subject, owner=owner)
    return Outcome.IGNORED


def arrival(case: Case, signal: Signal, world: World) -> Outcome:
    """Record an awaited webhook, once. `steps.advance` ends the wait when the hire has come to it."""
    if signal.kind in case.arrived:
        return Outcome.DUPLICATE
    case.arrived[signal.kind], step = signal.received_at, AWAITED_AT[signal.kind]
    on_time, reason = case.current_step.reached(step), signal.payload.get("reason")
    what = f"{FLOW[step].next_up} recorded"
    what += ("" if on_time else " early, and held") + (f": {reason}" if reason else "")
    case.note(world.clock(), what, by=signal.sender)
    return Outcome.APPLIED if on_time else Outcome.HELD


def _other_news(
    case: Case, signal: Signal, world: World, item: Tracked, item_id: str | None, task: tasks.Kind
) -> Outcome:
    """Trouble blocks the hire, and a new envelope or parcel supersedes the old and lifts the block."""
    now, status, reason = world.clock(), signal.payload["status"], signal.payload.get("reason")
    if status in _TROUBLE:
        if item_id in item.failed or (not item_id and case.open_task_of(task)):
            return Outcome.DUPLICATE
        item.id = item.id or item_id
        item.failed += [item_id] if item_id else []
        cause, remedy = _TROUBLE[status]
        case.open_task(task, now, f"{cause}: {reason}" if reason else cause, remedy)
        return Outcome.APPLIED
    if item_id and (item_id == item.id or item_id in item.failed):
        return Outcome.DUPLICATE
    item.replace(item_id or item.id, now)
    case.note(
        now,
        f"{'Envelope' if item is case.envelope else 'Parcel'} {status}: {item_id or 'no number'}",
        by=signal.sender,
    )
    case.close_task(task, now, "A replacement is on its way", by=signal.sender)
    return Outcome.APPLIED
