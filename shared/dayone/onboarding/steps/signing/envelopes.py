"""Signing through a service: the current packet has an envelope, and no other envelope is left open."""

from collections.abc import Iterator
from dataclasses import replace

from dayone.durable import Call, Job
from dayone.onboarding.case import Case
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.parts import Request
from dayone.onboarding.messages import SignatureNews
from dayone.onboarding.ports import Packet, Signer, World
from dayone.onboarding.steps.signing.signature import packet_key


def templates(case: Case, world: World) -> list[str | None]:
    """What the envelope is made of, if Dayone can send it. `None` is the template in the settings.

    That one holds all the documents that have none of their own, so nobody is sent it after signing it.
    """
    wanted = list(dict.fromkeys(paper.template for paper in case.signing.outstanding))
    is_repeat = None in wanted and any(paper.template is None for paper in case.signing.signed)
    return wanted if world.signer and not is_repeat else []


def _wanted(case: Case, world: World) -> str | None:
    is_over = case.cancelled_at or case.erase_requested
    is_awaited = case.current_step is not OnboardingStep.START and not is_over
    return packet_key(case, world) if is_awaited and templates(case, world) else None


def settle(case: Case, world: World) -> None:
    if key := _wanted(case, world):
        case.signing.requests.setdefault(key, Request(since=case.now))


def jobs(case: Case, world: World) -> Iterator[Job]:
    if (signer := world.signer) is None:
        return
    for key, request in case.signing.requests.items():
        packet = Packet(case.hire_id, key, request.since)
        if key != _wanted(case, world):
            yield _void(case, signer, packet, request)
        elif request.envelope_id is None and not case.is_on_hold:
            yield _send(case, signer, replace(packet, templates=templates(case, world)), request)


def _send(case: Case, signer: Signer, packet: Packet, request: Request) -> Job:
    async def run(_: str) -> str:
        return await signer.find(packet) or await signer.send(packet, case.hire.name, case.hire.email)

    def record(envelope_id: str) -> None:
        request.envelope_id = envelope_id
        case.signing.envelope.replace(envelope_id, case.now)
        case.note(f"Request to sign sent: envelope {envelope_id}")

    return Call("envelope", run, record, label="Send the request to sign", facts={"packet": packet.key})


def _void(case: Case, signer: Signer, packet: Packet, request: Request) -> Job:
    async def run(_: str) -> str | None:
        if envelope_id := request.envelope_id or await signer.find(packet):
            await signer.void(envelope_id)
        return envelope_id

    def record(envelope_id: str | None = None) -> None:
        del case.signing.requests[packet.key]
        if envelope_id:
            case.note(f"Envelope {envelope_id} voided")

    return Call(
        f"void:{packet.key[:6]}", run, record, label="Void an envelope", by_hand=True, otherwise=record
    )


async def ask(case: Case, signer: Signer) -> SignatureNews:
    envelope_id = case.signing.envelope.id or ""
    news = {"hire_id": case.hire_id, "status": await signer.status(envelope_id), "envelope_id": envelope_id}
    return SignatureNews.parse(news).received("the signing service", case.now)
