"""How the console writes times, causes and tables."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from babel.dates import format_date, format_datetime, format_timedelta
from flask import Response

from dayone.durable import Task
from dayone.onboarding.case import Case
from dayone.onboarding.case.flow import FLOW
from dayone.onboarding.chat.staff import FORMS
from dayone.onboarding.lifecycle import labels
from dayone.onboarding.views import all_missing
from dayone.web.console.forms.sent import stored
from dayone.web.pages import dayone


def stands(case: Case, task: Task) -> bool:
    return dayone().commands().obstacle(case, task) is not None


NAMES = {"FLOW": FLOW, "missing": all_missing, "labels": labels, "stands": stands, "stored": stored}
NAMES |= {"chat_forms": FORMS}


def moment(at: datetime | str) -> str:
    """In the time zone of People Ops."""
    at = datetime.fromisoformat(at) if isinstance(at, str) else at
    return format_datetime(at, "EEE d MMM y, HH:mm", dayone().company().hours("people_ops").zone, "en")


def short_day(day: date) -> str:
    return format_date(day, "EEE d MMM y", "en")


def span(length: timedelta) -> str:
    return format_timedelta(length, granularity="minute", threshold=2, locale="en")


def since(at: datetime) -> str:
    return span(dayone().clock() - at)


def today() -> date:
    return dayone().company().hours("people_ops").day_of(dayone().clock())


def from_today(day: date) -> str:
    days = (day - today()).days
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    return near.get(days) or (f"in {days} days" if days > 0 else f"{-days} days ago")


def starts(case: Case) -> str:
    day, now = case.hire.start_date, today()
    if case.cancelled_at:
        return f"Was to start {short_day(day)}"
    verb = "Starts" if day >= now else "Started" if case.has_started(now) else "Was to start"
    return f"{verb} {short_day(day)}, {from_today(day)}"


def sentence(cause: str) -> str:
    """Most causes go on from the name of their field, as "is required" does."""
    return f"{'This ' if cause[:1].islower() else ''}{cause.rstrip('.')}."


def csv_file(name: str, lines: Iterable[str]) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(lines, mimetype="text/csv", headers=disposition)


FILTERS = {one.__name__: one for one in (moment, short_day, span, since, from_today, starts, sentence)}
