"""The account once it exists: opening it on the day, passing on what changes, and shutting it."""

from collections.abc import Iterator
from dataclasses import replace

from dayone.durable import Call, EffectFailed, Job
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.mail.sending import Sent, send_to_hire
from dayone.onboarding.ports import Account, Directory, SetsPasswords, World
from dayone.onboarding.steps import access, account
from dayone.onboarding.steps.account import ACTIVATION, PASSWORD, switched

_UPDATE = "account"
CHECK = "account-check"


def settle(case: Case, world: World) -> None:
    """Note that the account has opened, and what is still to be written to it."""
    record, is_enabled = case.account, case.is_done(ACTIVATION, switched(case, active=True))
    if is_enabled and case.now >= moments.opening(case, world.company):
        record.open_for, record.belongs_to_it = case.hire.start_date, True
    access.settle(case, world.company)
    if case.signing.signed_at and record.aim(access.groups(case, world.company), case.hire):
        case.close_task(tasks.CREATE_ACCOUNT, "Replaced, since the account has changed")


def jobs(case: Case, world: World) -> Iterator[Job]:
    """Enabling is a job apart, so that a later change of details never undoes a suspension by IT."""
    directory = None if case.account.by_hand else world.directory
    if case.cancelled_at:
        # The directory is asked even if no account is on record: the record may be a restored backup.
        if case.hire.corporate_email or directory:
            yield _switch(case, directory, active=False)
    elif not case.hire.corporate_email or case.is_on_hold or case.open_task_of(tasks.ACCOUNT_GONE):
        return
    elif case.account.is_gone and directory:
        yield _make_again(case, world, directory)
    else:
        yield from _in_good_standing(case, world, directory)


def _in_good_standing(case: Case, world: World, directory: Directory | None) -> Iterator[Job]:
    record, opening = case.account, moments.opening(case, world.company)
    is_time = record.open_for == case.hire.start_date or case.now >= opening
    if not is_time:
        yield _switch(case, directory, active=False)
    if record.regroup or record.rewrite:
        yield _update(case, directory)
    enable = _switch(case, directory, active=True)
    if not is_time:
        # Until it is due, it has a key of its own: it is not held up by a disabling that fails.
        yield replace(enable, key="opening", due=opening)
        yield from _check(case, world, directory) if directory else ()
        return
    yield enable
    if (
        isinstance(directory, SetsPasswords)
        and not record.has_password
        and case.is_done(enable.key, enable.facts)
    ):
        yield _first_password(case, world, directory, directory)


def _switch(case: Case, directory: Directory | None, *, active: bool) -> Job:
    label, result = ("Enable", f"enabled from {case.hire.start_date}") if active else ("Disable", "disabled")
    login = case.hire.corporate_email

    async def run(_: str) -> Account | None:
        if directory and (found := await account.find(case, directory)):
            await directory.set_active(found, active)
            return found
        return None

    def done() -> None:
        case.account.open_for = case.account.open_for if active else None

    def record(found: Account | None) -> None:
        done()
        if found:
            case.note(f"Account {found.login} is {result}")
        elif directory and active:
            _report_gone(case)
        elif login:
            cause = f"{label} by hand" + (": Dayone cannot find the account" if directory else "")
            remedy = f"See that {login} is {result}. Then close this task."
            case.open_task(tasks.SWITCH_ACCOUNT, cause, remedy, about=str(case.times_done(ACTIVATION)))

    facts = switched(case, active=active)
    return Call(
        ACTIVATION,
        run,
        record,
        label=f"{label} the account",
        facts=facts,
        owner=tasks.IT,
        by_hand=True,
        otherwise=done,
    )


def _update(case: Case, directory: Directory | None) -> Job:
    """Only what has changed is written, so whatever else IT has done to the account stands."""
    owed, hire, number = case.account, case.hire, case.times_done(_UPDATE)
    changes = "; ".join(
        [
            *(f"{field} is {getattr(hire, field) or 'empty'}" for field in owed.rewrite),
            *(f"{'in' if joins else 'not in'} the group {group}" for group, joins in owed.regroup.items()),
        ]
    )

    async def run(_: str) -> Account | None:
        if directory and (found := await account.find(case, directory)):
            if owed.rewrite:
                await directory.update(found, account.profile(case), only=owed.rewrite)
            await account.regroup(directory, found, owed.regroup)
            return found
        return None

    def record(found: Account | None) -> None:
        if found:
            case.note(f"Account {found.login} updated: {changes}")
        elif directory and not owed.belongs_to_it:
            return _report_gone(case)
        else:
            cause = "Update the account by hand" + (": Dayone cannot find it" if directory else "")
            remedy = f"For {hire.corporate_email}: {changes}. Then close this task."
            case.open_task(tasks.UPDATE_ACCOUNT, cause, remedy, subject=str(number))
        return owed.settle()

    facts = {"changes": changes, "number": number}
    return Call(
        _UPDATE,
        run,
        record,
        label="Update the account",
        facts=facts,
        owner=tasks.IT,
        by_hand=True,
        otherwise=owed.settle,
    )


def _check(case: Case, world: World, directory: Directory) -> Iterator[Job]:
    """Someone may tidy away an account that lies disabled for weeks."""

    def record(found: Account | None) -> None:
        if found is None:
            _report_gone(case)

    seen_at = max(done.at for key in (ACTIVATION, CHECK) if (done := case.done(key)))
    checks = (moments.warning(case, world.company), moments.last_morning(case, world.company.hours(tasks.IT)))
    if due := min((moment for moment in checks if moment > seen_at), default=None):
        yield Call(
            CHECK,
            lambda _: account.find(case, directory),
            record,
            label="Check that the account is still there",
            facts={"due": due},
            due=due,
            if_it_fails="retry",
        )


def _report_gone(case: Case) -> None:
    case.account.is_gone = True
    cause = f"The account {case.hire.corporate_email} is no longer in the directory"
    remedy = "Close this task, and Dayone makes it again. If the hire is not coming, cancel instead."
    case.open_task(tasks.ACCOUNT_GONE, cause, remedy)


def _make_again(case: Case, world: World, directory: Directory) -> Job:
    def record(made: Account) -> None:
        account.record(case, made)
        case.account.settle()
        case.note(f"Account {made.login} made again")

    facts = {"number": case.times_done("remake")}
    label = "Make the account again"
    return Call(
        "remake",
        lambda _: account.create(case, world, directory),
        record,
        label=label,
        facts=facts,
        owner=tasks.IT,
    )


def _first_password(case: Case, world: World, directory: Directory, passwords: SetsPasswords) -> Job:
    """It is set and mailed once, when the account opens, so that it lies in no mailbox for weeks."""

    async def run(key: str) -> Sent:
        if (found := await account.find(case, directory)) is None:
            raise EffectFailed("The account is no longer in the directory", permanent=True)
        password = world.links.first_password(case)
        await passwords.set_password(found, password)
        return await send_to_hire(case, world, "password", key, password=password)

    def record(sent: Sent | None = None) -> None:
        case.account.has_password = True
        if sent:
            case.note(f"Mail sent: {sent['subject']}", mail=sent)

    facts = {"number": case.times_done(PASSWORD)}
    return Call(
        PASSWORD,
        run,
        record,
        label="Send the first password",
        facts=facts,
        owner=tasks.IT,
        by_hand=True,
        otherwise=record,
    )
