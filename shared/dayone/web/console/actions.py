"""What staff do to a hire. Each form becomes the same message that a webhook or a command would send."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dayone.durable import Outcome, digest
from dayone.errors import Invalid, NotFound
from dayone.onboarding import messages
from dayone.onboarding.case import tasks
from dayone.onboarding.commands import Reply
from dayone.web import desk
from dayone.web.console.hires import hire_page
from dayone.web.console.sign_in import open_to, visible_case
from dayone.web.pages import dayone

routes = Blueprint("actions", __name__)

# For each action: its message, and the fields that the action itself sets.
_ACTIONS: dict[str, tuple[type[messages.Message], dict[str, Any]]] = {
    "change": (messages.HireChanged, {}),
    "cancel": (messages.HireChanged, {"cancelled": True}),
    "signed": (messages.DocumentSigned, {}),
    "delivered": (messages.HardwareDelivered, {}),
    "track": (messages.HardwareDelivered, {"status": "shipped", "reinstate": True}),
    "resend": (messages.Resend, {}),
    "retry": (messages.Retry, {}),
    "erase": (messages.Erase, {}),
}
SAID = {
    Outcome.APPLIED: "Done.",
    Outcome.PENDING: "Saved. Some of the work is left, and goes on by itself.",
    Outcome.HELD: "Saved. It applies when the hire reaches that step.",
    Outcome.DUPLICATE: "That was known already, so nothing changed.",
    Outcome.IGNORED: "That does not apply to this hire, so nothing changed.",
}


def _fields() -> dict[str, str]:
    """A field still as the page showed it (`was_...`) is left out, so it cannot undo another's change."""
    form = request.form
    return {
        name: value
        for name, value in form.items()
        if name not in {"csrf_token", "seen"}
        and not name.startswith("was_")
        and form.get(f"was_{name}") != value
    }


def _after(reply: Reply) -> ResponseReturnValue:
    if reply.current_step is None and reply.outcome is not Outcome.PENDING:
        flash(
            "Erased."
            if reply.outcome is Outcome.APPLIED
            else "That hire was erased. To add the person again, give them a new hire id."
        )
        return redirect(url_for("lists.index"), 303)
    flash(SAID[reply.outcome])
    if not g.person.is_staff and request.endpoint == "checklist.close":
        return redirect(url_for("checklist.mine"), 303)
    return redirect(
        url_for("hires.hire", hire_id=reply.hire_id) if reply.current_step else url_for("lists.index"), 303
    )


def send(
    kind: type[messages.Message],
    fixed: dict[str, Any],
    page: Callable[..., str],
    allow: Callable[[Any], None] = lambda message: None,
) -> ResponseReturnValue:
    """Details that may be a slip are shown first. `seen` says which doubts the person has answered.

    `allow` judges the message as it will be applied, and not the form's raw text.
    """
    commands = dayone().commands()
    try:
        message = kind.parse(_fields() | fixed)
        allow(message)
        if doubts := commands.doubts(message):
            if request.form.get("seen") != digest(doubts):
                return page(doubts=doubts, seen=digest(doubts))
            message = kind.parse(_fields() | fixed | {"start_date_confirmed": True})
        return _after(commands.submit(message, sender=g.person.name))
    except Invalid as error:
        return page(problems=error.problems), 400


@routes.route("/add", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    page = partial(render_template, "console/add.html")
    return send(messages.HireCreated, {}, page) if request.method == "POST" else page()


@routes.post("/hires/<hire_id>/<action>")
def act(hire_id: str, action: str) -> ResponseReturnValue:
    if action not in _ACTIONS:
        raise NotFound("There is no such action")
    case, (kind, fixed) = visible_case(hire_id), _ACTIONS[action]
    return send(kind, fixed | {"hire_id": case.hire_id}, partial(hire_page, case, failed=action))


@routes.post("/hires/<hire_id>/grant")
@open_to("managers")
def grant(hire_id: str) -> ResponseReturnValue:
    """Which of the proposed groups a hire gets is for the task's owner, who is mostly the manager."""
    case = dayone().runtime().cases.state(hire_id)
    task = case and case.open_tasks.get(request.form.get("task", ""))
    is_theirs = case and task and g.person.desk.owns(case, task.owner)
    case = case if case and is_theirs else visible_case(hire_id)
    if not task or tasks.rules(task).asks != "groups" or not (g.person.is_staff or is_theirs):
        flash("That proposal has been answered or has changed, so nothing was granted.")
        return redirect(url_for("hires.hire", hire_id=case.hire_id), 303)
    answer = {
        "hire_id": case.hire_id,
        "reason": "Answered in the console",
        "groups": request.form.getlist("groups"),
    }
    return send(
        messages.TaskClosed,
        answer,
        partial(hire_page, case) if g.person.is_staff else partial(desk.page, g.person.desk),
    )


@routes.post("/retry")
def retry_all() -> ResponseReturnValue:
    count = dayone().runtime().retry_all(sender=g.person.name)
    flash(f"Failed work is tried again from the next minute on. Hires: {count}.")
    return redirect(url_for("lists.open_tasks"), 303)


@routes.post("/unmatched/<hire_id>/discard")
def discard(hire_id: str) -> ResponseReturnValue:
    """Only while there is no such hire: one may have been added since the page was shown."""
    message, views = messages.Erase.parse({"hire_id": hire_id}), dayone().views()
    kinds = {signal.kind for signal in views.read.waiting(hire_id)}
    if kinds and messages.HireCreated.kind not in kinds and not views.knows(hire_id):
        dayone().commands().submit(message, sender=g.person.name)
    return redirect(url_for("lists.open_tasks"), 303)
