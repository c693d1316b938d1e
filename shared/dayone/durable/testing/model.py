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

    Each request uses up the first line that fits it, passing over calls of tools that are not on offer.
    Once none is left, the last that fits is said again. `requests` has what it was asked.
    """

    model: str = "scripted"
    script: list[Line]
    requests: list[LlmRequest] = []
    used: set[int] = set()

    def __init__(self, *script: Line) -> None:
        super().__init__(script=list(script))  # type: ignore[call-arg]

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        self.requests.append(llm_request)
        fitting = [
            number
            for number, line in enumerate(self.script)
            if not isinstance(line, tuple) or line[0] in llm_request.tools_dict
        ]
        chosen = [number for number in fitting if number not in self.used][:1] or fitting[-1:]
        self.used.update(chosen)
        line = self.script[chosen[0]] if chosen else "The script has no line for this step."
        if isinstance(line, Exception):
            raise line
        yield reply(types.Part(text=line)) if isinstance(line, str) else call(*line)
