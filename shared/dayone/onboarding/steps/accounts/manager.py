"""A manager who is not in the directory holds up no account, but IT hears of it."""

from collections.abc import Iterator

from dayone.durable import Call, Job
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.ports import LinksManagers, World

_MANAGER = "manager"


def jobs(case: Case, world: World) -> Iterator[Job]:
    directory, hire = world.directory, case.hire
    if not (case.account.id and hire.corporate_email and isinstance(directory, LinksManagers)):
        return
    email = hire.manager_address

    async def run(_: str) -> bool:
        return not email or await directory.knows(email)

    def record(is_fine: bool) -> None:
        if is_fine:
            case.close_task(case.task(tasks.UPDATE_ACCOUNT, _MANAGER), "No longer needed")
        else:
            cause = f"The account has no manager, since {email} matches no single user in the directory"
            remedy = (
                f"Set the manager of {hire.corporate_email} by hand, and close this task. "
                "If the address is wrong, have People Ops correct it instead. Nothing waits."
            )
            case.open_task(tasks.UPDATE_ACCOUNT, cause, remedy, subject=_MANAGER, about=email)

    yield Call(
        "account-manager",
        run,
        record,
        label="Check that the manager is in the directory",
        facts={"manager": email, "account": case.account.id},
        if_it_fails="retry",
    )
