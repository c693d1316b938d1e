"""Rows from a CSV file."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress

from dayone.spreadsheets.headers import promise
from dayone.spreadsheets.table import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_TITLE_ROWS,
    TOO_MANY_ROWS,
    Row,
    Unreadable,
    tidy,
)

# Excel obeys this line and does not show it, so it has no row number.
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


def rows(data: bytes) -> list[Row]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable(
            'The file is neither UTF-8 text nor an xlsx workbook. Save it as "CSV UTF-8" or as '
            '"Excel Workbook (.xlsx)", without a password.'
        ) from None
    if stated := _SEPARATOR_LINE.match(text):
        text, separator = text[stated.end() :], stated[1]
    else:
        # csv.Sniffer goes by regularity, which title rows spoil. Known headers are better evidence.
        separator = max(",;\t|", key=lambda separator: promise(_top(text, separator)))
    limit = MAX_TITLE_ROWS + MAX_ROWS
    found = list(itertools.islice(_split(text, separator, strict=True), limit + 1))
    if len(found) > limit:
        raise Unreadable(TOO_MANY_ROWS)
    return found


def _top(text: str, separator: str) -> list[Row]:
    found: list[Row] = []
    with suppress(Unreadable):
        found.extend(itertools.islice(_split(text[: 2**16], separator, strict=False), MAX_TITLE_ROWS))
    return found


def _split(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells[MAX_COLUMNS:]):
                raise Unreadable(f"The row has more than {MAX_COLUMNS} columns. Delete some.", number)
            if any(cells) and tidy("".join(cells)):
                yield Row(number, [tidy(cell) for cell in cells[:MAX_COLUMNS]])
    except csv.Error:
        raise Unreadable(
            "A quotation mark in this row is not closed where its cell ends, or a cell is far too long. "
            "Mend the row, or save the file again from a spreadsheet.",
            number + 1,
        ) from None
