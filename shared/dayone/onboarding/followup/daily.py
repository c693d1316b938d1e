"""The daily digest for People Ops."""

import hashlib
from datetime import datetime

from dayone.durable import Cases, Filter
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.followup import risks
from dayone.onboarding.ports import World
from dayone.onboarding.views import SetAside, Views

MOST_LISTED = 200


async def send(cases: Cases[Case], world: World, now: datetime) -> datetime:
    """List the hires at risk, once each working day, and return when next. A day without any has no mail."""
    hours = world.company.hours(tasks.PEOPLE_OPS)
    if (opening := hours.next_open(now)) != now:
        return opening
    at_risk, more = Views(cases).cases(Filter(flagged=True), limit=MOST_LISTED)
    if at_risk:
        mail = world.letters.write(
            "digest",
            key=hashlib.sha256(f"digest {hours.day_of(now)}".encode()).hexdigest()[:32],
            to=world.company.people_ops.email,
            at_risk=[(case, _reason(case)) for case in at_risk],
            console=world.links.console(),
            links=[world.links.console()],
            has_more=more is not None,
        )
        await world.mailer.send(mail)
    return hours.morning(hours.day_of(now), 1)


def _reason(case: Case | SetAside) -> str:
    known = case.cause if isinstance(case, SetAside) else risks.reason(case)
    return known or "Dayone cannot go on with this hire. The error log has the place"
