"""The daily digest for People Ops."""

import hashlib
from datetime import datetime
from itertools import islice

from dayone.durable import Cases, EffectFailed, Filter
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.company import Company
from dayone.onboarding.followup import risks
from dayone.onboarding.ports import World
from dayone.onboarding.views import SetAside, Views

MOST_LISTED = 200


async def send(cases: Cases[Case], world: World, now: datetime) -> datetime:
    """Each office's People Ops gets its own hires, once each working day. Returns when the next is due."""
    company = world.company
    readers = {
        local.people_ops.email: local for local in reversed([company, *map(company.at, company.offices)])
    }
    due, failures = [], []
    for local in readers.values():
        try:
            due.append(await _send_to(local, cases, world, now))
        except EffectFailed as failure:  # One refused address must not keep the other offices from theirs.
            failures.append(failure)
    if failures:
        raise failures[0]
    return min(due)


async def _send_to(local: Company, cases: Cases[Case], world: World, now: datetime) -> datetime:
    """A day without any hire at risk has no mail."""
    hours, to, runtime = local.hours(tasks.PEOPLE_OPS), local.people_ops.email, world.runtime()
    if (opening := hours.next_open(now)) != now:
        return opening
    today, is_central = hours.day_of(now), to == world.company.people_ops.email
    if runtime.memo(f"digest {to}") != (sent := {"day": today.isoformat()}):
        theirs = (
            case
            for case in Views(cases).each(Filter(flagged=True))
            if (case.local(world.company).people_ops.email == to if isinstance(case, Case) else is_central)
        )
        if at_risk := list(islice(theirs, MOST_LISTED + 1)):
            pages = {case.hire_id: world.links.console(case.hire_id) for case in at_risk}
            console = world.links.console() + "?show=At+risk"
            mail = world.letters.write(
                "digest",
                key=hashlib.sha256(f"digest {today}{'' if is_central else to}".encode()).hexdigest()[:32],
                to=to,
                at_risk=[(case, _reason(case)) for case in at_risk[:MOST_LISTED]],
                pages=pages,
                console=console,
                links=[console, *pages.values()],
                has_more=len(at_risk) > MOST_LISTED,
            )
            await world.mailer.send(mail)
        runtime.set_memo(f"digest {to}", sent)
    return hours.morning(today, 1)


def _reason(case: Case | SetAside) -> str:
    known = case.cause if isinstance(case, SetAside) else risks.reason(case)
    return known or "Dayone cannot go on with this hire. The error log has the place"
