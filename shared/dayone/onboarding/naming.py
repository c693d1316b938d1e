"""Reading a person's name. The parser is slow to import, so a plain name is greeted without it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

ASIDE = re.compile(r'[(\[（"“«]([^)\]）"”»]*)[)\]）"”»]')  # noqa: RUF001 - the wide brackets of Chinese and Japanese
# Each word has two letters or more, since "s/o" and "a/l" are part of a name.
_PRONOUNS = re.compile(r"[(\[]\w\w+( ?/ ?\w\w+)+[)\]]|(?<!\S)([-|\u2013] )?\w\w+(/\w\w+)+")
# The others leave out vowels, or are read in several ways, or are seldom romanised letter by letter.
_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "GEORGIAN")
# Beside these family names, "Van", "Le" and "Do" are names of their own and no particles.
_VIETNAMESE = {"nguyen", "tran", "le", "pham", "hoang", "huynh", "phan", "vu", "vo", "dang", "bui", "do"}
_VIETNAMESE |= {"ho", "ngo", "duong", "ly", "dinh", "truong", "dao", "doan", "luong", "trinh"}


class Parts(NamedTuple):
    """A single name is the family name."""

    given: str
    middle: str
    family: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def joined(given: str, family: str) -> str:
    """A full name. Chinese, Japanese and Korean have the family name first."""
    is_east_asian = all(unicodedata.east_asian_width(part[0]) == "W" for part in (given, family))
    return f"{family} {given}" if is_east_asian else f"{given} {family}"


def slug(text: str) -> str:
    return re.sub("[^a-z0-9-]", "", anyascii("".join(filter(_is_spelt, text))).lower()).strip("-")


def _is_spelt(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character) == "Pd"


def _without_pronouns(name: str) -> str:
    return " ".join(_PRONOUNS.sub(" ", name).split()).strip(", ")


def bare(name: str) -> str:
    """Without pronouns and what stands in brackets."""
    return " ".join(ASIDE.sub(" ", _without_pronouns(name)).split()).strip(", ")


def _is_in(scripts: tuple[str, ...], text: str) -> bool:
    letters = [one for one in unicodedata.normalize("NFKC", text) if one.isalpha()]
    known = (unicodedata.name(one, "").startswith((*scripts, "MODIFIER")) for one in letters)
    return all(known) and bool(slug("".join(letters)))


def is_doubtful(name: str) -> bool:
    """Whether only a person can say how it is written in Latin letters."""
    return not _is_in(_ALPHABETS, bare(name))


def is_latin(name: str) -> bool:
    return _is_in(("LATIN",), bare(name)) and re.search(r"[\d@_<>]", name) is None


@lru_cache(256)
def read(name: str) -> Parts:
    """Without titles, letters after the name, nicknames and pronouns."""
    from nameparser import locales, parse, parser_for

    text = bare(name)
    found = parser_for(locales.RU).parse(text) if _is_in(("CYRILLIC",), text) else parse(text)
    words = f"{found.given} {found.middle} {found.family}".split()
    if not any(map(slug, words)):
        words = text.replace(",", " ").split() or [name]
    elif found.given and found.family:
        is_vietnamese = "," not in text and {slug(words[0]), slug(words[-1])} & _VIETNAMESE
        if not is_vietnamese:
            return Parts(found.given, found.middle, found.family)
    elif found.family:
        return Parts("", "", " ".join(words))
    return Parts(words[0] if len(words) > 1 else "", " ".join(words[1:-1]), words[-1])


def split(name: str, given: str | None, family: str | None) -> tuple[str, str]:
    """The given and family name. Those that are known stand, and the rest of the name gives the other."""
    if given and family:
        return given, family
    if not (known := given or family):
        return read(name).given, read(name).family
    whole = f" {read(name)} "
    if f" {known} " not in whole:
        return given or read(name).given, family or read(name).family
    if not (rest := whole.replace(f" {known} ", " ", 1).split()):
        return "", known
    return (known, read(f"Given {' '.join(rest)}").family) if given else (rest[0], known)


def for_a_login(given: str, family: str) -> tuple[str, str]:
    """The first given name and the whole family name, in ASCII. A source's own parts may hold titles too."""
    from nameparser import parse

    first = sorted(filter(slug, bare(given).split()), key=lambda word: word.endswith("."))
    family = bare(family).partition(",")[0]
    generation = parse(f"Given {family}").generation if " " in family else ""
    return slug(first[0]) if first else "", slug(family.removesuffix(generation))


def spoken(name: str) -> str:
    """The full name as one says it: "Tanner, Owen (he/him)" is Owen Tanner."""
    text = _without_pronouns(name) or name
    if "," not in text:
        return text
    given, middle, family = read(text)
    return joined(f"{given} {middle}".strip(), family) if given else family
