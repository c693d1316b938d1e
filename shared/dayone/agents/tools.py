"""The four tools. Their docstrings are written for the model."""

from typing import Any

from google.adk.tools.tool_context import ToolContext

from dayone.durable.retry import EffectFailed
from dayone.onboarding.case import Case
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agent_step


class Tools:
    def __init__(self, world: World) -> None:
        self._world = world

    async def send_welcome_packet(self, note: str, tool_context: ToolContext) -> dict[str, Any]:
        """Mail the welcome packet to the hire, with your personal note."""
        return await self._act("send_welcome_packet", tool_context, note=note)

    async def provision_software_accounts(
        self,
        optional_groups: list[str],
        laptop: str,
        tool_context: ToolContext,
        reasons: list[str] | None = None,
    ) -> dict[str, Any]:
        """Make the account with the role's groups, order the laptop, and propose optional groups.

        `reasons` has one short sentence for each optional group, in the same order.
        """
        picks = {"optional_groups": optional_groups, "reasons": reasons or [], "laptop": laptop}
        return await self._act("provision_software_accounts", tool_context, **picks)

    async def check_hardware_delivery(self, tool_context: ToolContext) -> dict[str, Any]:
        """Find out where the hire's laptop is. This changes nothing."""
        case = Case.load(tool_context.state.to_dict())
        return {
            "hardware": case.hire.hardware,
            "delivered_at": case.delivered_at and case.delivered_at.isoformat(),
            **case.parcel.model_dump(mode="json", include={"detail", "estimate"}),
            "tracking_id": case.parcel.id,
            "is_lost_or_returned": case.parcel.id in case.parcel.failed,
        }

    async def send_day_one_schedule(self, note: str, tool_context: ToolContext) -> dict[str, Any]:
        """Mail the plan for the first day to the hire, with your personal note."""
        return await self._act("send_day_one_schedule", tool_context, note=note)

    async def _act(self, tool: str, context: ToolContext, **args: object) -> dict[str, Any]:
        """Check the step again, act, and write the result to the state. That ends the turn."""
        context.actions.skip_summarization = True
        case = Case.load(context.state.to_dict())
        step = agent_step(case, self._world.company)
        if step is None or step.tool != tool:
            return {"failure": {"cause": f"{tool} is not allowed at {case.current_step}", "permanent": True}}
        try:
            await step.act(case, self._world, **args)
        except EffectFailed as failure:
            # Returned, because ADK would log an exception's text, and that may quote an address.
            return {"failure": vars(failure)}
        write_state(context, case)
        return {"current_step": case.current_step.value, "timeline": case.notes}


def write_state(context: ToolContext, case: Case) -> None:
    """Only the keys that changed, so that each event's delta says what it did."""
    before = context.state.to_dict()
    context.state.update(
        {key: value for key, value in case.dump().items() if (key, value) not in before.items()}
    )
