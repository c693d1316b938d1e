"""The functions that take a POST: webhooks and the nudge."""

import asyncio
import importlib
from dataclasses import asdict

from flask import Request, Response

from dayone.durable import run_sync
from dayone.durable.functions import json_response, nudged, posted_body, posted_message
from dayone.integrations.inbound import Adapter
from dayone.onboarding.messages import Message
from dayone.wiring import App


def webhook(kind: type[Message], request: Request, app: App) -> Response:
    message, delivery_id = posted_message(request, app.settings, kind)
    return json_response(asdict(app.commands().submit(message, sender="webhook", delivery_id=delivery_id)))


def vendor(name: str, request: Request, app: App) -> Response:
    """A vendor's own event. It is stored and left to the nudge where the vendor will not wait for a step."""
    body = posted_body(request)
    adapter: Adapter = importlib.import_module(f"dayone.integrations.{name}")
    headers = {key.lower(): value for key, value in request.headers}
    event = run_sync(
        asyncio.wait_for(adapter.receive(headers, body, app.settings), app.settings.reply_seconds)
    )
    if event and (not event.only_if_known or app.views().knows(event.message.case_id)):
        commands = app.commands()
        store = commands.enqueue if adapter.IN_A_HURRY else commands.submit
        store(event.message, sender=name, delivery_id=event.delivery_id)
    return Response(adapter.REPLY, mimetype="text/plain")


def bamboohr(request: Request, app: App) -> Response:
    """Its event only names a record. That is stored first, so a record that cannot be read now is later."""
    from dayone.integrations import bamboohr

    body, headers = posted_body(request), {key.lower(): value for key, value in request.headers}
    if touched := bamboohr.receive(headers, body, app.settings):
        bamboohr.follow(app.world(), app.settings).submit(touched, sender="bamboohr")
    return Response("ok", mimetype="text/plain")


def nudge(request: Request, app: App) -> Response:
    return nudged(request, app.settings, app.nudge)
