"""The welcome packet and the day-one plan: sent once by an agent, and again by code if their facts change."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from dayone.onboarding import moments, plan, tasks
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company, Place, translate
from dayone.onboarding.flow import OnboardingStep
from dayone.onboarding.hire import Hire
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.ports import World

WELCOME = "welcome"
PLAN = "plan"


def _welcome(case: Case, world: World) -> Effect:
    return Effect(case, world, WELCOME, digest(case.hire.email, case.packets))


def _plan(case: Case, world: World) -> Effect:
    return Effect(case, world, PLAN, plan_facts(case.hire, case.place(world.company), world.company))


def plan_facts(hire: Hire, place: Place, company: Company) -> str:
    where = (place.zone.key, place.office and place.office.address)
    agenda = sorted((one.at, one.minutes, translate(one.title, "en")) for one in company.agenda)
    return digest(
        hire.email, hire.start_date, hire.manager_name, hire.hardware, hire.corporate_email, where, agenda
    )


async def send_welcome(case: Case, world: World, note: str | None = None) -> dict[str, Any]:
    note = note or _standard_note(case, world, "send_welcome_packet")
    return await _welcome(case, world).mail_hire("welcome", note=note, signed=case.signed_at is not None)


async def send_plan(case: Case, world: World, note: str | None = None) -> dict[str, Any]:
    company, effect = world.company, _plan(case, world)
    return await effect.mail_hire(
        "day_one",
        note=note or _standard_note(case, world, "send_day_one_schedule"),
        attachment=plan.calendar_file(case, world, effect.times_done),
        slots=plan.slots(case, company),
        is_update=effect.times_done > 0,
        laptop_is_late=case.current_step is OnboardingStep.IT_PROVISIONED
        and world.clock() >= _last_call(case, world),
    )


def _last_call(case: Case, world: World) -> datetime:
    return moments.last_morning(case, case.place(world.company).hours)


def _standard_note(case: Case, world: World, tool: str) -> str:
    return world.letters.render(tool, case.place(world.company).language)[0]


def jobs(case: Case, world: World) -> Iterator[Job]:
    place, step = case.place(world.company), case.current_step
    is_ahead = case.hire.start_date >= place.hours.day_of(world.clock())
    has_begun = case.account.open_for == case.hire.start_date and world.clock() >= plan.end(
        case, world.company
    )
    welcome, day_one = _welcome(case, world), _plan(case, world)
    if welcome.times_done and welcome.is_stale and (is_ahead or step is not OnboardingStep.COMPLETED):
        yield welcome.job("Send the packet again", lambda: send_welcome(case, world), owner="people_ops")
    if day_one.times_done and day_one.is_stale and is_ahead and not has_begun and not place.is_unknown:
        yield day_one.job("Send the updated plan", lambda: send_plan(case, world), owner="people_ops")

    if case.link_wanted_at and (link := Effect(case, world, "link", digest(case.link_wanted_at))).is_stale:
        yield link.job("Send a new link", lambda: link.mail_hire("link"), skip=link.mark_done)
    if step is OnboardingStep.IT_PROVISIONED:
        yield from _if_the_laptop_is_late(case, world, day_one)


def _if_the_laptop_is_late(case: Case, world: World, day_one: Effect) -> Iterator[Job]:
    due, loan = (
        _last_call(case, world),
        Effect(case, world, tasks.LATE_LAPTOP.name, digest(case.hire.start_date)),
    )

    async def ask_for_a_loan() -> None:
        remedy = "Have a loan laptop ready for the first day. The delivery closes this task."
        case.open_task(tasks.LATE_LAPTOP, world.clock(), "The laptop has not arrived", remedy)
        loan.mark_done()

    if loan.is_stale:
        yield Job(loan.key, "Ask IT for a loan laptop, if this one is late", due, ask_for_a_loan)
    if not day_one.times_done and not case.place(world.company).is_unknown:
        yield day_one.job(
            "Send the plan, if the laptop is late", lambda: send_plan(case, world), due, owner="people_ops"
        )
