"""Hosts are invited, and their calendars follow. A plan gives the right place and time."""

import icalendar
import pytest

from tests.support.process import GRACE, MANAGED, results
from tests.support.rig import IT, PEOPLE_OPS, local, text_of

ADA = "ada@example.com"
COFFEE = '[[agenda]]\nday = 1\nat = "08:30"\nminutes = 30\ntitle = "Coffee"\n\n[roles.staff]'


def invited(mail):
    """As Outlook and Gmail read it: from the last alternative, whose method is the calendar's."""
    [body] = [part for part in mail.walk() if part.get_content_type() == "multipart/alternative"]
    part = list(body.iter_parts())[-1]
    calendar = icalendar.Calendar.from_ical(part.get_content())
    [event] = calendar.events
    assert (part.get_content_type(), part.get_param("method")) == ("text/calendar", calendar["method"])
    assert (event["attendee"], event["organizer"]) == (
        f"mailto:{mail['To']}",
        "mailto:welcome@nordlys.example",
    )
    return calendar["method"], event["sequence"], event.start, event["uid"]


def test_a_hosts_entry_follows_a_move_and_a_cancellation(rig):
    rig.journey(**MANAGED)
    assert [mail["To"] for mail in rig.invitations()] == [PEOPLE_OPS, IT, GRACE]
    assert invited(rig.mails(ADA)[-1])[:3] == ("REQUEST", 0, local("04-07 09:00"))
    rig.send("hire_changed", start_date="2031-04-14")
    to_the_hire = len(rig.mails(ADA))
    rig.send("hire_changed", cancelled=True)
    entries = [invited(mail) for mail in rig.invitations(GRACE)]
    assert [entry[:3] for entry in entries] == [
        ("REQUEST", 0, local("04-07 14:00")),
        ("REQUEST", 1, local("04-14 14:00")),
        ("CANCEL", 2, local("04-14 14:00")),
    ]
    assert len({entry[3] for entry in entries}) == 1
    assert (len(rig.mails(ADA)), rig.invitations(ADA)) == (to_the_hire, [])


def test_a_new_host_takes_over_and_a_removed_meeting_is_withdrawn(rig):
    rig.journey(**MANAGED)
    rig.send("hire_changed", manager_email="kim@nordlys.example")
    rig.edit_company('host = "it"', 'host = "it"\ninvite = false')
    rig.settle()
    methods = [
        [invited(mail)[0] for mail in rig.invitations(to)] for to in (GRACE, "kim@nordlys.example", IT)
    ]
    assert methods == [["REQUEST", "CANCEL"], ["REQUEST"], ["REQUEST", "CANCEL"]]


@pytest.mark.parametrize("at_once", [True, False])
def test_staff_choose_whether_the_candidates_entries_are_withdrawn(rig, at_once):
    rig.edit_company("[roles.staff]", COFFEE)
    rig.journey()
    had = {invited(mail)[3] for mail in (rig.mails(ADA)[-1], *rig.invitations(ADA))}
    if not at_once:
        rig.send("hire_changed", start_date="2030-04-07")  # A slip, of which the candidate hears nothing.
        rig.send("hire_changed", cancelled=True)
        assert len(rig.invitations(ADA)) == 1
    rig.send("hire_changed", cancelled=True, withdraw_invitation=True, reason="A private matter")
    withdrawn = [invited(mail) for mail in rig.invitations(ADA)[1:]]
    assert ({one[0] for one in withdrawn}, {one[3] for one in withdrawn}, len(had)) == ({"CANCEL"}, had, 2)
    assert all(one[1] > 0 for one in withdrawn)
    assert "private" not in "".join(map(text_of, rig.invitations()))


def test_a_late_laptop_does_not_leave_hosts_a_days_notice_and_what_is_over_is_left_alone(rig):
    rig.journey(2)
    rig.run_until(local("04-07 09:50"))
    assert rig.sent("Invitation") == [(local("04-02 09:00"), PEOPLE_OPS), (local("04-02 09:00"), IT)]
    rig.send("hire_changed", cancelled=True)
    assert [to for _, to in rig.sent("Cancelled:")] == [IT]


def test_someone_from_another_time_zone_comes_to_the_office_by_its_clock(rig):
    rig.journey(country="US", timezone="America/New_York")
    plan = rig.mails(ADA)[-1]
    assert invited(plan)[2] == invited(rig.invitations(PEOPLE_OPS)[0])[2] == local("04-07 09:00")
    said = text_of(plan).replace("\u202f", " ")
    assert "Central Daylight Time. The day begins at 10:00 AM in your own time zone, Eastern" in said


@pytest.mark.parametrize("where", [{"country": "DE"}, {"office": "Remote", "timezone": "America/New_York"}])
def test_a_remote_hire_gets_a_link(rig, where):
    rig.journey(**where)
    assert '<a href="https://meet.nordlys.example/welcome"' in text_of(rig.mails(ADA)[-1], "html")
    assert ("Where: online" in text_of(rig.mails(ADA)[-1]), results(rig)) == (True, {})


def test_without_a_link_people_ops_must_send_one(rig):
    rig.edit_company("online_link =", "# online_link =")
    rig.journey(country="DE")
    assert "Where: online. Maren Holt will send you the link" in text_of(rig.mails(ADA)[-1])
    rig.run_until(local("04-01 12:00"))
    assert "Send the link for the first day" in text_of(rig.mails(PEOPLE_OPS)[-1])
    rig.edit_company("# online_link =", "online_link =")
    rig.settle()
    assert (rig.tasks(), "meet.nordlys.example" in text_of(rig.mails(ADA)[-1])) == ([], True)
