"""Chasing whatever is awaited: a signature, a laptop, a task."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from dayone.durable import Call, EffectFailed, Job, Task
from dayone.onboarding.case import Case
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.tasks import IT, MANAGER, PEOPLE_OPS
from dayone.onboarding.mail.sending import mail_job, send, send_to_hire
from dayone.onboarding.messages import ParcelNews, SignatureNews
from dayone.onboarding.ports import World
from dayone.onboarding.steps import parcel, welcome
from dayone.onboarding.steps.signing import documents, envelopes, signature

_SECONDS_TO_ANSWER = 5
_FOR_A_TURN = timedelta(hours=1)  # How long a reminder waits, if others are ahead in asking the vendor.
_CALLED = {"hire": "the hire", MANAGER: "the manager", PEOPLE_OPS: "People Ops", IT: "IT"}


@dataclass(frozen=True)
class _Wait:
    what: str
    since: datetime
    first_after: int
    ladder: Sequence[str]
    task: Task | None = None
    mails: str = ""  # What the names of its own templates begin with.


def of_tasks(case: Case, world: World) -> Iterator[Job]:
    rules = world.company.reminders
    for task in case.own_tasks:
        ladder = [task.owner if left else PEOPLE_OPS for left in reversed(range(rules.per_task))]
        yield from _next(case, world, _Wait("task", task.opened_at, rules.every_working_days, ladder, task))


def of_the_wait(case: Case, world: World) -> Iterator[Job]:
    """While a blocker stands, its owner is chased and the hire is left in peace."""
    rules, step, packet = world.company.reminders, case.current_step, case.done(welcome.PACKET)
    ladder = [who for who in rules.ladder if who != MANAGER or case.hire.manager_email]
    if case.blocking_task:
        return
    if (asked_at := documents.asked_at(case)) and case.unsigned:
        wait = _Wait("document", asked_at, rules.every_working_days, ladder, mails="documents_")
        yield from _next(case, world, wait)
    if step is OnboardingStep.WELCOME_SENT and packet:
        since = max(packet.at, asked_at or packet.at)
        yield from _next(case, world, _Wait("signature", since, rules.every_working_days, ladder))
    elif step is OnboardingStep.IT_PROVISIONED:
        since = case.parcel.since or case.step_since
        yield from _next(case, world, _Wait("laptop", since, rules.laptop_working_days, ladder))


def _next(case: Case, world: World, wait: _Wait) -> Iterator[Job]:
    """Each is timed from the one before it, so a gap in the nudges ends in one reminder and not a burst."""
    company, facts = world.company, {"since": wait.since}
    last, days = wait.since, wait.first_after
    for rung, who in enumerate(wait.ladder):
        key = f"remind:{f'task:{wait.task.key}' if wait.task else wait.what}:{rung}"
        if (done := case.done(key)) and case.is_done(key, facts):
            last, days = done.at, company.reminders.every_working_days
            continue
        hours = case.hours(who, company)
        if who == "hire":
            run = partial(send_to_hire, case, world, f"{wait.mails}reminder", awaited=wait.what)
        elif task := wait.task:
            to = case.contact(who, company).email
            run = partial(send, case, world, "task", to=to, task=task, task_key=task.id, is_reminder=True)
        else:
            to, since = case.contact(who, company).email, hours.day_of(wait.since)
            run = partial(
                send, case, world, f"{wait.mails}staff_reminder", to=to, awaited=wait.what, since=since
            )
        when: dict[str, Any] = {"due": hours.morning(hours.day_of(last), days), "window": hours.next_open}
        for ask in _ask_first(case, world, wait, rung, when):
            yield ask
            when["due"] += _FOR_A_TURN if case.attempt(ask.key) else timedelta(0)
        label = f"Remind {_CALLED.get(who, who)} of the {wait.what}"
        yield mail_job(case, key, label, run, facts=facts, if_it_fails="skip", **when)
        return


def _ask_first(case: Case, world: World, wait: _Wait, rung: int, when: dict[str, Any]) -> Iterator[Job]:
    """Every sender gives up in the end. So before a reminder the vendor is asked, once."""
    signer = world.signer if wait.what in {"signature", "document"} and case.signing.envelope.id else None
    carrier = world.carrier if wait.what == "laptop" and case.parcel.tracker else None

    async def run(_: str) -> SignatureNews | ParcelNews | None:
        with suppress(EffectFailed, TimeoutError):  # The reminder goes out all the same.
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                if signer:
                    return await envelopes.ask(case, signer)
                if carrier:
                    return await parcel.ask(case, carrier)
        return None

    def record(news: SignatureNews | ParcelNews | None) -> None:
        if isinstance(news, SignatureNews):
            signature.apply(case, world, news)
        elif news:
            parcel.apply(case, news)

    if signer or carrier:
        label, facts = f"Ask the vendor about the {wait.what}", {"since": wait.since, "rung": rung}
        yield Call(f"ask:{wait.what}", run, record, label=label, facts=facts, if_it_fails="retry", **when)
