"""The pages that show hires."""

from dataclasses import replace
from datetime import timedelta
from statistics import median_low
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dayone.durable import Filter
from dayone.durable.functions import json_response
from dayone.errors import NotFound
from dayone.onboarding.case import Case, Status, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.fields import searchable
from dayone.onboarding.followup import held, risks
from dayone.onboarding.hire import Hire
from dayone.onboarding.lifecycle import erasure
from dayone.onboarding.views import MAX_CHARTED, UNFINISHED, UNREADY, SetAside
from dayone.web import documents, task_forms
from dayone.web.console.sign_in import open_to, visible_case
from dayone.web.pages import dayone

routes = Blueprint("hires", __name__)

_SHOWS = {
    "Not ready": Filter((*UNFINISHED, UNREADY)),
    "At risk": Filter(flagged=True),
    "Blocked": Filter((Status.BLOCKED,)),
    "Ready": Filter((Status.COMPLETED,)),
    "Cancelled": Filter((Status.CANCELLED,)),
    "All": Filter(),
}


def _is_at_risk(case: Case) -> bool:
    since = risks.at_risk_from(case, dayone().company())
    return since is not None and since <= dayone().clock()


@routes.get("/")
@open_to("managers")
def index() -> ResponseReturnValue:
    query, views = request.args, dayone().views()
    search = searchable(query.get("q", "").strip()[:200])
    show = query.get("show") or ("All" if search else "Not ready")
    step = query.get("step") if query.get("step") in set(OnboardingStep) else None
    wanted = replace(_SHOWS.get(show, Filter()), search=search, stage=step, viewer=g.person.viewer)
    cases, following = views.cases(wanted, after=query.get("after"))
    waits = views.waits(g.person.viewer)
    return render_template(
        "console/hires.html",
        rows=[(case, _is_at_risk(case)) for case in cases if isinstance(case, Case)],
        set_aside=[case for case in cases if isinstance(case, SetAside)],
        following=following,
        shows=_SHOWS,
        show=show,
        step=step,
        waits=[
            (at, len(all_), median_low(all_ or [timedelta()]), max(all_, default=None))
            for at, all_ in waits.items()
        ],
        is_sample=sum(map(len, waits.values())) >= MAX_CHARTED,
    )


def hire_page(case: Case, **more: Any) -> str:
    app = dayone()
    return render_template(
        "console/hire.html",
        case=case,
        at_risk=_is_at_risk(case),
        place=case.place(app.company()),
        upcoming=app.runtime().upcoming(case),
        timeline=app.views().read.timeline(case.hire_id) if g.person.is_staff else [],
        turns=app.commands().chat().recent(case, by_staff=True) if g.person.is_staff else [],
        keeps_account=erasure.keeps_account(case, app.company()),
        only_the_date=not request.form.keys() & (Hire.model_fields.keys() - {"start_date"}),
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


@routes.get("/tasks")
def open_tasks() -> ResponseReturnValue:
    views = dayone().views()
    cases, following = views.cases(Filter(with_tasks=True), after=request.args.get("after"))
    unmatched, more_unmatched = views.unmatched(request.args.get("unmatched_after", "").replace("\0", ""))
    return render_template(
        "console/tasks.html",
        cases=[case for case in cases if isinstance(case, Case)],
        set_aside=[case for case in cases if isinstance(case, SetAside)],
        following=following,
        failing=views.read.failing(),
        unmatched=unmatched,
        more_unmatched=more_unmatched,
        described=held.described,
    )
