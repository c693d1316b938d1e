"""The meetings of day one, and the calendar file that holds them."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dayone.onboarding.case import Case
from dayone.onboarding.company import Company, translate
from dayone.onboarding.mail.letters import Attachment
from dayone.onboarding.ports import World


@dataclass(frozen=True)
class Slot:
    start: datetime
    end: datetime
    title: str
    host: str | None


def slots(case: Case, company: Company) -> list[Slot]:
    place = case.place(company)
    hosts = {"manager": case.hire.manager_name, "it": company.it.name, "people_ops": company.people_ops.name}
    found = []
    for meeting in sorted(company.agenda, key=lambda meeting: meeting.at):
        start = datetime.combine(case.hire.start_date, meeting.at, place.zone)
        end = start + timedelta(minutes=meeting.minutes)
        found.append(
            Slot(start, end, translate(meeting.title, place.language), hosts.get(meeting.host or ""))
        )
    return found


def end(case: Case, company: Company) -> datetime:
    return max(slot.end for slot in slots(case, company))


def calendar_file(case: Case, world: World, revision: int) -> Attachment:
    """One entry for the whole day. Its UID never changes, so a later revision replaces an earlier one."""
    import icalendar

    company = world.company
    summary, _ = world.letters.render("calendar_entry", case.place(company).language)
    day = slots(case, company)
    office = case.place(company).office
    lines = (f"{slot.start:%H:%M} {slot.title}" + (f" ({slot.host})" if slot.host else "") for slot in day)
    event = icalendar.Event()
    event.add("uid", f"day-one-{case.hire_id}@{company.domain}")
    event.add("sequence", revision)
    event.add("dtstamp", case.now)
    event.add("dtstart", day[0].start.astimezone(UTC))
    event.add("dtend", end(case, company).astimezone(UTC))
    event.add("summary", summary)
    event.add("description", "\n".join(lines))
    event.add("organizer", f"mailto:{company.sender}", parameters={"CN": company.name})
    event.add("attendee", f"mailto:{case.hire.email}", parameters={"RSVP": "FALSE"})
    if office:
        event.add("location", office.address)
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Dayone//Onboarding//EN")
    calendar.add("version", "2.0")
    calendar.add("method", "REQUEST")
    calendar.add_component(event)
    return Attachment("day-one.ics", "calendar", calendar.to_ical().decode())
