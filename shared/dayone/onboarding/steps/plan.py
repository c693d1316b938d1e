"""The plan for day one: sent once by the coordinator, and again by code if its facts change."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial

from dayone.durable import Facts, Job
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.meetings import Meeting
from dayone.onboarding.mail.sending import Sent, mail_job, send_to_hire
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda, turns
from dayone.onboarding.steps.calendar import calendar_file

PLAN = "send_day_one_schedule"


async def send(case: Case, world: World, key: str, note: str | None = None) -> Sent:
    is_late = case.current_step is OnboardingStep.IT_PROVISIONED and case.now >= _last_call(
        case, world.company
    )
    first, *later = agenda.days(case, world.company)
    return await send_to_hire(
        case,
        world,
        "day_one",
        key,
        note=note or turns.standard_note(case, world, PLAN),
        attachments=[calendar_file(case, world, case.times_done(PLAN))],
        slots=first.slots,
        later_days=later,
        links=[slot.link for day in (first, *later) for slot in day.slots if slot.link],
        is_update=case.done(PLAN) is not None,
        laptop_is_late=is_late,
        is_gated=case.is_gated("activation"),
    )


def _last_call(case: Case, company: Company) -> datetime:
    return moments.last_morning(case, case.place(company).hours)


def _facts(case: Case, company: Company) -> Facts:
    place = case.place(company)
    return case.hire.model_dump(
        include={"email", "start_date", "manager_name", "hardware", "corporate_email"}
    ) | {
        "zone": place.zone.key,
        "address": place.office and place.office.address,
        "agenda": sorted(map(_said, agenda.meetings(case, company))),
        "hosts": sorted((slot.start.time(), slot.host) for slot in agenda.week(case, company) if slot.host),
    }


def _said(meeting: Meeting) -> tuple[object, ...]:
    """Keys that are not set add nothing, so the digest is the one stored before those keys existed."""
    more = meeting.model_dump(include={"day", "room", "link"}, exclude_defaults=True)
    return meeting.at, meeting.minutes, translate(meeting.title, "en"), *more.items()


def settle(case: Case) -> None:
    if case.done(PLAN) and case.current_step is OnboardingStep.HARDWARE_DELIVERED:
        case.move(OnboardingStep.COMPLETED)
        case.note("The plan went out earlier, so the onboarding is complete")
    if case.done(PLAN) and not case.is_gated("activation"):
        case.close_task(tasks.NOT_STARTED, "The plan has gone out")


def jobs(case: Case, world: World) -> Iterator[Job]:
    company, step = world.company, case.current_step
    if not step.reached(OnboardingStep.IT_PROVISIONED) or case.place(company).is_unknown:
        return
    facts, run = _facts(case, company), partial(send, case, world)
    if case.done(PLAN):
        _, end = agenda.span(case, company)
        is_over = case.account.open_for == case.hire.start_date and case.now >= end
        is_ahead = any(slot.end > case.now for slot in agenda.week(case, company))
        if is_ahead or (case.hire.start_date >= case.today(company) and not is_over):
            yield mail_job(case, PLAN, "Send the updated plan", run, facts=facts)
    elif step is OnboardingStep.HARDWARE_DELIVERED:
        yield turns.mail_step(case, world, "Send the day-one plan", facts, said="Day-one plan sent")
    else:
        due = _last_call(case, company)
        yield mail_job(case, PLAN, "Send the plan, if the laptop is late", run, facts=facts, due=due)
