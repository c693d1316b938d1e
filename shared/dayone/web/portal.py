"""The hire's own pages, behind a signed link. A GET changes nothing, since mail scanners open links."""

from typing import Any

from flask import Blueprint, Flask, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dayone.errors import Invalid, NotFound, TooFast
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.chat import Said
from dayone.onboarding.company.teams import HIRE
from dayone.onboarding.messages import Message, ParcelNews, RenewLink
from dayone.onboarding.steps import agenda
from dayone.onboarding.steps.calendar import calendar_file
from dayone.onboarding.steps.plan import PLAN
from dayone.onboarding.steps.signing import signature
from dayone.web import desk, documents, task_forms
from dayone.web.pages import dayone, download, site
from dayone.wiring import App

# The link is the only credential and no cookie is set, so another site has nothing to forge a request with.
routes = Blueprint("portal", __name__, url_prefix="/<token>")
_DEAD = "This link does not work. If you have a newer mail from us, use the link in that one"


def create(app: App) -> Flask:
    flask = site(app)
    flask.register_blueprint(routes)
    flask.register_blueprint(desk.by_link)
    return flask


@routes.url_value_preprocessor
def _take_token(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.token = (values or {}).pop("token")


@routes.url_defaults
def _keep_token(endpoint: str, values: dict[str, Any]) -> None:
    values["token"] = g.token


@routes.before_request
def _open() -> ResponseReturnValue | None:
    world = dayone().world()
    try:
        link = world.links.read(g.token)
        g.case = dayone().views().case(link.hire_id)
    except NotFound:
        raise NotFound(_DEAD) from None
    if not link.opens(g.case):
        raise NotFound(_DEAD)
    g.place = g.case.place(world.company)
    g.words = world.letters.words(g.place.language)
    if link.has_expired and request.endpoint != "portal.renew":
        return render_template("expired.html", words=g.words), 410
    return None


def _page(problem: str | None = None, status: int = 200, **more: Any) -> ResponseReturnValue:
    world, case = dayone().world(), g.case
    page = render_template(
        "portal.html",
        case=case,
        company=case.local(world.company),
        words=g.words,
        place=g.place,
        problem=problem,
        **documents.shown(case),
        agenda=agenda.days(case, world.company) if case.done(PLAN) and not g.place.is_unknown else None,
        turns=dayone().commands().chat().recent(case, by_staff=False),
        checklist=task_forms.rows(case),
        **more,
    )
    return page, status


def _can_sign() -> bool:
    return not g.case.is_on_hold and signature.agreement(g.case, dayone().world()) is not None


def _submit(message: Message, delivery_id: str | None) -> None:
    dayone().commands().submit(message, sender="the hire", delivery_id=delivery_id)


def _back(anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(".home", _anchor=anchor), 303)


@routes.get("/", strict_slashes=False)
def home() -> ResponseReturnValue:
    return _page()


@routes.post("/sign")
def sign() -> ResponseReturnValue:
    if _can_sign():
        form = request.form
        _submit(
            signature.sign(g.case, dayone().world(), typed_name=form["typed_name"], shown=form["shown"]),
            None,
        )
    return _back()


@routes.post("/laptop")
def laptop() -> ResponseReturnValue:
    if g.case.current_step is OnboardingStep.IT_PROVISIONED:
        _submit(ParcelNews(hire_id=g.case.hire_id, link_epoch=g.case.welcome.link_epoch), "portal")
    return _back()


@routes.post("/task")
def task() -> ResponseReturnValue:
    if (row := task_forms.posted(g.case)) and row.owner == HIRE and row.can_answer and not g.case.is_on_hold:
        try:
            task_forms.submit(row, "the hire", g.case.welcome.link_epoch)
        except Invalid as error:
            return _page(status=400, task_problems=error.problems)
    return _back(f"task-{row.duty.key}" if row else None)


@routes.post("/chat")
def chat() -> ResponseReturnValue:
    dayone().commands().chat().about(g.case, Said.parse({"message": request.form["message"]}), by_staff=False)
    return _back("chat")


@routes.post("/renew")
def renew() -> ResponseReturnValue:
    _submit(
        RenewLink(hire_id=g.case.hire_id, link_epoch=g.case.welcome.link_epoch), f"{dayone().clock():%F %H}"
    )
    return render_template("expired.html", words=g.words, renewed=True)


documents.add_downloads(routes, "", lambda: g.case)


@routes.get("/day-one.ics")
def calendar() -> ResponseReturnValue:
    if sent := g.case.done(PLAN):
        return download(calendar_file(g.case, dayone().world(), sent.times - 1))
    raise NotFound("The plan is not ready yet")


@routes.errorhandler(Invalid)
def _invalid(error: Invalid) -> ResponseReturnValue:
    return _page(g.words.problems.get(next(iter(error.problems)), str(error)), 400)


@routes.errorhandler(TooFast)
def _too_fast(error: TooFast) -> ResponseReturnValue:
    return _page(g.words.too_fast, 429)
