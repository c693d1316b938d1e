"""The baseline: ADK's long-running recipe at its plainest, as one function with a path for each event.

It is not handicapped. It is asynchronous, so its pool and its Gemini client last between requests,
its tools have no effects, and it checks no signature.
"""

import importlib
import os
from functools import cache

import functions_framework.aio
from google.adk.agents import Agent
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService
from google.adk.tools import ToolContext
from google.genai import types
from starlette.responses import JSONResponse


def send_welcome_packet(note: str, tool_context: ToolContext) -> dict:
    """Mail the welcome packet to the hire, with your personal note."""
    tool_context.state["current_step"] = "WELCOME_SENT"
    return {"status": "sent"}


def provision_software_accounts(optional_groups: list[str], laptop: str, tool_context: ToolContext) -> dict:
    """Make the hire's account with the role's groups and your optional ones, and order the laptop."""
    tool_context.state["current_step"] = "IT_PROVISIONED"
    return {"status": "made"}


def check_hardware_delivery(tool_context: ToolContext) -> dict:
    """Find out where the hire's laptop is."""
    return {"step": tool_context.state["current_step"]}


def send_day_one_schedule(note: str, tool_context: ToolContext) -> dict:
    """Mail the plan for the first day to the hire, with your personal note."""
    tool_context.state["current_step"] = "COMPLETED"
    return {"status": "sent"}


STATE = "current_step is {current_step}. The hire: {new_hire_details}."
coordinator = Agent(
    name="onboarding_coordinator",
    model=os.environ["DAYONE_MODEL"],
    instruction=f"You onboard a new hire. {STATE} At START send the welcome packet. At DOCUMENTS_SIGNED "
    "hand over to it_agent. At HARDWARE_DELIVERED send the schedule. Otherwise wait.",
    tools=[send_welcome_packet, check_hardware_delivery, send_day_one_schedule],
    sub_agents=[
        Agent(
            name="it_agent",
            description="Makes the hire's account.",
            instruction=f"You are IT. {STATE} Make the account, then hand back to the coordinator.",
            tools=[provision_software_accounts],
        )
    ],
)
STEPS = {
    "hire_created": "START",
    "document_signed": "DOCUMENTS_SIGNED",
    "hardware_delivered": "HARDWARE_DELIVERED",
}


@cache
def sessions():
    if "WITH_CONNECTOR" in os.environ:
        importlib.import_module("google.cloud.sql.connector")
    return DatabaseSessionService(
        os.environ["DAYONE_DATABASE_URL"].replace("postgresql:", "postgresql+asyncpg:")
    )


@functions_framework.aio.http
async def recipe(request):
    event, body = request.url.path.strip("/"), await request.json()
    ids = {"user_id": body["hire_id"], "session_id": body["hire_id"]}
    if event == "hire_created":
        await sessions().create_session(app_name="recipe", state={"new_hire_details": body}, **ids)
    step = None
    async for result in Runner(app_name="recipe", agent=coordinator, session_service=sessions()).run_async(
        new_message=types.Content(role="user", parts=[types.Part(text=f"Resume: {event}.")]),
        state_delta={"current_step": STEPS[event]},
        **ids,
    ):
        step = result.actions.state_delta.get("current_step", step)
    return JSONResponse({"current_step": step})
