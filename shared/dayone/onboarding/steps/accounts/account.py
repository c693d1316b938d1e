"""Making the hire's account. `upkeep` has what happens to it afterwards."""

from collections.abc import Iterable, Iterator
from typing import Self, TypedDict

from pydantic import ValidationInfo, field_validator, model_validator

from dayone.durable import EffectFailed, Facts, Input, Job
from dayone.onboarding import naming
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.company import Company
from dayone.onboarding.fields import Prose
from dayone.onboarding.hire import KeptRole
from dayone.onboarding.ports import Account, Directory, Profile, World, external_id
from dayone.onboarding.steps import turns
from dayone.onboarding.steps.accounts import logins, spelling

PROVISION = "provision_software_accounts"
ACTIVATION = "activation"
OPENED = "account-open"
PASSWORD = "password"  # noqa: S105 - a job's key


class _Picks(Input):
    """Checked against the hire's role, which is the validation context."""

    optional_groups: list[str] = []
    reasons: list[Prose] | None = None
    laptop: str

    @field_validator("optional_groups", "laptop")
    @classmethod
    def _role_allows(cls, value: list[str] | str, info: ValidationInfo) -> list[str] | str:
        role: KeptRole = info.context  # type: ignore[assignment]
        if not (value in role.choices if isinstance(value, str) else set(value) <= set(role.optional_groups)):
            raise ValueError("is not allowed for the role")
        return value

    @model_validator(mode="after")
    def _reasons_match(self) -> Self:
        if self.reasons and len(self.reasons) != len(self.optional_groups):
            raise ValueError("must have one reason for each group")
        return self


class _NoLogin(EffectFailed):
    pass


class Provided(TypedDict, total=False):
    """The account that was `made`, a rehire's `old` login, `no_login`, or none if there is no directory."""

    made: tuple[str, str, bool]
    old: str
    no_login: bool


def profile(case: Case, company: Company) -> Profile:
    hire, place = case.hire, case.place(company)
    name, (given, family) = naming.spoken(hire.name), hire.name_parts
    return Profile(
        external_id(case.hire_id),
        name,
        given or None,
        family,
        hire.role,
        hire.department,
        hire.manager_email,
        place.office.name if place.office else None,
        place.country,
    )


def switched(case: Case, *, active: bool) -> Facts:
    """A cancellation is a fact of its own: IT may have enabled the account without Dayone."""
    told_date = case.hire.start_date if case.account.by_hand and active else None
    return {"active": active, "told_date": told_date, "cancelled_at": case.cancelled_at}


def opening_of(case: Case) -> Facts:
    """The hire hears once of each time that the account opens."""
    return {"opening": case.times_done(ACTIVATION)}


async def find(case: Case, directory: Directory, likely: Iterable[str] = ()) -> Account | None:
    """Not every directory can search by our id, so it is also given logins that the account may have."""
    reused = case.account.earlier_login if case.account.reuse else None
    known = Account(case.account.id, case.hire.corporate_email or reused or "") if case.account.id else None
    for one in [known, *(Account("", login) for login in dict.fromkeys([*case.account.tried, *likely]))]:
        if account := await directory.find(external_id(case.hire_id), one):
            return account
    return None


async def _earlier(case: Case, directory: Directory) -> Account | None:
    known = Account(case.account.id, case.account.earlier_login or "") if case.account.id else None
    for hire_id in reversed(case.earlier_ids):
        if account := await directory.find(external_id(hire_id), known):
            return account
    return None


async def regroup(directory: Directory, account: Account, changes: dict[str, bool]) -> None:
    for group, joins in sorted(changes.items(), key=lambda change: change[1]):
        await (directory.join if joins else directory.leave)(account, group)


async def create(case: Case, world: World, directory: Directory) -> Account:
    """Make the account, disabled and in its groups. It is safe to repeat from any point."""
    wanted, told = profile(case, world.company), case.hire.corporate_email
    if case.account.reuse and (old := await _earlier(case, directory)):
        await directory.set_active(old, False)
        await directory.update(old, wanted)
    for login in [*filter(None, [told]), *logins.candidates(case.hire, world.company), None]:
        # Looked up before and after every login: a clash may be our own earlier call, whose reply was lost.
        if account := await find(case, directory):
            if not account.is_active:
                await directory.update(account, wanted)
            break
        if login and (account := await directory.create(login, wanted)):
            break
    else:
        raise _NoLogin("Every login for this name is taken", permanent=True)
    if not account.is_active:
        await regroup(directory, account, case.account.regroup | dict.fromkeys(case.account.groups, True))
    return account


