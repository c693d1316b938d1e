"""What people and HR systems call each column, and which row is the header."""

import difflib
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import product

from dayone.onboarding.lifecycle.labels import LABELS
from dayone.spreadsheets.table import MAX_TITLE_ROWS, Cell, Row, Unreadable, key, words

_ORDER = (
    "name given_name middle_name family_name preferred_name email start_date status role department "
    "employment office country timezone language hardware manager_name manager_email buddy_name buddy_email "
    "latin_name login hire_id"
)
_LABELS = LABELS | {"middle_name": "Middle name", "status": "Status", "role": "Job title"}
FIELDS = {field: _LABELS[field] for field in _ORDER.split()}

AFFIRMING = {"active", "accepted", "signed", "hired"}  # Under such a header, yes means a hire.

_WHOSE = "|employee |candidate |applicant |worker |new hire |legal |legal name |payroll "
_EMAIL = "email|email address|mail|e-post|e-postadresse|e-mail-adresse|mailadresse|courriel"
_PERSONAL = (
    "personal|private|home|primary home|personal contact|candidate|privat|personlig|persönliche|privé|"
    "personnel"
)
_MANAGER = (
    "manager|line manager|direct manager|reporting manager|supervisor|reports to|reporting to|leder|"
    "nærmeste leder|personalleder|Vorgesetzter|Vorgesetzte|Führungskraft|chef|leidinggevende"
)
_MANAGERS = f"{_MANAGER}|manager's|line manager's|supervisor's|leders|lederens|til leder|des Vorgesetzten"
_BUDDY = "buddy|onboarding buddy|fadder|Pate"
_BUDDYS = f"{_BUDDY}|buddy's|fadders|fadderens|til fadder"
_GIVEN = "first name|given name|given names|forename|fornavn|Vorname|förnamn|voornaam|prénom"
_FAMILY = "last name|family name|surname|etternavn|Nachname|Familienname|efternamn|efternavn|achternaam"


def _pairs(ones: str, others: str) -> str:
    return "|".join(f"{a} {b}|{b} {a}" for a, b in product(ones.split("|"), others.split("|")))


# Whole headers only: a looser match would take "Work email" or "Manager email" for the hire's own address.
# "ID" and "Employee #" are left out: the first is often a row counter, and neither is Dayone's id.
_SPELLINGS = {
    "hire_id": "session id",
    "name": f"{_pairs(_WHOSE, 'name|full name')}|{_pairs(_GIVEN, _FAMILY)}|last, first|first and last name|"
    "hire name|legal name in general display format|navn|fullt navn|fulle navn|vollständiger Name|namn|naam",
    "given_name": f"{_pairs(_WHOSE, _GIVEN)}|first",
    "middle_name": f"{_pairs(_WHOSE, 'middle name')}|mellomnavn|tussenvoegsel",
    "family_name": f"{_pairs(_WHOSE, _FAMILY)}|last|nom|nom de famille",
    "email": f"{_pairs(_PERSONAL, _EMAIL)}|{_pairs('employee|candidate', 'personal email')}|"
    "personal contact: personal email",
    "start_date": f"{_pairs('|employee|employment|expected|planned|proposed|offer', 'start date')}|start|"
    "starts|starting date|start day|first day|first working day|first day of work|hire date|date of hire|"
    "joining date|join date|date of joining|startdato|oppstart|oppstartsdato|første arbeidsdag|første dag|"
    "tiltredelse|tiltredelsesdato|ansettelsesdato|ansatt fra|Anstellungsdatum|Anstelldatum|Eintrittsdatum|"
    "Eintritt|Einstellungsdatum|Startdatum|erster Arbeitstag|anställningsdatum|date d'embauche",
    "preferred_name": "preferred first name|preferred name - first name|first name (preferred)|nickname|"
    "known as|goes by|kallenavn|foretrukket navn|Rufname|bevorzugter Name",
    "role": "job title|business title|position title|job title description|primary job title|job role|"
    "stilling|stillingstittel|rolle|Jobtitel|Stellenbezeichnung|Berufsbezeichnung|befattning|functie",
    "department": "dept|current department|department name|home department|home department description|"
    "avdeling|Abteilung|avdelning|afdeling",
    "manager_name": f"{_pairs(_MANAGERS, 'name|full name|legal name|navn')}|{_MANAGER}|worker's manager",
    "manager_email": _pairs(_MANAGERS, f"{_EMAIL}|work email"),
    "buddy_name": f"{_pairs(_BUDDYS, 'name|navn')}|{_BUDDY}",
    "buddy_email": _pairs(_BUDDYS, f"{_EMAIL}|work email"),
    "employment": "employment type|type of employment|employee type|contract type|type of contract|"
    "worker category|worker category description|employee class|ansettelsestype|ansettelsesform|"
    "ansettelsesforhold|stillingstype|Beschäftigungsart|Anstellungsart|Vertragsart|anställningsform",
    "office": "office location|office name|offices|work location|work location name|workplace|place of work|"
    "kontor|kontorsted|arbeidssted|Standort|Arbeitsort|Arbeitsplatz|Büro|arbetsplats",
    "country": "country code|work country|country/region|land|landkode",
    "timezone": "tz|tidssone|Zeitzone",
    "language": "preferred language|lang|locale|default locale|språk|Sprache",
    "hardware": "equipment|utstyr",
    "status": _pairs(
        "employee|worker|position|active|hire|hiring|onboarding|lifecycle|offer|application|candidate",
        "status",
    )
    + "|stage|current stage|offer stage|offer accepted|archive reason|rejection reason|reject reason|"
    "tilbudsstatus|ansattstatus|fase",
}
# These give way to a column above: beside "Personal email", "Email" is the address at work.
_VAGUE = {
    "name": "employee|candidate|worker|new hire|display name|ansatt|nyansatt|kandidat|Mitarbeiter",
    "email": _pairs("|employee|primary|applicant", _EMAIL),
    "role": "title|position|job|job name|job profile|posting title|tittel",
    "department": "team",
    "manager_name": "hiring manager|hiring manager name",
    "manager_email": _pairs("hiring manager", _EMAIL),
    "employment": "employment status|worker type|commitment",
    "office": "location|locations|location name|location description|posting location|site|sted|lokasjon",
}
# One of these words is reason enough to ask.
_TELLING = {
    "status": {"status", "stage", "outcome", "decision", "svar", *AFFIRMING},
    "office": {"office", "location", "city", "town", "ort", "stadt", "kontor"},
    "manager_name": {"manager", "supervisor", "boss", "leder", "sjef"},
}
_REVISING = {"new", "revised", "updated", "changed", "corrected", "adjusted", "actual", "confirmed", "final"}
_REVISING |= {"ny", "nytt", "endret", "neu", "neue", "neuer", "neues"}
# Their values may look like a field's, and are not.
_UNRELATED = re.compile(
    r"birth|fodsel|geburt|national|nasjonal|citizen|statsborger|staatsang|gender|kjonn|marital|sivil|emergency|"
    r"parorende|recruiter|coordinator|\b(dob|state|visa|tax|flsa|veteran|disability|current step)\b|"
    r"\b(work|corporate|business|company|jobb)\b.*(mail|post)|(mail|post).*\b(work|business|jobb)\b"
)
_REMARK = re.compile(
    r"\((required|optional|p[åa]krevd|valgfri|valgfritt|bürgerlich|[dmyatjå]{2,4}([./-][dmyatjå]{2,4}){2})\)"
)
_FAMILY_FIRST = re.compile(f"({'|'.join(map(key, _FAMILY.split('|')))}|last).*(first|given|f?[vo]+rna)")


