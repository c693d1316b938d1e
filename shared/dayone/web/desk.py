"""One page of all that is a person's to do. The portal shows it behind a link, and the console to anyone."""

from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dayone.durable import Filter, Outcome
from dayone.errors import Invalid, NotFound
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.checklist import desks
from dayone.onboarding.checklist.desks import Viewer
from dayone.web import task_forms
from dayone.web.pages import dayone

_SAID = {
    "saved": "Saved. Thank you.",
    "failed": "Saved. People Ops is told.",
    "gone": "That task is no longer open or no longer yours, so nothing was saved.",
}


def page(viewer: Viewer, **more: Any) -> str:
    """A hire is shown by name, role, place and start date, and with nothing else."""
    is_past = request.args.get("show") == "done"
    wanted = Filter(tags=viewer.tags(desks.SEEN if is_past else desks.OPEN), with_tasks=not is_past)
    cases, following = dayone().views().cases(wanted, after=request.args.get("after"))
    hires = []
    for case in (one for one in cases if isinstance(one, Case)):
        rows = [
            row
            for row in task_forms.rows(case)
            if (row.is_done and viewer.is_named(case, row.owner, row.duty if row.answers else None))
            or (row.is_open and viewer.owns(case, row.owner))
        ]
        own = [task for task in case.own_tasks if not is_past and viewer.owns(case, task.owner)]
        hires.append((case, [row for row in rows if row.is_done == is_past], own))
    return render_template(
        "tasks/desk.html",
        hires=[one for one in hires if one[1] or one[2]],
        viewer=viewer,
        is_past=is_past,
        following=following,
        said=_SAID.get(request.args.get("said", "")),
        tone="warn" if request.args.get("said") == "gone" else "good",
        words=dayone().letters().words("en"),
        console=dayone().world().links.console() + "mine",
        note_link=dayone().world().links.note,
        rules=tasks.rules,
        **more,
    )


def finish(viewer: Viewer, sender: str | None = None) -> ResponseReturnValue:
    try:
        row = task_forms.posted(dayone().views().case(request.form.get("hire_id", "")))
    except NotFound:
        row = None
    said = "gone"
    if row and (row.can_answer or row.is_done) and viewer.owns(row.case, row.owner):
        try:
            outcome = task_forms.submit(row, sender or row.case.contact(row.owner, viewer.company).email)
        except Invalid as error:
            return page(viewer, task_problems=error.problems), 400
        if outcome is not Outcome.IGNORED:
            said = "failed" if request.form.get("result") == "failed" else "saved"
    return redirect(url_for(".mine", said=said, show=request.args.get("show")), 303)
