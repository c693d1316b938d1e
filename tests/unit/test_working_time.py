from datetime import UTC, datetime

import holidays
from hypothesis import given
from hypothesis import strategies as st

from dayone.onboarding.company import Company
from dayone.onboarding.company.offices import Office
from tests.support.rig import PLAIN

OFFICES = list(Company.load(PLAIN).offices.values())
moments = st.integers(1_900_000_000, 2_000_000_000).map(lambda seconds: datetime.fromtimestamp(seconds, UTC))


@given(office=st.sampled_from(OFFICES), moment=moments)
def test_the_next_opening_is_in_working_hours_and_never_earlier(office, moment):
    opening = office.hours.next_open(moment)
    there = opening.astimezone(office.hours.zone)
    assert opening >= moment
    assert office.hours.next_open(opening) == opening
    assert there.weekday() < 5
    assert office.opens <= there.time() < office.closes


@given(office=st.sampled_from(OFFICES), moment=moments, days=st.integers(1, 30))
def test_working_days_count_the_same_both_ways(office, moment, days):
    day = office.hours.shift(moment.date(), 1)
    assert office.hours.shift(office.hours.shift(day, days), -days) == day


def test_an_office_that_is_read_again_builds_no_calendar(monkeypatch):
    """One that has left the company file is read from the hire, many times in each resume."""
    london = Office.model_validate(OFFICES[0].entry | {"country": "GB", "subdivision": "ENG"})
    monkeypatch.delattr(holidays, "country_holidays")
    assert Office.model_validate(london.entry).subdivision == "ENG"