def _key(header: Cell) -> str:
    return key(_REMARK.sub("", str(header)[:100].lower()).replace("#", "number"))


def _spelt(spellings: dict[str, str]) -> Iterator[tuple[str, str]]:
    return ((_key(one), field) for field, all_of in spellings.items() for one in all_of.split("|"))


@cache
def _vague() -> dict[str, str]:
    return dict(_spelt(_VAGUE))


@cache
def _known() -> dict[str, str]:
    own = {field: f"{field}|{label}" for field, label in FIELDS.items()}
    return {**dict(_spelt(own)), **dict(_spelt(_SPELLINGS)), **_vague()}


def field_of(header: Cell) -> str | None:
    return _known().get(_key(header))


def is_vague(header: Cell) -> bool:
    return _key(header) in _vague()


def is_unrelated(header: str) -> bool:
    return bool(_UNRELATED.search(" ".join(words(header))))


def has_family_name_first(header: str) -> bool:
    return bool(_FAMILY_FIRST.match(_key(header)))


def resembled(header: str) -> str | None:
    """The field of a header that is misspelt, or that has a word too many."""
    found = set(words(header))
    if found & {"id", "number", "no", "nr", "code", "phone"} or "#" in header:
        return None
    if found == {"by"}:  # A city in Norwegian, unlike that of "Approved by".
        return "office"
    if telling := next((field for field, signs in _TELLING.items() if found & signs), None):
        return telling
    close = difflib.get_close_matches(_key(header), _known(), 1, 0.85)
    return _known()[close[0]] if close else None


def revised(header: str) -> str | None:
    """The field of a column that corrects another, such as "New start date"."""
    found = words(header)
    rest = [word for word in found if word not in _REVISING]
    return field_of(" ".join(rest)) if rest != found else None


def missing(fields: Collection[str | None]) -> list[str]:
    has_parts = "given_name" in fields and "family_name" in fields
    return [field for field in ("name", "email", "start_date")[has_parts:] if field not in fields]


def likeness(row: Row) -> int:
    """How much this row looks like a header."""
    return len(_fields(row))


def promise(top: list[Row]) -> tuple[int, int]:
    """How much these rows look like a table of hires: by their headers, or else by their columns."""
    widths = (row.width for row in top if row.has_address)
    return max(map(likeness, top), default=-1), max(widths, default=0)


def has_header(rows: list[Row]) -> bool:
    return any(not missing(_fields(row)) for row in rows[:MAX_TITLE_ROWS])


def find_header(rows: list[Row]) -> Row:
    """The first row that names what a hire needs, or else the likeliest one above the first address."""
    if not rows:
        raise Unreadable("The file is empty.")
    top = rows[:MAX_TITLE_ROWS]
    if whole := next((row for row in top if not missing(_fields(row))), None):
        return whole
    first = next((at for at, row in enumerate(top) if row.has_address and row.width > 2), None)
    if above := [row for row in top[:first] if likeness(row) or (first and row.width > 2)]:
        return max(above, key=lambda row: (row.width > 2, likeness(row), row.width))
    raise Unreadable(
        'The file has no header row. Add one that names the columns "Name", "Email" and "Start date", '
        'and save the file as "CSV UTF-8" or xlsx.'
    )


def _fields(row: Row) -> set[str]:
    return {field for cell in set(row.cells) if (field := field_of(cell))}
