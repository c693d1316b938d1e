"""Who is asking, and what they may see. A route is for staff alone unless it says otherwise."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any, TypeVar

from flask import Blueprint, current_app, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadGateway, Forbidden

from dayone.durable import Filter
from dayone.durable.functions import check_api_token
from dayone.errors import NotFound
from dayone.integrations.http import checked_url
from dayone.logs import log
from dayone.onboarding.case import Case
from dayone.onboarding.checklist.desks import OPEN, SEEN, Viewer, desk_of
from dayone.spreadsheets import cohort
from dayone.web.console.person import Person
from dayone.web.pages import dayone

routes = Blueprint("sign_in", __name__)
SESSION_SECONDS = 8 * 3600
View = TypeVar("View", bound=Callable[..., Any])


def open_to(who: str) -> Callable[[View], View]:
    """`who` is "managers", which takes in all who have signed in, or "anyone"."""

    def mark(view: View) -> View:
        view.open_to = who  # type: ignore[attr-defined]
        return view

    return mark


def admit() -> ResponseReturnValue | None:
    app = dayone()
    audience = getattr(current_app.view_functions.get(request.endpoint or ""), "open_to", "staff")
    if request.endpoint != "static" and _has_ended():
        session.clear()
    is_api = request.path.startswith("/api/")
    if is_api and ("Authorization" in request.headers or "email" not in session):
        check_api_token(request, app.settings)
        g.person = Person("the API", app.company(), is_staff=True)
        return None
    if request.endpoint == "static" or audience == "anyone":
        return None
    if "email" not in session:
        return redirect(url_for("sign_in.page", next=request.path if request.method == "GET" else None))
    # Read on each request, so that someone taken out of the company file loses access at once.
    g.person = Person(session["email"], app.company(), app.company().is_staff(session["email"]))
    if not g.person.is_staff and audience != "managers":
        raise Forbidden("This is for People Ops and IT")
    if request.blueprint == "cohorts":
        request.max_content_length = request.max_form_memory_size = 2 * cohort.MAX_BYTES
    if request.method not in {"GET", "HEAD"}:
        current_app.extensions["csrf"].protect()
    return None


def _has_ended() -> bool:
    """A cookie is signed anew whenever it changes, so its own age does not bound the session."""
    if "email" not in session:
        return False
    if session.get("until", math.inf) < time.time():
        return True
    signed_out = dayone().runtime().memo(f"signed out {session['email']}")
    return signed_out is not None and signed_out["at"] >= session.get("until", 0) - SESSION_SECONDS


def visible_case(hire_id: str) -> Case:
    """Another manager's hire looks just like one that does not exist."""
    case = dayone().views().case(hire_id)
    if g.person.viewer not in {None, case.hire.manager_key}:
        raise NotFound("There is no hire with this id")
    return case


def begin_session(email: str) -> ResponseReturnValue:
    email, app = email.casefold(), dayone()
    company, views, desk = app.company(), app.views(), Viewer(desk_of(email), app.company())
    has_hires = company.is_staff(email) or views.page(limit=1, viewer=email)["hires"]
    with_tasks = Filter(tags=(*desk.tags(OPEN), *desk.tags(SEEN)))
    if not (has_hires or desk.is_in_a_team or views.read.page(with_tasks, limit=1)):
        raise Forbidden("Your address is neither in the company file, nor has it a hire or a task")
    path = session.get("next", "")
    session.clear()
    session.update(email=email, until=time.time() + SESSION_SECONDS)
    is_known = path.startswith("/hires/") or path == "/mine"
    return redirect(request.script_root + ((path if is_known else "/") if has_hires else "/mine"))


def _provider() -> Any:
    from authlib.integrations.flask_client import OAuth

    settings = dayone().settings
    issuer = checked_url(settings.oidc_issuer, "DAYONE_OIDC_ISSUER")
    return OAuth(current_app).register(
        "staff",
        client_id=settings.require("oidc_client_id"),
        client_secret=settings.require("oidc_client_secret"),
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10},
    )


@routes.get("/sign-in")
@open_to("anyone")
def page() -> ResponseReturnValue:
    session["next"] = request.args.get("next", "")[:80]
    return render_template("console/sign_in.html", is_set_up=dayone().settings.oidc_client_id is not None)


@routes.get("/sign-in/start")
@open_to("anyone")
def start() -> ResponseReturnValue:
    try:
        response: ResponseReturnValue = _provider().authorize_redirect(
            dayone().world().links.console() + "sign-in/done"
        )
    except OSError:
        raise BadGateway("The sign-in service could not be reached") from None
    return response


@routes.get("/sign-in/done")
@open_to("anyone")
def done() -> ResponseReturnValue:
    from authlib.common.errors import AuthlibBaseError
    from joserfc.errors import JoseError

    try:
        claims = _provider().authorize_access_token().get("userinfo") or {}
    except (AuthlibBaseError, JoseError, OSError) as error:
        log("sign_in_failed", level=logging.WARNING, error=error)
        flash("Signing in did not work. Please try again.")
        return redirect(url_for(".page"))
    if claims.get("email_verified") is not True or not str(claims.get("email")).isascii():
        raise Forbidden("The sign-in service has not verified your address")
    return begin_session(claims["email"])


@routes.post("/sign-out")
@open_to("managers")
def sign_out() -> ResponseReturnValue:
    # A cookie lives on in whoever copied it, so the server must know.
    dayone().runtime().set_memo(f"signed out {session['email']}", {"at": time.time()})
    session.clear()
    return redirect(url_for(".page"), 303)
