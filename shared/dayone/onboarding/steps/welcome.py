"""The welcome packet: sent once by the coordinator, and again by code when it is wanted anew."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Literal

from dayone.durable import Job, Outcome
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.mail.sending import Sent, mail_job, send_to_hire
from dayone.onboarding.ports import World
from dayone.onboarding.steps import turns

PACKET = "send_welcome_packet"
_LINK = "link"


async def send(case: Case, world: World, key: str, note: str | None = None) -> Sent:
    note = note or turns.standard_note(case, world, PACKET)
    return await send_to_hire(
        case, world, "welcome", key, note=note, signed=case.signing.signed_at is not None
    )


def resend(case: Case, *, by: str) -> Outcome:
    case.welcome.packets += 1
    if not case.signing.signed_at or case.signing.awaited:
        case.signing.envelope.replace(None, case.now)
    for kind in (tasks.SIGNATURE, tasks.UNSIGNED):
        case.close_task(kind, "A new packet replaces the old one", by=by)
    return Outcome.APPLIED


def new_link(case: Case) -> Literal["held", "may_ask", "unsent", "refused", "sent"]:
    """Whether the hire can ask for a new link, or else what came of the request of the last hour."""
    wanted_at = case.welcome.link_wanted_at
    if case.is_on_hold or case.erase_requested:
        return "held"
    if not wanted_at or case.now >= wanted_at + timedelta(hours=1):
        return "may_ask"
    if case.welcome.is_link_refused:
        return "refused"
    return "sent" if case.is_done(_LINK, {"wanted_at": wanted_at}) else "unsent"


def renew_link(case: Case) -> Outcome:
    if new_link(case) != "may_ask":
        return Outcome.DUPLICATE
    case.welcome.link_wanted_at, case.welcome.is_link_refused = case.now, False
    return Outcome.APPLIED


def jobs(case: Case, world: World) -> Iterator[Job]:
    facts = {"email": case.hire.email, "packet": case.welcome.packets}
    if case.current_step is OnboardingStep.START:
        yield turns.mail_step(case, world, "Send the welcome packet", facts, said="Welcome packet sent")
    elif case.current_step is not OnboardingStep.COMPLETED or not case.start_has_passed(world.company):
        yield mail_job(case, PACKET, "Send the packet again", partial(send, case, world), facts=facts)
    if wanted_at := case.welcome.link_wanted_at:
        link = partial(send_to_hire, case, world, "link")
        job = mail_job(
            case, _LINK, "Send a new link", link, facts={"wanted_at": wanted_at}, if_it_fails="skip"
        )
        yield replace(job, otherwise=partial(setattr, case.welcome, "is_link_refused", True))
