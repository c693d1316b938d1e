"""Telling other systems, and staff's chat room, what has happened."""

from collections.abc import Iterator
from datetime import datetime

from dayone.durable import Call, Job, digest
from dayone.onboarding.case import Case, moments
from dayone.onboarding.followup import risks
from dayone.onboarding.ports import Alerts, Follower, World

_ANNOUNCE = "announce"


def settle(case: Case, world: World) -> None:
    if world.follower is None:
        case.outbox.clear()


def jobs(case: Case, world: World) -> Iterator[Job]:
    if world.follower and case.outbox:
        yield _next_webhook(case, world.follower)
    if world.alerts:
        yield from _alerts(case, world, world.alerts)


def awaits_a_turn(case: Case) -> bool:
    """Whether the next webhook was put off before it could be tried."""
    attempt = case.attempt(_ANNOUNCE)
    return attempt is not None and not attempt.count


def _next_webhook(case: Case, follower: Follower) -> Job:
    """One at a time, so that they arrive in order."""

    async def run(_: str) -> None:
        await follower.tell(f"msg_{digest(case.outbox[0])}", case.outbox[0])

    def drop(_: None = None) -> None:
        del case.outbox[0]

    return Call(
        _ANNOUNCE,
        run,
        drop,
        label="Send an outgoing webhook",
        facts={"number": case.times_done(_ANNOUNCE)},
        if_it_fails="skip",
        otherwise=drop,
    )


def _alerts(case: Case, world: World, alerts: Alerts) -> Iterator[Job]:
    """A room has more readers than a mailbox, so it is told who and whose, and never a blocker's cause."""

    def alert(key: str, since: datetime, text: str) -> Call:
        async def run(_: str) -> None:
            await alerts.alert(text, world.links.console(case.hire_id))

        return Call(
            f"alert:{key}",
            run,
            label="Alert staff's chat room",
            facts={"since": since, "text": text},
            due=since,
            if_it_fails="skip",
        )

    name = case.hire.name
    for task in case.open_tasks.values():
        if task.blocks:
            owner = case.contact(task.owner, world.company).name
            yield alert(task.key, task.opened_at, f"The onboarding of {name} is blocked, for {owner}.")
    if (what := risks.to_warn_of(case, world.company)) and not case.is_on_hold:
        yield alert(
            "risk", moments.warning(case, world.company), f"{name} starts on {case.hire.start_date}. {what}."
        )
