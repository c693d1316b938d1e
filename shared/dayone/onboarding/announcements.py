"""Telling other systems, and staff's chat room, what has happened."""

from collections.abc import Iterator

from dayone.onboarding import moments, risks
from dayone.onboarding.case import Case
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.ports import Alerts, Follower, World


def jobs(case: Case, world: World) -> Iterator[Job]:
    if world.follower and case.outbox:
        yield _next_webhook(case, world, world.follower)
    if world.alerts:
        yield from _alerts(case, world, world.alerts)


def _next_webhook(case: Case, world: World, follower: Follower) -> Job:
    """One at a time, so that they arrive in order."""

    def drop() -> None:
        del case.outbox[0]

    async def run() -> None:
        await follower.tell(f"msg_{digest(case.outbox[0])}", case.outbox[0])
        drop()

    return Job("announce", "Send an outgoing webhook", world.clock(), run, skip=drop)


def _alerts(case: Case, world: World, alerts: Alerts) -> Iterator[Job]:
    """A room has more readers than a mailbox, so it is told who and whose, and never a blocker's cause."""
    name, now = case.hire.name, world.clock()
    wanted = [
        (
            f"alert:{task.key}",
            task.opened_at,
            now,
            f"The onboarding of {name} is blocked, for {case.contact(task.owner, world.company).name}.",
        )
        for task in case.open_tasks.values()
        if task.blocks
    ]
    if (what := risks.missing(case)) and not case.is_on_hold:
        due = moments.warning(case, world.company)
        wanted.append(("alert:risk", due, due, f"{name} starts on {case.hire.start_date}. {what}."))
    for key, since, due, text in wanted:
        effect = Effect(case, world, key, digest(since, text))

        async def run(effect: Effect = effect, text: str = text) -> None:
            await alerts.alert(text, world.links.console(case.hire_id))
            effect.mark_done()

        if effect.is_stale:
            yield Job(key, "Alert staff's chat room", due, run, skip=effect.mark_done)
