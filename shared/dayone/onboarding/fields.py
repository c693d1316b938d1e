"""The kinds of text that Dayone accepts, from people and from the model."""

import re
import unicodedata
from datetime import date, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    StringConstraints,
)

from dayone.onboarding import naming

# Control characters, surrogates, line separators, and the marks that reverse the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_LINK_OR_ADDRESS = re.compile(r"://|\S@\S|[\w-]{2,}\.[a-z]{2,}|\d+(\.\d+){3}", re.IGNORECASE)
LOGIN = re.compile("[a-z0-9]+([._-][a-z0-9]+)*")
# Whoever reads these mailboxes can speak for the whole domain, to certificate authorities for one.
RESERVED_LOGINS = {
    "abuse",
    "admin",
    "administrator",
    "hostmaster",
    "postmaster",
    "root",
    "security",
    "webmaster",
}


def _line(text: str) -> str:
    if _UNPRINTABLE.search(text):
        raise ValueError("must be one line of text, without control characters")
    return unicodedata.normalize("NFC", text)


def lines(text: str) -> str:
    return "\n".join(_line(line.expandtabs().rstrip()) for line in text.splitlines())


def _prose(text: str) -> str:
    if _LINK_OR_ADDRESS.search(text):
        raise ValueError("must not hold a link or an address")
    return _line(" ".join(text.split()))


def _email(text: str) -> str:
    from email_validator import validate_email

    found = validate_email(text, check_deliverability=False, allow_smtputf8=False, test_environment=True)
    return found.ascii_email or found.normalized


def _login(text: str) -> str:
    if "@" in text:
        raise ValueError("must be only the part before the @")
    if not LOGIN.fullmatch(login := text.lower()):
        raise ValueError("may have only a-z and 0-9, with a single '.', '_' or '-' between")
    if login in RESERVED_LOGINS:
        raise ValueError("is reserved, since its mailbox speaks for the whole domain")
    return login


def _latin(name: str) -> str:
    if not naming.is_latin(name):
        raise ValueError("must be a name in Latin letters, such as Taro Yamada")
    return name


def _iso_date(value: object) -> date:
    if not re.fullmatch(r"20\d\d-\d\d-\d\d", str(value)):
        raise ValueError("must be a date in this century, written YYYY-MM-DD")
    try:
        return date.fromisoformat(str(value))
    except ValueError as error:
        raise ValueError(f"is not a real date: {error}") from None


def _timezone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError("must be an IANA time zone, such as Europe/Oslo") from None


def _country(code: str) -> str:
    if not zones_of(code.upper()):
        raise ValueError("must be a two-letter ISO country code, such as NO")
    return code.upper()


def _language(tag: str) -> str:
    from babel.localedata import exists

    language = re.split("[-_]", tag.lower())[0]
    if not re.fullmatch("[a-z]{2,3}", language) or not exists(language):
        raise ValueError("must be a language code, such as en or nb")
    return "nb" if language == "no" else language


def searchable(text: str) -> str:
    """Without case or accents, so that "sean" finds Seán."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if letter.isprintable() and not unicodedata.combining(letter))


def zones_of(country: str) -> list[str]:
    from babel.core import get_global

    return list(get_global("territory_zones").get(country, ())) if country.isalpha() else []


def has_several_times(country: str) -> bool:
    """Zones that differ only in their history, such as Berlin and Büsingen, keep one time."""
    seasons = [datetime(2026, month, 15) for month in (1, 7)]  # noqa: DTZ001 - each zone is asked about them
    return len({tuple(map(ZoneInfo(zone).utcoffset, seasons)) for zone in zones_of(country)}) > 1


_Short = Annotated[str, StringConstraints(min_length=1, max_length=254)]

Line = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(_line)]
LatinName = Annotated[Line, AfterValidator(_latin)]
Login = Annotated[str, StringConstraints(min_length=1, max_length=64), AfterValidator(_login)]
Prose = Annotated[str, StringConstraints(min_length=1, max_length=900), AfterValidator(_prose)]
Email = Annotated[_Short, AfterValidator(_email)]
IsoDate = Annotated[date, BeforeValidator(_iso_date)]
Timezone = Annotated[_Short, AfterValidator(_timezone)]
Country = Annotated[_Short, AfterValidator(_country)]
Language = Annotated[_Short, AfterValidator(_language)]
