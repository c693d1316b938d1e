"""The calendar file: one entry for all of day one, and one for each later meeting."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from dayone.durable import digest
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company, translate
from dayone.onboarding.mail.letters import Attachment
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda


def calendar_file(case: Case, world: World, revision: int) -> Attachment:
    """An entry's UID outlasts a move, so a later revision replaces an earlier one."""
    import icalendar

    company = world.company
    entries = {"day-one": _day_one(case, world), **dict(_later(case, company))}
    is_invitation = len(entries) == 1  # RFC 5546 lets a REQUEST hold one UID, and a PUBLISH no attendee.
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Dayone//Onboarding//EN")
    calendar.add("version", "2.0")
    calendar.add("method", "REQUEST" if is_invitation else "PUBLISH")
    for name, entry in entries.items():
        event = icalendar.Event()
        event.add("uid", f"{name}-{case.hire_id}@{company.domain}")
        event.add("sequence", revision)
        event.add("dtstamp", case.now)
        for key, value in entry.items():
            if value:
                event.add(key, value)
        event.add("organizer", f"mailto:{company.sender}", parameters={"CN": company.name})
        if is_invitation:
            event.add("attendee", f"mailto:{case.hire.email}", parameters={"RSVP": "FALSE"})
        calendar.add_component(event)
    return Attachment("day-one.ics", "calendar", calendar.to_ical().decode())


def _day_one(case: Case, world: World) -> dict[str, Any]:
    place, (start, end) = case.place(world.company), agenda.span(case, world.company)
    return {
        "dtstart": start.astimezone(UTC),
        "dtend": end.astimezone(UTC),
        "summary": world.letters.render("calendar_entry", place.language)[0],
        "description": _described(agenda.days(case, world.company)[0].slots),
        "location": place.office and place.office.address,
    }


def _later(case: Case, company: Company) -> Iterator[tuple[str, dict[str, Any]]]:
    office, seen = case.place(company).office, Counter[str]()
    for meeting, slot in zip(agenda.meetings(case, company), agenda.week(case, company), strict=True):
        if meeting.day:
            seen[title := translate(meeting.title, "en")] += 1
            entry = {
                "dtstart": slot.start.astimezone(UTC),
                "dtend": slot.end.astimezone(UTC),
                "summary": slot.title,
                "description": _described([slot]),
                "location": slot.room or slot.link or (office and office.address),
                "url": slot.link,
            }
            yield f"meeting-{digest(title, seen[title])}", entry


def _described(slots: list[agenda.Slot]) -> str:
    return "\n".join(str(line) for slot in slots for line in (slot, slot.link) if line)
