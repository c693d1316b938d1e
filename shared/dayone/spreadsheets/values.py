"""From what people type in a cell to what a hire's field takes."""

import re
from functools import cache

from babel import Locale
from babel.core import get_global

from dayone.onboarding import naming
from dayone.onboarding.fields import zones_of
from dayone.spreadsheets.export import unguarded
from dayone.spreadsheets.table import key, quoted

UNCALCULATED = "#UNCALCULATED!"
PEOPLE = ("name", "given_name", "middle_name", "family_name", "preferred_name", "manager_name", "buddy_name")

_FAILED_FORMULA = re.compile(r"#(N/A|I/T|NAME\?|NAVN\?|[A-Z/0]+!)|#{3,}")
_NOTHING = {"", "n/a", "null", "-", "\N{EN DASH}", "\N{EM DASH}"}
_NOBODY = {"nomanager", "none", "ingen"}
_NOT_YET = re.compile(r"\?+|t\.?b\.?[acd]\.?|unknown|ukjent|unbekannt", re.IGNORECASE)
_CAN_WAIT = {"preferred_name", "middle_name", "role", "department"}
_CAN_WAIT |= {"manager_name", "manager_email", "buddy_name", "buddy_email"}
_WRAPPED_ADDRESS = re.compile(r"mailto:(\S+)|[^<>@]*<([^<>]+)>", re.IGNORECASE)
_HONORIFICS = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "herr", "frau", "fru"}
_NUMBER = re.compile(r"[\W_]*\d[\W\d_]*|[A-Za-z]{1,4}[-_]?\d{3,}")
_STAFF_NUMBER = re.compile(r" \([A-Z]*\d+\)$")  # Workday puts it after a name.
_LANGUAGES = ("en", "nb", "de")


def value(field: str, text: str) -> str:
    """Empty for no value. A ValueError refuses what the field would accept and a person did not mean."""
    if text == UNCALCULATED:
        raise ValueError("The formula has no saved result. Open the workbook in a spreadsheet and save it.")
    if _FAILED_FORMULA.fullmatch(text):
        raise ValueError(f"{quoted(text)} is a spreadsheet's error. Mend the formula, or type the value.")
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError(f"{quoted(text)} has lost a letter. Type it again.")
    if field == "hardware":  # "N/A" may mean no laptop, whereas no value ships one.
        return text
    return "" if is_nothing(text) else _of_field(field, unguarded(text))


def _of_field(field: str, text: str) -> str:
    match field:
        case "email" | "manager_email" | "buddy_email" if found := _WRAPPED_ADDRESS.fullmatch(text):
            return found[1] or found[2]
        case "country":
            return country_named(text) or text
        case "language" if len(text) > 3:
            return language_named(text) or text
        case "manager_name" | "buddy_name" if is_address(text):
            column = field.replace("_name", " email").capitalize()
            raise ValueError(f'{quoted(text)} is an address. Put it in a column named "{column}".')
        case "manager_name" | "buddy_name" if key(text) in _NOBODY:
            return ""
        case _ if field in _CAN_WAIT and _NOT_YET.fullmatch(text):
            return ""
        case _ if field in PEOPLE and (is_number(text) or is_address(text) or _NOT_YET.fullmatch(text)):
            raise ValueError(f"{quoted(text)} is not a name. Type the person's name.")
        case "role" if is_honorific(text):
            raise ValueError(f"{quoted(text)} is not a job title. Correct it, or leave the column out.")
    return text


def person(field: str, text: str, *, family_first: bool) -> dict[str, str]:
    """Turn "Moreno, Carla" into Carla Moreno. "Jane Smith, MD" stays as it is."""
    text = _STAFF_NUMBER.sub("", text)
    if field != "name" and (found := re.fullmatch(r"([^<>@]+?) ?<([^<>]+@[^<>]+)>", text)):
        return person(field, found[1], family_first=False) | {field.replace("name", "email"): found[2]}
    family, _, given = (part.strip() for part in text.partition(","))
    if not given and family_first and " " in text:
        raise ValueError(
            f'{quoted(text)} has no comma to show which is the family name. Write "Family, Given".'
        )
    if not family or not given or "," in given:
        return {field: text}
    first = given
    if not family_first:
        first, _, parsed = naming.read(text)
        may_be_two_people = field != "name" and " " in family and " " in given
        if not first or parsed != family or may_be_two_people:
            return {field: text}
    parts = {"given_name": first, "family_name": family} if field == "name" else {}
    return {field: naming.joined(given, family), **parts}


def is_nothing(text: str) -> bool:
    return text.lower() in _NOTHING


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def is_address(text: str) -> bool:
    return bool(re.fullmatch(r"[\w.+'-]+@[\w-]+\.[\w.-]+", text))


def is_honorific(text: str) -> bool:
    return key(text) in _HONORIFICS


def is_timezone(text: str) -> bool:
    return text in get_global("zone_territories")


def looks_like_a_name(text: str) -> bool:
    return 1 < len(text.split()) < 6 and not re.search(r"[\d@]", text)


def country_named(text: str) -> str | None:
    is_a_code = len(text) == 2 and zones_of(text.upper())
    return text.upper() if is_a_code else _countries().get(key(text))


def language_named(text: str) -> str | None:
    return _languages().get(key(text))


@cache
def _countries() -> dict[str, str]:
    codes = {
        key(alias): targets[0]
        for alias, targets in get_global("territory_aliases").items()
        if alias.isalpha() and len(targets) == 1
    }
    for language in _LANGUAGES:
        codes |= {key(name): code for code, name in Locale(language).territories.items() if zones_of(code)}
    return codes | {
        "unitedstatesofamerica": "US",
        "greatbritain": "GB",
        "thenetherlands": "NL",
        "czechrepublic": "CZ",
        "hongkong": "HK",
        "turkey": "TR",
        "us": "US",
    }


@cache
def _languages() -> dict[str, str]:
    names = {key(name): code for language in _LANGUAGES for code, name in Locale(language).languages.items()}
    return names | {"bokmal": "nb", "nynorsk": "nn"}
