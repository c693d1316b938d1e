"""The hire's account: making it, opening it on the day, and passing on what changes."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from dayone.durable.retry import EffectFailed
from dayone.onboarding import access, logins, moments, tasks
from dayone.onboarding.case import Case
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.ports import Account, Directory, Profile, SetsPasswords, World, external_id

ACTIVATION = "activation"
DETAILS = "account"
CHECK = "account-check"
PASSWORD = "password"  # noqa: S105 - a job's key
MUST_HAPPEN = {ACTIVATION, "opening", DETAILS, PASSWORD}


def profile(case: Case) -> Profile:
    hire = case.hire
    given_name, _, family_name = hire.name.rpartition(" ")
    return Profile(
        external_id(case.hire_id), hire.name, given_name or None, family_name, hire.role, hire.department
    )


def advance(case: Case, world: World) -> None:
    """Note that the account has opened, and what is still to be written to it."""
    account, is_due = case.account, world.clock() >= moments.opening(case, world.company)
    if is_due and case.hire.corporate_email and not _activation(case, world, active=True).is_stale:
        account.open_for, account.belongs_to_it = case.hire.start_date, True
    access.advance(case, world)
    if case.signed_at and account.aim(access.groups(case, world.company), case.hire):
        case.close_task(tasks.CREATE_ACCOUNT, world.clock(), "Replaced, since the account has changed")


async def _find(case: Case, directory: Directory) -> Account | None:
    login = case.hire.corporate_email
    known = Account(case.account.id, login or "") if case.account.id else None
    return await directory.find(external_id(case.hire_id), known)


async def earlier_account(case: Case, directory: Directory) -> Account | None:
    known = Account(case.account.id, case.account.earlier_login or "") if case.account.id else None
    for hire_id in reversed(case.earlier_ids):
        if account := await directory.find(external_id(hire_id), known):
            return account
    return None


async def create(case: Case, world: World, directory: Directory) -> None:
    """Make the account, disabled and in its groups. It is safe to repeat from any point."""
    wanted, told = profile(case), case.hire.corporate_email
    if case.verdicts.get(tasks.REUSE_ACCOUNT.name) and (old := await earlier_account(case, directory)):
        await directory.set_active(old, False)
        await directory.update(old, wanted)
    for login in [*filter(None, [told]), *logins.candidates(case.hire.name, world.company.domain)]:
        # Looked up before every login: a clash may be our own earlier call, whose reply was lost.
        if account := await _find(case, directory):
            if not account.is_active:
                await directory.update(account, wanted)
            break
        if account := await directory.create(login, wanted):
            break
    else:
        raise EffectFailed("Every login for this name is taken", permanent=True)
    if not account.is_active:
        await _regroup(directory, account, case.account.regroup | dict.fromkeys(case.account.groups, True))
    case.account.id = account.id
    case.account.settle()
    record(case, world, account.login, is_open=account.is_active)


def record(case: Case, world: World, login: str, *, is_open: bool = False) -> None:
    """The account now exists. One that is found open, as after a restore, is IT's already."""
    case.hire.corporate_email = login
    case.account.is_gone, case.account.belongs_to_it = False, is_open
    case.account.open_for = case.hire.start_date if is_open else None
    _activation(case, world, active=is_open).mark_done()
    if is_open:
        Effect(case, world, PASSWORD, "").mark_done()


async def _regroup(directory: Directory, account: Account, changes: dict[str, bool]) -> None:
    for group, joins in sorted(changes.items(), key=lambda change: change[1]):
        await (directory.join if joins else directory.leave)(account, group)


def _activation(case: Case, world: World, *, active: bool) -> Effect:
    """A cancellation is a fact of its own: IT may have enabled the account without Dayone."""
    told_date = case.hire.start_date if case.account.by_hand and active else None
    return Effect(case, world, ACTIVATION, digest(active, told_date, case.cancelled_at))


def jobs(case: Case, world: World) -> Iterator[Job]:
    """Enabling is a job apart, so that a later change of details never undoes a suspension by IT."""
    now, account, directory = world.clock(), case.account, None if case.account.by_hand else world.directory
    if case.cancelled_at:
        # The directory is asked even if no account is on record: the record may be a restored backup.
        if (case.hire.corporate_email or directory) and _activation(case, world, active=False).is_stale:
            yield _switch(case, world, directory, now, active=False)
    elif not case.hire.corporate_email or case.is_on_hold or case.open_task_of(tasks.ACCOUNT_GONE):
        return
    elif account.is_gone and directory:
        yield _make_again(case, world, directory)
    else:
        yield from _upkeep(case, world, directory)


