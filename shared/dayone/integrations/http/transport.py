"""Sends httpx's requests over aiohttp, which costs less CPU time for each call."""

import asyncio
import atexit
import ssl
import urllib.request
from functools import cached_property

import aiohttp
import httpx
import yarl

from dayone.durable import EffectFailed

_LONGEST_HEADER = 2**16  # A Content-Security-Policy can be longer than aiohttp's 8 kB.
_sessions: dict[asyncio.AbstractEventLoop, aiohttp.ClientSession] = {}


class Transport:
    """For one system, at an address that is secure or on loopback. Connections are kept between requests."""

    def __init__(self, name: str, url: str) -> None:
        self._name, self._url = name, httpx.URL(url)

    @cached_property
    def _tls(self) -> ssl.SSLContext | bool:
        return ssl.create_default_context() if self._url.scheme == "https" else True  # It is slow to load.

    @cached_property
    def _proxy(self) -> str | None:
        if self._url.scheme != "https" or urllib.request.proxy_bypass(self._url.netloc.decode()):
            return None
        proxies = urllib.request.getproxies()
        proxy = proxies.get("https") or proxies.get("all")
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy

    async def send(self, request: httpx.Request) -> httpx.Response:
        if (loop := asyncio.get_running_loop()) not in _sessions:
            _sessions[loop] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(30),
                auto_decompress=False,
                max_field_size=_LONGEST_HEADER,
                skip_auto_headers=("Accept-Encoding", "Content-Type"),
            )
        await asyncio.sleep(0)  # The loop has stood still, and must see which connections were closed.
        try:
            async with _sessions[loop].request(
                request.method,
                yarl.URL(str(request.url), encoded=True),
                headers=request.headers.multi_items(),
                data=request.read() or None,
                allow_redirects=False,
                ssl=self._tls,
                proxy=self._proxy,
            ) as reply:
                body = await reply.read()
            return httpx.Response(reply.status, headers=reply.raw_headers, content=body, request=request)
        except (aiohttp.ClientError, httpx.DecodingError, TimeoutError) as error:
            raise EffectFailed(f"{self._name} could not be reached ({type(error).__name__})") from None


@atexit.register
def _close() -> None:
    for loop, session in _sessions.items():
        if loop.is_closed() or loop.is_running():
            session.detach()
        else:
            loop.run_until_complete(session.close())
