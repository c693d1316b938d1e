"""Staff chat with the coordinator. A proposal comes back as a form, which a person must send."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from dayone.durable.functions import explain
from dayone.errors import Invalid, TooFast
from dayone.onboarding.chat import WINDOW, Said, SaidAfter
from dayone.web.console.hires import hire_page
from dayone.web.console.sign_in import visible_case
from dayone.web.pages import dayone

routes = Blueprint("chat", __name__)


@routes.route("/chat", methods=["GET", "POST"])
def general() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("console/chat.html", turns=[])
    form = request.form
    # A browser sends each line break as two characters, which would push a full reply past the limit.
    asked, answered = (
        [text.replace("\r", "") for text in form.getlist(name)] for name in ("asked", "answered")
    )
    turns = [{"message": message, "reply": reply} for message, reply in zip(asked, answered, strict=False)]
    try:
        said = SaidAfter.parse({"message": form["message"], "earlier": turns[-WINDOW:]})
    except Invalid as error:
        return render_template("console/chat.html", turns=turns, problems=error.problems, failed="chat"), 400
    answer = dayone().commands().chat().about_no_hire(said)
    turns.append({"message": said.message, "reply": answer.reply})
    return render_template("console/chat.html", turns=turns[-WINDOW:], proposal=answer.proposal)


@routes.post("/hires/<hire_id>/chat")
def about(hire_id: str) -> ResponseReturnValue:
    case = visible_case(hire_id)
    try:
        said = Said.parse({"message": request.form["message"]})
        return hire_page(case, proposal=dayone().commands().chat().about(case, said, by_staff=True).proposal)
    except (Invalid, TooFast) as error:
        problem = explain(error)
        return hire_page(
            case, problems=problem.causes or {"message": problem.detail}, failed="chat"
        ), problem.status
