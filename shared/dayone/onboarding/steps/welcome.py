"""The welcome packet: sent once by the coordinator, and again by code when it is wanted anew."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from dayone.durable import Job, Outcome
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.mail.sending import Sent, mail_job, send_to_hire
from dayone.onboarding.ports import World
from dayone.onboarding.steps import turns

PACKET = "send_welcome_packet"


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


def renew_link(case: Case) -> Outcome:
    wanted_at = case.welcome.link_wanted_at
    if wanted_at and case.now < wanted_at + timedelta(hours=1):
        return Outcome.DUPLICATE
    case.welcome.link_wanted_at = case.now
    return Outcome.APPLIED


def jobs(case: Case, world: World) -> Iterator[Job]:
    facts = {"email": case.hire.email, "packet": case.welcome.packets}
    if case.current_step is OnboardingStep.START:
        yield turns.mail_step(case, world, "Send the welcome packet", facts, said="Welcome packet sent")
    elif case.current_step is not OnboardingStep.COMPLETED or case.hire.start_date >= case.today(
        world.company
    ):
        yield mail_job(case, PACKET, "Send the packet again", partial(send, case, world), facts=facts)
    if wanted_at := case.welcome.link_wanted_at:
        link = partial(send_to_hire, case, world, "link")
        yield mail_job(
            case, "link", "Send a new link", link, facts={"wanted_at": wanted_at}, if_it_fails="skip"
        )
