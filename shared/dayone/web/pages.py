"""What the console and the portal share: templates, headers and error pages."""

import re
from typing import cast
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from dayone.durable.functions import MAX_BODY_BYTES, explain
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.company import translate
from dayone.onboarding.company.forms import as_text
from dayone.onboarding.company.teams import called
from dayone.onboarding.mail.letters import Attachment, format_day, format_time, format_zone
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
# For each status: the heading, and what to do.
_PLAIN = {
    400: ("That did not work", "Nothing was saved. Go back, reload the page and try again."),
    403: ("You do not have access to this", "If you should have, ask People Ops."),
    404: ("There is nothing here", "The address may be mistyped, or the hire may have been erased."),
    405: (
        "This address cannot be used that way",
        "Nothing was saved. Go back, and use the buttons there.",
    ),
    410: ("This link has expired", ""),
    413: ("That is too large", "Nothing was saved. Go back, and send less at a time."),
    429: ("That was too fast", "Wait a minute, and try again."),
    500: ("Something went wrong", "See whether it was saved before you try again. Tell IT if it goes on."),
    503: ("Dayone cannot be used just now", "Try again in a minute. Tell IT if it goes on."),
}


def dayone() -> App:
    return cast("App", current_app.extensions["dayone"])


def site(app: App) -> Flask:
    # functions-framework's own application answers for /static before a function sees the request.
    flask = Flask("dayone.web", static_url_path="/assets")
    flask.extensions["dayone"] = app
    flask.config |= {"MAX_CONTENT_LENGTH": MAX_BODY_BYTES}
    flask.jinja_env.trim_blocks = flask.jinja_env.lstrip_blocks = True
    flask.jinja_env.globals |= {"STEPS": list(OnboardingStep), "day": format_day, "clock": format_time}
    flask.jinja_env.globals |= {"called": called, "translate": translate, "as_text": as_text}
    flask.jinja_env.globals |= {"zone_name": format_zone}
    flask.context_processor(lambda: {"company": app.company()})
    flask.register_error_handler(Exception, _error_page)
    flask.after_request(_with_headers)
    return flask


def came_from() -> str | None:
    """The path and query of the page before this one, if it was one of ours."""
    before = urlsplit(request.referrer or "")
    if before.netloc != request.host or not re.match(r"/(?![/\\])", before.path):
        return None
    return f"{before.path}?{before.query}".removesuffix("?")


def _error_page(error: Exception) -> ResponseReturnValue:
    problem = explain(error)
    if request.path.startswith("/api/"):
        return problem.as_json()
    title, advice = _PLAIN.get(problem.status, _PLAIN[500 if problem.status >= 500 else 400])
    # The framework's own descriptions are for developers.
    is_stock = isinstance(error, HTTPException) and error.description == type(error).description
    shown = {
        "title": title,
        "detail": None if is_stock else problem.detail,
        "advice": advice,
        "back": came_from(),
        "is_console": "csrf" in current_app.extensions,
    }
    # Rendered without the context processors, since it may be the company file that failed.
    return (
        current_app.jinja_env.get_template("error.html").render(shown),
        problem.status,
        problem.headers,
    )


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def download(file: Attachment) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{file.name}"'}
    return Response(file.text, mimetype=f"text/{file.subtype}", headers=disposition)
