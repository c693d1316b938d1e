"""`onboarding_coordinator` and its sub-agent `it_agent`. They hold no state, so they are built once."""

from typing import Any

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models import BaseLlm
from google.genai import types

from dayone.onboarding.agents.tools import Tools
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.ports import World

IT_AGENT = "it_agent"

_NOTE = (
    "Write two or three warm, specific sentences in the language given, as plain text. The mail adds the "
    "greeting, dates, links and signature, so write none of them. Invent no facts."
)
_TASKS = {
    OnboardingStep.START: f"Call send_welcome_packet with a note that welcomes the hire. {_NOTE}",
    OnboardingStep.DOCUMENTS_SIGNED: (
        "Call provision_software_accounts. Pick a laptop from `laptops`, and propose from `optional_groups` "
        "only those that the role and department clearly need, with a reason for each. A person decides."
    ),
    OnboardingStep.HARDWARE_DELIVERED: f"Call send_day_one_schedule with a note about the first day. {_NOTE}",
}
_WAITING = "Nothing is yours to do now. Say where the onboarding stands; only recorded events move it on."


def build_coordinator(model: BaseLlm, world: World) -> LlmAgent:
    def instruction(context: ReadonlyContext) -> str:
        """The step adds its facts. This is a function, so that `{braces}` in the company's name stay text."""
        step = context.state["current_step"]
        where = f"You onboard a new hire at {world.company.name}. current_step is {step}."
        return f"{where}\n{_TASKS.get(step, _WAITING)}"

    tools = Tools(world)
    shared: dict[str, Any] = {"model": model, "instruction": instruction, "include_contents": "none"}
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
        before_agent_callback=_hand_over,
        **shared,
    )


def _hand_over(callback_context: CallbackContext) -> types.Content | None:
    """The state says whose turn it is, so handing over costs no model call."""
    if callback_context.state["current_step"] != OnboardingStep.DOCUMENTS_SIGNED:
        return None
    callback_context.actions.transfer_to_agent = IT_AGENT
    return types.Content(role="model", parts=[])
