"""Working days and hours, with local holidays."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class WorkingTime:
    zone: ZoneInfo
    country: str
    subdivision: str | None
    opens: time
    closes: time

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def at(self, day: date, clock: time | None = None) -> datetime:
        """A local time on that day, by default its opening."""
        return datetime.combine(day, self.opens if clock is None else clock, self.zone).astimezone(UTC)

    def is_working_day(self, day: date) -> bool:
        return day not in _days_off(self.country, self.subdivision, day.year)

    def shift(self, day: date, working_days: int) -> date:
        """That many working days later or, if negative, earlier."""
        return _shifted(self.country, self.subdivision, day, working_days)

    def morning(self, day: date, working_days: int) -> datetime:
        """The opening that many working days from `day`."""
        return self.at(self.shift(day, working_days))

    def next_open(self, moment: datetime) -> datetime:
        """`moment` itself if it is in working hours, and otherwise the next opening."""
        day = self.day_of(moment)
        if self.is_working_day(day) and moment < self.at(day, self.closes):
            return max(moment, self.at(day))
        return self.morning(day, 1)


@lru_cache(maxsize=8192)
def _shifted(country: str, subdivision: str | None, day: date, working_days: int) -> date:
    step = timedelta(days=1 if working_days > 0 else -1)
    for _ in range(abs(working_days)):
        day += step
        while day in _days_off(country, subdivision, day.year):
            day += step
    return day


@lru_cache(maxsize=256)
def _days_off(country: str, subdivision: str | None, year: int) -> frozenset[date]:
    import holidays

    try:
        calendar = holidays.country_holidays(country, subdiv=subdivision, years=year)
    except NotImplementedError:
        calendar = holidays.HolidayBase()  # Saturdays and Sundays only.
    days = (date(year, 1, 1) + timedelta(days=number) for number in range(366))
    return frozenset(day for day in days if day.year == year and not calendar.is_working_day(day))


@lru_cache(maxsize=256)
def has_subdivision(country: str, subdivision: str) -> bool:
    import holidays

    try:
        holidays.country_holidays(country, subdiv=subdivision)
    except NotImplementedError:
        return False
    return True
