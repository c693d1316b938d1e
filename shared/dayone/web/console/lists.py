"""The pages that list hires and their tasks."""

from dataclasses import replace
from datetime import timedelta
from statistics import median_low

from flask import Blueprint, g, render_template, request
from flask.typing import ResponseReturnValue

from dayone.durable import Filter
from dayone.onboarding.case import Case, Status
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.fields import searchable
from dayone.onboarding.followup import held
from dayone.onboarding.views import MAX_CHARTED, UNFINISHED, UNREADY, SetAside
from dayone.web.console.hires import is_at_risk
from dayone.web.console.sign_in import open_to
from dayone.web.pages import dayone

routes = Blueprint("lists", __name__)

_SHOWS = {
    "Not ready": Filter((*UNFINISHED, UNREADY)),
    "At risk": Filter(flagged=True),
    "Blocked": Filter((Status.BLOCKED,)),
    "Ready": Filter((Status.COMPLETED,)),
    "Cancelled": Filter((Status.CANCELLED,)),
    "All": Filter(),
}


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
        rows=[(case, is_at_risk(case)) for case in cases if isinstance(case, Case)],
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
