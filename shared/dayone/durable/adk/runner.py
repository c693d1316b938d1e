"""One agent turn, on a `Runner` that lives for that turn only."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Any

from google.adk.agents import BaseAgent, RunConfig
from google.adk.agents.run_config import ToolThreadPoolConfig
from google.adk.apps import App
from google.adk.runners import Runner
from google.genai import types

from dayone.durable.adk.guard import MOST_LOOKUPS, NO_CONTENT_IN_SPANS, Guard
from dayone.durable.adk.sessions import LeasedSessionService
from dayone.durable.adk.turn import Turn
from dayone.durable.engine.failures import ModelFailed
from dayone.durable.storage.lease import Lease

# A plain tool runs in a thread, so that the time limit holds and other cases go on.
_THREADS = ToolThreadPoolConfig(max_workers=16)

# ADK advises a cache for agents that can transfer, as each transfer resends the history. A step has none.
logging.getLogger("google_adk.google.adk.runners").addFilter(
    lambda record: "no context_cache_config" not in str(record.msg)
)


async def take(turn: Turn[Any], lease: Lease, once_decided: Callable[[], Awaitable[None]]) -> None:
    """Run the turn, adding its events to the lease. It raises unless the effect was carried out."""
    agent = turn.step.agent
    app = App(
        name=turn.workflow.name,
        root_agent=agent if isinstance(agent, BaseAgent) else agent(),
        plugins=[Guard(lambda _: turn, once_decided)],
    )
    events = Runner(app=app, session_service=LeasedSessionService(app.name, lease)).run_async(
        user_id=lease.case_id,
        session_id=lease.case_id,
        new_message=types.Content(role="user", parts=[types.Part(text="Take the current step.")]),
        run_config=RunConfig(
            max_llm_calls=MOST_LOOKUPS + 1, telemetry=NO_CONTENT_IN_SPANS, tool_thread_pool_config=_THREADS
        ),
    )
    async with aclosing(events):
        problems = [event.error_message async for event in events]
    if turn.error:
        raise turn.error
    if not turn.is_done:
        raise ModelFailed((problems and problems[-1]) or "it gave no call", busy_for=turn.busy_for)
