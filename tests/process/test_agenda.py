"""Each hire gets the meetings that are for them, over the first week."""

from datetime import time

import icalendar
import pytest

from dayone.durable import digest
from dayone.errors import Misconfigured
from dayone.onboarding.steps.plan import PLAN
from tests.support.rig import local, text_of

ADA, LINK = "ada@example.com", "https://meet.example.com/a?b=1&c=2"
MORE = f"""
[teams.security]
name = "Sam Ortiz"
email = "security@nordlys.example"

[offices.oslo.teams]
security = {{ name = "Ida Moe", email = "ida@nordlys.example" }}

[[agenda]]
at = "13:00"
day = 4
minutes = 30
title = {{ en = "Security briefing", nb = "Sikkerhet" }}
host = "security"
link = "{LINK}"

[[agenda]]
at = "08:30"
day = 1
minutes = 30
title = "Coffee"
host = "buddy"
room = "<b>Fjord</b>"

[[agenda]]
at = "15:00"
minutes = 30
title = "Workshop tour"
when = {{ office = ["oslo"], employment = ["employee"] }}

[roles.staff]"""


@pytest.fixture
def week(rig):
    rig.edit_company("[roles.staff]", MORE)


def calendar(mail):
    return icalendar.Calendar.from_ical(next(mail.iter_attachments()).get_content())


def entries(rig):
    """Day one from the latest plan, and the hire's later meetings."""
    return [calendar(mail).events[0] for mail in (rig.mails(ADA)[-1], *rig.invitations(ADA))]


def for_interns_only(rig):
    rig.edit_company("[[agenda]]", '[[agenda]]\nwhen = { employment = ["intern"] }')


@pytest.mark.usefixtures("week")
@pytest.mark.parametrize(
    ("hire", "tours"),
    [({"office": "oslo"}, True), ({"office": "oslo", "employment": "contractor"}, False), ({}, False)],
)
def test_a_meeting_is_only_for_those_whom_it_names(rig, hire, tours):
    rig.journey(**hire)
    mail = rig.mails(ADA)[-1]
    shown = [text_of(mail), rig.client.get(rig.link()).text, calendar(mail).events[0]["description"]]
    assert ["Workshop tour" in text for text in shown] == [tours] * 3


@pytest.mark.usefixtures("week")
def test_later_days_skip_holidays_and_have_the_offices_own_host(rig):
    rig.journey(office="oslo")  # Easter takes from Thursday to Monday.
    mail = rig.mails(ADA)[-1]
    assert f"onsdag 16. april 2031\n\n- 13:00: Sikkerhet, med Ida Moe\n  {LINK}\n" in text_of(mail)
    assert [event.start for event in entries(rig)] == [
        local(moment, "Europe/Oslo") for moment in ("04-07 09:00", "04-08 08:30", "04-16 13:00")
    ]


@pytest.mark.usefixtures("week")
def test_a_link_is_a_link_and_a_room_is_text(rig):
    rig.journey()
    mail = rig.mails(ADA)[-1]
    for page in (text_of(mail, "html"), rig.client.get(rig.link()).text):
        assert f'<a href="{LINK.replace("&", "&amp;")}"' in page
        assert "&lt;b&gt;Fjord" in page
    office = "410 Foundry Lane, Austin, TX 78702"
    assert [(event["location"], event.get("url")) for event in entries(rig)[1:]] == [
        (f"<b>Fjord</b>, {office}", None),
        (office, LINK),
    ]


@pytest.mark.usefixtures("week")
def test_a_new_host_or_day_sends_the_plan_again_and_the_entries_keep_their_uids(rig):
    rig.journey()
    rig.send("hire_changed", buddy_name="Bo Lund", buddy_email="bo@nordlys.example")
    rig.edit_company("day = 4", "day = 3")
    rig.settle()
    first, second, third = rig.mails(ADA)[1:]
    assert ("Bo Lund" in text_of(first), "Coffee, with Bo Lund" in text_of(second)) == (False, True)
    assert [(one["uid"], one["sequence"]) for mail in (first, third) for one in calendar(mail).events] == [
        ("day-one-ada@nordlys.example", sequence) for sequence in (0, 2)
    ]
    latest = {str(one["uid"]): one for one in entries(rig)[1:]}
    assert [(one["sequence"], one.start.day) for one in latest.values()] == [(1, 8), (1, 10)]


@pytest.mark.usefixtures("week")
def test_an_edit_to_someone_elses_meeting_sends_nothing(rig):
    rig.journey()
    rig.edit_company("Workshop tour", "Factory tour")
    rig.settle()
    assert rig.sent("Updated") == []


def test_a_file_without_the_newer_keys_keeps_the_digest_that_release_0_1_stored(rig):
    rig.journey()
    stored = [
        (time(9), 45, "Welcome and tour"),
        (time(10), 60, "Laptop and accounts"),
        (time(12), 60, "Lunch with the team"),
        (time(14), 45, "Your first weeks"),
    ]
    assert rig.app.views().case("ada").done(PLAN).facts["agenda"] == digest(stored)


@pytest.mark.parametrize("later", [False, True])
def test_a_first_day_without_meetings_has_the_offices_hours(rig, later):
    for_interns_only(rig)
    if later:
        rig.edit_company("[roles.staff]", MORE)
    assert rig.journey()["current_step"] == "COMPLETED"
    mail = rig.mails(ADA)[-1]
    first, *others = entries(rig)
    assert (first.start, first.end, len(others)) == (local("04-07 09:00"), local("04-07 17:00"), 2 * later)
    for text in (text_of(mail), rig.client.get(rig.link()).text):
        assert ("No meetings are planned" in text, "Coffee" in text) == (True, later)
    rig.run_until(local("04-08 12:00"))
    assert (rig.accounts()[0]["active"], rig.sent("Updated")) == (True, [])


@pytest.mark.usefixtures("week")
def test_a_companys_own_template_gets_only_day_one_as_slots(rig):
    (folder := rig.folder / "own" / "en").mkdir(parents=True)
    (folder / "day_one.txt").write_text("Plan\n\n{{ slots | map(attribute='start.day') | join }}")
    rig.edit_company(before='templates = "own"\n')
    rig.journey()
    assert text_of(rig.mails(ADA)[-1]).strip() == "7777"


@pytest.mark.usefixtures("week")
def test_the_chat_knows_the_week_but_no_link(rig):
    rig.journey()
    rig.client.post(f"{rig.link().rstrip('/')}/chat", data={"message": "When is the briefing?"})
    asked = rig.app.commands().chat().recent(rig.app.views().case("ada"), by_staff=False)[-1]["reply"]
    assert "Friday, April 11, 2031: 13:00 Security briefing (Sam Ortiz)" in asked
    assert ("Workshop tour" in asked, "meet.example.com" in asked) == (False, False)


@pytest.mark.usefixtures("week")
@pytest.mark.parametrize(
    ("old", "new", "key"),
    [("day = 4", "day = 5", "day"), ("day = 4", "day = -1", "day"), ("https://meet", "http://meet", "link")],
)
def test_a_meeting_outside_the_first_week_or_with_a_plain_link_is_refused(rig, old, new, key):
    rig.edit_company(old, new)
    with pytest.raises(Misconfigured, match=f"agenda.0.{key}"):
        rig.app.company()
