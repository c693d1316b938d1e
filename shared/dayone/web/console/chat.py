"""Staff chat with the coordinator. A proposal comes back as a form, which a person must send.

Each message ends in a redirect, so that reloading the page asks nothing twice.
"""

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from dayone.durable.functions import explain
from dayone.errors import Invalid, TooFast
from dayone.onboarding.chat import WINDOW, Said, SaidAfter
from dayone.onboarding.chat.asking import MAX_CHARACTERS
from dayone.web.console.forms import proposals, searches, unsaved
from dayone.web.console.hires import hire_page
from dayone.web.console.sign_in import open_to, visible_case
from dayone.web.pages import dayone

routes = Blueprint("chat", __name__)
routes.add_app_template_global(proposals.offered, "offered_proposal")
routes.add_app_template_global(proposals.is_confirmed)


@routes.route("/chat", methods=["GET", "POST"])
@open_to("managers")
def general() -> ResponseReturnValue:
    turns = session.get("chat", [])
    if request.method != "POST":
        return render_template("console/chat.html", turns=turns)
    earlier = [{"message": turn["message"], "reply": turn["reply"][:MAX_CHARACTERS]} for turn in turns]
    try:
        said = SaidAfter.parse({"message": request.form.get("message"), "earlier": earlier})
    except Invalid as error:
        return render_template("console/chat.html", turns=turns, problems=error.problems), 400
    answer = dayone().commands().chat().about_no_hire(said, viewer=g.person.viewer)
    shown = {key: answer.kept[key] for key in ("links", "proposal") if key in answer.kept}
    if links := shown.get("links"):
        shown["links"] = [[line, length, searches.sealed_in(address)] for line, length, address in links]
    turns = [*turns, {"message": said.message, "reply": answer.reply, **shown}][-WINDOW:]
    proposals.keep(answer.kept.get("proposal"))
    if any(unsaved.keep("chat", turns[oldest:]) for oldest in range(len(turns))):
        return redirect(url_for(".general", _anchor="answer"), 303)
    return render_template("console/chat.html", turns=turns[-1:])  # This one turn is too long for a cookie.


@routes.post("/hires/<hire_id>/chat")
def about(hire_id: str) -> ResponseReturnValue:
    case = visible_case(hire_id)
    try:
        said = Said.parse({"message": request.form.get("message")})
        answer = dayone().commands().chat().about(case, said, by_staff=True)
        proposals.keep(answer.kept.get("proposal"), case)
    except (Invalid, TooFast) as error:
        problem = explain(error)
        return hire_page(case, problems=problem.causes or {"message": problem.detail}), problem.status
    return redirect(url_for("hires.hire", hire_id=case.hire_id, _anchor="answer"), 303)
