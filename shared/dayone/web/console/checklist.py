"""Tasks in the console: who may close which, a person's own page, and what staff do to a hire's list."""

from flask import Blueprint, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from dayone.errors import Invalid, NotFound
from dayone.onboarding import messages
from dayone.onboarding.case import tasks
from dayone.onboarding.checklist.results import key_of
from dayone.onboarding.company.teams import called
from dayone.onboarding.lifecycle import closing
from dayone.web import desk, task_forms
from dayone.web.console import actions
from dayone.web.console.forms import sent
from dayone.web.console.forms.telling import tell
from dayone.web.console.hires import hire_page
from dayone.web.console.sign_in import open_to, visible_case
from dayone.web.pages import dayone

routes = Blueprint("checklist", __name__)
_NOT_YOURS = "That task is closed, or is not yours"


@routes.route("/mine", methods=["GET", "POST"])
@open_to("managers")
def mine() -> ResponseReturnValue:
    return desk.finish(g.person.desk, g.person.name) if request.method == "POST" else desk.page(g.person.desk)


@routes.post("/hires/<hire_id>/close")
@open_to("managers")
def close(hire_id: str) -> ResponseReturnValue:
    """One of Dayone's own tasks. A team's member closes the team's, without seeing the hire's page."""
    person, case = g.person, dayone().runtime().cases.state(hire_id)
    if not person.is_staff and not (
        case and any(person.desk.owns(case, task.owner) for task in case.own_tasks)
    ):
        raise Forbidden(_NOT_YOURS)
    if case is None:
        raise NotFound("There is no hire with this id")

    def allow(message: messages.TaskClosed) -> None:
        if key_of(message.task) in case.checklist:
            raise Forbidden("That task has a form of its own")
        task = closing.meant(case, message.task)
        if not person.is_staff and not (task and person.desk.owns(case, task.owner)):
            raise Forbidden(_NOT_YOURS)
        if task is None and message.task.startswith(f"{tasks.QUESTION.name}:"):
            # Its card is gone, and with it the field that would show the text again.
            unsent = f"Someone may have replied already. Your reply was not sent: {message.reason}"
            raise Invalid({"task": f"is not open. {unsent}"})
        if task is None:
            raise Invalid({"task": "is not open. Someone may have closed it already"})
        if not person.may_close(task):
            raise Forbidden(f"Only {called(task.owner)} can answer this")

    return actions.send(messages.TaskClosed, case, sent.edits(), actions.own_page(case), allow)


@routes.post("/hires/<hire_id>/finish")
@open_to("managers")
def finish(hire_id: str) -> ResponseReturnValue:
    case = visible_case(hire_id)
    if (row := task_forms.posted(case)) is None or not g.person.may_finish(row):
        raise Forbidden("That task is for its owner and People Ops")
    try:
        tell(task_forms.submit(row, g.person.name), case, case.hire_id)
    except Invalid as error:
        return hire_page(case, task_problems=error.problems), 400
    return redirect(url_for("hires.hire", hire_id=case.hire_id), 303)


@routes.post("/hires/<hire_id>/tasks")
def change(hire_id: str) -> ResponseReturnValue:
    case = visible_case(hire_id)

    def allow(message: messages.TaskChanged) -> None:
        rows = (row for row in task_forms.rows(case) if row.duty.key == key_of(message.task or ""))
        if not all(map(g.person.may_change, rows)):
            raise Forbidden("Only People Ops can change a gate or a form")

    return actions.send(messages.TaskChanged, case, sent.edits(), actions.own_page(case), allow)
