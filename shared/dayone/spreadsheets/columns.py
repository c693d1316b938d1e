"""Which row is the header, and which column holds which field."""

import re
from dataclasses import dataclass

from anyascii import anyascii

from dayone.spreadsheets.table import MAX_TITLE_ROWS, Cell, Row, Unreadable, column_letter, quoted

FIELDS = {
    "name": "Full name",
    "email": "Personal email",
    "start_date": "Start date",
    "role": "Job title",
    "office": "Office",
    "status": "Status",
}
NAME_PARTS = ("first_name", "middle_name", "last_name")

# Whole headers only: a looser match would take "Work email" or "Manager email" for the hire's own address.
# A bare "ID" is left out, since it is often a row counter that the next cohort repeats.
_SPELLINGS = {
    "hire_id": "session id",
    "name": "full name, legal name, employee name, employee, candidate name, candidate, new hire, hire name, "
    "new hire name, navn, fullt navn, fulle navn, ansatt, nyansatt",
    "first_name": "given name, forename, first, legal first name, fornavn",
    "middle_name": "mellomnavn",
    "last_name": "surname, family name, last, legal last name, etternavn",
    "email": "email address, mail, personal email, personal email address, private email, home email, "
    "private email address, email (personal), email (private), candidate email, e-post, e-postadresse, "
    "privat e-post, privat e-postadresse, personlig e-post, e-post (privat)",
    "start_date": "start, starts, starting date, start day, first day, first working day, hire date, "
    "date of hire, joining date, join date, date of joining, startdato, oppstart, oppstartsdato, "
    "første arbeidsdag, første dag, tiltredelse, tiltredelsesdato",
    "preferred_name": "preferred first name, nickname, known as, goes by, kallenavn, foretrukket navn",
    "role": "job title, title, position, job, job role, stilling, stillingstittel, tittel, rolle",
    "department": "dept, avdeling",
    "manager_name": "manager, manager's name, line manager, hiring manager, supervisor, reports to, leder, "
    "nærmeste leder, leders navn, ledernavn",
    "manager_email": "manager's email, manager email address, line manager email, hiring manager email, "
    "supervisor email, email (manager), leders e-post, leder e-post, e-post leder, e-post til leder",
    "buddy_name": "buddy, buddy's name, onboarding buddy, onboarding buddy name, fadder, fadders navn",
    "buddy_email": "buddy's email, buddy email address, onboarding buddy email, email (buddy), "
    "fadders e-post, fadder e-post, e-post fadder, e-post til fadder",
    "employment": "employment type, type of employment, employment status, employee type, worker type, "
    "contract type, type of contract, ansettelsestype, ansettelsesform, ansettelsesforhold, stillingstype",
    "office": "location, office location, work location, site, kontor, kontorsted, arbeidssted, lokasjon",
    "country": "country code, land, landkode",
    "timezone": "tz, tidssone",
    "language": "preferred language, lang, locale, språk",
    "hardware": "equipment, utstyr",
    "status": "",
}
_REMARK = re.compile(r"\((required|optional|pakrevd|valgfri|valgfritt|[dmya]{2,4}([./-][dmya]{2,4}){2})\)")


def _key(header: Cell) -> str:
    return re.sub("[^a-z0-9]", "", _REMARK.sub("", anyascii(str(header)[:100]).lower()))


_FIELDS = {
    _key(spelling): field
    for field, spellings in _SPELLINGS.items()
    for spelling in (field, *spellings.split(", "))
    if spelling
}


@dataclass(frozen=True)
class Header:
    row: Row
    columns: dict[str, int]
    width: int

    def cells(self, row: Row) -> dict[str, Cell]:
        return {field: row.cells[at] if at < len(row.cells) else "" for field, at in self.columns.items()}

    def is_repeated_in(self, row: Row) -> bool:
        return all(_FIELDS.get(_key(cell)) == field for field, cell in self.cells(row).items())

    def ignored(self, rows: list[Row]) -> list[str]:
        """A status is only checked, so it counts as ignored. So does a nameless column that holds values."""
        used = {at for field, at in self.columns.items() if field != "status"}
        filled = {at for row in rows for at, cell in enumerate(row.cells) if cell}
        return [
            str(title) or f"column {column_letter(at)}"
            for at, title in enumerate(self.row.cells[: self.width])
            if at not in used and (title or at in filled)
        ]


def likeness(row: Row) -> int:
    """How much this row looks like a header."""
    return len(_fields(row))


def has_header(rows: list[Row]) -> bool:
    return any(not _missing(row) for row in rows[:MAX_TITLE_ROWS])


def find_header(rows: list[Row]) -> Header:
    if not rows:
        raise Unreadable("The file is empty.")
    row = min(rows[:MAX_TITLE_ROWS], key=lambda row: len(_missing(row)))
    if not likeness(row):
        raise Unreadable(
            'The file has no header row. Add one that names the columns "Name", "Email" and "Start date", '
            'and save the file as "CSV UTF-8" or xlsx.'
        )
    if missing := _missing(row):
        raise Unreadable(
            f"No column is named {' or '.join(missing.values())}. The header has "
            f"{', '.join([quoted(cell) for cell in row.cells if cell][:30])}. Rename a column, or add one.",
            row.number,
            next(iter(missing)),
        )
    return Header(row, _columns(row), max(at for at, cell in enumerate(row.cells) if cell) + 1)


def _fields(row: Row) -> set[str]:
    return {field for cell in set(row.cells) if (field := _FIELDS.get(_key(cell)))}


def _missing(row: Row) -> dict[str, str]:
    fields = _fields(row)
    if fields >= {"first_name", "last_name"}:
        fields.add("name")
    required = {
        "name": '"Name" (or "First name" and "Last name")',
        "email": '"Personal email"',
        "start_date": '"Start date"',
    }
    return {field: title for field, title in required.items() if field not in fields}


def _columns(row: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, title in enumerate(row.cells):
        if not (field := _FIELDS.get(_key(title))):
            continue
        rivals = {"name": NAME_PARTS, **dict.fromkeys(NAME_PARTS, ("name",))}.get(field, ())
        for rival in (field, *rivals):
            if rival in columns:
                whole = "name" if rivals else field
                raise Unreadable(
                    f"Columns {column_letter(columns[rival])} ({quoted(row.cells[columns[rival]])}) and "
                    f"{column_letter(at)} ({quoted(title)}) both give the {whole.replace('_', ' ')}. "
                    "Delete or rename one.",
                    row.number,
                    whole,
                )
        columns[field] = at
    return columns
