"""A spreadsheet of new hires, read into checked messages, questions and errors. Nothing is stored here."""

from collections.abc import Iterable, Mapping

from dayone.errors import Invalid
from dayone.onboarding.company import Company
from dayone.spreadsheets import delimited, meanings
from dayone.spreadsheets.columns import Layout
from dayone.spreadsheets.export import table_lines
from dayone.spreadsheets.headers import FIELDS, field_of, find_header
from dayone.spreadsheets.questions import Questions
from dayone.spreadsheets.results import Cohort, Column, Entry, Question, RowError, Skipped
from dayone.spreadsheets.rows import RowReader
from dayone.spreadsheets.spellings import Order, readings
from dayone.spreadsheets.table import (
    MAX_BYTES,
    MAX_ROWS,
    TOO_MANY_ROWS,
    Row,
    Unreadable,
    column_letter,
    quoted,
)

__all__ = ["FIELDS", "MAX_BYTES", "MAX_ROWS", "Cohort", "Column", "Question", "read", "template"]

_HINTS = "(This row of hints is not imported)"


def read(
    data: bytes,
    company: Company,
    *,
    date_order: Order | None = None,
    columns: Mapping[str, str] = {},
    values: Mapping[str, Mapping[str, str]] = {},
) -> Cohort:
    """Read a CSV file or an xlsx workbook. Bad input gives errors, and never an exception.

    `columns` maps a header or a column's letter to a field, or to "" to leave it out. `values` maps a field
    to what each of its texts means.
    """
    try:
        header, rows = _table(data)
    except Unreadable as error:
        return Cohort(errors=[RowError(error.row, None, str(error))])
    questions = Questions()
    layout = Layout(header, rows, company, columns, questions)
    found = Cohort(errors=layout.errors, columns=layout.columns)
    if layout.is_complete:
        reader = RowReader(layout, rows, company, date_order, values, questions)
        found.errors.extend(reader.errors)
        _read_rows(rows, reader, layout.width, found)
    found.errors[:0] = questions.errors
    found.questions.extend(questions.asked)
    return found


def template(company: Company) -> Iterable[str]:
    """The lines of a CSV file to fill in. A hint that is left in a hire's row is never taken for a value."""

    def one_of(field: str) -> str:
        return "One of: " + ", ".join(
            one for one, _ in meanings.options(field, company) if one != meanings.SKIP
        )

    hints = {
        "Full name": _HINTS,
        "Personal email": "Their own address",
        "Start date": "YYYY-MM-DD",
        "Office": one_of("office"),
        "Employment": one_of("employment"),
        **dict.fromkeys(["Country", "Job title", "Department", "Manager", "Manager email"], ""),
    }
    return table_lines([hints.keys(), hints.values()])


def _table(data: bytes) -> tuple[Row, list[Row]]:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"The file is larger than {MAX_BYTES // 2**20} MiB. Split it.")
    if data.startswith(b"PK\x03\x04"):
        from dayone.spreadsheets import workbook  # openpyxl is slow to load.

        rows = workbook.rows(data)
    else:
        rows = delimited.rows(data)
    header = find_header(rows)
    at = rows.index(header)
    addresses = [column for column, title in enumerate(header.cells) if field_of(title) == "email"]
    for row in rows[:at]:
        if any("@" in str(row.cell(column)) for column in addresses) and any(map(readings, row.cells)):
            raise Unreadable("This looks like a hire, above the header. Move the header up.", row.number)
    rows = [row for row in rows[at + 1 :] if row.has_address or not _is_a_heading(row, header)]
    if not rows:
        raise Unreadable("The file has a header and no hires.")
    if len(rows) > MAX_ROWS:
        raise Unreadable(TOO_MANY_ROWS)
    return header, rows


def _is_a_heading(row: Row, header: Row) -> bool:
    if _HINTS in row.cells or (row.width == 1 and row.cell(0) == "```"):  # The end of a pasted block.
        return True
    return all(
        row.cell(at) == title or (field_of(title) and field_of(row.cell(at)) == field_of(title))
        for at, title in enumerate(header.cells)
    )


def _read_rows(rows: list[Row], reader: RowReader, width: int, found: Cohort) -> None:
    seen: dict[tuple[str, str], Entry] = {}
    for row in rows:
        if cause := _fault(row, width):
            found.errors.append(RowError(row.number, None, cause))
            continue
        try:
            match reader.read(row):
                case Skipped() as skipped:
                    found.skipped.append(skipped)
                case Entry() as entry if _is_new(entry, seen, reader):
                    found.entries.append(entry)
        except Unreadable as error:
            found.errors.append(RowError(row.number, None, str(error)))
        except Invalid as error:
            found.errors.extend(
                RowError(row.number, field, cause, reader.header(field))
                for field, cause in error.problems.items()
            )


def _fault(row: Row, width: int) -> str | None:
    if row.hidden:
        return "The row is hidden or filtered out. Show it to import it, or delete it."
    for at, cell in enumerate(row.cells[width:], width):
        if cell:
            return (
                f"{quoted(cell)} is in column {column_letter(at)}, which has no header. "
                "Name the column, or put quotation marks around a value that holds the separator."
            )
    return None


def _is_new(entry: Entry, seen: dict[tuple[str, str], Entry], reader: RowReader) -> bool:
    """An exact repeat is one hire. Of two rows that disagree, nobody can tell which is right."""
    hire = entry.hire
    keys = [("email", hire.email.casefold()), ("hire_id", hire.case_id)]
    for field, key in keys:
        if first := seen.get((field, key)):
            if differing := [name for name, its in first.hire if its != getattr(hire, name)]:
                named = dict.fromkeys(quoted(reader.header(name) or FIELDS[name]) for name in differing)
                cause = f"{quoted(key)} is also in row {first.row}, with another {', '.join(named)}."
                raise Invalid({field: f"{cause} Keep one row."})
            return False
    seen |= dict.fromkeys(keys, entry)
    return True
