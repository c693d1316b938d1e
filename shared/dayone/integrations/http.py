"""HTTP for the integrations: kept connections, and one reading of what a failure means."""

import asyncio
import ssl
import time
from collections.abc import Awaitable, Callable, Container
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from dayone.durable import EffectFailed, Json
from dayone.errors import Misconfigured
from dayone.settings import is_loopback

if TYPE_CHECKING:
    import httpx

_PASSING = {408, 409, 412, 425, 429}


def checked_url(url: str, setting: str) -> str:
    parts = urlsplit(url)
    if not (parts.scheme == "https" and parts.hostname) and not (
        parts.scheme == "http" and is_loopback(parts.hostname)
    ):
        raise Misconfigured(f"{setting} must start with https://, or with http:// on loopback")
    return url.rstrip("/")


class Tokens:
    """An OAuth access token that renews itself. `fetch` returns the token endpoint's reply."""

    def __init__(self, fetch: Callable[[], Awaitable[Json]]) -> None:
        self._fetch, self._token, self._renew_at = fetch, "", 0.0

    async def get(self, *, refused: str | None = None) -> str:
        if time.monotonic() >= self._renew_at or refused == self._token:
            reply = await self._fetch()
            self._token = reply["access_token"]
            self._renew_at = time.monotonic() + int(reply["expires_in"]) * 0.9
        return self._token


class Api:
    """`name` is how the system is called in a cause that staff read: "The directory".

    `explain` reads a vendor's refusal where its status says too little. With `None`, the status decides.
    """

    def __init__(
        self,
        name: str,
        base_url: str,
        headers: dict[str, str] | None = None,
        *,
        tokens: Tokens | None = None,
        explain: Callable[["httpx.Response"], EffectFailed | None] = lambda response: None,
    ) -> None:
        self._name, self._base_url, self._headers = name, base_url, headers
        self._tokens, self._explain = tokens, explain
        self._clients: WeakKeyDictionary[asyncio.AbstractEventLoop, httpx.AsyncClient] = WeakKeyDictionary()

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        # Loading the certificates is slow, and a context without any trusts nobody.
        is_secure = self._base_url.startswith("https")
        return ssl.create_default_context() if is_secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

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
        return self._explain(response) or EffectFailed(
            f"{self._name} answered {response.status_code}: {response.text[:200]}",
            permanent=response.status_code < 500 and response.status_code not in _PASSING,
            retry_after=_seconds(response.headers.get("Retry-After", "")),
        )

    async def _request(self, method: str, path: str, token: str | None, **options: Any) -> "httpx.Response":
        import httpx

        if token:
            options["headers"] = {"Authorization": f"Bearer {token}", **options.get("headers", {})}
        loop = asyncio.get_running_loop()
        if loop not in self._clients:
            self._clients[loop] = httpx.AsyncClient(
                headers=self._headers,
                verify=self._tls,
                timeout=30,
                trust_env=self._base_url.startswith("https"),
            )
        try:
            return await self._clients[loop].request(method, self._base_url + path, **options)
        except httpx.HTTPError as error:
            raise EffectFailed(f"{self._name} could not be reached ({type(error).__name__})") from None


def _seconds(retry_after: str) -> float:
    if date := parsedate_tz(retry_after):
        return mktime_tz(date) - time.time()
    return int(retry_after[:9]) if retry_after.isdecimal() else 0