def record(case: Case, made: Account) -> None:
    """The account now exists. One that is found open, as after a restore, is IT's already."""
    account, is_open = case.account, made.is_active
    case.hire.corporate_email, account.id = made.login, made.id or account.id
    account.tried = []
    account.is_gone, account.belongs_to_it, account.has_password = False, is_open, is_open
    account.open_for = case.hire.start_date if is_open else None
    case.mark_done(ACTIVATION, switched(case, active=is_open))
    if is_open:
        case.mark_done(OPENED, opening_of(case))


async def provide(case: Case, world: World) -> Provided:
    if world.directory is None:
        return {}
    if case.account.reuse is None and (old := await _earlier(case, world.directory)):
        return {"old": old.login}
    try:
        made = await create(case, world, world.directory)
    except _NoLogin:
        if case.hire.login or case.hire.needs_spelling:
            return {"no_login": True}
        raise
    return {"made": (made.id, made.login, made.is_active)}


def before_another_login(case: Case, company: Company) -> None:
    """A search can lag, so an account that a lost call made under the earlier login is looked for by that."""
    if case.attempt(PROVISION):
        case.account.tried = sorted({*case.account.tried, *logins.candidates(case.hire, company)[:1]})
    case.account.offered_spelling = None
    case.close_task(tasks.CREATE_ACCOUNT, "Replaced, since the account has changed")


def settle(case: Case) -> None:
    spelling.settle(case)
    if case.open_task_of(tasks.CREATE_ACCOUNT) and case.is_gated("account"):
        case.close_task(tasks.CREATE_ACCOUNT, "Withdrawn, until a gate is passed")
        remedy = (
            "You will be asked again. If you have made it already, keep it disabled. Then close this task."
        )
        case.open_task(tasks.SWITCH_ACCOUNT, "Do not make the account yet: it waits for a gate", remedy)


def jobs(case: Case, world: World) -> Iterator[Job]:
    waits_for_it = any(
        map(case.open_task_of, (tasks.CREATE_ACCOUNT, tasks.REUSE_ACCOUNT, tasks.SPELLING, tasks.LOGIN_TAKEN))
    )
    if case.current_step is OnboardingStep.DOCUMENTS_SIGNED and not (
        waits_for_it or case.is_gated("account")
    ):
        role = case.role(world.company)
        yield turns.agent_step(
            case,
            world,
            "Make the account",
            {"optional_groups": role.optional_groups, "laptops": role.choices},
            facts={"number": case.times_done(PROVISION)},
            choices={"optional_groups": role.optional_groups, "laptop": role.choices},
            check=lambda args: _Picks.model_validate(args, context=role).model_dump(exclude_none=True),
            fallback={"optional_groups": [], "laptop": role.choices[0]},
            record=lambda result: _provided(case, world, result),
            owner=tasks.IT,
        )


def _provided(case: Case, world: World, result: Provided) -> None:
    decision, access, credit = case.decision(PROVISION), case.access, turns.credit(case, PROVISION)
    picks = _Picks.model_construct(**(decision and decision.args) or {})
    proposed = zip(
        picks.optional_groups,
        picks.reasons or ["No reason was given."] * len(picks.optional_groups),
        strict=True,
    )
    access.proposed = {group: reason for group, reason in proposed if group not in access.optional_groups}
    access.laptop, groups = picks.laptop, ", ".join(case.account.groups) or "none"
    if "made" in result:
        record(case, made := Account(*result["made"]))
        case.account.settle()
        case.move(OnboardingStep.IT_PROVISIONED)
        how = "found, and left as it is" if made.is_active else f"made, disabled. Groups: {groups}"
        case.note(f"Account {made.login} {how}", **credit)
    elif "old" in result:
        remedy = "Approve to reuse it, with any groups that it was given by hand. Deny to make a new one."
        case.open_task(
            tasks.REUSE_ACCOUNT, f"This person was hired before, and has the account {result['old']}", remedy
        )
    elif "no_login" in result or case.hire.needs_spelling:
        spelling.ask(case, world.company)
    else:
        case.note(f"Access chosen. Groups: {groups}", **credit)
        if not case.task(tasks.CREATE_ACCOUNT):
            case.account.settle()  # What changes from now on is owed to whoever acts on this first request.
        login = logins.candidates(case.hire, world.company)[0]
        cause = "The account must be made by hand" + (
            ", or the rehire's old one reused" if case.earlier_ids else ""
        )
        which = "called" if case.hire.login else "such as"
        remedy = (
            f"Make a disabled account, {which} {login}, with these groups: {groups}. Then close this task."
        )
        case.open_task(tasks.CREATE_ACCOUNT, cause, remedy)
