"""The three steps that an agent takes: what the model may contribute, and what code then does."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Self

from pydantic import ValidationInfo, field_validator, model_validator

from dayone.onboarding import accounts, doubts, hire_mail, logins, tasks
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.fields import Input, Prose
from dayone.onboarding.flow import FLOW, OnboardingStep
from dayone.onboarding.hire import KeptRole
from dayone.onboarding.ports import World


class Words(Input):
    note: Prose


class Picks(Input):
    """Checked against the hire's role, which is the validation context."""

    optional_groups: list[str] = []
    reasons: list[Prose] = []
    laptop: str

    @model_validator(mode="after")
    def _reasons_match(self) -> Self:
        if self.reasons and len(self.reasons) != len(self.optional_groups):
            raise ValueError("must have one reason for each group")
        return self

    @field_validator("optional_groups", "laptop")
    @classmethod
    def _role_allows(cls, value: list[str] | str, info: ValidationInfo) -> list[str] | str:
        role: KeptRole = info.context  # type: ignore[assignment]
        if not (value in role.laptops if isinstance(value, str) else set(value) <= set(role.optional_groups)):
            raise ValueError("is not allowed for the role")
        return value


def _credit(case: Case) -> dict[str, Any]:
    """Who decided, for the timeline."""
    made = case.decision
    return {"by": made.agent, "model": made.model, "tokens": made.tokens} if made else {}


async def send_welcome(case: Case, world: World, *, note: str) -> None:
    credit, sent = _credit(case), await hire_mail.send_welcome(case, world, note)
    case.move(OnboardingStep.WELCOME_SENT, world.clock())
    case.note(world.clock(), "Welcome packet sent", **credit, **sent)


async def provision(
    case: Case, world: World, *, optional_groups: list[str], reasons: list[str], laptop: str
) -> None:
    picks, credit = case.access, _credit(case)
    proposed = zip(optional_groups, reasons or ["No reason was given."] * len(optional_groups), strict=True)
    picks.proposed = {group: reason for group, reason in proposed if group not in picks.optional_groups}
    picks.laptop, groups = laptop, ", ".join(case.account.groups) or "none"
    if world.directory is None:
        login = next(logins.candidates(case.hire.name, world.company.domain))
        cause = "The account must be made by hand" + (
            ", or the rehire's old one reused" if case.earlier_ids else ""
        )
        remedy = (
            f"Make a disabled account, such as {login}, with these groups: {groups}. Then close this task."
        )
        case.note(world.clock(), f"Access chosen. Groups: {groups}", **credit)
        if tasks.CREATE_ACCOUNT.name not in case.tasks:
            case.account.settle()  # What changes from now on is owed to whoever acts on this first request.
        case.open_task(tasks.CREATE_ACCOUNT, world.clock(), cause, remedy)
    elif tasks.REUSE_ACCOUNT.name not in case.verdicts and (
        old := await accounts.earlier_account(case, world.directory)
    ):
        cause = f"This person was hired before, and has the account {old.login}"
        remedy = "Approve to reuse it, with any groups that it was given by hand. Deny to make a new one."
        case.open_task(tasks.REUSE_ACCOUNT, world.clock(), cause, remedy)
    else:
        await accounts.create(case, world, world.directory)
        case.move(OnboardingStep.IT_PROVISIONED, world.clock())
        how = (
            "found, and left as it is" if case.account.belongs_to_it else f"made, disabled. Groups: {groups}"
        )
        case.note(world.clock(), f"Account {case.hire.corporate_email} {how}", **credit)


async def send_plan(case: Case, world: World, *, note: str) -> None:
    credit, sent = _credit(case), await hire_mail.send_plan(case, world, note)
    case.move(OnboardingStep.COMPLETED, world.clock())
    case.note(world.clock(), "Day-one plan sent", **credit, **sent)


@dataclass(frozen=True)
class AgentStep:
    tool: str
    label: str
    owner: tasks.Team
    arguments: type[Input]
    act: Callable[..., Awaitable[None]]


AGENT_STEPS = {
    step.tool: step
    for step in (
        AgentStep("send_welcome_packet", "Send the welcome packet", "people_ops", Words, send_welcome),
        AgentStep("provision_software_accounts", "Make the account", "it", Picks, provision),
        AgentStep("send_day_one_schedule", "Send the day-one plan", "people_ops", Words, send_plan),
    )
}


def agent_step(case: Case, company: Company) -> AgentStep | None:
    """The step that is an agent's to take now, if any."""
    step = AGENT_STEPS.get(FLOW[case.current_step].tool or "")
    waits_for_it = case.open_task_of(tasks.CREATE_ACCOUNT) or case.open_task_of(tasks.REUSE_ACCOUNT)
    if step is None or case.cancelled_at or case.is_on_hold or waits_for_it:
        return None
    return None if step.act is send_plan and case.place(company).is_unknown else step


def advance(case: Case, world: World) -> None:
    """End a wait whose fact is on record, however early that fact came."""
    if case.cancelled_at:
        return
    now = world.clock()
    accounts.advance(case, world)
    doubts.advance(case, world)
    if case.delivered_at or case.hire.hardware != "ship":
        for kind in (tasks.PARCEL, tasks.LATE_LAPTOP):
            case.close_task(kind, now, "No parcel is awaited any more")
    while awaits := FLOW[case.current_step].awaits:
        is_needless = awaits == "hardware_delivered" and case.hire.hardware != "ship"
        if awaits not in case.arrived and not is_needless:
            break
        what = FLOW[case.current_step].next_up or ""
        case.move(case.current_step.following, now)
        case.note(
            now,
            "There is no parcel to wait for" if is_needless else f"The wait for the {what.lower()} is over",
        )
    if FLOW[case.current_step].tool == "send_day_one_schedule" and hire_mail.PLAN in case.done:
        case.move(OnboardingStep.COMPLETED, now)
        case.note(now, "The plan went out earlier, so the onboarding is complete")
    if hire_mail.PLAN in case.done and not case.is_on_hold:
        case.close_task(tasks.NOT_STARTED, now, "The plan has gone out")
