"""What the console and the portal share: templates and headers."""

import re
from collections.abc import Callable
from typing import cast
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, request
from flask.typing import ResponseReturnValue

from dayone.durable.functions import MAX_BODY_BYTES
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.company import translate
from dayone.onboarding.company.forms import as_text
from dayone.onboarding.company.teams import called
from dayone.onboarding.mail.letters import format_day, format_time, format_zone
from dayone.wiring import App

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def dayone() -> App:
    return cast("App", current_app.extensions["dayone"])


def site(app: App, error_page: Callable[[Exception], ResponseReturnValue]) -> Flask:
    # functions-framework's own application answers for /static before a function sees the request.
    flask = Flask("dayone.web", static_url_path="/assets")
    flask.extensions["dayone"] = app
    flask.config |= {"MAX_CONTENT_LENGTH": MAX_BODY_BYTES}
    flask.jinja_env.trim_blocks = flask.jinja_env.lstrip_blocks = True
    flask.jinja_env.globals |= {"STEPS": list(OnboardingStep), "day": format_day, "clock": format_time}
    flask.jinja_env.globals |= {"called": called, "translate": translate, "as_text": as_text}
    flask.jinja_env.globals |= {"zone_name": format_zone}
    flask.context_processor(lambda: {"company": app.company()})
    flask.register_error_handler(Exception, error_page)
    flask.after_request(_with_headers)
    return flask


def came_from() -> str | None:
    """The path and query of the page before this one, if it was one of ours."""
    before = urlsplit(request.referrer or "")
    if before.netloc != request.host or not re.match(r"/(?![/\\])", before.path):
        return None
    return f"{before.path}?{before.query}".removesuffix("?")


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
