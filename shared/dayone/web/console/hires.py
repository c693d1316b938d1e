"""One hire's page, and what can be downloaded from it."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from dayone.durable.functions import json_response
from dayone.errors import NotFound
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.followup import risks
from dayone.onboarding.lifecycle import erasure
from dayone.onboarding.steps.accounts import logins
from dayone.web import documents, task_forms
from dayone.web.console.sign_in import open_to, visible_case
from dayone.web.pages import dayone

routes = Blueprint("hires", __name__)


def is_at_risk(case: Case) -> bool:
    since = risks.at_risk_from(case, dayone().company())
    return since is not None and since <= dayone().clock()


def hire_page(case: Case, **more: Any) -> str:
    app = dayone()
    has_one = case.hire.corporate_email or case.account.reuse or case.cancelled_at
    return render_template(
        "console/hire.html",
        login=None if has_one else logins.planned(case.hire, app.company()),
        case=case,
        at_risk=is_at_risk(case),
        place=case.place(app.company()),
        upcoming=app.runtime().upcoming(case),
        timeline=app.views().read.timeline(case.hire_id) if g.person.is_staff else [],
        turns=app.commands().chat().recent(case, by_staff=True) if g.person.is_staff else [],
        keeps_account=erasure.keeps_account(case, app.company()),
        rules=tasks.rules,
        checklist=task_forms.rows(case),
        words=app.letters().words("en"),
        **more,
    )


@routes.get("/hires/<hire_id>")
@open_to("managers")
def hire(hire_id: str) -> ResponseReturnValue:
    try:
        return hire_page(visible_case(hire_id))
    except NotFound:
        if g.person.is_staff or not g.person.desk.is_in_a_team:
            raise
    return redirect(
        url_for("checklist.mine")
    )  # A team's mail leads here, and its members see only their tasks.


@routes.get("/hires/<hire_id>/export.json")
def export(hire_id: str) -> ResponseReturnValue:
    stored = dayone().views().export(hire_id, with_answers=g.person.is_people_ops)
    return json_response(stored), {"Content-Disposition": "attachment"}


documents.add_downloads(routes, "/hires/<hire_id>", visible_case)