def _upkeep(case: Case, world: World, directory: Directory | None) -> Iterator[Job]:
    now, opening = world.clock(), moments.opening(case, world.company)
    is_time = case.account.open_for == case.hire.start_date or now >= opening
    is_stale = _activation(case, world, active=is_time).is_stale
    if is_stale and not is_time:
        yield _switch(case, world, directory, now, active=False)
    if case.account.regroup or case.account.rewrite:
        yield _update(case, world, directory)
    if not is_time:
        # Until it is due, it has a key of its own: it is not held up by a disabling that fails.
        yield replace(_switch(case, world, directory, opening, active=True), key="opening")
        yield from _check(case, world, directory) if directory else ()
    elif is_stale:
        yield _switch(case, world, directory, now, active=True)
    elif isinstance(directory, SetsPasswords) and PASSWORD not in case.done:
        yield _first_password(case, world, directory, directory)


def _switch(case: Case, world: World, directory: Directory | None, due: datetime, *, active: bool) -> Job:
    label, result = ("Enable", f"enabled from {case.hire.start_date}") if active else ("Disable", "disabled")
    effect, login = _activation(case, world, active=active), case.hire.corporate_email

    def done() -> None:
        effect.mark_done()
        case.account.open_for = case.account.open_for if active else None

    async def run() -> None:
        if directory and (account := await _find(case, directory)):
            await directory.set_active(account, active)
            case.note(world.clock(), f"Account {account.login} is {result}")
        elif directory and active:
            return _report_gone(case, world)
        elif login:
            cause = f"{label} by hand" + (": Dayone cannot find the account" if directory else "")
            remedy = f"See that {login} is {result}. Then close this task."
            case.open_task(tasks.SWITCH_ACCOUNT, world.clock(), cause, remedy, about=effect.facts)
        return done()

    return Job(effect.key, f"{label} the account", due, run, "it", facts=effect.facts, by_hand=done)


def _update(case: Case, world: World, directory: Directory | None) -> Job:
    """Only what has changed is written, so whatever else IT has done to the account stands."""
    pending, hire = case.account, case.hire
    changes = [
        *(f"{field} is {getattr(hire, field) or 'empty'}" for field in pending.rewrite),
        *(f"{'in' if joins else 'not in'} the group {group}" for group, joins in pending.regroup.items()),
    ]
    effect, described = Effect(case, world, DETAILS, digest(changes)), "; ".join(changes)

    def done() -> None:
        effect.mark_done()
        pending.settle()

    async def run() -> None:
        if directory and (account := await _find(case, directory)):
            if pending.rewrite:
                await directory.update(account, profile(case), only=pending.rewrite)
            await _regroup(directory, account, pending.regroup)
            case.note(world.clock(), f"Account {account.login} updated: {described}")
        elif directory and not pending.belongs_to_it:
            return _report_gone(case, world)
        else:
            cause = "Update the account by hand" + (": Dayone cannot find it" if directory else "")
            remedy = f"For {hire.corporate_email}: {described}. Then close this task."
            case.open_task(tasks.UPDATE_ACCOUNT, world.clock(), cause, remedy, subject=str(effect.times_done))
        return done()

    return Job(DETAILS, "Update the account", world.clock(), run, "it", facts=effect.facts, by_hand=done)


def _check(case: Case, world: World, directory: Directory) -> Iterator[Job]:
    """Someone may tidy away an account that lies disabled for weeks."""
    company = world.company

    async def run() -> None:
        if await _find(case, directory) is None:
            _report_gone(case, world)
        Effect(case, world, CHECK, "").mark_done()

    seen_at = max(case.done[key].at for key in (ACTIVATION, CHECK) if key in case.done)
    checks = (moments.warning(case, company), moments.last_morning(case, company.hours("it")))
    if due := min((moment for moment in checks if moment > seen_at), default=None):
        yield Job(CHECK, "Check that the account is still there", due, run)


def _report_gone(case: Case, world: World) -> None:
    case.account.is_gone = True
    cause = f"The account {case.hire.corporate_email} is no longer in the directory"
    remedy = "Close this task, and Dayone makes it again. If the hire is not coming, cancel instead."
    case.open_task(tasks.ACCOUNT_GONE, world.clock(), cause, remedy)


def _make_again(case: Case, world: World, directory: Directory) -> Job:
    async def run() -> None:
        case.done.pop(PASSWORD, None)
        await create(case, world, directory)
        case.note(world.clock(), f"Account {case.hire.corporate_email} made again")

    return Job("remake", "Make the account again", world.clock(), run, "it")


def _first_password(case: Case, world: World, directory: Directory, passwords: SetsPasswords) -> Job:
    """It is set and mailed once, when the account opens, so that it lies in no mailbox for weeks."""
    effect = Effect(case, world, PASSWORD, "")

    async def send() -> dict[str, Any]:
        if (account := await _find(case, directory)) is None:
            raise EffectFailed("The account is no longer in the directory", permanent=True)
        password = world.links.first_password(case)
        await passwords.set_password(account, password)
        return await effect.mail_hire("password", password=password)

    return effect.job("Send the first password", send, owner="it", by_hand=effect.mark_done)
