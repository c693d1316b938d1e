"""Every function on one loopback port, with a nudge that ticks."""

import logging
import socket
import time
from collections.abc import Callable, Iterable, Mapping
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import flask
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from dayone.durable.functions import answer
from dayone.errors import DayoneError
from dayone.local import dev_pages
from dayone.local.clock import SkippingClock
from dayone.local.sandbox import sandbox
from dayone.local.serving import Server
from dayone.logs import log
from dayone.settings import LOCAL_DIRECTORY
from dayone.web import console
from dayone.web.handlers import HANDLERS, WEBHOOKS
from dayone.wiring import App


def application(app: App, console: flask.Flask | None = None) -> WSGIApplication:
    """Serves `/webhooks/NAME`, `/nudge` and `/portal`. The console has the rest."""

    def function(name: str) -> WSGIApplication:
        def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            return answer(lambda: HANDLERS[name](flask.Request(environ), app))(environ, start_response)

        return serve

    paths = {f"/webhooks/{name}": function(name) for name in (*WEBHOOKS, "nudge")}
    return DispatcherMiddleware(
        console or function("console"), paths | {f"/{name}": function(name) for name in ("nudge", "portal")}
    )


def run(port: int, tick: float, environ: Mapping[str, str], say: Callable[[str], None]) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise DayoneError(
            f"Port {port} cannot be used ({error.strerror}): choose another with --port"
        ) from None
    url = f"http://127.0.0.1:{port}"
    with sandbox(LOCAL_DIRECTORY, environ, url) as local:
        clock = SkippingClock(LOCAL_DIRECTORY)
        local.mailbox.clock = clock
        app = App(local.environ, clock)
        pages = console.create(app)
        dev_pages.add_to(pages, local.mailbox, clock)
        commands = app.commands()
        server = Server(application(app, pages), port)
        say(f"Dayone is at {url}, for {app.company().name}. Model: {app.settings.model}.")
        say(f"  Sign in    {url}/dev/sign-in?key={app.settings.api_token}")
        say(f"  Webhooks   {url}/webhooks/NAME, signed with {app.settings.webhook_secret}")
        say(f"  API        curl -H 'Authorization: Bearer {app.settings.api_token}' {url}/api/hires")
        say(f"  Mail       {url}/dev/, which can also add sample hires and skip days")
        say("In this folder, `dayone add`, `send`, `list` and `show` now use these. Ctrl-C stops.")
        try:
            while True:
                try:
                    commands.nudge()
                except DayoneError as error:
                    log("nudge_failed", level=logging.ERROR, cause=str(error))
                time.sleep(tick)
        except KeyboardInterrupt:
            server.stop()
