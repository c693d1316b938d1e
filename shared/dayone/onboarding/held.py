"""Signals for a hire that Dayone does not know. They are kept, and People Ops hears of each."""

import asyncio
import logging
from datetime import datetime, timedelta

from dayone.durable.lease import Lease
from dayone.durable.records import Json
from dayone.durable.retry import EffectFailed
from dayone.durable.store import Store
from dayone.logs import log
from dayone.onboarding.identity import id_name
from dayone.onboarding.ports import World

GRACE = timedelta(minutes=5)  # Most signals that come before their hire are only seconds early.


def described(kind: str, payload: Json) -> str:
    if payload.get("cancelled"):
        return "a cancellation"
    return kind + (f" ({payload['status']})" if "status" in payload else "")


async def report(lease: Lease, store: Store, world: World, seconds: float) -> tuple[int, datetime | None]:
    """Returns how many of the signals People Ops now knows of, and when to go on with the rest."""
    news, now = lease.inbox[lease.reported :], world.clock()
    if not news or now < news[0].received_at + GRACE:
        return lease.reported, news[0].received_at + GRACE if news else None
    spellings = dict.fromkeys([lease.case_id.lower(), lease.case_id.upper(), lease.case_id.title()])
    tasks_page = world.links.console() + "tasks"
    try:
        mail = world.letters.write(
            "held",
            key=f"held {lease.case_id} {news[-1].key}",
            to=world.company.people_ops.email,
            hire_id=lease.case_id,
            signals=list(dict.fromkeys(described(signal.kind, signal.payload) for signal in news)),
            similar=[one for one in spellings if any(store.read.named(id_name(one)))],
            console=tasks_page,
            links=[tasks_page],
        )
        await asyncio.wait_for(world.mailer.send(mail), seconds)
    except (EffectFailed, TimeoutError):
        log("held_report_failed", level=logging.ERROR, hire_id=lease.case_id)
        return lease.reported, now + timedelta(minutes=15)
    return len(lease.inbox), None
