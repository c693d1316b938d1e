"""A spreadsheet of new hires, read into checked messages and errors by row. Nothing is stored here."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from dayone.errors import Invalid
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from dayone.onboarding.lifecycle.doubts import about
from dayone.onboarding.messages import HireCreated
from dayone.spreadsheets import delimited
from dayone.spreadsheets.columns import FIELDS, NAME_PARTS, Header, find_header
from dayone.spreadsheets.dates import DateColumn
from dayone.spreadsheets.export import table_lines
from dayone.spreadsheets.results import Cohort, Column, Entry, Question, RowError, Skipped
from dayone.spreadsheets.spellings import Order, readings
from dayone.spreadsheets.table import (
    MAX_BYTES,
    MAX_ROWS,
    TOO_MANY_ROWS,
    Cell,
    Row,
    Unreadable,
    column_letter,
    quoted,
)
from dayone.spreadsheets.values import value

__all__ = [
    "FIELDS",
    "MAX_BYTES",
    "MAX_ROWS",
    "Cohort",
    "Column",
    "Entry",
    "Order",
    "Question",
    "RowError",
    "Skipped",
    "doubts",
    "read",
    "template",
]

_CALLED_OFF = {
    "cancelled",
    "canceled",
    "withdrawn",
    "declined",
    "rejected",
    "kansellert",
    "avlyst",
    "trukket",
}


def read(
    data: bytes,
    company: Company,
    *,
    date_order: Order | None = None,
    columns: Mapping[str, str] = {},
    values: Mapping[str, Mapping[str, str]] = {},
) -> Cohort:
    """Read a CSV file or an xlsx workbook. Bad input gives errors, and never an exception."""
    try:
        header, rows = _table(data)
    except Unreadable as error:
        return Cohort([], [RowError(error.row, error.field, str(error))])
    dates = DateColumn({row.number: header.cells(row)["start_date"] for row in rows}, date_order)
    hires: list[Entry] = []
    errors: list[RowError] = []
    seen: dict[tuple[str, str], tuple[int, HireCreated]] = {}
    for row in rows:
        if cause := _fault(row, header):
            errors.append(RowError(row.number, None, cause))
            continue
        try:
            hire = _hire(row.number, header.cells(row), dates, company)
            if _is_new(row.number, hire, seen):
                hires.append(Entry(row.number, hire))
        except Invalid as error:
            errors += [RowError(row.number, field, cause) for field, cause in error.problems.items()]
    used = {at: field for field, at in header.columns.items()}
    found = [
        Column(
            column_letter(at),
            str(title),
            used.get(at),
            [str(cell) for row in rows[:3] for cell in row.cells[at : at + 1]],
        )
        for at, title in enumerate(header.row.cells[: header.width])
        if title
    ]
    return Cohort(hires, errors, columns=found)


def template(company: Company) -> Iterable[str]:
    return table_lines([[FIELDS[field] for field in ("name", "email", "start_date", "role", "office")]])


def doubts(hires: list[HireCreated], company: Company, now: datetime) -> list[str]:
    """What may be a slip, in rows that can be imported all the same."""
    return [
        f"{hire.name}: {doubt}"
        for hire in hires
        for doubt in about(hire.hire, Hire.model_fields, company, now)
    ]


def _table(data: bytes) -> tuple[Header, list[Row]]:
    if len(data) > MAX_BYTES:
        raise Unreadable(f"The file is larger than {MAX_BYTES // 2**20} MiB. Split it.")
    if data.startswith(b"PK\x03\x04"):
        from dayone.spreadsheets import workbook  # openpyxl is slow to load.

        rows = workbook.rows(data)
    else:
        rows = delimited.rows(data)
    header = find_header(rows)
    for row in rows[: rows.index(header.row)]:
        cells = header.cells(row)
        if "@" in str(cells["email"]) and readings(cells["start_date"]):
            raise Unreadable("This looks like a hire, above the header. Move the header up.", row.number)
    rows = [row for row in rows if row.number > header.row.number and not header.is_repeated_in(row)]
    if not rows:
        raise Unreadable("The file has a header and no hires.")
    if len(rows) > MAX_ROWS:
        raise Unreadable(TOO_MANY_ROWS)
    return header, rows


def _fault(row: Row, header: Header) -> str | None:
    if row.hidden:
        return "The row is hidden or filtered out. Show it to import it, or delete it."
    for at, cell in enumerate(row.cells[header.width :], header.width):
        if cell:
            return (
                f"{quoted(cell)} is in column {column_letter(at)}, which has no header. "
                "Name the column, or put quotation marks around a value that holds the separator."
            )
    return None


def _hire(number: int, cells: dict[str, Cell], dates: DateColumn, company: Company) -> HireCreated:
    fields, problems = _fields(number, cells, dates)
    try:
        hire = HireCreated.parse(fields)
        company.check(hire.hire)
    except Invalid as error:
        for field, cause in error.problems.items():
            subject = quoted(fields[field]) if field in fields else "A value"
            joint = " " if cause.startswith(("must ", "is ")) else ": "
            problems.setdefault(field, f"{subject}{joint}{cause.rstrip('.')}.")
    if problems:
        raise Invalid(problems)
    return hire


def _fields(number: int, cells: dict[str, Cell], dates: DateColumn) -> tuple[dict[str, str], dict[str, str]]:
    """A row's values, and the causes of those that cannot be read."""
    fields, problems = {}, {}
    if str(status := cells.pop("status", "")).lower() in _CALLED_OFF:
        problems["status"] = f"The hire is {quoted(status)}, and would be welcomed. Delete the row."
    for field, cell in cells.items():
        try:
            if text := value(field, str(cell)):
                fields[field] = dates.read(number).isoformat() if field == "start_date" else text
        except ValueError as error:
            problems["name" if field in NAME_PARTS else field] = str(error)
    if parts := [fields.pop(part) for part in NAME_PARTS if part in fields]:
        fields["name"] = " ".join(parts)
    return fields, problems


def _is_new(number: int, hire: HireCreated, seen: dict[tuple[str, str], tuple[int, HireCreated]]) -> bool:
    """An exact repeat is one hire. Of two rows that disagree, nobody can tell which is right."""
    keys = [("email", hire.email.casefold()), ("hire_id", hire.case_id)]
    for field, key in keys:
        if (field, key) in seen:
            first, known = seen[field, key]
            if differing := [name for name, its in known if its != getattr(hire, name)]:
                cause = f"{quoted(key)} is also in row {first}, with another {', '.join(differing)}."
                raise Invalid({field: f"{cause} Keep one row."})
            return False
    seen |= dict.fromkeys(keys, (number, hire))
    return True
