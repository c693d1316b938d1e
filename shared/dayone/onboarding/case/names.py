"""Whether two spellings name one person."""

import re
import unicodedata
from collections.abc import Iterator

from anyascii import anyascii

from dayone.onboarding import naming
from dayone.onboarding.hire import Hire

SPELT_OUT = str.maketrans({"ø": "oe", "ö": "oe", "å": "aa", "ä": "ae", "ü": "ue"})


def _words(name: str) -> list[str]:
    """Those of "Lovelace, Ada" come as those of "Ada Lovelace"."""
    family, _, given = unicodedata.normalize("NFKC", name).casefold().partition(",")
    letters = (one for one in f"{given} {family}" if anyascii(one) not in {"'", "`"} or one.isalpha())
    return "".join(one if unicodedata.category(one)[0] in "LMN" else " " for one in letters).split()


def _spellings(word: str) -> set[str]:
    return {re.sub("[^a-z0-9]", "", anyascii(one).lower()) for one in (word, word.translate(SPELT_OUT))}


def _is_latin(word: str) -> bool:
    return "LATIN" in unicodedata.name(word[0], "")


def _unmarked(word: str) -> str:
    return "".join(one for one in unicodedata.normalize("NFD", word) if not unicodedata.combining(one))


def _alike(one: str, other: str) -> bool:
    """Two words in other scripts are compared as they are, since many sound the same."""
    if _is_latin(one) or _is_latin(other):
        return bool(_spellings(one) & _spellings(other))
    return _unmarked(one) == _unmarked(other)


def _abbreviates(one: str, other: str) -> bool:
    return 1 in {len(one), len(other)} and _alike(one[0], other[0])


def _are_among(fewer: list[str], more: list[str], *, or_initials: bool = False) -> bool:
    left = list(more)
    for word in fewer:
        found = [one for one in left if _alike(word, one) or (or_initials and _abbreviates(word, one))]
        if not found:
            return False
        left.remove(found[0])
    return True


def _same_words(one: list[str], other: list[str]) -> bool:
    fewer, more = sorted((one, other), key=len)
    if not fewer:
        return False
    if any(_alike("".join(fewer), "".join(more[cut:] + more[:cut])) for cut in range(len(more))):
        return True  # Not every script parts its words, and not everyone parts "Mary Jane".
    if len(fewer) == len(more) and _are_among(fewer, more):
        return True
    has_the_ends = len(fewer) > 1 and _are_among([fewer[0], fewer[-1]], [more[0], more[-1]])
    return has_the_ends and _are_among(fewer[1:-1], more[1:-1], or_initials=True)


def same_name(one: str, other: str) -> bool:
    """Case, accents, the order of the words and a missing middle name do not tell two people apart."""
    return one == other or _same_words(_words(one), _words(other))


def is_the_hires(typed: str, hire: Hire) -> bool:
    """Whether this is the hire's whole name, as they might sign it."""
    readings = (_bare(typed), _words(typed))  # In another order, a word of the name may read as a title.
    return typed == hire.name or any(
        _same_words(words, one) for one in _ways_to_sign(hire) for words in readings
    )


def _bare(name: str) -> list[str]:
    return _words(str(naming.read(name))) if naming.bare(name) else []


def _ways_to_sign(hire: Hire) -> Iterator[list[str]]:
    yield (whole := _bare(hire.name))
    yield _bare(hire.latin_name or "")
    if len(spelt := [word for word in whole if len(word) > 1 or not _is_latin(word)]) > 1:
        yield spelt
    for called in map(_bare, [hire.preferred_name or "", *naming.ASIDE.findall(hire.name)]):
        is_new = not _are_among(called, whole)
        # The family name is the first word or the last. Beside a name of their own, it may be either.
        for family in (whole[-1:], whole[:1]) if is_new else (whole[-1:],):
            if called and not _are_among(family, called):
                yield called + family
            elif is_new and len(called) > 1:
                yield called
