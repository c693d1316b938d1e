"""Lists that people keep by hand, with their notes, corrections and crossings-out."""

import html
import io
import re
from datetime import date

import pytest
from openpyxl.styles import Font

from tests.spreadsheets.files import cohort, error, hires, starting, xlsx
from tests.support.rig import PEOPLE_OPS, hidden

HEADER, AL = "Name,Email,Start date,", "Al Ray,a@example.com,2031-04-07,"


def test_both_previews_point_out_the_date_cells_that_may_be_swapped(rig, cli, tmp_path):
    file = tmp_path / "cohort.xlsx"
    file.write_bytes(xlsx(starting(date(2031, 6, 5), date(2031, 5, 5), "19/05/2031")))
    said = "may have swapped day and month of 6 May 2031"
    printed = cli("import", file, "--dry-run", "--date-order", "dmy")
    assert (said in printed, printed.count("swapped")) == (True, 1)
    staff = rig.visitor(PEOPLE_OPS)
    asked = staff.post("/import", file=(io.BytesIO(file.read_bytes()), file.name)).text
    [name] = re.findall(r'<select name="([^"]*date_order[^"]*)">', asked)
    page = staff.post("/import", **hidden(asked), **{html.unescape(name): "dmy"}).text
    assert re.search(f'class="doubt">[^<]*{said}', page)


@pytest.mark.parametrize(
    "row", ["(first last),(own),YYYY-MM-DD,", "text,text,date,text", "Total,,,", "Declined"]
)
def test_a_row_that_is_no_hire_is_named_as_that(row):
    file = f"{HEADER}Status\n{row}\n{AL}Hired\n"
    assert (error(file).row, cohort(file).questions) == (2, [])
    assert f"{row.split(',')[0]!r} has no address and no start date" in error(file).cause


def test_someone_who_declined_needs_no_address_or_date():
    file = f"{HEADER}Status\nBo Lund,,,Declined\n{AL}Hired\n"
    assert error(file).is_question
    assert len(hires(file, values={"status": {"Declined": "skip"}})) == 1


def test_a_code_fence_is_skipped():
    assert len(hires(f"```csv\n{HEADER}Status\n{AL}Hired\n```\n")) == 1


def test_a_struck_hire_is_not_welcomed_and_a_struck_note_does_not_matter():
    def strike(sheet):
        sheet["A3"].font = sheet["D2"].font = Font(strike=True)

    rows = [f"{HEADER}Notes", f"{AL}Call", "Bo Lund,b@example.com,2031-04-07"]
    found = error(xlsx([row.split(",") for row in rows], strike))
    assert (found.row, "'Bo Lund' is struck through" in found.cause) == (3, True)


@pytest.mark.parametrize(
    ("header", "field", "text"),
    [("New start date", "start_date", "2031-05-05"), ("Email (updated)", "email", "al@example.com")],
)
def test_a_column_that_corrects_another_is_a_question(header, field, text):
    file = f"{HEADER}{header}\n{AL}{text}\n"
    assert (error(file).is_question, error(file).column) == (True, header)
    assert hires(file, columns={header: field})[0][field] == text
    assert hires(file, columns={header: ""}) == hires(f"{HEADER}{header}\n{AL}\n")


def test_a_placeholder_is_nobody():
    assert hires(f"{HEADER}Manager,Manager email,Job title\n{AL}?,TBC,tbd\n") == hires(f"{HEADER}\n{AL}\n")
    assert "'TBD' is not a name" in error(f"{HEADER}\nTBD,a@example.com,2031-04-07\n").cause


def test_ordinary_columns_raise_no_question():
    file = f"{HEADER}Team,Offer accepted date\n{AL}Sales,2031-01-03\n"
    assert (hires(file)[0]["department"], cohort(file).questions) == ("Sales", [])
    assert error(f"{file}Bo Lund,b@example.com,2031-04-07,Sales,\n").column == "Offer accepted date"


def test_remote_is_suggested_before_the_city_beside_it():
    [question] = cohort(f"{HEADER}Location\n{AL}Oslo (remote)\n").questions
    assert question.suggestion == "remote"


@pytest.mark.parametrize(
    ("manager", "is_doubted"),
    [("Pat Kim,", True), ("Pat Kim,pat@nordlys.example", False), ("JO WHITBY,", False)],
)
def test_a_new_manager_with_the_old_ones_address_is_a_doubt(rig, cli, tmp_path, manager, is_doubted):
    rig.send("hire_created", manager_name="Jo Whitby", manager_email="jo@nordlys.example")
    file = tmp_path / "cohort.csv"
    file.write_text(f"{HEADER}Manager,Manager email\nAda Lovelace,ada@example.com,2031-04-07,{manager}\n")
    assert ("would still go to jo@nordlys.example" in cli("import", file, "--dry-run")) == is_doubted


def test_skipping_a_row_says_that_it_cancels_nobody(cli, tmp_path):
    file = tmp_path / "cohort.csv"
    file.write_text(f"{HEADER}Status\n{AL}Rescinded\n")
    assert "cancels nobody" in cli("import", file, "--dry-run", "--value", "status:Rescinded=skip")
