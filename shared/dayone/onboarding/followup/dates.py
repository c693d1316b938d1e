"""Who is coming, and when: the manager hears of the hire, and both hear when that changes."""

from collections.abc import Iterator
from functools import partial

from dayone.durable import Job, Json
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.notified import Expected
from dayone.onboarding.checklist import news, plan
from dayone.onboarding.checklist.desks import desk_of
from dayone.onboarding.company import Company
from dayone.onboarding.mail.sending import mail_job, send, send_to_hire
from dayone.onboarding.ports import World
from dayone.onboarding.steps.accounts.account import OPENED
from dayone.onboarding.steps.plan import PLAN

NEW_DATE = "new-date"


def settle(case: Case) -> None:
    """The packet gives the date itself."""
    if case.current_step is OnboardingStep.START:
        case.notified.hire_knows = case.hire.start_date
    if (task := case.open_task_of(tasks.DETAILS, "manager")) and task.about != case.hire.manager_key:
        case.close_task(task, "The manager's address is changed")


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
    if (
        notified.hire_knows == start
        or case.cancelled_at
        or case.attempt(PLAN)
        or case.start_has_passed(world.company)
    ):
        return
    moved, duties = _of_tasks(case, world.company, case.hire.email), plan.duties(case, world.company)
    listed = [(duties[one.key].title, one.item.due) for one in moved if one.kind == "moved"]

    def told() -> None:
        notified.hire_knows = start
        for one in moved:
            one.mark_told(is_refused=False)

    run = partial(
        send_to_hire,
        case,
        world,
        "new_date",
        before=notified.hire_knows,
        tasks=listed,
        was_open=case.done(OPENED) is not None,
    )
    facts = {"start_date": start, "number": case.times_done(NEW_DATE)}
    yield mail_job(case, NEW_DATE, "Tell the hire of the new date", run, told, facts=facts, by_hand=True)


def _to_a_manager(case: Case, world: World, to: str) -> Iterator[Job]:
    """The hire's own, or an earlier one who still expects them."""
    expecting, hire, today = case.notified.managers, case.hire, case.today(world.company)
    before = expecting.get(to)
    now = Expected.of(hire) if to == hire.manager_key and not case.cancelled_at else None
    since = today - moments.PATIENCE if case.cancelled_at else today  # A no-show is cancelled afterwards.
    if now == before or all(one.start_date < since for one in (now, before) if one):
        return
    moved, key = _of_tasks(case, world.company, to), f"manager:{desk_of(to)}"

    def told(*, is_refused: bool = False) -> None:
        expecting.pop(to, None)
        expecting.update({to: now} if now else {})
        for one in () if is_refused else moved:
            one.mark_told(is_refused=False)
        if is_refused and to == hire.manager_key:
            remedy = "Correct the manager's address, or tell them yourself. Then close this task."
            case.open_task(
                tasks.DETAILS,
                f"The manager has not heard {about}: mail to {to} is refused",
                remedy,
                subject="manager",
                about=to,
            )

    page = world.links.desk(desk_of(to))
    values: Json = {"before": before and before.start_date, "start": now and now.start_date, "tasks": moved}
    values |= {
        "page": page,
        "links": [page],
        "place": case.place(world.company),
        "is_cancelled": case.cancelled_at is not None,
    }
    about = "that the hire is not coming" if now is None else "of the change" if before else "of the hire"
    yield mail_job(
        case,
        key,
        f"Tell {to} {about}",
        partial(send, case, world, "manager", to=to, **values),
        told,
        facts={"number": case.times_done(key), "expected": now},
        if_it_fails="skip",
        otherwise=partial(told, is_refused=True),
    )
