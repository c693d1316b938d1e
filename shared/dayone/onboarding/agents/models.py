"""From `DAYONE_MODEL` to a model."""

from collections.abc import AsyncGenerator

from google.adk.models import BaseLlm, LLMRegistry
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types

from dayone.durable import TEMPLATES


class _Absent(BaseLlm):
    """An agent needs a model even where its steps' fallbacks decide. Asking this one fails."""

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        model = LLMRegistry.new_llm(self.model)  # It raises the cause.
        async for response in model.generate_content_async(llm_request):
            yield response


def named(name: str) -> BaseLlm:
    try:
        return _Absent(model=name) if name == TEMPLATES else LLMRegistry.new_llm(name)
    except (ImportError, ValueError):
        return _Absent(model=name)


async def ping(name: str) -> None:
    question = types.Content(role="user", parts=[types.Part(text="Reply with: ok")])
    async for _ in named(name).generate_content_async(LlmRequest(model=name, contents=[question])):
        pass
