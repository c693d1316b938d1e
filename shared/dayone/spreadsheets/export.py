"""Hires as CSV that a spreadsheet opens safely, and that can be imported again."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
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
)

# Text that has apostrophes of its own before the sign gets one more, so that taking one off is always right.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_lines(hires: Iterable[dict[str, Any]]) -> Iterator[str]:
    """Lines with their CRLF, to be written as UTF-8. Excel needs the byte-order mark to see that it is."""
    yield "\ufeff" + _line(COLUMNS)
    for hire in hires:
        facts = hire | hire["new_hire_details"]
        yield _line(_guarded(str(facts.get(column) or "")) for column in COLUMNS)


def unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _guarded(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
