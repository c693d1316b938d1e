"""The days that a message names. They narrow a list, and a proposed date must be one of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import Literal

_COUNTS = {"a": 1, "one": 1, "en": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNT = rf"(\d\d?|{'|'.join(_COUNTS)}) (day|dag|week|uke)"
_DAY = r"(\d\d?)(?:st|nd|rd|th|\.)?"
_NEAR = {"today": 0, "i dag": 0, "tomorrow": 1, "i morgen": 1, "yesterday": -1}
_WHICH = {"this": 0, "denne": 0, "next": 1, "neste": 1, "last": -1, "forrige": -1}


@cache
def names(of: Literal["days", "months"]) -> dict[str, int]:
    from babel import Locale

    forms = [("en", "wide"), ("nb", "wide"), *([("en", "abbreviated")] if of == "months" else [])]
    return {
        name.casefold(): number
        for language, width in forms
        for number, name in getattr(Locale(language), of)["format"][width].items()
    }


def _length(count: str, unit: str) -> timedelta:
    return timedelta((_COUNTS.get(count) or int(count)) * (7 if unit in {"week", "uke"} else 1))


def _real(*days: tuple[int, int, int]) -> Iterator[date]:
    for day in days:
        with suppress(ValueError):
            yield date(*day)


def _month(day: date, later: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + later, 12)
    return date(year, month + 1, 1)


def _written(text: str, today: date) -> Iterator[date]:
    """Without a year, it is the coming such day, or one in the last two months."""
    months = names("months")
    month = f"({'|'.join(months)})"
    found = re.findall(rf"\b{_DAY} (?:of )?{month}\b,? ?(\d{{4}})?", text)
    found += [(d, m, y) for m, d, y in re.findall(rf"\b{month} (?:the )?{_DAY}\b,? ?(\d{{4}})?", text)]
    for day, name, year in found:
        years = [int(year)] if year else range(today.year - 1, today.year + 2)
        days = _real(*((one, months[name], int(day)) for one in years))
        yield from [one for one in days if year or one > today - timedelta(60)][:1]
    for year, number, day in re.findall(r"\b(\d{4})-(\d\d)-(\d\d)\b", text):
        yield from _real((int(year), int(number), int(day)))
    for first, second, year in re.findall(r"\b(\d\d?)[./](\d\d?)[./](\d{4})\b", text):
        yield from _real((int(year), int(second), int(first)), (int(year), int(first), int(second)))


def _spoken(text: str, today: date) -> Iterator[date]:
    yield from (today + timedelta(n) for word, n in _NEAR.items() if re.search(rf"\b{word}\b", text))
    for name, number in names("days").items():
        if found := re.search(rf"\b(?:(next|neste|last) )?{name}\b( next week)?", text):
            ahead = (number - today.weekday()) % 7
            if found[2]:
                ahead = 7 + number - today.weekday()
            elif found[1] == "last":
                ahead -= 7
            # On a Monday, people ask about the Monday to come.
            yield today + timedelta(ahead or 7)


def meant(text: str, today: date, start: date | None) -> set[date]:
    """Each day that the text may mean as a start date, where `start` is the present one."""
    text, base = text.casefold(), start or today
    if written := set(_written(text, today)):
        return written
    found = set(_spoken(text, today))
    for day in map(int, re.findall(r"\b(\d\d?)(?:st|nd|rd|th)\b", text)):
        months = [base, *([_month(base, 1)] if day < base.day else [])]
        found.update(_real(*((one.year, one.month, day) for one in months)))
    for count, unit in re.findall(rf"\b{_COUNT}", text):
        length = _length(count, unit)
        if re.search(rf"\b(in|om) {count} ", text):
            found.add(today + length)
        else:
            found.add(base - length if re.search("earlier|sooner|forward|tidligere", text) else base + length)
    return found


def period(text: str, today: date) -> tuple[date, date] | None:
    """The first and the last start date that a question is about."""
    text = text.casefold()
    if days := sorted(_written(text, today)) or sorted(_spoken(text, today)):
        first, last = days[0], days[-1]
    elif found := re.search(rf"\b(?:next|coming|within|neste) {_COUNT}", text):
        first, last = today, today + _length(found[1], found[2])
    elif found := re.search(rf"\b({'|'.join(_WHICH)}) (week|uke|month|måned)", text):
        later = _WHICH[found[1]]
        if found[2] in {"week", "uke"}:
            first = today + timedelta(7 * later - today.weekday())
            last = first + timedelta(6)
        else:
            first, last = _month(today, later), _month(today, later + 1) - timedelta(1)
    elif found := re.search(rf"\b(?:in|i|for|of|before|after) ({'|'.join(names('months'))})\b", text):
        later = (names("months")[found[1]] - today.month) % 12
        first, last = _month(today, later), _month(today, later + 1) - timedelta(1)
    else:
        return None
    if last.year == date.max.year or first.year == date.min.year:
        return None
    if re.search(r"\b(after|etter)\b", text):
        return last + timedelta(1), date.max
    if re.search(r"\b(before|før)\b", text) and first > today:
        return today, first - timedelta(1)
    return (min(today, first), last) if re.search(r"\b(by|until|innen)\b", text) else (first, last)
