"""Rows from an xlsx workbook."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import coordinate_to_tuple

from dayone.spreadsheets.headers import has_header, promise
from dayone.spreadsheets.table import MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS, Cell, Row, Unreadable, tidy
from dayone.spreadsheets.values import UNCALCULATED

MAX_UNPACKED_BYTES = 32 * 2**20
MAX_CELLS = 500_000
LAST_ROW = 2 * MAX_ROWS + MAX_TITLE_ROWS  # Room for an empty row after each hire.

_TOO_LARGE = (
    f"The workbook is too large: it may hold {MAX_ROWS:,} rows of hires, {MAX_COLUMNS} columns and "
    f"{MAX_CELLS:,} cells, and unpack to {MAX_UNPACKED_BYTES // 2**20} MiB. Formatted empty cells count. "
    "Copy the hires to a new workbook, or split it."
)

# openpyxl's streaming mode tells none of this, and its other mode builds every cell of a merged range.
_CELL = re.compile(rb"<(?:\w+:)?c[ >/]")
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^<>]*\bhidden="(?:1|true)")[^<>]*?\br="(\d+)"')
_STYLED = re.compile(rb'<(?:\w+:)?c (?=[^<>]*\bs="(\d+)")[^<>]*?\br="([A-Z]+\d+)"')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+):([A-Z]+\d+)"')
_NO_RESULT = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f\b[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def rows(data: bytes) -> list[Row]:
    """The rows of the one visible sheet that holds hires."""
    try:
        book = load_workbook(_unpacked(data), read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: _rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except Unreadable:
        raise
    except Exception:  # noqa: BLE001 - A damaged file makes openpyxl raise errors of almost any class.
        raise Unreadable(
            'The file is damaged, or is not an xlsx workbook. Save it as "Excel Workbook (.xlsx)" or as '
            '"CSV UTF-8".'
        ) from None
    titles = [title for title, found in sheets.items() if has_header(found[:-1])]
    if len(titles) > 1:
        raise Unreadable(
            f"Several sheets hold hires: {', '.join(map(repr, titles))}. Hide or delete all but one."
        )
    if titles:
        return sheets[titles[0]]
    # The likeliest sheet has headers to map, or gives the most useful error.
    return max(sheets.values(), key=lambda found: promise(found[:MAX_TITLE_ROWS]), default=[])


def _unpacked(data: bytes) -> io.BytesIO:
    """A copy without compression, so that the limits hold whatever sizes the archive claims."""
    copy, cells = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as plain:
        if sum(part.file_size for part in packed.infolist()) > MAX_UNPACKED_BYTES:
            raise Unreadable(_TOO_LARGE)
        for part in packed.infolist():
            if part.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise zipfile.BadZipFile
            with packed.open(part) as source:
                content = source.read(part.file_size)
            if "worksheets/" in part.filename and (cells := cells + len(_CELL.findall(content))) > MAX_CELLS:
                raise Unreadable(_TOO_LARGE)
            plain.writestr(part.filename, content)
    return copy


def _rows(sheet: Any) -> list[Row]:
    with sheet._get_source() as source:
        xml = source.read()
    if xml.count(b"<row ") > LAST_ROW:
        raise Unreadable(_TOO_LARGE)
    sheet.reset_dimensions()  # Some programs state too small a range, which would drop rows.
    grid: dict[int, list[Cell]] = {}
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > LAST_ROW or len(values) > MAX_COLUMNS:
            raise Unreadable(_TOO_LARGE)
        if any(cells := [_cell(value) for value in values]):
            grid[number] = cells

    for reference in _NO_RESULT.findall(xml):
        number, column = coordinate_to_tuple(reference.decode())
        _put(grid.setdefault(number, []), column, UNCALCULATED)
    for count, (number, column, top) in enumerate(_merged_downwards(xml)):
        if count > MAX_CELLS:
            raise Unreadable(_TOO_LARGE)
        if number in grid and column <= len(grid.get(top, ())):
            _put(grid[number], column, grid[top][column - 1])
    hidden = {int(number) for number in _HIDDEN_ROW.findall(xml)}
    struck = _struck(sheet.parent, xml)
    return [Row(number, grid[number], number in hidden, struck.get(number, ())) for number in sorted(grid)]


def _struck(book: Any, xml: bytes) -> dict[int, set[int]]:
    """The columns of each row that have a line through them, which is how people call a hire off."""
    fonts = {at for at, font in enumerate(book._fonts) if font.strike}
    styles = {at for at, style in enumerate(book._cell_styles) if style.fontId in fonts}
    found: dict[int, set[int]] = {}
    for style, reference in _STYLED.findall(xml) if styles else ():
        if int(style) in styles:
            number, column = coordinate_to_tuple(reference.decode())
            found.setdefault(number, set()).add(column - 1)
    return found


def _merged_downwards(xml: bytes) -> Iterator[tuple[int, int, int]]:
    """An office merged over three rows is meant for all three, and is stored in the top one only."""
    for first, last in _MERGED.findall(xml):
        (top, column), (bottom, _) = coordinate_to_tuple(first.decode()), coordinate_to_tuple(last.decode())
        for number in range(top + 1, bottom + 1):
            yield number, column, top


def _put(cells: list[Cell], column: int, cell: Cell) -> None:
    cells += [""] * (column - len(cells))
    cells[column - 1] = cell


def _cell(value: object) -> Cell:
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else str(value)
    if isinstance(value, date):
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else tidy(str(value))
