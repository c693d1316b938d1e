"""The staff console: pages for people, and JSON for scripts."""

from flask import Flask
from flask_wtf.csrf import CSRFProtect

from dayone.web.console import (
    actions,
    api,
    chat,
    checklist,
    cohorts,
    errors,
    formats,
    hires,
    lists,
    preview,
    reports,
    sign_in,
)
from dayone.web.pages import site
from dayone.wiring import App


def create(app: App) -> Flask:
    flask = site(app, errors.page)
    *older_keys, key = app.settings.signing_keys()
    is_secure = app.settings.require("console_url").startswith("https")
    flask.config |= {
        "SECRET_KEY": key,
        "SECRET_KEY_FALLBACKS": older_keys,
        "SESSION_COOKIE_NAME": "__Host-dayone" if is_secure else "dayone",
        "SESSION_COOKIE_SECURE": is_secure,
        "SESSION_COOKIE_SAMESITE": "Lax",
        "WTF_CSRF_CHECK_DEFAULT": False,  # `sign_in.admit` checks every request that a cookie proves.
        "WTF_CSRF_TIME_LIMIT": None,
    }
    CSRFProtect(flask)
    flask.before_request(sign_in.admit)
    flask.jinja_env.filters |= formats.FILTERS
    flask.jinja_env.globals |= formats.NAMES
    for part in (sign_in, lists, hires, actions, checklist, cohorts, preview, reports, chat, api):
        flask.register_blueprint(part.routes)
    return flask
