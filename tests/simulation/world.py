"""The simulation's own calendar, and what it knows of each person."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import holidays

from tests.support.rig import PEOPLE_OPS

BEGINNING = datetime(2031, 2, 17, tzinfo=UTC)
TICK = timedelta(minutes=15)
OFFICES = {
    "US": ("America/Chicago", 9, 17),
    "NO": ("Europe/Oslo", 8, 16),
    "GB": ("Europe/London", 9, 17),
    "SG": ("Asia/Singapore", 9, 17),
}
IDA, RECEPTION = "ida.moe@nordlys.example", "resepsjon@nordlys.example"
REZONED_AT, REZONED_COUNTRY, NEW_ZONE = BEGINNING + timedelta(days=33), "SG", "Asia/Tokyo"


@cache
def calendar(country):
    return holidays.country_holidays(country, subdiv="ENG" if country == "GB" else None)


def zone(country, day):
    is_rezoned = country == REZONED_COUNTRY and day >= REZONED_AT.date()
    return ZoneInfo(NEW_ZONE if is_rezoned else OFFICES[country][0])


def at(country, day, hour):
    return datetime.combine(day, time(hour), zone(country, day))


def in_working_hours(country, moment):
    _, opens, closes = OFFICES[country]
    there = moment.astimezone(zone(country, moment.date()))
    return calendar(country).is_working_day(there.date()) and opens <= there.hour < closes


class Lack(NamedTuple):
    """What was missing on the first morning. `kind` is "step", "gate", "approval" or "task"."""

    kind: str
    name: str
    since: datetime = BEGINNING


@dataclass
class Person:
    id: str
    country: str
    start: date
    has_laptop: bool
    last_mishap: datetime
    # Until then, a slip kept Dayone from knowing that the hire was at risk.
    hidden_until: datetime = BEGINNING
    has_withdrawn: bool = False
    cancelled_at: datetime | None = None
    was_ready: bool | None = None
    lacks: list[Lack] = field(default_factory=list)

    @property
    def people_ops(self):
        return IDA if self.country == "NO" else PEOPLE_OPS

    def day(self, working_days):
        return calendar(self.country).get_nth_working_day(self.start, working_days)
