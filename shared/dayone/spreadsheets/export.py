"""Hires as CSV that a spreadsheet opens safely, and that can be imported again."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

COLUMNS = (
    "hire_id",
    "name",
    "email",
    "start_date",
    "preferred_name",
    "role",
    "department",
    "manager_name",
    "manager_email",
    "office",
    "country",
    "timezone",
    "language",
    "hardware",
    "corporate_email",
    "current_step",
    "status",
    "employment",
    "buddy_name",
    "buddy_email",
    "given_name",
    "family_name",
    "latin_name",
    "login",
)

# Text that has apostrophes of its own before the sign gets one more, so that taking one off is always right.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_lines(hires: Iterable[dict[str, Any]]) -> Iterator[str]:
    facts = (hire | hire["new_hire_details"] for hire in hires)
    return table_lines(chain([COLUMNS], ([one.get(column) for column in COLUMNS] for one in facts)))


def table_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Lines with their CRLF, to be written as UTF-8. Excel needs the byte-order mark to see that it is."""
    for number, row in enumerate(rows):
        line = _line("" if cell is None else _guarded(str(cell)) for cell in row)
        yield line if number else "\ufeff" + line


def unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
