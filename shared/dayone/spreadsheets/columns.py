"""Which column holds which field, by its header, its values and the person's answers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from dayone.onboarding.company import Company
from dayone.spreadsheets import headers, meanings, values
from dayone.spreadsheets.headers import FIELDS
from dayone.spreadsheets.questions import Questions
from dayone.spreadsheets.results import Column, Question, RowError
from dayone.spreadsheets.spellings import readings
from dayone.spreadsheets.table import Row, column_letter, key, quoted, tidy

_SAMPLE = 200  # This many different values show what a column holds.
_NEEDED = {
    "name": '"Name" (or "First name" and "Last name")',
    "email": '"Personal email"',
    "start_date": '"Start date"',
}
# Without these a hire gets a default, and nobody would notice that the file said otherwise.
_DECISIVE = {"status", "office", "country", "timezone", "language", "employment", "hardware", "role"}


@dataclass
class Source:
    """A column of the file. `is_stated` is true when the person gave its field."""

    at: int
    header: str
    texts: list[str]
    field: str | None = None
    is_stated: bool = False
    suggestion: str | None = None

    @cached_property
    def distinct(self) -> list[str]:
        return [text for text in dict.fromkeys(self.texts) if not values.is_nothing(text)]

    @property
    def letter(self) -> str:
        return column_letter(self.at)

    @property
    def title(self) -> str:
        return f"{self.letter} ({quoted(self.header)})" if self.header else self.letter


class Layout:
    def __init__(
        self, header: Row, rows: list[Row], company: Company, stated: Mapping[str, str], questions: Questions
    ) -> None:
        self._row, self._company, self._questions = header.number, company, questions
        self.width = max(at for at, cell in enumerate(header.cells) if cell) + 1
        every = (
            Source(at, str(title), [str(row.cell(at)) for row in rows], headers.field_of(title))
            for at, title in enumerate(header.cells[: self.width])
        )
        self._all = [source for source in every if source.header or source.distinct]
        self.is_own_export = {"hire_id", "current_step"} <= {source.header for source in self._all}
        self.errors: list[RowError] = []
        for name, wanted in stated.items():
            self._state(name, wanted)
        for source in self._all:
            if source.field and source.distinct and not source.is_stated:
                self._check(source)
        for name in FIELDS:
            self._choose(name)
        self._tell_a_part_from_a_name()
        self._doubt_work_addresses()
        self._suggest()
        self._require()

    @property
    def used(self) -> list[Source]:
        return [source for source in self._all if source.field]

    @property
    def is_complete(self) -> bool:
        return not self.errors and not self._missing()

    @property
    def columns(self) -> list[Column]:
        return [
            Column(
                one.letter, one.header, one.field, [text[:60] for text in one.distinct[:3]], one.suggestion
            )
            for one in self._all
        ]

    def holding(self, name: str) -> list[Source]:
        return [source for source in self._all if source.field == name]

    def _missing(self) -> list[str]:
        return headers.missing({source.field for source in self._all})

    def _state(self, name: str, wanted: str) -> None:
        by_letter = [source for source in self._all if source.letter == name.strip().upper()]
        by_header = [source for source in self._all if source.header.casefold() == tidy(name).casefold()]
        found = by_letter if by_letter and name.isupper() else by_header or by_letter
        chosen = wanted if wanted in FIELDS else headers.field_of(wanted)
        if not found:
            cause = f"No column is named {quoted(name)}. The header has {self._listed()}."
        elif len(found) > 1:
            cause = f"Columns {found[0].title} and {found[1].title} have one name. Give a column's letter."
        elif wanted and not chosen:
            cause = f"{quoted(wanted)} is not a field. The fields are {', '.join(FIELDS)}."
        else:
            found[0].field, found[0].is_stated = chosen, True
            return
        self.errors.append(RowError(None, None, cause))

    def _check(self, source: Source) -> None:
        """A header is believed only as far as the values bear it out."""
        name, sample = str(source.field), source.distinct[:_SAMPLE]
        if name in {*values.PEOPLE, "role", "department"} and all(map(values.is_number, sample)):
            source.field = None
            if name in {"role", "department"}:
                self._ask(
                    source, name, f"Column {source.title} holds only numbers. Are they names?", must=False
                )
        elif name == "role" and all(map(values.is_honorific, sample)):
            source.field = None
        elif name in {"manager_name", "buddy_name"} and all(map(values.is_address, sample)):
            address = name.replace("name", "email")
            source.field = name if self.holding(address) else address
        elif key(source.header) == "employmentstatus":
            # It holds Full-Time in some systems, Active in others, and Terminated in both.
            has_kinds = any(meanings.plain(name, text) for text in sample)
            source.field = name if has_kinds and len(self.holding(name)) == 1 else "status"

    def _choose(self, name: str) -> None:
        """Of several columns for one field, keep the one that is plainly meant, or ask."""

        def rank(one: Source) -> tuple[bool, ...]:
            is_at_work = name == "email" and bool(self._at_work(one))
            return one.is_stated, self._fits(name, one), not headers.is_vague(one.header), not is_at_work

        if len(rivals := self.holding(name)) < 2 or name == "status":  # Every status counts.
            return
        best, *others = sorted(rivals, key=rank, reverse=True)
        for other in others:
            other.field = None
            both = f"Columns {best.title} and {other.title} both give the {FIELDS[name].lower()}"
            if other.is_stated:
                self.errors.append(RowError(self._row, name, f"{both}. Leave one out.", other.header))
            elif not best.is_stated and not _says_the_same(best, other):
                # Unless it is an address, a value that only the lesser column has would be lost.
                adds = name != "email" and any(
                    b and not a for a, b in zip(best.texts, other.texts, strict=True)
                )
                # A known office in the lesser column does not prove the exact one wrong.
                is_usurped = name == "office" and other.distinct and rank(other)[2] > rank(best)[2]
                if rank(other) == rank(best) or adds or is_usurped:
                    self._ask(other, name, f"{both}, and they differ. Is it {other.letter} that counts?")

    def _fits(self, name: str, source: Source) -> bool:
        """A "Personal address" may be a street, and a "Workplace" may be Hybrid."""
        sample = source.distinct[:_SAMPLE]
        if name == "email":
            return any("@" in text for text in sample)
        return any(name != "office" or meanings.office(text, self._company) for text in sample)

    def _tell_a_part_from_a_name(self) -> None:
        """Beside "Vorname", "Name" is the family name."""
        parts = {"given_name": "family_name", "family_name": "given_name"}
        found = [source for part in parts for source in self.holding(part)]
        for whole in self.holding("name"):
            if len(found) == 1 and found[0].distinct and not whole.is_stated:
                pairs = list(zip(found[0].texts, whole.texts, strict=True))[:_SAMPLE]
                other = parts[str(found[0].field)]
                if any(key(part) in key(name) for part, name in pairs if part):
                    continue
                if 2 * sum(" " in name for _, name in pairs) < len(pairs):
                    whole.field = other
                else:
                    label = FIELDS[other].lower()
                    text = f"Column {whole.title} lacks what {found[0].title} has. Is it only the {label}?"
                    self._ask(whole, other, text, otherwise="name")

    def _at_work(self, source: Source) -> list[str]:
        ending = f"@{self._company.domain}"
        return [text for text in source.texts if text.lower().rstrip(">").endswith(ending)]

    def _doubt_work_addresses(self) -> None:
        for source in self.holding("email"):
            if not source.is_stated and (found := self._at_work(source)):
                text = (
                    f"Column {source.title} has addresses at work, such as {quoted(found[0])}, and the "
                    "welcome goes out before an account opens. Can these hires read mail there already?"
                )
                self._ask(source, "email", text, rows=len(found))

    def _suggest(self) -> None:
        for source in self._all:
            is_open = not (source.field or source.is_stated or self.is_own_export)
            if not is_open or not source.distinct or headers.is_unrelated(source.header):
                continue
            if headers.field_of(source.header):  # It was weighed above.
                continue
            if (name := headers.revised(source.header)) and name != "status" and self.holding(name):
                self._doubt_the_older(self.holding(name)[0], source, name)
                continue
            taken = {one.field or one.suggestion for one in self._all} - {"status"}
            by_values = [name for name in self._looks(source) if name not in taken]
            by_header = name or headers.resembled(source.header)
            if by_header == "status" and _has_a_date_for_all(source):
                continue
            name = by_header if by_header in by_values or not by_values else by_values[0]
            if name and name not in taken and not (name == "name" and "name" not in self._missing()):
                is_implied = name in {"country", "timezone"} and "office" in taken
                is_implied |= name == "office" and "country" in taken and name not in by_values
                must = name in self._missing() or (name in _DECISIVE and not is_implied)
                must |= name in {"given_name", "family_name"} and "name" in self._missing()
                shown = next(filter(meanings.is_called_off, source.distinct), source.distinct[0])
                text = (
                    f"Column {source.title} has {quoted(shown)}. Is that the hire's {FIELDS[name].lower()}?"
                )
                self._ask(source, name, text, must=must)

    def _doubt_the_older(self, older: Source, newer: Source, name: str) -> None:
        if not older.is_stated and not _says_the_same(older, newer):
            both = f"Columns {older.title} and {newer.title} both give the {FIELDS[name].lower()}"
            whole = "" if all(newer.texts) else f" If only some rows change, copy those to {older.letter}."
            self._ask(newer, name, f"{both}, and they differ.{whole} Is it {newer.letter} that counts?")

    def _looks(self, source: Source) -> list[str]:
        """The fields that this column's values would fit, the likeliest first."""
        sample, missing = source.distinct[:_SAMPLE], self._missing()
        fits = Counter(name for text in sample for name in meanings.fitting(text, self._company))
        # One known office or title among unknown ones is evidence. One country code may be chance.
        found = [name for name, n in fits.most_common() if name in {"office", "role"} or 2 * n > len(sample)]
        if meanings.is_called_off(source.header):
            found = ["status"] if any(meanings.as_yes_or_no(text) is not False for text in sample) else []
        elif any(map(meanings.is_called_off, source.distinct)):
            found.insert(0, "status")
        elif any(map(meanings.as_yes_or_no, sample)):
            found += [
                one for one in meanings.fitting(source.header, self._company) if one in meanings.CHOICES
            ]
        if all(map(values.is_address, sample)):
            found += ["manager_email"] if self._at_work(source) else ["email"]
        if "start_date" in missing and all(map(readings, sample)):
            found.append("start_date")
        has_a_part = self.holding("given_name") or self.holding("family_name")
        if "name" in missing and not has_a_part and not found and all(map(values.looks_like_a_name, sample)):
            found.append("name")
        return found

    def _require(self) -> None:
        asked = {source.suggestion for source in self._all} | {source.field for source in self._all}
        if lacking := headers.missing(asked):
            unfit = [
                one.title
                for one in self._all
                if headers.field_of(one.header) in lacking and not one.is_stated
            ]
            cause = (
                f"No column is named {' or '.join(_NEEDED[name] for name in lacking)}. "
                + (f"Column {unfit[0]} holds something else. " if unfit else "")
                + f"The header has {self._listed()}. Add the column, or say which it is: "
                f"--column 'HEADER={lacking[0]}'."
            )
            self.errors.append(RowError(self._row, lacking[0], cause))

    def _listed(self) -> str:
        return ", ".join([quoted(source.header) for source in self._all if source.header][:30])

    def _ask(
        self, source: Source, name: str, text: str, *, must: bool = True, rows: int = 0, otherwise: str = ""
    ) -> None:
        """A question about only some `rows` is a warning, so yes is not suggested."""
        source.suggestion = suggestion = None if rows else name
        no = f"No, read it as: {FIELDS[otherwise]}" if otherwise else "No, leave the column out"
        options = [(name, f"Yes, read it as: {FIELDS[name]}"), (otherwise, no)]
        count = rows or sum(map(bool, source.texts))
        question = Question("column", name, source.letter, text, options, suggestion, count, must)
        self._questions.ask(question, self._row, source.header)


def _has_a_date_for_all(source: Source) -> bool:
    """A "Signed on" that every row has sets nobody apart. A "Rejected at" still matters."""
    return not meanings.is_called_off(source.header) and all(map(readings, set(source.texts)))


def _says_the_same(one: Source, other: Source) -> bool:
    return all(b in {a, ""} for a, b in zip(one.texts, other.texts, strict=True))
