"""The console's error pages. Its API answers with JSON."""

from flask import current_app, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from dayone.durable.functions import explain
from dayone.web.pages import came_from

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


def page(error: Exception) -> ResponseReturnValue:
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
    }
    # Rendered without the context processors, since it may be the company file that failed.
    return current_app.jinja_env.get_template("error.html").render(shown), problem.status, problem.headers
