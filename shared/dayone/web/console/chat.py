"""Staff chat with the coordinator. A proposal comes back as a form, which a person must send.

Each message ends in a redirect, so that reloading the page asks nothing twice.
"""

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from dayone.durable import Json
from dayone.durable.functions import explain
from dayone.errors import Invalid, TooFast
from dayone.onboarding.case import Case
from dayone.onboarding.chat import WINDOW, Said, SaidAfter
from dayone.onboarding.hire import Hire
from dayone.web.console import forms
from dayone.web.console.forms import unsaved
from dayone.web.console.hires import hire_page
from dayone.web.console.sign_in import visible_case
from dayone.web.pages import dayone

routes = Blueprint("chat", __name__)


def _keep(proposal: Json | None, case: Case | None = None) -> None:
    session.pop("proposal", None)
    if proposal:
        changed = [name for name in proposal["fields"] if name in Hire.model_fields]
        is_edit = case and proposal["kind"] == "hire_changed"
        was = {name: forms.stored(case.hire, name) for name in changed} if case and is_edit else {}
        kept = proposal | {"chat": case.hire_id if case else "", "was": was}
        if not unsaved.keep("proposal", kept):
            session.pop("chat", None)
            unsaved.keep("proposal", kept)


@routes.route("/chat", methods=["GET", "POST"])
def general() -> ResponseReturnValue:
    turns = session.get("chat", [])
    if request.method != "POST":
        return render_template("console/chat.html", turns=turns)
    try:
        said = SaidAfter.parse({"message": request.form.get("message"), "earlier": turns})
    except Invalid as error:
        return render_template("console/chat.html", turns=turns, problems=error.problems), 400
    answer = dayone().commands().chat().about_no_hire(said)
    turns = [*turns, {"message": said.message, "reply": answer.reply}][-WINDOW:]
    _keep(answer.proposal)
    if any(unsaved.keep("chat", turns[oldest:]) for oldest in range(len(turns))):
        return redirect(url_for(".general", _anchor="answer"), 303)
    return render_template("console/chat.html", turns=turns[-1:])  # This one turn is too long for a cookie.


@routes.post("/hires/<hire_id>/chat")
def about(hire_id: str) -> ResponseReturnValue:
    case = visible_case(hire_id)
    try:
        said = Said.parse({"message": request.form.get("message")})
        _keep(dayone().commands().chat().about(case, said, by_staff=True).proposal, case)
    except (Invalid, TooFast) as error:
        problem = explain(error)
        return hire_page(case, problems=problem.causes or {"message": problem.detail}), problem.status
    return redirect(url_for("hires.hire", hire_id=case.hire_id, _anchor="answer"), 303)
