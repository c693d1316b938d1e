"""Files as people save them give the clean file's hires, or an error that says what to mend."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.spreadsheets.cohort import MAX_BYTES, MAX_ROWS
from tests.spreadsheets.files import CLEAN, cohort, error, hires

HEADER, ADA, BJORN = CLEAN.splitlines(keepends=True)
SAME = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "titles": "Spring, summer, autumn, winter\nName;Cohort 4\n\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n , \n"),
    "stray spaces": CLEAN.replace(",", "\u00a0 ,\u200b ").replace("Ada ", "Ada  "),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "English headers": "Full Name,Personal E-mail,Start date (YYYY-MM-DD) *,COUNTRY\n" + ADA + BJORN,
    "Norwegian headers": "Navn,Privat e-post,Første arbeidsdag,Land\n" + ADA + BJORN,
    "repeated header": HEADER + ADA + HEADER + BJORN,
    "repeated hire": CLEAN + ADA,
    "country names": CLEAN.replace("US", "United States").replace("NO", "Norge"),
    "other country codes": CLEAN.replace("US", "U.S.").replace("NO", "NOR"),
    "pasted addresses": CLEAN.replace("ada@example.com", "Ada <ada@example.com>").replace("bj", "mailto:bj"),
}


@pytest.mark.parametrize("file", SAME.values(), ids=SAME)
def test_a_variant_gives_the_clean_files_hires(file):
    assert hires(file) == hires(CLEAN)


def test_each_cell_reaches_its_field():
    file = "Name,Email,Start,Job title,Manager,Manager email,Language,Hardware,Team size,Dept\n"
    file += 'Ada,ada@example.com,2031-04-03,"Lead, QA",Grace,grace@example.com,Norwegian,Pick up,4,N/A'
    assert hires(file) == [
        {
            "name": "Ada",
            "email": "ada@example.com",
            "start_date": "2031-04-03",
            "role": "Lead, QA",
            "manager_name": "Grace",
            "manager_email": "grace@example.com",
            "language": "nb",
            "hardware": "pickup",
        }
    ]
    assert cohort(file).ignored_columns == ["Team size"]


@pytest.mark.parametrize("header", ["Work email", "Manager email", "Email (work)", "Jobb e-post"])
def test_another_address_is_never_taken_for_the_personal_one(header):
    file = CLEAN.replace("email", header)
    assert (cohort(file).hires, error(file).field) == ([], "email")


@pytest.mark.parametrize("header", ["email", "Full name", "Hire date"])
def test_two_columns_that_differ_on_one_field_are_a_question(header):
    file = CLEAN.replace("country", header).replace("US", "us@example.com" if header == "email" else "US")
    assert f"D ('{header}') both give" in error(file).cause
    assert len(hires(file, columns={"D": ""})) == 2


@pytest.mark.parametrize(
    ("column", "cell", "field"),
    [
        ("country", "Atlantis", "country"),
        ("office", "Bergen", "office"),
        ("role", "#REF!", "role"),
        ("manager email", "grace", "manager_email"),
        ("hardware", "later", "hardware"),
        ("status", "Cancelled", "status"),
        ("role", "Lead, QA", None),
    ],
)
def test_an_error_names_the_row_the_field_and_the_value(column, cell, field):
    found = error(
        f'sep=,\n"A title\nof two lines"\n\nname,email,start,{column}\nA,a@example.com,2031-04-03,{cell}'
    )
    assert (found.row, found.field) == (4, field)
    assert cell.split()[-1] in found.cause


def test_every_error_of_a_row_is_told_at_once():
    assert {found.field for found in cohort(CLEAN + ",nobody,soon,NO").errors} == {
        "name",
        "email",
        "start_date",
    }


def test_a_country_with_several_zones_and_no_office_needs_a_time_zone():
    assert error(CLEAN.replace("US", "Australia")).field == "timezone"


def test_the_same_person_with_other_details_is_refused():
    found = error(CLEAN + ADA.replace("04-03", "04-04").replace("ada@", "ADA@"))
    assert (found.row, "row 2" in found.cause, "'start_date'" in found.cause) == (4, True, True)


def test_two_people_cannot_share_an_id():
    assert error("hire id," + HEADER + "x," + ADA + "x," + BJORN).field == "hire_id"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (HEADER, "no hires"),
        (ADA + BJORN, "no header"),
        (ADA + HEADER + BJORN, "above the header"),
        (HEADER + '"' + ADA + BJORN, "quotation mark"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b" " * (MAX_BYTES + 1), "5 MiB"),
        (HEADER + ADA * (MAX_ROWS + 1), "10,000"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_an_unusable_file_gets_one_error(file, cause):
    assert cause in error(file).cause


@given(st.integers(0, len(CLEAN)), st.text('",;\t\r\n\x00 /.-=@²٣0123456789aZ', max_size=8))
def test_a_damaged_file_gives_hires_or_errors_and_never_raises(at, noise):
    found = cohort(CLEAN[:at] + noise + CLEAN[at:])
    assert found.errors or len(found.hires) == 2


def test_reading_csv_does_not_load_openpyxl():
    code = (
        "import sys; from dayone.spreadsheets import cohort; "
        "cohort.read(b'a,b', None); sys.exit('openpyxl' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
