"""What staff do to a hire. Each form becomes the same message that a webhook or a command would send."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from dayone.durable import Outcome, digest
from dayone.errors import Invalid, NotFound, Taken
from dayone.onboarding import messages
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.commands import Reply
from dayone.web import desk
from dayone.web.console.forms import proposals, sent
from dayone.web.console.forms.telling import tell
from dayone.web.console.hires import hire_page
from dayone.web.console.sign_in import open_to, visible_case
from dayone.web.pages import dayone

routes = Blueprint("actions", __name__)


class _Action(NamedTuple):
    message: type[messages.Message]
    fixed: dict[str, Any]
    takes: tuple[str, ...] | None = None  # Of the form's fields. An action that a team may take names them.


_ACTIONS = {
    "change": _Action(messages.HireChanged, {}),
    "cancel": _Action(messages.HireChanged, {"cancelled": True}),
    "signed": _Action(messages.DocumentSigned, {}),
    "delivered": _Action(messages.HardwareDelivered, {}, ("reason",)),
    "track": _Action(messages.HardwareDelivered, {"status": "shipped", "reinstate": True}, ("tracking_id",)),
    "pickup": _Action(messages.HireChanged, {"hardware": "pickup"}, ()),
    "resend": _Action(messages.Resend, {}),
    "retry": _Action(messages.Retry, {}, ()),
    "erase": _Action(messages.Erase, {}),
}


def _after(reply: Reply, before: Case | None) -> ResponseReturnValue:
    if reply.current_step is None and reply.outcome is Outcome.APPLIED:
        flash("Erased.")
    else:
        tell(reply.outcome, before, reply.hire_id)
    if not g.person.is_staff and request.endpoint != "actions.grant":
        return redirect(url_for("checklist.mine"), 303)
    return redirect(
        url_for("hires.hire", hire_id=reply.hire_id) if reply.current_step else url_for("lists.index"), 303
    )


def send(
    kind: type[messages.Message],
    case: Case | None,
    fields: dict[str, Any],
    page: Callable[..., str],
    allow: Callable[[Any], None] = lambda message: None,
) -> ResponseReturnValue:
    """Details that may be a slip are shown first. `seen` says which doubts the person has answered.

    `allow` judges the message as it will be applied, and not the form's raw text.
    """
    if proposals.is_stale():
        flash("That proposal is confirmed already or out of date, so nothing was changed now.", "warn")
        return redirect(url_for("hires.hire", hire_id=case.hire_id) if case else url_for("chat.general"), 303)
    fields = {name: value for name, value in fields.items() if name != "proposal"}
    commands, fields = dayone().commands(), fields | ({"hire_id": case.hire_id} if case else {})
    clashes = g.forms.clashes = sent.clashes(case.hire) if case and g.person.is_staff else {}
    try:
        message = kind.parse(fields)
        allow(message)
        doubts = commands.doubts(message)
        if clashes:
            return page(problems=clashes), 409
        if doubts:
            if request.form.get("seen") != digest(doubts):
                return page(doubts=doubts, seen=digest(doubts))
            message = kind.parse(fields | {"start_date_confirmed": True})
        confirmed = proposals.confirmed_by(message)
        reply = commands.submit(message, sender=g.person.name, delivery_id=confirmed)
        proposals.settle(confirmed)
        return _after(reply, case)
    except Invalid as error:
        g.forms.clashes = {name: cause for name, cause in clashes.items() if name not in error.problems}
        holder = commands.known(error.holder) if isinstance(error, Taken) and g.person.is_staff else None
        return page(problems=clashes | error.problems, holder=holder), 400


def own_page(case: Case) -> Callable[..., str]:
    """Someone who is not staff acts from the page of their tasks, and sees no more of the hire."""
    return partial(hire_page, case) if g.person.is_staff else partial(desk.page, g.person.desk)


@routes.route("/add", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    page = partial(render_template, "console/add.html")
    if request.method != "POST":
        return page()
    return send(messages.HireCreated, None, sent.edits(), page, dayone().commands().refuse_a_known)


@routes.post("/hires/<hire_id>/<action>")
@open_to("managers")
def act(hire_id: str, action: str) -> ResponseReturnValue:
    person, case = g.person, dayone().runtime().cases.state(hire_id)
    if not person.is_staff and not (case and any(action in person.remedies(case, t) for t in case.own_tasks)):
        raise Forbidden("That task is closed, or is not yours")
    if case is None or action not in _ACTIONS:
        raise NotFound("There is no such action" if case else "There is no hire with this id")
    kind, fixed, takes = _ACTIONS[action]
    typed = sent.edits() if takes is None else {name: request.form.get(name, "") for name in takes}
    return send(kind, case, typed | fixed, own_page(case))


@routes.post("/hires/<hire_id>/grant")
@open_to("managers")
def grant(hire_id: str) -> ResponseReturnValue:
    """Which of the proposed groups a hire gets is for the task's owner, who is mostly the manager."""
    case = dayone().runtime().cases.state(hire_id)
    task = case and case.open_tasks.get(request.form.get("task", ""))
    is_theirs = case and task and g.person.desk.owns(case, task.owner)
    case = case if case and is_theirs else visible_case(hire_id)
    if not task or tasks.rules(task).asks != "groups" or not (g.person.is_staff or is_theirs):
        flash("That proposal has been answered or has changed, so nothing was granted.", "warn")
        return redirect(url_for("hires.hire", hire_id=case.hire_id), 303)
    answer = {"reason": "Answered in the console", "groups": request.form.getlist("groups")}
    return send(messages.TaskClosed, case, sent.edits() | answer, own_page(case))


@routes.post("/retry")
def retry_all() -> ResponseReturnValue:
    count = dayone().runtime().retry_all(sender=g.person.name)
    flash(f"Failed work is tried again from the next minute on. Hires: {count}.", "info")
    return redirect(url_for("lists.open_tasks"), 303)


@routes.post("/unmatched/<hire_id>/discard")
def discard(hire_id: str) -> ResponseReturnValue:
    """Only while there is no such hire: one may have been added since the page was shown."""
    message, views = messages.Erase.parse({"hire_id": hire_id}), dayone().views()
    kinds = {signal.kind for signal in views.read.waiting(hire_id)}
    if kinds and messages.HireCreated.kind not in kinds and not views.knows(hire_id):
        dayone().commands().submit(message, sender=g.person.name)
        flash("Discarded.")
    else:
        flash("Nothing was discarded: those signals are gone, or have found their hire.", "warn")
    return redirect(url_for("lists.open_tasks"), 303)
