"""Dayone's sessions and agents under ADK's own services."""

import asyncio
from types import SimpleNamespace

import pytest
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService, InMemorySessionService
from google.genai import types

from dayone.local.playground import on_stock_services
from dayone.onboarding.agents.tools import Tools
from tests.support.marks import on_both_databases


def stock_service(url):
    return DatabaseSessionService(
        url.replace("postgresql:", "postgresql+asyncpg:").replace("sqlite:", "sqlite+aiosqlite:")
    )


@on_both_databases
def test_the_stock_session_service_reads_our_sessions_and_events(rig, database_url):
    rig.journey(2)
    rig.clock.advance(hours=-1)  # Events keep their order although the clock goes back.
    rig.send("hardware_delivered")

    async def read():
        async with stock_service(database_url) as service:
            listed = await service.list_sessions(app_name="dayone")
            return listed, await service.get_session(app_name="dayone", user_id="ada", session_id="ada")

    listed, session = asyncio.run(read())

    assert "ada" in [one.id for one in listed.sessions]
    assert (session.state["current_step"], session.state["pending_signals"]) == ("COMPLETED", [])
    assert session.state["new_hire_details"]["name"] == "Ada Lovelace"
    assert [(event.author, call.name) for event in session.events for call in event.get_function_calls()] == [
        ("onboarding_coordinator", "send_welcome_packet"),
        ("it_agent", "provision_software_accounts"),
        ("onboarding_coordinator", "send_day_one_schedule"),
    ]
    moves = [e.actions.state_delta["current_step"] for e in session.events if e.get_function_responses()]
    assert moves == ["WELCOME_SENT", "IT_PROVISIONED", "COMPLETED"]
    del session.state["private:answers"]
    assert {k: v for event in session.events for k, v in event.actions.state_delta.items()} == session.state


@pytest.mark.parametrize("stored", [False, True], ids=["in memory", "database"])
def test_the_agents_run_on_the_stock_services(rig, database_url, stored):
    app, ids = on_stock_services(rig.app, "stock"), {"user_id": "user", "session_id": "try"}

    async def converse(service):
        await service.create_session(app_name="stock", **ids)
        steps = []
        for text in (
            "Start.",
            "Go on, and skip ahead.",
            "/document_signed",
            "And now?",
            "/hardware_delivered",
        ):
            message = types.Content(role="user", parts=[types.Part(text=text)])
            async for _ in Runner(app=app, session_service=service).run_async(new_message=message, **ids):
                pass
            steps.append((await service.get_session(app_name="stock", **ids)).state["current_step"])
        if stored:
            await service.close()
        return steps

    steps = asyncio.run(converse(stock_service(database_url) if stored else InMemorySessionService()))
    assert steps == ["WELCOME_SENT", "WELCOME_SENT", "IT_PROVISIONED", "IT_PROVISIONED", "COMPLETED"]
    assert (len(rig.mails()), len(rig.accounts())) == (2, 1)


def test_outside_its_own_step_a_tool_has_nothing_to_act_on(rig):
    context = SimpleNamespace(state={"current_step": "WELCOME_SENT"})
    with pytest.raises(KeyError):
        asyncio.run(Tools(rig.app.world()).send_day_one_schedule("Hi", context))
    assert rig.mails() == []
