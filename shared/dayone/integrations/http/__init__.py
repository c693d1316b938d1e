"""HTTP for the integrations: tokens, turns, and one reading of what a failure means."""

import asyncio
import base64
import time
from collections.abc import Awaitable, Callable, Container
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from dayone.durable import EffectFailed, Json, take_turn
from dayone.errors import Misconfigured
from dayone.integrations.http.recent import Recent
from dayone.settings import is_loopback

if TYPE_CHECKING:
    import httpx

    from dayone.integrations.http.transport import Transport

__all__ = ["DIRECTORY_CALLS", "Api", "Recent", "Tokens", "basic_auth", "body_of", "checked_url"]

DIRECTORY_CALLS = 48  # At once, so that a slow directory still opens a large cohort in one nudge.
_PASSING = {408, 409, 412, 425, 429}


def checked_url(url: str, setting: str) -> str:
    parts = urlsplit(url)
    if not (parts.scheme == "https" and parts.hostname) and not (
        parts.scheme == "http" and is_loopback(parts.hostname)
    ):
        raise Misconfigured(f"{setting} must start with https://, or with http:// on loopback")
    return url.rstrip("/")


def basic_auth(user: str, password: str = "") -> dict[str, str]:
    return {"Authorization": "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()}


def body_of(response: "httpx.Response") -> Json:
    """Empty unless it is a JSON object: a refusal may come from a proxy, as a page."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


class Tokens:
    """An OAuth access token that renews itself. `fetch` returns the token endpoint's reply."""

    def __init__(self, fetch: Callable[[], Awaitable[Json]]) -> None:
        self._fetch, self._token, self._renew_at = fetch, "", 0.0
        self._locks = WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock]()

    async def get(self, *, refused: str | None = None) -> str:
        lock = self._locks.setdefault(asyncio.get_running_loop(), asyncio.Lock())
        async with lock:  # One fetch serves all.
            if time.monotonic() >= self._renew_at or refused == self._token:
                reply = await self._fetch()
                self._token = reply["access_token"]
                self._renew_at = time.monotonic() + int(reply["expires_in"]) * 0.9
            return self._token


class Api:
    """`name` is how the system is called in a cause that staff read: "The directory".

    `explain` reads a vendor's refusal where its status says too little. With `None`, the status decides.
    `at_once` is how many jobs of a nudge may call it at a time.
    """

    def __init__(
        self,
        name: str,
        base_url: str,
        headers: dict[str, str] | None = None,
        *,
        tokens: Tokens | None = None,
        explain: Callable[["httpx.Response"], EffectFailed | None] = lambda response: None,
        at_once: int = 8,
    ) -> None:
        self._name, self._base_url, self._headers = name, base_url, {"Accept": "*/*", **(headers or {})}
        self._tokens, self._explain, self._at_once = tokens, explain, at_once

    @cached_property
    def _transport(self) -> "Transport":
        from dayone.integrations.http.transport import Transport

        return Transport(self._name, self._base_url)

    async def call(
        self, method: str, path: str, *, accept: Container[int] = (), **options: Any
    ) -> "httpx.Response":
        """A 2xx reply, or one whose status is in `accept`. The caller's own time limit bounds the call."""
        token = await self._tokens.get() if self._tokens else None
        response = await self._request(method, path, token, **options)
        if response.status_code == 401 and self._tokens:  # The token ended early.
            response = await self._request(method, path, await self._tokens.get(refused=token), **options)
        if response.is_success or response.status_code in accept:
            return response
        raise self.failure(response)

    def failure(self, response: "httpx.Response") -> EffectFailed:
        failure = self._explain(response) or EffectFailed(
            f"{self._name} answered {response.status_code}: {response.text[:200]}",
            permanent=response.status_code < 500 and response.status_code not in _PASSING,
            retry_after=_seconds(response.headers.get("Retry-After", "")),
        )
        if response.status_code == 429:  # That slows the other calls too.
            failure.retry_after = max(failure.retry_after, 1)
        return failure

    async def _request(
        self,
        method: str,
        path: str,
        token: str | None,
        *,
        headers: Json | None = None,
        auth: "Callable[[httpx.Request], httpx.Request]" = lambda request: request,
        **options: Any,
    ) -> "httpx.Response":
        import httpx

        await take_turn(self._name, at_once=self._at_once)
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        headers = self._headers | bearer | (headers or {})
        request = httpx.Request(method, self._base_url + path, headers=headers, **options)
        return await self._transport.send(auth(request))


def _seconds(retry_after: str) -> float:
    if date := parsedate_tz(retry_after):
        return mktime_tz(date) - time.time()
    return int(retry_after[:9]) if retry_after.isdecimal() else 0
