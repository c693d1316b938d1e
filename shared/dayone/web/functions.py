"""Turns a handler into the entry point that `functions/NAME/main.py` exports."""

import gc
from collections.abc import Callable
from contextlib import nullcontext

from flask import Request, Response


def function(name: str) -> Callable[[Request], Response]:
    """The entry point that functions-framework calls."""
    gc.disable()  # A cold start is mostly imports, which make many objects and little garbage.
    from dayone import logs
    from dayone.durable.functions import entry_point
    from dayone.web.handlers import HANDLERS
    from dayone.wiring import this_process

    handle = HANDLERS[name]
    logs.configure()

    def traced(request: Request) -> Response:
        try:
            app = this_process()
            with app.tracing().request(name, dict(request.headers)) if app.settings.trace else nullcontext():
                return handle(request, app)
        finally:
            if not gc.isenabled():
                gc.freeze()  # What the first request loaded stays, so later collections need not look at it.
                gc.enable()

    return entry_point(traced)
