"""A column of dates is read as a whole, since one cell can show whether the day or the month comes first."""

import re
from datetime import date

from dayone.spreadsheets.results import Question
from dayone.spreadsheets.spellings import Order, Readings, readings
from dayone.spreadsheets.table import Cell, printable, quoted

_ORDERS: dict[Order, str] = {"dmy": "day first", "mdy": "month first"}
_RETYPE = "Type the column's dates again as YYYY-MM-DD."
_DOTTED = re.compile(r"\d+\. ?\d+\.")


class DateColumn:
    def __init__(self, cells: dict[int, Cell], stated: Order | None, letter: str) -> None:
        self._cells, self._stated, self._letter = cells, stated, letter
        self._readings = {cell: readings(cell) for cell in set(cells.values())}
        # The first row that can be read in one order only, for each order.
        self._proof: dict[Order, int] = {}
        for number, cell in cells.items():
            for order in _ORDERS:
                if self._readings[cell].keys() == {order}:
                    self._proof.setdefault(order, number)
        # Excel turns 03/04/2027 into a date by its own locale, and leaves 13/04/2027 as text if that fails.
        self._half_converted = bool(self._proof) and all(
            cell.day <= 12 for cell in cells.values() if isinstance(cell, date)
        )
        # One date that was typed as text is likelier a slip than a sign of that.
        self._has_one_text = (
            sum(len(found.keys() & _ORDERS.keys()) == 1 for found in self._readings.values()) == 1
        )

    def read(self, number: int) -> date | Question:
        """The date of this row, what to ask about it, or a ValueError that names the value and the fix."""
        cell = self._cells[number]
        found = self._readings[cell]
        if isinstance(cell, date) and (doubt := self.doubt(number)):
            order = next(iter(self._proof))
            if not self._has_one_text:
                raise ValueError(f"{doubt} {_RETYPE}")
            if not self._stated:
                text = f"{doubt} Is that date right? If it is not: {_RETYPE}"
                return self._question(text, [(order, f"Yes, {_spelt(cell)} is right")])
        if "plain" in found:
            return found["plain"]
        if not found.keys() & _ORDERS.keys():
            raise ValueError(
                f"{quoted(cell)} is not a date that can be read. Write it as YYYY-MM-DD, with no time of day."
            )
        if self._stated:
            if self._stated not in found:
                raise ValueError(
                    f"{quoted(cell)} is not a date with the {_ORDERS[self._stated]}. "
                    "Correct it, or choose the other date order."
                )
            return found[self._stated]
        return self._by_the_column(str(cell), found)

    def doubt(self, number: int) -> str | None:
        cell = self._cells[number]
        if not (isinstance(cell, date) and self._half_converted and cell.day != cell.month):
            return None
        text, swapped = self._shown(min(self._proof.values())), cell.replace(month=cell.day, day=cell.month)
        return (
            f"The spreadsheet holds {_spelt(cell)} in row {number} and left {text} as text, "
            f"so it may have swapped day and month of {_spelt(swapped)}."
        )

    def _by_the_column(self, cell: str, found: Readings) -> date | Question:
        if len(set(found.values())) == 1 and len(found) > 1:
            return next(iter(found.values()))
        if len(self._proof) > 1:
            raise ValueError(
                f"{quoted(cell)} is in a column that mixes two orders: {self._shown(self._proof['dmy'])} has "
                f"the day first and {self._shown(self._proof['mdy'])} the month. Write them as YYYY-MM-DD."
            )
        order = next(iter(self._proof), None)
        if _DOTTED.match(cell) and "dmy" in found:
            # Where dates are written with dots the day comes first, so only a sign against that is a doubt.
            if order is None:
                order = "dmy"
            elif order == "mdy" and not _DOTTED.match(str(self._cells[self._proof[order]])):
                order = None
        if order is None or order not in found:
            days: dict[Order, date] = {one: found[one] for one in _ORDERS if one in found}
            spelt = _spelt if len(days) == 1 else lambda day: f"{day.day} {day:%B}"
            text = f"Is {printable(cell)} {' or '.join(map(spelt, days.values()))}?"
            return self._question(
                text, [(one, f"{spelt(day)} ({_ORDERS[one]})") for one, day in days.items()]
            )
        return found[order]

    def _question(self, text: str, options: list[tuple[str, str]]) -> Question:
        return Question("date_order", "start_date", self._letter, text, options, None, 1, True)

    def _shown(self, number: int) -> str:
        return f"{quoted(self._cells[number])} in row {number}"


def _spelt(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
