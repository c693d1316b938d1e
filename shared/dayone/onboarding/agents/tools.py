"""The four tools. Their docstrings are written for the model.

Those with an effect get the case and their key from the guard, and so work in no turn but their own step's.
"""

from typing import Any

from google.adk.tools.tool_context import ToolContext

from dayone.onboarding.case.parts import Parcel
from dayone.onboarding.ports import World
from dayone.onboarding.steps import plan, welcome
from dayone.onboarding.steps.accounts import account


class Tools:
    def __init__(self, world: World) -> None:
        self._world = world

    async def send_welcome_packet(self, note: str, tool_context: ToolContext) -> dict[str, Any]:
        """Mail the welcome packet. `note` is the sentences that the hire will read, written out in full."""
        state = tool_context.state
        return dict(await welcome.send(state["temp:state"], self._world, state["temp:idempotency_key"], note))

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
        return dict(await account.provide(tool_context.state["temp:state"], self._world))

    async def check_hardware_delivery(self, tool_context: ToolContext) -> dict[str, Any]:
        """Find out where the hire's laptop is. This changes nothing."""
        parcel = Parcel.model_validate(tool_context.state["parcel"])
        return {
            "hardware": tool_context.state["new_hire_details"]["hardware"],
            **parcel.model_dump(mode="json", include={"delivered_at", "detail", "estimate"}),
            "tracking_id": parcel.id,
            "is_lost_or_returned": parcel.id in parcel.failed,
        }

    async def send_day_one_schedule(
        self, note: str, tool_context: ToolContext, pages: list[str] | None = None
    ) -> dict[str, Any]:
        """Mail the plan for day one. `note` is the sentences that the hire will read, written out in full.

        `pages` are up to three keys of `handbook`, if it is given: those most useful in the hire's role.
        """
        state = tool_context.state
        return dict(await plan.send(state["temp:state"], self._world, state["temp:idempotency_key"], note))
