"""Calendar entries: one for all of day one, and one for each meeting. A UID outlasts a move."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import Literal

from dayone.durable import digest
from dayone.onboarding.case import Case
from dayone.onboarding.case.notified import Event
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.meetings import Meeting
from dayone.onboarding.mail.letters import Attachment
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda


def day_one(case: Case, world: World) -> Event:
    company = world.company
    place, (start, end), link = case.place(company), agenda.span(case, company), None
    if place.is_remote:
        link = agenda.first_link(case, company)
    return Event(
        uid=f"day-one-{case.hire_id}@{company.domain}",
        start=start.astimezone(UTC),
        end=end.astimezone(UTC),
        title=world.letters.render("calendar_entry", place.language)[0],
        description=_described(agenda.days(case, company)[0].slots),
        location=place.office.address if place.office else link,
        link=link,
    )


def meetings(case: Case, company: Company) -> Iterator[tuple[Meeting, Event]]:
    """As the hire sees them."""
    office, seen = case.place(company).office, Counter[str]()
    for meeting, slot in zip(agenda.meetings(case, company), agenda.week(case, company), strict=True):
        seen[title := translate(meeting.title, "en")] += 1
        event = Event(
            uid=f"meeting-{digest(title, seen[title])}-{case.hire_id}@{company.domain}",
            start=slot.start.astimezone(UTC),
            end=slot.end.astimezone(UTC),
            title=slot.title,
            description=_described([slot]),
            location=", ".join(filter(None, [slot.room, office.address if office else None])) or slot.link,
            link=slot.link,
        )
        yield meeting, event


def _described(slots: list[agenda.Slot]) -> str:
    return "\n".join(str(line) for slot in slots for line in (slot, slot.link) if line)


def calendar_file(case: Case, world: World, revision: int) -> Attachment:
    """All that is the hire's, to download."""
    invited = (one for one in case.notified.invitations.values() if one.is_for_the_hire and not one.is_off)
    entries = [(day_one(case, world), revision), *((one.event, one.sequence) for one in invited)]
    return file(case, world.company, "PUBLISH", entries)


def file(
    case: Case,
    company: Company,
    method: Literal["REQUEST", "CANCEL", "PUBLISH"],
    entries: Sequence[tuple[Event, int]],
    to: str | None = None,
) -> Attachment:
    """Each entry has its revision. RFC 5546 lets a REQUEST or CANCEL hold one UID, and a PUBLISH nobody."""
    import icalendar

    calendar = icalendar.Calendar()
    for key, text in {"prodid": "-//Dayone//Onboarding//EN", "version": "2.0", "method": method}.items():
        calendar.add(key, text)
    for entry, revision in entries:
        event = icalendar.Event()
        values = {
            "uid": entry.uid,
            "dtstamp": case.now,
            "dtstart": entry.start.astimezone(UTC),
            "dtend": entry.end.astimezone(UTC),
            "summary": entry.title,
            "description": entry.description,
            "location": entry.location,
            "url": entry.link,
            "status": "CANCELLED" if method == "CANCEL" else "CONFIRMED",
        }
        for key, value in values.items():
            if value:
                event.add(key, value)
        event.add("sequence", revision)
        event.add("organizer", f"mailto:{company.sender}", parameters={"CN": company.name})
        if to:
            event.add("attendee", f"mailto:{to}", parameters={"PARTSTAT": "NEEDS-ACTION", "RSVP": "FALSE"})
        calendar.add_component(event)
    name = "day-one.ics" if entries[0][0].uid.startswith("day-one") else "invite.ics"
    return Attachment(name, "calendar", calendar.to_ical().decode())
