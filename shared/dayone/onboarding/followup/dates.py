"""Who is coming, and when: the manager hears of the hire, and both hear when that changes."""

from collections.abc import Iterator
from functools import partial

from dayone.durable import Job, Json
from dayone.onboarding.case import Case
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.checklist import news, plan
from dayone.onboarding.checklist.desks import desk_of
from dayone.onboarding.company import Company
from dayone.onboarding.mail.sending import mail_job, send, send_to_hire
from dayone.onboarding.ports import World
from dayone.onboarding.steps.plan import PLAN

_HIRE = "new-date"


def settle(case: Case) -> None:
    """The packet and the plan give the date themselves."""
    if case.current_step is OnboardingStep.START or case.done(PLAN):
        case.notified.hire_knows = case.hire.start_date


def jobs(case: Case, world: World) -> Iterator[Job]:
    if case.current_step is not OnboardingStep.START and (case.cancelled_at or not case.is_on_hold):
        yield from _to_the_hire(case, world)
        for to in dict.fromkeys([*case.notified.managers, case.hire.manager_key]):
            if to and case.hire.is_someone_else(to):
                yield from _to_a_manager(case, world, to)


def _of_tasks(case: Case, company: Company, to: str) -> list[news.News]:
    """What the same change does to this person's tasks goes in the same mail."""
    theirs = (one for one in news.owed(case, company) if one.to.casefold() == to.casefold())
    return [one for one in theirs if one.kind in {"moved", "withdrawn"}]


def _to_the_hire(case: Case, world: World) -> Iterator[Job]:
    notified, start = case.notified, case.hire.start_date
    if notified.hire_knows == start or case.cancelled_at or start < case.today(world.company):
        return
    moved, duties = _of_tasks(case, world.company, case.hire.email), plan.duties(case, world.company)
    tasks = [(duties[one.key].title, one.item.due) for one in moved if one.kind == "moved"]

    def told() -> None:
        notified.hire_knows = start
        for one in moved:
            one.mark_told(is_refused=False)

    run = partial(send_to_hire, case, world, "new_date", before=notified.hire_knows, tasks=tasks)
    facts = {"start_date": start, "number": case.times_done(_HIRE)}
    yield mail_job(case, _HIRE, "Tell the hire of the new date", run, told, facts=facts, if_it_fails="skip")


def _to_a_manager(case: Case, world: World, to: str) -> Iterator[Job]:
    """The hire's own, or an earlier one who still expects them."""
    expecting, hire = case.notified.managers, case.hire
    before = expecting.get(to)
    start = hire.start_date if to == hire.manager_key and not case.cancelled_at else None
    if start == before or max(one for one in (start, before) if one) < case.today(world.company):
        return
    moved, key = _of_tasks(case, world.company, to), f"manager:{desk_of(to)}"

    def told() -> None:
        expecting.pop(to, None)
        expecting.update({to: start} if start else {})
        for one in moved:
            one.mark_told(is_refused=False)

    page = world.links.desk(desk_of(to))
    values: Json = {"before": before, "start": start, "tasks": moved, "page": page, "links": [page]}
    values |= {"place": case.place(world.company), "is_cancelled": case.cancelled_at is not None}
    about = "that the hire is not coming" if start is None else "of the new date" if before else "of the hire"
    run, facts = (
        partial(send, case, world, "manager", to=to, **values),
        {"number": case.times_done(key), "start_date": start},
    )
    yield mail_job(case, key, f"Tell {to} {about}", run, told, facts=facts, if_it_fails="skip")
