"""One call of a model in chat, on a throwaway session."""

from google.adk.agents import LlmAgent, RunConfig
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.genai import types

from dayone.durable.adk import NO_CONTENT_IN_SPANS


async def turn(agent: LlmAgent, text: str) -> str:
    """What it said last, which is nothing if a tool ended the turn."""
    runner = Runner(
        app_name="chat", agent=agent, session_service=InMemorySessionService(), auto_create_session=True
    )
    events = runner.run_async(
        user_id="chat",
        session_id="chat",
        new_message=types.Content(role="user", parts=[types.Part(text=text)]),
        run_config=RunConfig(max_llm_calls=1, telemetry=NO_CONTENT_IN_SPANS),
    )
    last = [event async for event in events][-1]
    # Gemini's reply has no error code if it is cut off after some words.
    if last.error_code or not last.content or last.finish_reason is types.FinishReason.MAX_TOKENS:
        raise RuntimeError(f"The model gave no whole answer: {last.error_code or last.finish_reason}")
    return "".join(part.text or "" for part in last.content.parts or [] if not part.thought)
