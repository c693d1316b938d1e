"""The pages that list hires and their tasks."""

from dataclasses import replace
from datetime import timedelta
from statistics import median_low
from typing import NamedTuple
from urllib.parse import urlencode

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from dayone.durable import Filter
from dayone.onboarding.case import Case, Status
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.followup import held
from dayone.onboarding.listing import search_words
from dayone.onboarding.reports.summary import office_name
from dayone.onboarding.views import MAX_CHARTED, MAX_COUNTED, UNFINISHED, UNREADY, SetAside
from dayone.web.console import formats
from dayone.web.console.forms import searches
from dayone.web.console.hires import is_at_risk
from dayone.web.console.sign_in import open_to
from dayone.web.pages import dayone

routes = Blueprint("lists", __name__)

MOST_WORDS = 8


class Tab(NamedTuple):
    wanted: Filter
    if_empty: str


_SHOWS = {
    "Not ready": Tab(Filter((*UNFINISHED, UNREADY)), "No hire is behind."),
    "At risk": Tab(Filter(flagged=True), "No hire is at risk."),
    "Blocked": Tab(Filter((Status.BLOCKED,)), "No hire is blocked."),
    "Ready": Tab(Filter((Status.COMPLETED,)), "No hire is ready yet."),
    "Cancelled": Tab(Filter((Status.CANCELLED,)), "No hire is cancelled."),
    # Naming every status lets the list of one office use its index.
    "All": Tab(Filter((*Status, UNREADY)), "No hire is on record."),
}

routes.add_app_template_global(office_name)


def asked(name: str) -> str:
    return _tidy(request.args.get(name, ""))


def _tidy(text: str) -> str:
    """Without the one character that Postgres refuses."""
    return text.replace("\0", "").strip()[:200]


@routes.post("/")
@open_to("managers")
def find() -> ResponseReturnValue:
    query = {name: _tidy(request.form.get(name, "")) for name in ("show", "step", "office", "q")}
    address = f"{url_for('.index')}?{urlencode({name: text for name, text in query.items() if text})}"
    return redirect(searches.sealed_in(address), 303)


@routes.get("/")
@open_to("managers")
def index() -> ResponseReturnValue:
    views, viewer, office = dayone().views(), g.person.viewer, asked("office") or None
    sealed = request.args.get("search")
    typed = searches.unseal(sealed) if sealed else asked("q")
    search = " ".join(search_words(typed)[:MOST_WORDS])
    show = asked("show") if asked("show") in _SHOWS else "All" if search else "Not ready"
    step = asked("step") if asked("step") in set(OnboardingStep) else None
    wanted = replace(_SHOWS[show].wanted, search=search, stage=step, section=office, viewer=viewer)
    page = views.browse(wanted, asked("after"), asked("before"))
    here = everywhere = len(page.rows)
    if search and (show != "All" or step or office):
        here = views.count(wanted) if page.previous or page.following else here
        everywhere = views.count(Filter(search=search, viewer=viewer))
    waits = views.waits(viewer, office)
    return render_template(
        "console/hires.html",
        page=page,
        rows=[(case, is_at_risk(case)) for case in page.rows.values() if isinstance(case, Case)],
        set_aside=[case for case in page.rows.values() if isinstance(case, SetAside)],
        has_hires=bool(page.rows or views.read.stages(Filter(viewer=viewer), limit=1)),
        elsewhere=max(0, everywhere - here),
        is_at_least=everywhere >= MAX_COUNTED,
        shows=_SHOWS,
        show=show,
        step=step,
        chosen={"show": show, "step": step, "office": office, "search": sealed or searches.seal(typed)},
        typed=typed,
        waits=[
            (at, len(all_), median_low(all_ or [timedelta()]), max(all_, default=None))
            for at, all_ in waits.items()
        ],
        is_sample=sum(map(len, waits.values())) >= MAX_CHARTED,
    )


@routes.get("/tasks")
def open_tasks() -> ResponseReturnValue:
    views = dayone().views()
    page = views.browse(Filter(with_tasks=True), asked("after"), asked("before"))
    return render_template(
        "console/tasks.html",
        page=page,
        cases=[case for case in page.rows.values() if isinstance(case, Case)],
        set_aside=[case for case in page.rows.values() if isinstance(case, SetAside)],
        today=formats.today(),
        failing=views.read.failing(),
        unmatched=views.unmatched(asked("unmatched_after"), asked("unmatched_before")),
        places={  # Turning one list's page leaves the other's as it is.
            name: {prefix + side: asked(prefix + side) or None for side in ("after", "before")}
            for name, prefix in (("tasks", ""), ("unmatched", "unmatched_"))
        },
        described=held.described,
    )
