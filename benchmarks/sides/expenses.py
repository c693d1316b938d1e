"""What the peers' forms of the expenses example share: its reviewer, its `office` and a web server.

They are spared what our side does besides: checking each webhook's signature and body. Importing the
example costs them no time, but its part of Dayone counts in their memory.
"""

import asyncio
import json
import os
from datetime import timedelta

from aiohttp import web
from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from google.genai import types

from examples.expenses import main as example

office, MODEL = example.office, example.reviewer.model
REMINDER, DEADLINE = timedelta(days=3), timedelta(days=7)


def _end_the_turn(tool, args, tool_context, tool_response):
    """As ours does, so that each side makes one model call."""
    tool_context.actions.skip_summarization = True


async def review(claim, model, ask_manager, plugins=()):
    """The session is kept in memory, as both plugins' guides have it, and let go before the wait."""
    reviewer = LlmAgent(
        name=example.reviewer.name,
        instruction=example.reviewer.instruction,
        model=model,
        tools=[ask_manager],
        after_tool_callback=_end_the_turn,
    )
    runner = InMemoryRunner(reviewer, app_name="expenses", plugins=list(plugins))
    session = await runner.session_service.create_session(app_name="expenses", user_id="staff")
    shown = json.dumps({"amount": claim["amount"], "for": claim["purpose"]})
    async for _ in runner.run_async(
        user_id="staff", session_id=session.id, new_message=types.UserContent(shown)
    ):
        pass


async def serve(**webhooks):
    """On the workflows' own event loop, so that nothing stands between a request and the engine."""

    async def take(request):
        await webhooks[request.match_info["name"]](await request.json())
        return web.json_response({})

    app = web.Application()
    app.router.add_post("/{name}", take)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", int(os.environ["PORT"])).start()
    await asyncio.Event().wait()
