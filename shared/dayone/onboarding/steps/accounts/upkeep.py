"""The account once it exists: opening it on the day, passing on what changes, and shutting it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from dayone.durable import Call, EffectFailed, Job
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.mail.sending import Sent
from dayone.onboarding.ports import (
    DETAILS,
    Account,
    Directory,
    ForgetsPasswords,
    SetsPasswords,
    World,
    external_id,
)
from dayone.onboarding.steps.accounts import access, account, first_sign_in, logins
from dayone.onboarding.steps.accounts.account import ACTIVATION, PASSWORD, switched

_UPDATE = "account"
CHECK = "account-check"


def settle(case: Case, world: World) -> None:
    """Note that the account has opened, and what is still to be written to it."""
    record, is_enabled = case.account, case.is_done(ACTIVATION, switched(case, active=True))
    if is_enabled and case.now >= moments.opening(case, world.company):
        record.open_for, record.belongs_to_it = case.hire.start_date, True
    access.settle(case, world.company)
    kept = world.directory.details if world.directory and not record.by_hand else DETAILS
    if case.signing.signed_at and record.aim(access.groups(case, world.company), case.hire, kept):
        case.close_task(tasks.CREATE_ACCOUNT, "Replaced, since the account has changed")


def jobs(case: Case, world: World) -> Iterator[Job]:
    """Enabling is a job apart, so that a later change of details never undoes a suspension by IT."""
    directory = None if case.account.by_hand else world.directory
    if case.account.is_handed_on:
        return
    if case.cancelled_at:
        if case.hire.corporate_email:
            yield _switch(case, directory, active=False)
        elif directory:  # No account is on record, but the record may be a restored backup.
            label = "Check that the directory has no account for this hire"
            likely = partial(logins.candidates, case.hire, world.company)
            yield replace(
                _switch(case, directory, active=False, likely=likely), label=label, if_it_fails="retry"
            )
    elif not case.hire.corporate_email or case.open_task_of(tasks.ACCOUNT_GONE):
        return
    elif case.is_on_hold and not case.is_gated("activation"):
        yield from _update(case, world, directory)
    elif case.account.is_gone and directory:
        yield from () if case.is_gated("account") else [_make_again(case, world, directory)]
    else:
        yield from _in_good_standing(case, world, directory)


def _in_good_standing(case: Case, world: World, directory: Directory | None) -> Iterator[Job]:
    record, opening = case.account, moments.opening(case, world.company)
    is_gated = case.is_gated("activation")
    is_time = not is_gated and (record.open_for == case.hire.start_date or case.now >= opening)
    if not is_time:
        yield _switch(case, directory, active=False)
    yield from _update(case, world, directory)
    enable = _switch(case, directory, active=True)
    if not is_time:
        # Until it is due, it has a key of its own: it is not held up by a disabling that fails.
        yield from () if is_gated else [replace(enable, key="opening", due=opening)]
        yield from _check(case, world, directory) if directory else ()
        return
    yield enable
    if (
        isinstance(directory, SetsPasswords)
        and not record.has_password
        and case.is_done(enable.key, enable.facts)
    ):
        yield _first_password(case, world, directory, directory)


def _switch(
    case: Case, directory: Directory | None, *, active: bool, likely: Callable[[], Iterable[str]] = tuple
) -> Call:
    label, result = ("Enable", f"enabled from {case.hire.start_date}") if active else ("Disable", "disabled")
    login = case.hire.corporate_email

    async def run(_: str) -> Account | None:
        if directory and (found := await account.find(case, directory, islice(likely(), 3))):
            await directory.set_active(found, active)
            return found
        return None

    def done() -> None:
        if not active:  # Until a later start, the hire is one who has yet to start.
            case.account.open_for, case.account.belongs_to_it = None, False
            case.account.has_password &= not isinstance(directory, ForgetsPasswords)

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
        urgent=True,
        owner=tasks.IT,
        by_hand=True,
        otherwise=done,
    )


def _update(case: Case, world: World, directory: Directory | None) -> Iterator[Job]:
    """Only what has changed is written, so whatever else IT has done to the account stands."""
    owed, hire = case.account, case.hire
    if not (changes := owed.owed(hire)):
        return

    async def run(_: str) -> Account | None:
        if directory and (found := await account.find(case, directory)):
            if owed.rewrite:
                await directory.update(found, account.profile(case, world.company), only=owed.rewrite)
            await account.regroup(directory, found, owed.regroup)
            return found
        return None

    def record(found: Account | None) -> None:
        if found:
            case.note(f"Account {found.login} updated: {changes}")
            owed.settle()
        elif directory and not owed.belongs_to_it:
            _report_gone(case)
        else:
            cause = "Update the account by hand" + (": Dayone cannot find it" if directory else "")
            remedy = f"For {hire.corporate_email}: {changes}. Then close this task."
            case.open_task(tasks.UPDATE_ACCOUNT, cause, remedy, subject=tasks.CHANGES, about=changes)

    facts = {"changes": changes, "settled": owed.settled}
    yield Call(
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
    checks = (
        moments.warning(case, world.company),
        moments.last_morning(case, case.hours(tasks.IT, world.company)),
    )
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
    cause = f"The account {case.hire.corporate_email} cannot be found in the directory"
    remedy = (
        "Close this task, and Dayone makes it again. If it was only renamed, first set its externalId "
        f"(or the field that stands for it) to {external_id(case.hire_id)}. "
        "If the hire is not coming, cancel instead."
    )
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
        return await first_sign_in.send(case, world, key, password)

    def record(sent: Sent | None = None) -> None:
        case.account.has_password = True
        if sent:
            case.note(f"Mail sent: {sent['subject']}", mail=sent)
            case.mark_done(account.OPENED, account.opening_of(case))
            first_sign_in.told(case)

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
