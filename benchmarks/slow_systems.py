"""A directory and a mail server that cost next to no CPU, and are as slow or as strict as they are told.

The real SCIM server would take more of this machine than the nudge that is measured.
"""

import asyncio
import sys
import time
from types import SimpleNamespace

from aiohttp import web
from aiosmtpd.smtp import SMTP

told = SimpleNamespace(seconds=0, per_second=None, mail_hangs=False)
seen = {"switched": {}, "calls": 0, "refused": 0, "mails": 0}
bucket = SimpleNamespace(tokens=0, at=0)


async def user(request):
    """Each account exists, and has its hire's id."""
    seen["calls"] += 1
    if told.per_second:
        now = time.monotonic()
        bucket.tokens, bucket.at = (
            min(told.per_second, bucket.tokens + (now - bucket.at) * told.per_second),
            now,
        )
        if bucket.tokens < 1:
            seen["refused"] += 1
            return web.Response(status=429, headers={"Retry-After": "1"})
        bucket.tokens -= 1
    await asyncio.sleep(told.seconds)
    key = request.match_info["id"]
    if request.method == "PATCH":
        seen["switched"].setdefault(key, []).append(time.time())
    return web.json_response({"id": key, "userName": f"{key}@nordlys.example", "externalId": f"dayone:{key}"})


class Mail:
    async def handle_DATA(self, *_):  # noqa: N802
        await asyncio.sleep(3600 * told.mail_hangs)
        seen["mails"] += 1
        return "250 OK"


async def tell(request):
    vars(told).update(await request.json())
    return web.json_response(seen)


async def application(smtp_port):
    await asyncio.get_running_loop().create_server(
        lambda: SMTP(Mail(), hostname="bench"), "127.0.0.1", smtp_port
    )
    app = web.Application()
    app.add_routes([web.post("/tell", tell), web.route("*", "/v2/Users/{id}", user)])
    return app


if __name__ == "__main__":
    scim_port, smtp_port = map(int, sys.argv[1:])
    web.run_app(
        application(smtp_port), host="127.0.0.1", port=scim_port, print=lambda _: print("ready", flush=True)
    )
