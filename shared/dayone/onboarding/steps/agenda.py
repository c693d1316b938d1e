"""The meetings of a hire's first week."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import groupby

from dayone.onboarding.case import Case
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.meetings import Meeting
from dayone.onboarding.company.teams import BUDDY, MANAGER


@dataclass(frozen=True)
class Slot:
    start: datetime
    end: datetime
    title: str
    host: str | None
    room: str | None
    link: str | None

    def __str__(self) -> str:
        details = ", ".join(filter(None, [self.host, self.room]))
        return f"{self.start:%H:%M} {self.title}" + (f" ({details})" if details else "")


@dataclass(frozen=True)
class Day:
    date: date
    slots: list[Slot]


def meetings(case: Case, company: Company) -> list[Meeting]:
    """Those that are for this hire, in order."""
    traits = case.traits(company)
    return sorted((one for one in company.agenda if one.is_for(traits)), key=lambda one: (one.day, one.at))


def week(case: Case, company: Company) -> list[Slot]:
    place, found = case.place(company), []
    for one in meetings(case, company):
        start = datetime.combine(place.hours.shift(case.hire.start_date, one.day), one.at, place.meeting_zone)
        end, title = start + timedelta(minutes=one.minutes), translate(one.title, place.language)
        room, link = (None, one.link or company.online_link) if place.is_remote else (one.room, one.link)
        found.append(Slot(start, end, title, _host(case, company, one.host), room, link))
    return found


def _host(case: Case, company: Company, host: str | None) -> str | None:
    """Nobody stands in for a manager or buddy who is not known: the meeting then names no host."""
    hire = case.hire
    people = {None: None, MANAGER: hire.manager_name, BUDDY: hire.buddy_name or hire.buddy_email}
    return people[host] if host is None or host in people else case.contact(host, company).name


def days(case: Case, company: Company) -> list[Day]:
    """Day one, even if it has no meeting, and then each later day that has one."""
    found = {day: list(slots) for day, slots in groupby(week(case, company), lambda slot: slot.start.date())}
    return [Day(day, found.get(day, [])) for day in sorted({case.hire.start_date, *found})]


def span(case: Case, company: Company) -> tuple[datetime, datetime]:
    """When day one begins and ends. Without a meeting, it has the office's hours."""
    first, place = days(case, company)[0], case.place(company)
    hours = replace(place.hours, zone=place.meeting_zone)
    if not first.slots:
        return hours.at(first.date), hours.at(first.date, hours.closes)
    return first.slots[0].start, max(slot.end for slot in first.slots)


def is_over(case: Case, company: Company) -> bool:
    """Whether day one has ended."""
    return case.now >= span(case, company)[1]


def first_link(case: Case, company: Company) -> str | None:
    """Where a remote hire's first day begins."""
    slots = days(case, company)[0].slots
    return slots[0].link if slots else company.online_link
