"""Mail about tasks. A person gets one for all that is due, whichever hires it is about.

The first case to owe someone a mail writes it for all the others that are due. A memo tells those what it
covered, and keeps the next mail from another case a few minutes off.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple, get_args

from dayone.durable import Call, Filter, Job, Json, digest
from dayone.onboarding.case import Case
from dayone.onboarding.checklist import news, plan, progress
from dayone.onboarding.checklist.desks import OWED, desk_of
from dayone.onboarding.checklist.news import News
from dayone.onboarding.company.teams import HIRE
from dayone.onboarding.mail.sending import Sent, send_to_hire
from dayone.onboarding.ports import World

WHILE_SENDING, BETWEEN_MAILS = timedelta(minutes=1), timedelta(minutes=5)
MOST_HIRES = 200  # In one mail.
_REMEMBERED = 5000


class _Posted(NamedTuple):
    """`told` has gone out, in this job's own mail if there is `sent`. Otherwise the job waits `until`."""

    told: list[News]
    sent: Sent | None = None
    until: datetime | None = None


def jobs(case: Case, world: World) -> Iterator[Job]:
    by_person: dict[str, list[News]] = defaultdict(list)
    for one in news.owed(case, world.company) if case.checklist else ():
        by_person[HIRE if one.is_for_the_hire else desk_of(one.to)].append(one)
    for person, owed in by_person.items():
        key, first = f"tasks:{person}", min(one.at for one in owed)
        due = [one for one in owed if one.at <= max(first, case.now)]
        is_a_team = any(world.company.is_in(team, due[0].to) for team in world.company.all_teams)
        yield Call(
            key,
            partial(_to_the_hire if person == HIRE else _to_a_desk, case, world, due),
            partial(_record, case, key),
            label=f"Write to {'the hire' if person == HIRE else due[0].to} about tasks",
            facts={"number": case.times_done(key), "news": [(one.key, one.kind) for one in due]},
            due=max(first, case.mail_waits.get(key, first)),
            if_it_fails="retry" if is_a_team else "skip",
            otherwise=partial(_record, case, key, _Posted(due), is_refused=True),
        )


def _record(case: Case, key: str, posted: _Posted, *, is_refused: bool = False) -> None:
    case.mail_waits.pop(key, None)
    if posted.until:
        case.mail_waits[key] = posted.until
    for one in posted.told:
        one.mark_told(is_refused=is_refused)
    if posted.told and not is_refused:
        # A subject is known only to the try that sent it, which may be another hire's or have been killed.
        first = posted.told[0]
        sent = posted.sent or {"to": first.to, "subject": "Onboarding tasks"}
        about = sent["subject"] if first.is_for_the_hire else f"Onboarding tasks, to {first.to}"
        case.note(f"Mail sent: {about}", mail=sent, tasks=[one.key for one in posted.told])


async def _to_the_hire(case: Case, world: World, due: list[News], key: str) -> _Posted:
    duties = plan.duties(case, world.company)
    listed = [(duties[one.key].title, one.item.due) for one in due]
    is_reminder = all(one.kind == "reminder" for one in due)
    return _Posted(
        due, await send_to_hire(case, world, "hire_tasks", key, tasks=listed, is_reminder=is_reminder)
    )


async def _to_a_desk(case: Case, world: World, due: list[News], _: str) -> _Posted:
    runtime, to, us = world.runtime(), due[0].to, digest(case.hire_id)
    name = f"tasks {desk_of(to)}"
    memo: Json = runtime.memo(name) or {"by": us, "covered": []}
    known = set(memo["covered"])
    if covered := [one for one in due if one.id in known]:
        return _Posted(covered)
    if memo["by"] != us and case.now < (until := datetime.fromisoformat(memo["until"])):
        return _Posted([], until=until)

    runtime.set_memo(name, memo | {"by": us, "until": (case.now + WHILE_SENDING).isoformat()})
    everything = [*due, *(one for one in _of_other_hires(case, world, to) if one.id not in known)]
    ids = sorted(one.id for one in everything)
    page = world.links.desk(desk_of(to))
    # The console's first page leaves out a hire whose check-in is late.
    late = {one.case.hire_id for one in everything if one.kind == "escalated"}
    console = world.links.console(*late) if len(late) == 1 else world.links.console() + "tasks"
    mail = world.letters.write(
        "tasks",
        key=digest(to, ids) + digest(ids),
        to=to,
        company=case.local(world.company),
        page=page,
        links=[page, console],
        console=console,
        **_sections(everything, world),
    )
    await world.mailer.send(mail)
    remembered = [*memo["covered"][-_REMEMBERED:], *ids]
    runtime.set_memo(name, {"by": us, "until": (case.now + BETWEEN_MAILS).isoformat(), "covered": remembered})
    return _Posted(due, Sent(to=to, subject=mail.subject, message_id=mail.message_id))


def _of_other_hires(case: Case, world: World, to: str) -> Iterator[News]:
    """Whoever owes this person a mail is due. A copy of each is brought up to now, and thrown away."""
    wanted = Filter(tags=(OWED + desk_of(to),), due_by=case.now + 2 * BETWEEN_MAILS)
    cases = world.runtime().cases
    for listed in cases.page(wanted, limit=MOST_HIRES):
        other = listed.state
        if isinstance(other, Case) and other.hire_id != case.hire_id and not cases.waiting(other.hire_id):
            progress.settle(other, world.company)
            for one in news.owed(other, world.company):
                if one.at <= other.now and desk_of(one.to) == desk_of(to) and not one.is_for_the_hire:
                    yield one


def _sections(everything: list[News], world: World) -> Json:
    """The lines of the mail, by kind. People Ops' own late task is listed once."""
    sections: dict[str, list[Json]] = {kind: [] for kind in get_args(news.Kind)}
    owners = {(one.case.hire_id, one.key) for one in everything if one.kind in {"new", "moved", "reminder"}}
    for one in sorted(everything, key=lambda one: (one.item.due, one.case.hire.name)):
        if one.kind != "escalated" or (one.case.hire_id, one.key) not in owners:
            item, contact = one.item, one.case.contact(one.item.owner, world.company)
            whose = "the hire" if item.owner == HIRE else contact.introduced_as(item.owner)
            sections[one.kind].append(
                {"hire": one.case.hire, "item": item, "whose": whose, "is_cancelled": one.case.cancelled_at}
            )
    return {
        "sections": sections,
        "names": list({one.case.hire_id: one.case.hire.name for one in everything}.values()),
    }
