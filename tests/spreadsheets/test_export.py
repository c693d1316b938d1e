"""The CSV export is safe to open, and can be imported."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.spreadsheets.export import csv_lines
from tests.spreadsheets.files import cohort


def exported(status="active", **details):
    details = {"name": "Bjørn", "email": "b@example.com", "start_date": "2031-04-03"} | details
    hire = {"hire_id": "-b", "current_step": "START", "status": status, "new_hire_details": details}
    return list(csv_lines([hire]))


def test_the_file_starts_with_the_mark_that_excel_needs():
    assert exported()[0].startswith("\ufeffhire_id,name,")


@pytest.mark.parametrize("sign", "=+-@\t\r")
def test_a_cell_that_looks_like_a_formula_stays_text(sign):
    [row] = csv.DictReader(exported(role=f"{sign}cmd"))
    assert row["role"] == f"'{sign}cmd"


def test_a_cancelled_hire_is_skipped_and_the_rest_come_back():
    parts = {"name": "Moe, Ida", "given_name": "Ida", "family_name": "Moe", "login": "imoe"}
    found = cohort("".join([*exported("cancelled"), exported("blocked", **parts)[1]]))
    assert (found.errors, found.questions) == ([], [])
    assert [(one.row, one.name, one.cause) for one in found.skipped] == [
        (2, "Bjørn", "The hire was cancelled.")
    ]
    assert found.hires[0].model_dump(include=set(parts)) == parts


@given(st.text("=+-@'\",;aø", min_size=1, max_size=8))
def test_exported_text_is_imported_as_it_was(text):
    [hire] = cohort("".join(exported(name=text, department=text))).hires
    assert (hire.hire_id, hire.name, hire.department) == ("-b", text, text)
