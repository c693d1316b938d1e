"""Where a person was and what they had typed. It is kept in their session's cookie, and on no server."""

import re
import time
from typing import cast
from urllib.parse import urlsplit

from flask import current_app, flash, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import CSRFError
from werkzeug.datastructures import ImmutableMultiDict

from dayone.web.pages import came_from, dayone

_ROOM = 3000  # A browser drops a cookie of over 4,096 bytes, and notices and signing in need some.
_KEPT_SECONDS = 3600


def keep(key: str, value: object) -> bool:
    """False if it does not fit."""
    session[key] = value
    signer = cast("SecureCookieSessionInterface", current_app.session_interface)
    serializer = signer.get_signing_serializer(current_app)
    if serializer and len(serializer.dumps(dict(session))) <= _ROOM:
        return True
    del session[key]
    return False


def own_address(address: str) -> str | None:
    """Browsers read a backslash as a slash and drop tabs, so neither may hide another site's name."""
    is_own = re.fullmatch(r"/(?!/|sign-)[^\\\x00-\x20\x7f]{0,600}", address)
    return address if is_own else None


def page_of(address: str) -> str:
    """The page that has the form which is sent to this address."""
    match address.split("/")[1:]:
        case ["hires", hire_id, _]:
            return f"/hires/{hire_id}"
        case ["import", _]:
            return "/import"
        case ["retry"] | ["unmatched", _, _]:
            return "/tasks"
    return own_address(address) or "/"


def form_page() -> str:
    before = came_from()
    return page_of(before.removeprefix(request.script_root) if before else request.path)


def is_from_our_page() -> bool:
    """Another site must not be able to fill in a form, even for a person to send."""
    if request.origin:
        ours = urlsplit(dayone().settings.require("console_url")).netloc
        return urlsplit(request.origin).netloc in {ours, request.host}
    return has_our_token()


def has_our_token() -> bool:
    try:
        current_app.extensions["csrf"].protect()
    except CSRFError:
        return False
    return True


def keep_form(email: str | None) -> None:
    typed = [pair for pair in request.form.items(multi=True) if pair[0] not in {"csrf_token", "seen"}]
    if not keep("unsaved", {"typed": typed, "by": email, "at": time.time()}):
        session["unsaved"] = {}


def put_back() -> None:
    """The page then shows the form as it does after an error. This is a GET, so nothing acts on it."""
    if (kept := session.pop("unsaved", None)) is None:
        return
    is_theirs = kept and kept["by"] in {None, session["email"]} and kept["at"] > time.time() - _KEPT_SECONDS
    if is_theirs:
        request.form = ImmutableMultiDict(map(tuple, kept["typed"]))
    then = "Check the form below, and send it again." if is_theirs else "Please do it again."
    flash(f"Nothing was saved, because your session had ended. {then}", "warn")
