"""The hire's own pages, behind a signed link. A GET changes nothing, since mail scanners open links."""

from typing import Any

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dayone.durable import Outcome
from dayone.errors import Invalid, NotFound, TooFast
from dayone.onboarding import naming
from dayone.onboarding.chat import Said
from dayone.onboarding.company.teams import HIRE
from dayone.onboarding.followup import questions
from dayone.onboarding.followup.standing import Standing
from dayone.onboarding.messages import ByLink, HireAsked, HireReport, ParcelNews, RenewLink
from dayone.onboarding.steps import agenda, welcome
from dayone.onboarding.steps.accounts import first_sign_in
from dayone.onboarding.steps.calendar import calendar_file
from dayone.onboarding.steps.plan import PLAN
from dayone.onboarding.steps.signing import signature
from dayone.web import documents, task_forms
from dayone.web.pages import dayone
from dayone.web.portal import entrance, handbook

routes = entrance.behind_a_link("portal", "portal")


@routes.before_request
def _open() -> ResponseReturnValue | None:
    world, link = dayone().world(), g.link
    g.case = dayone().views().case(link.about[0])
    if not link.opens(g.case):
        raise NotFound("This link does not work")
    g.place = g.case.place(world.company)
    g.words = world.letters.words(g.place.language)
    g.standing = Standing(g.case, world.company, g.words)
    if link.has_expired and request.endpoint != "portal.renew":
        return _render("expired.html", new_link=welcome.new_link(g.case)), 410
    return None


def _render(template: str, **values: Any) -> str:
    return render_template(template, company=g.case.local(dayone().company()), words=g.words, **values)


def _page(status: int = 200, problems: dict[str, str] | None = None, **more: Any) -> ResponseReturnValue:
    """`problems` has the words to show beside each field."""
    world, case = dayone().world(), g.case
    page = _render(
        "portal.html",
        case=case,
        place=g.place,
        standing=g.standing,
        problems=problems or {},
        **documents.shown(case),
        way_in=first_sign_in.way_in(case, world),
        days=g.standing.days_ahead if case.done(PLAN) else [],
        first_link=agenda.first_link(case, world.company),
        turns=dayone().commands().chat().recent(case, by_staff=False),
        asked=questions.of(case),
        waiting=questions.waiting(case),
        checklist=task_forms.rows(case),
        **more,
    )
    return page, status


def _can_sign() -> bool:
    return not g.case.is_on_hold and signature.agreement(g.case, dayone().world()) is not None


def _has_a_parcel() -> bool:
    hire = g.case.hire
    return hire.hardware == "ship" and hire.corporate_email is not None and not g.case.is_on_hold


def _message(kind: type[ByLink], **fields: object) -> ByLink:
    return kind.parse({"hire_id": g.case.hire_id, "link_epoch": g.case.welcome.link_epoch, **fields})


def _submit(message: ByLink) -> Outcome:
    return dayone().commands().submit(message, sender="the hire").outcome


def _back(anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(".home", _anchor=anchor), 303)


@routes.get("/", strict_slashes=False)
def home() -> ResponseReturnValue:
    return _page()


# The address of a form stays in the browser after an error, and may be opened again.
for _form in ("sign", "name", "spelling", "trouble", "task", "chat", "pass-on", "renew"):
    routes.add_url_rule(f"/{_form}", "reopened", _back)


@routes.post("/sign")
def sign() -> ResponseReturnValue:
    if _can_sign():
        typed_name, shown = request.form.get("typed_name", ""), request.form.get("shown", "")
        try:
            _submit(signature.sign(g.case, dayone().world(), typed_name=typed_name, shown=shown))
        except Invalid as error:
            field = next(iter(error.problems))
            said = g.words.problems.get(field, g.words.not_your_name)
            return _page(400, {"documents" if field == "documents" else "typed_name": said})
    return _back()


@routes.post("/name")
def name() -> ResponseReturnValue:
    if not _can_sign():
        return _back()
    if not (spelling := request.form.get("right_name", "").strip()):
        return _page(400, {"right_name": g.words.problems["typed_name"]})
    if spelling == g.case.hire.name:
        return _page(400, {"right_name": g.words.name_is_the_same})
    return _report("name", "right_name", "documents")


@routes.post("/spelling")
def spelling() -> ResponseReturnValue:
    if g.case.is_on_hold or not g.case.hire.needs_spelling:
        return _back()
    if not naming.is_latin(request.form.get("latin_name", "")[:200]):
        return _page(400, {"latin_name": g.words.not_latin})
    return _report("spelling", "latin_name", "spelling")


@routes.post("/trouble")
def trouble() -> ResponseReturnValue:
    if not _has_a_parcel():
        return _back()
    if (about := request.form.get("about", "")) not in {"laptop_missing", "laptop_broken"}:
        return _page(400, {"about": g.words.unanswered})
    return _report(about, "detail", "laptop")


def _report(about: str, field: str, card: str) -> ResponseReturnValue:
    try:
        report = _message(HireReport, about=about, detail=request.form.get(field, "").strip() or None)
    except Invalid:
        return _page(400, {field: g.words.bad_answer["text"]})
    if _submit(report) is Outcome.IGNORED:
        return _page(429, {field: g.words.too_many_reports})
    return _back(card)


@routes.route("/laptop", methods=["GET", "POST"])
def laptop() -> ResponseReturnValue:
    if _has_a_parcel() and g.standing.case.awaits_laptop:
        if "confirmed" not in request.form:
            return _render("portal/confirm.html")
        _submit(_message(ParcelNews))
    return _back("laptop")


@routes.post("/task")
def task() -> ResponseReturnValue:
    if (row := task_forms.posted(g.case)) and row.owner == HIRE and row.can_answer and not g.case.is_on_hold:
        try:
            task_forms.submit(row, "the hire", g.case.welcome.link_epoch)
        except Invalid as error:
            return _page(400, task_problems=error.problems)
    return _back(f"task-{row.duty.key}" if row else None)


@routes.post("/chat")
def chat() -> ResponseReturnValue:
    try:
        said = Said.parse({"message": request.form.get("message", "")})
        dayone().commands().chat().about(g.case, said, by_staff=False)
    except Invalid:
        return _page(400, {"message": g.words.problems["message"]})
    except TooFast:
        return _page(429, {"message": g.words.too_fast})
    return _back("answer")


@routes.post("/pass-on")
def pass_on() -> ResponseReturnValue:
    if g.case.is_on_hold:
        return _back()
    text = " ".join(request.form.get("text", "").split())
    try:
        asked = _message(HireAsked, text=text, team=request.form.get("team"))
    except Invalid:
        return _page(400, {"message": g.words.problems["message"]})
    is_new = all(one.text != text for one in questions.waiting(g.case))
    if (is_new and questions.is_too_many(g.case)) or _submit(asked) is Outcome.IGNORED:
        return _page(429, {"message": g.words.too_many_questions})
    return _back("asked")


@routes.post("/renew")
def renew() -> ResponseReturnValue:
    if welcome.new_link(g.case) == "may_ask":
        _submit(_message(RenewLink))
    return _back()


documents.add_downloads(routes, "", lambda: g.case, by_hire=True)
handbook.add_to(routes)


@routes.get("/day-one.ics")
def calendar() -> ResponseReturnValue:
    if sent := g.case.done(PLAN):
        file = calendar_file(g.case, dayone().world(), sent.times - 1)
        return documents.saved_as(f"{g.words.calendar_file}.ics", file)
    raise NotFound("The plan is not ready yet")
