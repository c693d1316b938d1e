"""The daily digest for People Ops. Its case has no state: it is only a timer."""

import asyncio
import logging
from datetime import timedelta

from dayone.durable.lease import Lease
from dayone.durable.records import Filter, Summary
from dayone.durable.retry import EffectFailed
from dayone.durable.store import Store
from dayone.logs import log
from dayone.onboarding import risks
from dayone.onboarding.case import Case
from dayone.onboarding.ports import World
from dayone.onboarding.views import SetAside, Views

CASE_ID = "@digest"  # No hire's id can hold an "@".
MOST_LISTED = 200


async def send(lease: Lease, store: Store, world: World, seconds: float) -> None:
    """List the hires at risk, once each working day. A day without any has no mail."""
    hours, now = world.company.hours("people_ops"), world.clock()
    today, due = hours.day_of(now), hours.next_open(now)
    if due == now:
        due = hours.morning(today, 1)
        cases, has_more = Views(store, world.company).cases(Filter(flagged=True), limit=MOST_LISTED)
        if cases:
            try:
                mail = world.letters.write(
                    "digest",
                    key=f"digest {today}",
                    to=world.company.people_ops.email,
                    at_risk=[(case, _reason(case)) for case in cases],
                    console=world.links.console(),
                    links=[world.links.console()],
                    has_more=has_more is not None,
                )
                await asyncio.wait_for(world.mailer.send(mail), seconds)
            except (EffectFailed, TimeoutError):
                log("digest_failed", level=logging.ERROR)
                due = now + timedelta(minutes=15)
    lease.release(Summary(), due)


def _reason(case: Case | SetAside) -> str:
    known = case.cause if isinstance(case, SetAside) else risks.reason(case)
    return known or "Dayone cannot go on with this hire. The error log has the place"
