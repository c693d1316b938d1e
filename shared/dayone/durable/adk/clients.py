"""What differs between the clients of models: what they load late, and how they fail."""

import importlib
import os
import re
from contextlib import suppress

from google.adk.models import BaseLlm

from dayone.errors import Misconfigured

BUSY = 429
# Otherwise LiteLLM fetches tables from the internet, and reads any `.env`, as it is imported.
_LITELLM = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
}


def load_litellm() -> None:
    for name, value in _LITELLM.items():
        os.environ.setdefault(name, value)
    vars(importlib.import_module("litellm"))["suppress_debug_info"] = True  # It prints on every error.
    importlib.import_module("openai.resources")


def warm_up(model: BaseLlm) -> None:
    """Do what a first call would do before it sends anything, so that no time limit pays for it."""
    with suppress(Exception):  # The call itself meets the same error, and reports it.
        if hasattr(model, "llm_client"):
            load_litellm()
        getattr(model, "api_client", None)


def status(error: Exception) -> int | None:
    codes = (getattr(error, name, None) for name in ("code", "status_code"))
    return next((code for code in codes if isinstance(code, int)), None)


def cause(error: Exception) -> str:
    """An error's own text can quote the prompt, so only its kind is kept."""
    if isinstance(error, Misconfigured):
        return str(error)
    if isinstance(error, ValueError) and "API key" in str(error):
        return "it has no API key: set GOOGLE_API_KEY, or GOOGLE_GENAI_USE_VERTEXAI"
    kind, code = type(error).__name__, status(error)
    if not code:
        return f"it raised {kind}"
    # LiteLLM gives a status even where nothing answered.
    return (
        f"it answered {code}" if type(error).__module__.startswith("google") else f"it raised {kind} ({code})"
    )


def retry_after(error: Exception) -> float:
    """The seconds that a provider asks for: Gemini in its reply's `RetryInfo`, and others in a header."""
    headers = getattr(error, "litellm_response_headers", None) or getattr(
        getattr(error, "response", None), "headers", {}
    )
    told = f"{getattr(error, 'details', '')} retryDelay {headers.get('retry-after', '')}"
    found = re.search(r"retryDelay\W+(\d{1,9}(\.\d+)?)(s|$)", told)
    return float(found[1]) if found else 0
