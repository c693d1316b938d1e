"""The coordinator in staff's chat. It only picks a tool: code runs it, and writes the answer.

So it is told nothing of any hire, and no name or task's text can instruct it.
"""

import json
from collections.abc import Collection
from typing import Any, Literal

from google.adk.agents import LlmAgent
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext

from dayone.durable import Json
from dayone.durable.adk import reject_error
from dayone.onboarding.agents import talk
from dayone.onboarding.agents.chat_choices import Topic, Which
from dayone.onboarding.agents.question import Answer, Question
from dayone.onboarding.hire import Hire
from dayone.onboarding.ports import World

NO_TOOL = "none"
_RULES = "Staff write about onboarding. Call the tool that fits, or say no. Dates are YYYY-MM-DD.\n"

_DETAILS = tuple(field for field in Hire.model_fields if field != "corporate_email")
Changeable = Literal[_DETAILS]  # type: ignore[valid-type]


def list_hires(which: Which) -> None:
    """List new hires."""


def look_up(topic: Topic) -> None:
    """Tell about one hire."""


def propose_new_hire(
    name: str,
    email: str,
    start_date: str,
    role: str = "",
    country: str = "",
    employment: str = "",
    given_name: str = "",
    family_name: str = "",
) -> None:
    """Add a hire. Give only what you were told. country is two letters."""


def propose_change(field: Changeable, value: str) -> None:
    """Change one detail. hardware is ship, pickup or none."""


def propose_cancelling() -> None:
    """Cancel the hire."""


_TOOLS = (list_hires, look_up, propose_new_hire, propose_change, propose_cancelling)


async def choose(question: Question, world: World, offered: Collection[str]) -> Answer:
    """The `reply` is the name of the first tool that it called, and `kept` has the arguments, unchecked."""
    model = world.coordinator().canonical_model
    calls: list[Answer] = []

    def note(tool: BaseTool, args: Json, tool_context: ToolContext) -> Json:
        tool_context.actions.skip_summarization = True
        calls.append(Answer(tool.name, model.model, kept=args))
        return {"result": "noted"}

    data = json.dumps(
        question.facts | {"earlier": [turn["message"] for turn in question.earlier]}, ensure_ascii=False
    )
    tools: list[Any] = [tool for tool in _TOOLS if tool.__name__ in offered]
    agent = LlmAgent(
        name="onboarding_coordinator",
        model=model,
        instruction=lambda _: _RULES + data,
        tools=tools,
        before_tool_callback=note,
        on_model_error_callback=reject_error,
    )
    await talk.turn(agent, question.text)
    return next((call for call in calls if call.reply in offered), Answer(NO_TOOL, model.model))
