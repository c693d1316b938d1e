"""What a CSV file and a workbook have in common: numbered rows of tidy cells."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from anyascii import anyascii

from dayone.errors import DayoneError

MAX_BYTES = 5 * 2**20
MAX_ROWS = 10_000
MAX_COLUMNS = 256
MAX_TITLE_ROWS = 50
TOO_MANY_ROWS = f"The file has more than {MAX_ROWS:,} rows of hires. Split it."

# Text pasted from mail and web pages brings these along. Joiners stay, since some scripts need them.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SPACES = re.compile(r"[^\S\r\n]+")

Cell = str | date


@dataclass(frozen=True)
class Row:
    """A row that holds something. `number` is the one that a spreadsheet shows. `struck` has columns."""

    number: int
    cells: list[Cell]
    hidden: bool = False
    struck: Collection[int] = ()

    def cell(self, at: int) -> Cell:
        return self.cells[at] if at < len(self.cells) else ""

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def has_address(self) -> bool:
        return any("@" in str(cell) for cell in self.cells)


class Unreadable(DayoneError):
    """A fault of a whole file, or of a whole row."""

    def __init__(self, cause: str, row: int | None = None) -> None:
        super().__init__(cause)
        self.row = row


def tidy(text: str) -> str:
    """A line break inside a cell stays and is refused later: it may be rows that a stray quote swallowed."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip()


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    return re.findall("[a-z0-9]+", anyascii(text[:200]).lower().replace("&", " and "))


def key(text: str) -> str:
    return "".join(words(text))


def printable(text: str) -> str:
    return "".join(one if one.isprintable() else "?" for one in text[:300])


def quoted(cell: Cell) -> str:
    """A cell for an error message: short, and with no control character that a terminal would obey."""
    text = str(cell)
    return repr(text if len(text) <= 60 else text[:60] + "…")


def column_letter(index: int) -> str:
    before, last = divmod(index, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
