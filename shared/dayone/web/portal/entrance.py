"""From a link in a mail to a cookie, since the platform records the path and the query of a request.

A link has its token in the fragment, which no browser sends, and a small page posts it. Each person's pages
are under a handle of their own, with the cookie bound to it, so a form acts for the person it was shown to.
"""

import re
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from flask import Blueprint, Flask, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response
from werkzeug.exceptions import Forbidden
from werkzeug.routing import BaseConverter

from dayone.onboarding.mail.links import PREFIXES, TOKEN, Kind, Links, Pass
from dayone.web.pages import dayone
from dayone.web.portal import language

HANDLE = "[0-9a-f]{16}"
# An expired link has a cookie of its own, so that opening an old mail does not end a visit through a new one.
_LIVE, _EXPIRED = "dayone-link", "dayone-expired-link"
_SECONDS_TO_RENEW = 3600
_PAGE = re.compile(r"(/(?!\.|%2e)[\w.~%-]+)+", re.ASCII | re.IGNORECASE)  # After a token, percent-encoded.


class _Handle(BaseConverter):
    regex = HANDLE


def add_to(flask: Flask) -> None:
    flask.url_map.converters["handle"] = _Handle
    flask.before_request(_refuse_other_sites)
    flask.before_request(_take_token_from_path)
    for kind, prefix in PREFIXES.items():
        for path, view, methods in (
            ("/", _enter, ["GET", "POST"]),
            ("/<handle:handle>/close", _close, ["POST"]),
        ):
            name = f"{kind}{view.__name__}"
            flask.add_url_rule(prefix + path, name, view, methods=methods, defaults={"kind": kind})


def behind_a_link(name: str, kind: Kind) -> Blueprint:
    """Its views find the link in `g.link`. It is authentic, but may be expired or void."""
    routes = Blueprint(name, __name__, url_prefix=f"{PREFIXES[kind]}/<handle:handle>")

    @routes.url_value_preprocessor
    def take_handle(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.handle = (values or {}).pop("handle")

    @routes.url_defaults
    def keep_handle(endpoint: str, values: dict[str, Any]) -> None:
        values["handle"] = g.handle

    @routes.before_request
    def admit() -> ResponseReturnValue | None:
        g.link = held(kind, g.handle)
        return None if g.link else (_page(kind, "not_open"), 403)

    return routes


def home(kind: Kind, handle: str) -> str:
    return f"{request.script_root}{PREFIXES[kind]}/{handle}"


def held(kind: Kind, handle: str) -> Pass | None:
    """The link that this browser has opened for the handle."""
    for token in (*request.cookies.getlist(_LIVE), *request.cookies.getlist(_EXPIRED)):
        if (link := _read(token)) and (link.kind, link.handle) == (kind, handle):
            return link
    return None


def _read(text: str) -> Pass | None:
    """Without the database or the company file, so that a link leaves the address bar even if they fail."""
    return Links(dayone().settings, dayone().clock).find(text)


def _refuse_other_sites() -> None:
    """SameSite lets a sibling domain through, and does not guard the exchange, which needs no cookie.

    A browser sends one of these headers with each POST. Any other client has only its own cookies.
    """
    if request.method in {"GET", "HEAD"}:
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        is_ours = site in {"same-origin", "none"}
    else:
        source, ours = request.origin or request.referrer, dayone().settings.require("portal_url")
        is_ours = not source or urlsplit(source).netloc in {request.host, urlsplit(ours).netloc}
    if not is_ours:
        raise Forbidden("The form came from another site")


def _take_token_from_path() -> Response | None:
    """Earlier releases mailed such links, and a mail filter that escapes the `#` makes one."""
    if (found := TOKEN.search(request.path)) and (link := _read(found[0])):
        return _let_in(link, quote(request.path[found.end() :].rstrip("/")), 307)
    return None


def _enter(kind: Kind) -> ResponseReturnValue:
    if request.method != "POST":
        return _page(kind, "closed" if "closed" in request.args else "open_link")
    # A pasted link may be broken over lines, or wrapped in a mail filter's own.
    pasted = request.form.get("link", "")[:8000]
    if (link := _read("".join(unquote(pasted).split()))) is None:
        return _page(kind, "dead_link"), 404
    return _let_in(link, "".join(pasted.split()).partition(link.token)[2], 303)


def _let_in(link: Pass, rest: str, status: int) -> Response:
    path = home(link.kind, link.handle)
    response = redirect(path + rest if _PAGE.fullmatch(rest) else path, status)
    name, seconds = (_EXPIRED, _SECONDS_TO_RENEW) if link.has_expired else (_LIVE, link.seconds_left)
    response.set_cookie(name, link.token, max_age=seconds, **_scope(path))
    return response


def _close(kind: Kind, handle: str) -> Response:
    response = redirect(url_for(f"{kind}_enter", closed=1), 303)
    for name in (_LIVE, _EXPIRED):
        response.delete_cookie(name, **_scope(home(kind, handle)))
    return response


def _scope(path: str) -> dict[str, Any]:
    """Strict would withhold the cookie from a visit that began in a webmail's page."""
    is_secure = dayone().settings.require("portal_url").startswith("https")
    return {"path": path, "secure": is_secure, "httponly": True, "samesite": "Lax"}


def _page(kind: Kind, why: str) -> str:
    words = language.words(language.wanted(dayone().company()) if kind == "portal" else "en")
    console = None if kind == "portal" else dayone().world().links.console() + "mine"
    return render_template("portal/entrance.html", kind=kind, why=why, words=words, console=console)
