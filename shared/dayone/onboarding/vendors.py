"""Jobs for the signing service and the carrier. What they answer counts as a signal from them would."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from dayone.durable.records import Json, Signal
from dayone.durable.retry import EffectFailed
from dayone.onboarding import waits
from dayone.onboarding.case import Case, Request
from dayone.onboarding.flow import OnboardingStep
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.messages import (
    CODE_PERIOD,
    DocumentSigned,
    HardwareDelivered,
    code_alias,
    tracker_alias,
)
from dayone.onboarding.ports import Carrier, Packet, Signer, World
from dayone.onboarding.working_time import WorkingTime

_SECONDS_TO_ANSWER = 5


def jobs(case: Case, world: World) -> Iterator[Job]:
    if world.signer:
        yield from _envelopes(case, world, world.signer)
    if case.parcel.id and not case.delivered_at and not case.cancelled_at:
        if world.carrier:
            yield from _tracker(case, world, world.carrier, case.parcel.id)
        else:
            yield from _code(case, world, case.parcel.id)


def _envelopes(case: Case, world: World, signer: Signer) -> Iterator[Job]:
    """The current packet has an envelope, and no other envelope is left open."""
    current = waits.packet_key(case, world)
    is_wanted = case.current_step is OnboardingStep.WELCOME_SENT and not case.cancelled_at
    if is_wanted:
        case.requests.setdefault(current, Request(since=world.clock()))
    for key, request in case.requests.items():
        packet = Packet(case.hire_id, key, request.since)

        async def send(request: Request = request, packet: Packet = packet) -> None:
            request.envelope_id = await signer.find(packet) or await signer.send(
                packet, case.hire.name, case.hire.email
            )
            case.envelope.replace(request.envelope_id, world.clock())
            case.note(world.clock(), f"Request to sign sent: envelope {request.envelope_id}")

        async def void(request: Request = request, packet: Packet = packet) -> None:
            if envelope_id := request.envelope_id or await signer.find(packet):
                await signer.void(envelope_id)
                case.note(world.clock(), f"Envelope {envelope_id} voided")
            del case.requests[packet.key]

        def forget(key: str = key) -> None:
            del case.requests[key]

        if key != current or not is_wanted:
            yield Job(
                f"void:{key[:6]}", "Void an envelope", world.clock(), void, "people_ops", by_hand=forget
            )
        elif request.envelope_id is None and not case.is_on_hold:
            yield Job("envelope", "Send the request to sign", world.clock(), send, "people_ops")


def _tracker(case: Case, world: World, carrier: Carrier, tracking_id: str) -> Iterator[Job]:
    async def register() -> None:
        case.parcel.tracker = await carrier.track(tracking_id)

    async def catch_up() -> None:
        await _ask_carrier(case, world, carrier)
        first_news.mark_done()

    first_news = Effect(case, world, "first-news", digest(case.parcel.tracker))
    if case.parcel.tracker is None:
        yield Job("track", "Register the tracking number", world.clock(), register, "it")
    elif first_news.is_stale:
        # Events find the hire from now on. Asking covers any that came before.
        alias = tracker_alias(case.parcel.tracker)
        yield Job(
            first_news.key, "Ask the carrier", world.clock(), catch_up, alias=alias, skip=first_news.mark_done
        )


def _code(case: Case, world: World, tracking_id: str) -> Iterator[Job]:
    """With no carrier to ask, events find the hire by the code, if their tracker was made near this time."""
    since = case.parcel.since or case.step_since
    for key, at in (("code:before", since - CODE_PERIOD / 2), ("code:after", since + CODE_PERIOD / 2)):
        alias = code_alias(tracking_id, at)
        effect = Effect(case, world, key, digest(alias))

        async def claimed(effect: Effect = effect) -> None:
            effect.mark_done()

        if effect.is_stale:
            yield Job(key, "Listen for the tracking number", world.clock(), claimed, alias=alias)


def ask_first(
    case: Case, world: World, wait: str, facts: str, due: datetime, hours: WorkingTime
) -> Iterator[Job]:
    """Every sender gives up in the end. So before a reminder the vendor is asked, once."""
    signer, carrier, effect = world.signer, world.carrier, Effect(case, world, f"ask:{wait}", facts)
    envelope = case.envelope.id if wait == "signature" and signer else None

    async def run() -> None:
        with suppress(EffectFailed, TimeoutError):  # The reminder goes out all the same.
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                if signer and envelope:
                    news = {"status": await signer.status(envelope), "envelope_id": envelope}
                    waits.signature(
                        case, _as_signal(world, DocumentSigned.kind, news, "the signing service"), world
                    )
                elif carrier:
                    await _ask_carrier(case, world, carrier)
        effect.mark_done()

    if effect.is_stale and (envelope or (wait == "laptop" and carrier and case.parcel.tracker)):
        yield Job(effect.key, f"Ask the vendor about the {wait}", due, run, hours=hours)


async def _ask_carrier(case: Case, world: World, carrier: Carrier) -> None:
    if news := await carrier.news(case.parcel.tracker or ""):
        estimate = news.estimate and news.estimate.isoformat()
        payload = {
            "status": news.status,
            "tracking_id": case.parcel.id,
            "detail": news.detail,
            "estimate": estimate,
        }
        waits.delivery(case, _as_signal(world, HardwareDelivered.kind, payload, "the carrier"), world)


def _as_signal(world: World, kind: str, payload: Json, sender: str) -> Signal:
    return Signal("", kind, payload, sender, world.clock())
