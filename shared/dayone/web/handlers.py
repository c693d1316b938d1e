"""What answers for each function, by name."""

import importlib
from collections.abc import Callable
from functools import cache, partial
from typing import cast

from flask import Flask, Request, Response

from dayone.onboarding import messages
from dayone.web import webhooks
from dayone.wiring import App

Handler = Callable[[Request, App], Response]


VENDORS = ("docusign", "dropbox_sign", "easypost", "greenhouse")


def _pages(name: str) -> Handler:
    """The console and the portal are Flask applications of their own, which no webhook has to load."""

    @cache
    def application(app: App) -> Flask:
        made: Flask = importlib.import_module(f"dayone.web.{name}").create(app)
        return made

    return lambda request, app: cast(
        "Response", Response.from_app(application(app), request.environ, buffered=True)
    )


WEBHOOKS: dict[str, Handler] = {kind.kind: partial(webhooks.webhook, kind) for kind in messages.PUBLIC}
WEBHOOKS |= {name: partial(webhooks.vendor, name) for name in VENDORS}
WEBHOOKS["bamboohr"] = webhooks.bamboohr
HANDLERS: dict[str, Handler] = {
    **WEBHOOKS,
    "nudge": webhooks.nudge,
    "console": _pages("console"),
    "portal": _pages("portal"),
}
