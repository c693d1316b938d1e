"""A date is read rightly or refused."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.spreadsheets.files import cohort, error, hires, starting, text


def dates(*cells, **options):
    return [hire["start_date"] for hire in hires(text(starting(*cells)), **options)]


@pytest.mark.parametrize(
    "cell",
    [
        "3.4.2027",
        "03.04.2027",
        "03.04.27",
        "3 April 2027",
        "3. april 2027",
        "April 3, 2027",
        "Apr. 3rd 2027",
        "3-Apr-27",
        "Saturday, April 3, 2027",
        "lørdag 3. april 2027",
        "2027/4/3",
        "20270403",
        "2027-04-03 00:00:00",
        "2027-04-03T00:00:00.000Z",
    ],
)
def test_a_local_spelling_is_read(cell):
    assert dates(cell) == ["2027-04-03"]


@pytest.mark.parametrize(
    "cell", ["46480", "April 2027", "3 April", "31.04.2027", "Monday 3 April 2027", "2027-04-02T22:00:00Z"]
)
def test_what_names_no_certain_day_is_refused(cell):
    assert cell in error(text(starting(cell))).cause


@pytest.mark.parametrize("cell", ["03/04/2027", "3-4-2027", "28/04/27"])
def test_a_column_with_two_readings_names_the_value_and_the_option(cell):
    found = error(text(starting(cell, "2027-04-19", "05/05/2027")))
    assert (found.row, found.field) == (2, "start_date")
    assert all(words in found.cause for words in (cell, "--date-order dmy"))


def test_dots_put_the_year_last():
    assert dates("22.02.27") == ["2027-02-22"]


def test_ambiguous_dates_are_one_question():
    found = cohort(text(starting("03/04/2027", "05/06/2027", "2027-07-08")))
    [question], [error] = found.questions, found.errors
    assert (question.text, question.rows) == ("Is 03/04/2027 3 April or 4 March?", 2)
    assert ([value for value, _ in question.options], error.is_question) == (["dmy", "mdy"], True)


def test_the_option_settles_the_order():
    assert dates("03/04/2027", date_order="dmy") == ["2027-04-03"]
    assert dates("03/04/2027", "3.4.2027", date_order="mdy") == ["2027-03-04"] * 2


def test_one_certain_value_settles_the_column():
    assert dates("03/04/2027", "19/04/2027") == ["2027-04-03", "2027-04-19"]
    assert dates("03/04/2027", "4/19/27") == ["2027-03-04", "2027-04-19"]
    assert dates("3.4.2027", "4.19.2027") == ["2027-03-04", "2027-04-19"]


def test_dots_are_doubted_in_a_column_that_has_the_month_first():
    assert "3 April or 4 March?" in error(text(starting("3.4.2027", "4/19/2027"))).cause


def test_a_column_of_both_orders_is_refused():
    found = cohort(text(starting("19/04/2027", "04/19/2027", "03/04/2027")))
    assert found.hires == []
    assert "row 2 has the day first" in found.errors[0].cause


def test_a_value_against_the_option_is_refused():
    assert "month first" in error(text(starting("19/04/2027")), date_order="mdy").cause


@given(
    st.lists(st.dates(date(2020, 1, 1), date(2099, 12, 31)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%m-%d-%y", "%y/%m/%d", "%B %d, %Y"]),
)
def test_no_date_is_ever_read_as_another(days, spelling):
    found = cohort(text(starting(*(day.strftime(spelling) for day in days))))
    assert found.errors or [hire.start_date for hire in found.hires] == days
