"""The fields that take one of a few values: what a text plainly means, and what to ask when it does not."""

import difflib
import re
from functools import cache
from typing import get_args

from dayone.onboarding.company import Company
from dayone.onboarding.company.employment import employment_named
from dayone.onboarding.company.offices import REMOTE, Office
from dayone.onboarding.hire import Employment
from dayone.onboarding.lifecycle.labels import HARDWARE
from dayone.spreadsheets import values
from dayone.spreadsheets.results import Question
from dayone.spreadsheets.table import key, quoted, words

HIRE, SKIP = "hire", "skip"
CHOICES = ("status", "office", "role", "employment", "hardware")

_PLAIN = {
    "status": {
        HIRE: "hire|hired|new hire|accepted|offer accepted|accepted offer|signed|offer signed|"
        "contract signed|confirmed|onboarding|preboarding|pre-hire|pending start|future hire|active|"
        "employed|onboarding complete|"
        "ansatt|akseptert|signert|takket ja|bekreftet|aktiv|eingestellt|zugesagt|angenommen|anställd",
    },
    "hardware": {
        "ship": f"ship|ship it|shipped|shipping|send|delivery|{HARDWARE['ship']}|sendes|send hjem|Versand",
        "pickup": "pickup|pick it up|collect|collection|hent|hentes|henting|henter selv|Abholung",
        "none": f"none|no|{HARDWARE['none']}|not needed|own device|own laptop|BYOD|ingen|nei|keine|kein",
    },
}
_CALLED_OFF = re.compile(
    r"\b(declined?|rescind(ed)?|withdr[ae]wn?|rejected|cancell?ed|revoked|reneged|terminat(ed|ion)|"
    r"inactive|no show|not hired|not (starting|joining)|turned down|takket nei|trukket|trakk seg|"
    r"avslatt|avslag|avlyst|kansellert|sluttet|abgelehnt|abgesagt|zuruckgezogen|inaktiv)\b"
)
_REMOTE = re.compile(
    r"\b(fully remote|remote|home ?office|home based|work from home|wfh|hjemmekontor|fjernarbeid|distans)\b"
)
_YES_OR_NO = {
    **dict.fromkeys(["yes", "y", "true", "x", "1", "ja"], True),
    **dict.fromkeys(["no", "n", "false", "0", "nei", "nein"], False),
}
_OFFICE_FILLERS = {"office", "hq", "headquarters", "kontor", "kontoret", "hovedkontor", "buro"}


@cache
def _plain(field: str) -> dict[str, str]:
    return {key(text): meaning for meaning, texts in _PLAIN[field].items() for text in texts.split("|")}


def plain(field: str, text: str) -> str | None:
    """For a status, a kind of employment, or hardware."""
    return employment_named(text) if field == "employment" else _plain(field).get(key(text))


def as_yes_or_no(text: str) -> bool | None:
    return _YES_OR_NO.get(key(text))


def is_called_off(text: str) -> bool:
    return bool(_CALLED_OFF.search(" ".join(words(text))))


def office(text: str, company: Company) -> dict[str, str] | None:
    """The office, and for "Remote - Germany" the country too. "London, Ontario" is not London."""
    if company.office_named(text) or company.is_remote(text):
        return {"office": text}
    spelt = " ".join(word for word in words(text) if word not in _OFFICE_FILLERS)
    if _REMOTE.search(spelt):
        if not (rest := key(_REMOTE.sub("", spelt))):
            return {"office": REMOTE}
        # CA is California as often as Canada.
        country = None if rest.upper() in _regions("US").values() else values.country_named(rest)
        return {"office": REMOTE, "country": country} if country else None
    found = [name for name, one in company.offices.items() if _describes(spelt, name, one)]
    return {"office": found[0]} if len(found) == 1 else None


def _describes(spelt: str, name: str, office: Office) -> bool:
    address = words(office.address)
    for called in (office.name, name):
        before, is_named, after = f" {spelt} ".partition(f" {' '.join(words(called))} ")
        if is_named and _is_around([*before.split(), *after.split()], address, office):
            return True
    return False


def _is_around(rest: list[str], address: list[str], office: Office) -> bool:
    """Whether these words are all parts of the office's address, its region or its country."""

    def fits(part: str) -> bool:
        if part in address or values.country_named(part) == office.country:
            return True
        region = _regions(office.country).get(part, "")
        return region == office.subdivision or region.lower() in address

    return not rest or any(
        fits("".join(rest[:cut])) and _is_around(rest[cut:], address, office)
        for cut in range(1, min(len(rest), 4) + 1)
    )


@cache
def _regions(country: str) -> dict[str, str]:
    import holidays

    try:
        aliases = holidays.country_holidays(country).subdivisions_aliases
    except NotImplementedError:
        return {}
    return {key(name): code for name, code in aliases.items()}


def fitting(text: str, company: Company) -> list[str]:
    """The fields that would take this text, in a column whose header is not known."""
    if (
        key(text) in {"no", "nei", "none", "ingen", "keine", "kein"} and text != "NO"
    ):  # Any question's answer.
        return []
    fits = {
        "office": office(text, company),
        "role": company.role_named(text),
        "country": values.country_named(text) and (len(text) > 3 or text.isupper()),
        "language": len(text) > 3 and values.language_named(text),
        "timezone": values.is_timezone(text),
        **{field: plain(field, text) for field in ("employment", "hardware", "status")},
    }
    return [field for field, found in fits.items() if found]


def options(field: str, company: Company) -> list[tuple[str, str]]:
    match field:
        case "status":
            return [(HIRE, "They are hired: welcome them"), (SKIP, "Skip these rows")]
        case "office":
            return [*((name, one.name) for name, one in company.offices.items()), (REMOTE, "Remote")]
        case "role":
            return [(title, title) for name, role in company.roles.items() for title in role.titles or [name]]
        case "employment":
            return [*((kind, kind.capitalize()) for kind in get_args(Employment)), (SKIP, "Skip these rows")]
    return list(HARDWARE.items())


def question(field: str, text: str, header: str, company: Company) -> Question:
    offered = options(field, company)
    said = f"{quoted(text)} under {quoted(header)}" if header else quoted(text)
    suggestion = _closest(text, offered)
    match field:
        case "status":
            asked = f"{said} is not plainly a hire. Should these people be welcomed, or skipped?"
            suggestion = SKIP if is_called_off(text) else None
        case "office":
            asked = f"{said} is not an office in the company file. Which office is it?"
            suggestion = REMOTE if _REMOTE.search(" ".join(words(text))) else suggestion
        case "role":
            asked = f"{said} matches no role in the company file. Is it one of the listed job titles?"
            offered = [(text, f"No, keep it, with the access of the role {company.default_role}"), *offered]
        case "employment":
            asked = f"Which kind of employment is {said}?"
        case _:
            asked = f"What does {said} mean for the laptop?"
    return Question("value", field, text, asked, offered, suggestion, 1, field != "role")


def _closest(text: str, offered: list[tuple[str, str]]) -> str | None:
    named = {
        " ".join(words(name)): value for value, label in offered for name in (value, label) if value != SKIP
    }
    spelt = " ".join(words(text))
    close = difflib.get_close_matches(spelt, named, 1, 0.75)
    within = [name for name in named if f" {name} " in f" {spelt} "]
    return next((named[name] for name in (*close, *within)), None)
