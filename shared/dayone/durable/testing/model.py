"""A model that follows a script."""

from collections.abc import AsyncGenerator
from typing import Any

from google.adk.models import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from dayone.durable.adk import call, reply

Line = tuple[str, dict[str, Any]] | str | Exception


class ScriptedModel(BaseLlm):
    """Each line is a tool's name and its arguments, a text, or an exception to raise.

    A turn goes through the calls of the tools that it is offered, in order. So one script serves every
    step, and a turn that starts again after a crash gets the same answers.
    `requests` has what it was asked.
    """

    model: str = "scripted"
    script: list[Line]
    requests: list[LlmRequest] = []

    def __init__(self, *script: Line) -> None:
        super().__init__(script=list(script))  # type: ignore[call-arg]

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        self.requests.append(llm_request)
        answered = sum(
            bool(part.function_response) for one in llm_request.contents for part in one.parts or []
        )
        lines = [
            line for line in self.script if not isinstance(line, tuple) or line[0] in llm_request.tools_dict
        ]
        line = lines[min(answered, len(lines) - 1)] if lines else "The script has no line for this step."
        if isinstance(line, Exception):
            raise line
        yield reply(types.Part(text=line)) if isinstance(line, str) else call(*line)
