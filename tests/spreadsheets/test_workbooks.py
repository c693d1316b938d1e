"""A workbook is read as its owner sees it."""

from datetime import date

import pytest

from tests.spreadsheets.files import CLEAN, ROWS, error, hires, rewritten, starting, xlsx


def test_date_cells_titles_and_margins_give_the_clean_files_hires():
    rows = [[None, name, email, date.fromisoformat(day), country] for name, email, day, country in ROWS[1:]]
    assert hires(xlsx([["Spring"], [], [None, *ROWS[0]], rows[0], [], rows[1]])) == hires(CLEAN)


def test_a_stated_range_that_is_too_small_loses_no_row():
    assert hires(rewritten(xlsx(ROWS), b"A1:D3", b"A1:A1")) == hires(CLEAN)


def test_the_sheet_with_hires_is_found_behind_a_cover():
    assert hires(xlsx(ROWS, lambda sheet: sheet.parent.create_sheet("Cover", 0).append(["Hi"]))) == hires(
        CLEAN
    )


def test_two_sheets_of_hires_are_refused():
    assert "'Sheet Copy'" in error(xlsx(ROWS, lambda sheet: sheet.parent.copy_worksheet(sheet))).cause


def test_a_cell_merged_over_rows_holds_for_each():
    found = hires(xlsx(ROWS, lambda sheet: sheet.merge_cells("D2:D3")))
    assert [hire["country"] for hire in found] == ["US", "US"]


def test_a_hidden_row_is_neither_imported_nor_dropped():
    found = error(xlsx(ROWS, lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True)))
    assert (found.row, "hidden" in found.cause) == (3, True)


def test_a_formula_gives_its_result_and_is_refused_without_one():
    file = xlsx([*ROWS[:2], [*ROWS[2][:3], '=UPPER("no")']])
    assert (error(file).row, error(file).field) == (3, "country")
    calculated = rewritten(rewritten(file, b'r="D3"', b'r="D3" t="str"'), b"<v />", b"<v>NO</v>")
    assert hires(calculated) == hires(CLEAN)


@pytest.mark.parametrize("order", [None, "dmy"])
def test_a_column_that_excel_converted_by_half_is_refused(order):
    file = xlsx(starting(date(2027, 3, 4), "19/04/2027", "26/04/2027"))
    assert "swapped" in error(file, date_order=order).cause


def test_one_text_date_among_date_cells_is_settled_by_the_order():
    file = xlsx(starting(date(2027, 3, 4), "19/04/2027"))
    assert ("swapped" in error(file).cause, error(file).is_question) == (True, True)
    assert [hire["start_date"] for hire in hires(file, date_order="dmy")] == ["2027-03-04", "2027-04-19"]


@pytest.mark.parametrize("corner", ["A1048576", "XFD1"])
def test_a_huge_used_range_is_refused(corner):
    assert "too large" in error(xlsx(ROWS, lambda sheet: setattr(sheet[corner], "value", "x"))).cause


def test_a_workbook_that_unpacks_hugely_is_refused():
    assert "too large" in error(rewritten(xlsx(ROWS), b"<sheetData>", b"<sheetData>" + b" " * 2**25)).cause
