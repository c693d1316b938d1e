"""From what people type in a cell to what a hire's field takes."""

import re
from functools import cache

from anyascii import anyascii
from babel import Locale
from babel.core import get_global

from dayone.onboarding.company.employment import employment_named
from dayone.onboarding.fields import zones_of
from dayone.spreadsheets.export import unguarded
from dayone.spreadsheets.table import quoted

UNCALCULATED = "#UNCALCULATED!"

_FAILED_FORMULA = re.compile(r"#(N/A|I/T|NAME\?|NAVN\?|[A-Z/0]+!)|#{3,}")
_NOTHING = {"n/a", "null", "-", "\N{EN DASH}", "\N{EM DASH}"}
_WRAPPED_ADDRESS = re.compile(r"mailto:(\S+)|[^<>@]*<([^<>]+)>", re.IGNORECASE)
_HONORIFICS = {"mr", "mrs", "ms", "miss", "mx", "dr", "herr", "fru"}
_LANGUAGES = ("en", "nb")


def value(field: str, text: str) -> str:
    """Empty for no value. A ValueError refuses what the field would accept and a person did not mean."""
    if text == UNCALCULATED:
        raise ValueError("The formula has no saved result. Open the workbook in a spreadsheet and save it.")
    if _FAILED_FORMULA.fullmatch(text):
        raise ValueError(f"{quoted(text)} is a spreadsheet's error. Mend the formula, or type the value.")
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise ValueError(f"{quoted(text)} has lost a letter. Type it again.")
    if field == "hardware":  # "N/A" may mean no laptop, whereas no value ships one.
        return _key(text) or text
    return "" if text.lower() in _NOTHING else _of_field(field, unguarded(text))


def _of_field(field: str, text: str) -> str:
    match field:
        case "email" | "manager_email" | "buddy_email" if found := _WRAPPED_ADDRESS.fullmatch(text):
            return found[1] or found[2]
        case "country" if len(text) > 2 or text.upper() == "UK":
            return _countries().get(_key(text), text)
        case "language" if len(text) > 3:
            return _languages().get(_key(text), text)
        case "employment":
            return employment_named(text) or text
        case "manager_name" | "buddy_name" if re.fullmatch(r"[\w.+-]+@[\w.-]+", text):
            column = field.replace("_name", " email").capitalize()
            raise ValueError(f'{quoted(text)} is an address. Put it in a column named "{column}".')
        case "role" if _key(text) in _HONORIFICS:
            raise ValueError(f'{quoted(text)} is not a job title. Rename the column, to "Salutation" say.')
    return text


def _key(name: str) -> str:
    return re.sub("[^a-z0-9]", "", anyascii(name[:100]).lower().replace("&", "and"))


@cache
def _countries() -> dict[str, str]:
    codes = {
        _key(alias): targets[0]
        for alias, targets in get_global("territory_aliases").items()
        if alias.isalpha() and len(targets) == 1
    }
    for language in _LANGUAGES:
        codes |= {_key(name): code for code, name in Locale(language).territories.items() if zones_of(code)}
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
    names = {_key(name): code for language in _LANGUAGES for code, name in Locale(language).languages.items()}
    return names | {"bokmal": "nb", "nynorsk": "nn"}
