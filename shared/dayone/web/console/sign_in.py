"""Who is asking, and what they may see. A route is for staff alone unless it says otherwise."""

import logging
import math
import time
from collections.abc import Callable
from typing import Any, TypeVar

from flask import Blueprint, current_app, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadGateway, BadRequest, Forbidden, MethodNotAllowed
from werkzeug.urls import iri_to_uri

from dayone.durable import Filter
from dayone.durable.functions import check_api_token
from dayone.errors import NotAuthentic, NotFound
from dayone.integrations import identity
from dayone.logs import log
from dayone.onboarding.case import Case
from dayone.onboarding.checklist.desks import OPEN, SEEN, Viewer, desk_of
from dayone.spreadsheets import cohort
from dayone.web.console.forms import unsaved
from dayone.web.console.forms.sent import Forms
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
    if request.endpoint == "static":
        return None
    app, g.forms = dayone(), Forms()
    audience = getattr(current_app.view_functions.get(request.endpoint or ""), "open_to", "staff")
    is_api, is_post = request.path.startswith("/api/"), request.method not in {"GET", "HEAD"}
    if isinstance(request.routing_exception, MethodNotAllowed) and not is_post and not is_api:
        return redirect(request.script_root + unsaved.page_of(request.path))
    has_ended = _has_ended()
    if (has_ended or "email" not in session) and not is_api and audience != "anyone":
        return _ask_to_sign_in(is_post=is_post)
    if has_ended:
        session.clear()
    if is_api and ("Authorization" in request.headers or "email" not in session):
        check_api_token(request, app.settings)
        g.person = Person("the API", app.company(), is_staff=True)
        return None
    return None if audience == "anyone" else _admit_a_person(audience, is_api=is_api, is_post=is_post)


def _admit_a_person(audience: str, *, is_api: bool, is_post: bool) -> ResponseReturnValue | None:
    company = dayone().company()
    # Read on each request, so that someone taken out of the company file loses access at once.
    g.person = Person(session["email"], company, company.is_staff(session["email"]))
    if not g.person.is_staff and audience != "managers" and not request.routing_exception:
        raise Forbidden("This is for People Ops and IT")
    if request.blueprint == "cohorts":
        request.max_content_length = request.max_form_memory_size = 2 * cohort.MAX_BYTES
    if is_post:
        return _refuse_a_stale_form(is_api=is_api)
    if request.endpoint and not is_api:
        unsaved.put_back()
    return None


def _ask_to_sign_in(*, is_post: bool) -> ResponseReturnValue:
    is_lost = is_post and request.endpoint != "sign_in.sign_out"
    is_ours = is_lost and request.blueprint != "cohorts" and unsaved.is_from_our_page()
    email = session.get("email")
    if email:
        session.clear()
    if is_ours:
        unsaved.keep_form(email)
    address = unsaved.form_page() if is_post else iri_to_uri(request.full_path.removesuffix("?"))
    return redirect(url_for("sign_in.page", next=address, unsaved=1 if is_lost else None))


def _refuse_a_stale_form(*, is_api: bool) -> ResponseReturnValue | None:
    """A page from before the person last signed in has the token of the earlier session."""
    if unsaved.has_our_token():
        return None
    if is_api or not unsaved.is_from_our_page():
        raise BadRequest("The form was out of date, or came from another site (CSRF)")
    if request.blueprint == "cohorts":  # A file of hires does not belong in a cookie.
        session["unsaved"] = {}
    else:
        unsaved.keep_form(session["email"])
    return redirect(request.script_root + unsaved.form_page(), 303)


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
    address = unsaved.own_address(session.get("next", "")) or "/"
    kept = {"unsaved": session["unsaved"]} if "unsaved" in session else {}
    session.clear()
    session.update(kept, email=email, until=time.time() + SESSION_SECONDS)
    return redirect(request.script_root + (address if has_hires or address.startswith("/mine") else "/mine"))


def _provider() -> Any:
    from authlib.integrations.flask_client import OAuth

    settings = dayone().settings
    return OAuth(current_app).register(
        "staff",
        client_id=settings.require("oidc_client_id"),
        client_secret=settings.require("oidc_client_secret"),
        server_metadata_url=identity.issuer(settings) + identity.DISCOVERY,
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


@routes.get("/sign-in")
@open_to("anyone")
def page() -> ResponseReturnValue:
    if "next" in request.args:
        session["next"] = unsaved.own_address(request.args["next"]) or "/"
    if "unsaved" in request.args and "email" not in session:
        session.setdefault("unsaved", {})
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
        provider = _provider()
        token = provider.authorize_access_token()
        if not (claims := token.get("userinfo")):
            raise NotAuthentic("The sign-in service gave no ID token")
        email = identity.address(claims, lambda: provider.userinfo(token=token), dayone().company().domain)
    except NotAuthentic as refusal:
        raise Forbidden(str(refusal)) from None
    except (AuthlibBaseError, JoseError, OSError) as error:
        log("sign_in_failed", level=logging.WARNING, error=error)
        flash("Signing in did not work. Please try again.", "bad")
        return redirect(url_for(".page"))
    return begin_session(email)


@routes.post("/sign-out")
@open_to("managers")
def sign_out() -> ResponseReturnValue:
    # A cookie lives on in whoever copied it, so the server must know.
    dayone().runtime().set_memo(f"signed out {session['email']}", {"at": time.time()})
    session.clear()
    return redirect(url_for(".page"), 303)
