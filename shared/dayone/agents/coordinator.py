"""`onboarding_coordinator` and its sub-agent `it_agent`. They hold no state, so they are built once."""

from typing import Any

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models import BaseLlm
from google.genai import types

from dayone.agents.guard import Guard, reject_error
from dayone.agents.tools import Tools
from dayone.onboarding.case import Case
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agent_step

IT_AGENT = "it_agent"


def build_coordinator(model: BaseLlm, world: World) -> LlmAgent:
    tools, guard = Tools(world), Guard(world.company, model.model)
    shared: dict[str, Any] = {
        "model": model,
        "instruction": guard.instruction,
        "include_contents": "none",
        "before_model_callback": guard.before_model,
        "after_model_callback": guard.after_model,
        "on_model_error_callback": reject_error,
    }
    it_agent = LlmAgent(
        name=IT_AGENT,
        description="Makes the hire's account and picks the laptop.",
        tools=[tools.provision_software_accounts],
        # With no way back, ADK starts every later turn at the coordinator again.
        disallow_transfer_to_parent=True,
        disallow_transfer_to_peers=True,
        **shared,
    )
    return LlmAgent(
        name="onboarding_coordinator",
        description="Takes a new hire from the welcome packet to the first day.",
        tools=[tools.send_welcome_packet, tools.check_hardware_delivery, tools.send_day_one_schedule],
        sub_agents=[it_agent],
        before_agent_callback=lambda callback_context: _hand_over(callback_context, world),
        **shared,
    )


def _hand_over(callback_context: CallbackContext, world: World) -> types.Content | None:
    """The state says whose turn it is, so handing over costs no model call."""
    step = agent_step(Case.load(callback_context.state.to_dict()), world.company)
    if step is None or step.owner != "it":
        return None
    callback_context.actions.transfer_to_agent = IT_AGENT
    return types.Content(role="model", parts=[])
