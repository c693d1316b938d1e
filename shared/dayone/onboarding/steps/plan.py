"""The plan for day one: sent once by the coordinator, and again by code if its facts change."""

from collections.abc import Iterator
from functools import partial

from dayone.durable import Facts, Job
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.meetings import Meeting
from dayone.onboarding.mail.sending import Sent, mail_job, send_to_hire
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda, calendar, personal, turns
from dayone.onboarding.steps.accounts import first_sign_in

PLAN = "send_day_one_schedule"


async def send(case: Case, world: World, key: str, note: str | None = None) -> Sent:
    """Nobody is asked to what is over. Once day one is, the mail has only the rest of the week."""
    company, place = world.company, case.place(world.company)
    is_late = case.current_step is OnboardingStep.IT_PROVISIONED and case.now >= moments.last_call(
        case, company
    )
    first, *later = (
        agenda.Day(day.date, [slot for slot in day.slots if slot.end > case.now])
        for day in agenda.days(case, company)
    )
    is_over, entry = agenda.is_over(case, company), calendar.day_one(case, world)
    invitation = calendar.file(case, company, "REQUEST", [(entry, case.times_done(PLAN))], case.hire.email)
    own = personal_part(case, company)
    page_links = {page.key: world.links.handbook(case, page.key) for page in own.pages}
    meeting_links = [entry.link, *(slot.link for day in (first, *later) for slot in day.slots)]
    return await send_to_hire(
        case,
        world,
        "first_week" if is_over else "day_one",
        key,
        note=note or turns.standard_note(case, world, PLAN),
        attachments=[] if is_over else [invitation],
        personal=own,
        page_links=page_links,
        slots=first.slots,
        later_days=[day for day in later if day.slots],
        online_link=entry.link,
        own_start=entry.start.astimezone(place.zone),
        start=entry.start.astimezone(place.meeting_zone),
        links=[*filter(None, meeting_links), *page_links.values()],
        is_update=case.done(PLAN) is not None,
        laptop_is_late=is_late,
        is_gated=case.is_gated("activation"),
        is_open=first_sign_in.is_open(case, company),
    )


def personal_part(case: Case, company: Company) -> personal.Personal:
    """The model's picks are in its decision, so an updated plan and the portal name the same pages."""
    made = case.decision(PLAN)
    return personal.of(case, company, (made and made.args and made.args.get("pages")) or [])


def _sent(case: Case, world: World, *, is_first: bool) -> None:
    case.notified.hire_knows = case.hire.start_date
    if not agenda.is_over(case, world.company):
        case.notified.day_one = calendar.day_one(case, world)
    elif is_first:
        remedy = (
            "The hire has been told that you will be in touch. Agree on a first day and move the start date "
            "to it, and they get a plan. If they have started already, close this task."
        )
        cause = "The start date passed before the plan could go out"
        case.open_task(tasks.MISSED_START, cause, remedy, about=str(case.hire.start_date))


def _facts(case: Case, company: Company) -> Facts:
    place = case.place(company)
    people = {"buddy": personal.buddy(case), "from_manager": personal.from_manager(case, company)}
    return case.hire.model_dump(
        include={"email", "start_date", "manager_name", "hardware", "corporate_email"}
    ) | {
        **({} if agenda.is_over(case, company) else people),  # The mail for the rest of the week has neither.
        "zone": place.meeting_zone.key,
        "online_link": company.online_link if place.is_remote else None,
        "address": place.office and place.office.address,
        "agenda": sorted(map(_said, agenda.meetings(case, company))),
        "hosts": sorted((slot.start.time(), slot.host) for slot in agenda.week(case, company) if slot.host),
    }


def _said(meeting: Meeting) -> tuple[object, ...]:
    """Keys that are not set add nothing, so the digest is the one stored before those keys existed."""
    more = meeting.model_dump(include={"day", "room", "link"}, exclude_defaults=True)
    return meeting.at, meeting.minutes, translate(meeting.title, "en"), *more.items()


def settle(case: Case, company: Company) -> None:
    if case.hire.corporate_email and not case.account.belongs_to_it:
        is_remote = case.place(company).is_remote
        is_ahead = is_remote and not agenda.is_over(case, company)
        case.notified.lacks_link = is_ahead and not agenda.first_link(case, company)
    if (missed := case.open_task_of(tasks.MISSED_START)) and missed.about != str(case.hire.start_date):
        case.close_task(missed, "The start date has moved")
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
    then = partial(_sent, case, world, is_first=not case.done(PLAN))
    if case.done(PLAN):
        if not agenda.is_over(case, company) or any(
            slot.end > case.now for slot in agenda.week(case, company)
        ):
            yield mail_job(case, PLAN, "Send the updated plan", run, then, facts=facts)
    elif step is OnboardingStep.HARDWARE_DELIVERED:
        titles = {page.key: page.title for page in personal.candidates(case, company)}
        yield turns.mail_step(
            case,
            world,
            "Send the day-one plan",
            facts,
            said="Day-one plan sent",
            then=then,
            shown={"handbook": titles or None},
            choices={"pages": list(titles)} if titles else None,
            check=partial(personal.checked, list(titles)),
        )
    else:
        due = moments.last_call(case, company)
        yield mail_job(case, PLAN, "Send the plan, if the laptop is late", run, then, facts=facts, due=due)
