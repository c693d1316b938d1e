"""From `DAYONE_MODEL` to a model."""

import asyncio
import re
from collections.abc import AsyncGenerator, Awaitable
from typing import TypeVar

from google.adk.models import BaseLlm, Gemini, LLMRegistry
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from dayone.durable import TEMPLATES
from dayone.durable.adk import load_litellm, warm_up
from dayone.errors import Misconfigured

T = TypeVar("T")
MOST_TOKENS = 2048  # Of a reply, with its thinking.


class _Absent(BaseLlm):
    """An agent needs a model even where its steps' fallbacks decide. Asking this one fails."""

    cause: str = "DAYONE_MODEL is not set"

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        raise Misconfigured(self.cause)
        yield  # Only the errors of a generator reach ADK's callbacks.


class _BriefGemini(Gemini):
    """Left to itself, Gemini may think for longer than a call may take."""

    def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        config = llm_request.config
        config.max_output_tokens = config.max_output_tokens or MOST_TOKENS
        config.thinking_config = config.thinking_config or little_thinking(self.model)
        return super().generate_content_async(llm_request, stream)


def little_thinking(name: str) -> types.ThinkingConfig | None:
    """Each generation refuses what it does not know. Lite models think less than this unless asked."""
    found = re.search(r"gemini-(\d+(?:\.\d+)?)-(?:pro|flash)(?!.*(?:lite|image|tts|audio|live))", name)
    if not found or float(found[1]) < 2.5:
        return None
    if float(found[1]) < 3:
        return types.ThinkingConfig(thinking_budget=512)
    return types.ThinkingConfig(thinking_level=types.ThinkingLevel.LOW)


def named(name: str) -> BaseLlm:
    if name == TEMPLATES:
        return _Absent(model=name)
    if "/" in name and not name.startswith(("projects/", "apigee/")):
        try:
            load_litellm()
        except ImportError:
            cause = (
                f"{name} needs Dayone's `models` extra, which is not installed: run `uv sync --extra models`"
            )
            return _Absent(model=name, cause=cause)
    try:
        kind = LLMRegistry.resolve(name)
        if kind is Gemini and ":" not in name:
            return _BriefGemini(model=name)
        return LLMRegistry.new_llm(name)
    except (ImportError, ValueError):
        cause = f"no model is called {name}: DAYONE_MODEL takes gemini-..., or PROVIDER/MODEL as in LiteLLM"
        return _Absent(model=name, cause=cause)


async def within(seconds: float, model: BaseLlm, work: Awaitable[T]) -> T:
    """The time starts once the model's client is ready."""
    warm_up(model)
    return await asyncio.wait_for(work, seconds)


async def ping(name: str, seconds: float) -> None:
    model = named(name)
    question = types.Content(role="user", parts=[types.Part(text="Reply with: ok")])

    async def ask() -> None:
        async for _ in model.generate_content_async(LlmRequest(model=name, contents=[question])):
            pass

    try:
        await within(seconds, model, ask())
    except TimeoutError:
        raise Misconfigured(f"{name} gave no answer in {seconds:g} seconds (DAYONE_MODEL_SECONDS)") from None
