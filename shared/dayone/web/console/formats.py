"""How the console writes steps, people and times."""

from datetime import date, datetime, timedelta

from babel.dates import format_date, format_datetime, format_timedelta

from dayone.onboarding.case.flow import FLOW
from dayone.onboarding.views import all_missing
from dayone.web.pages import dayone

NAMES = {"FLOW": FLOW, "missing": all_missing}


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


def from_today(day: date) -> str:
    days = (day - dayone().company().hours("people_ops").day_of(dayone().clock())).days
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    return near.get(days) or (f"in {days} days" if days > 0 else f"{-days} days ago")


FILTERS = {function.__name__: function for function in (moment, short_day, span, since, from_today)}
