"""What a model's note must be, before it goes into a mail that has its own greeting, dates and signature."""

import re
from collections.abc import Iterable

from pydantic import ValidationError

from dayone.durable import Facts, Input
from dayone.errors import Invalid
from dayone.onboarding.fields import Prose
from dayone.onboarding.language import in_language, name_of

FEWEST_WORDS = 5
_GREETING = re.compile(
    r"\W*(hi|hello|hey|dear|greetings|good (morning|afternoon|day)"
    r"|hei|heisann|hallo|kjære|god (morgen|dag))\b",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"\b(regards|mvh|hilsen)\b(?! to\b)|\[[^]]+\]"
    r"|(^|[.!?\n])\s*(sincerely|yours( \w+)?|cheers|warmly|best( wishes)?|thanks|klem) *(,|\n|$)",
    re.IGNORECASE,
)
_MONTH = (
    "januar[y]?|februar[y]?|march|mars|april|ma[yi]|jun[ei]|jul[yi]|august|september|o[ck]tober|november"
    "|de[cs]ember|jan|feb|mar|apr|jun|jul|aug|sept?|o[ck]t|nov|de[cs]"
)
_DATE = re.compile(
    rf"\b(\d\d?(\.|st|nd|rd|th)? (of )?({_MONTH})|({_MONTH})\.? \d\d?(st|nd|rd|th)?|(in|i) ({_MONTH})"
    r"|20\d\d|\d\d?[./]\d\d?[./]\d+|(?!24/7)\d\d?/\d\d?|\d\d?:\d\d|\d\d? ?[ap]m|(kl\.?|klokk(a|en)) \d+"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|(man|tirs|ons|tors|fre|lør|søn)dag(en)?"
    r"|tomorrow|i morgen|next (week|month)|neste (uke|måned))\b",
    re.IGNORECASE,
)


class _Words(Input):
    note: Prose


def checked(written: object, language: str, given: Facts, names: Iterable[str | None]) -> str:
    """The note as it is to be mailed. `given` is what the model was told, and `names` might sign it."""
    try:
        note = _Words.model_validate({"note": written}).note
    except ValidationError as error:
        raise Invalid.from_validation(error) from None
    told, called = str(list(given.values())).casefold(), {name.casefold() for name in names if name}
    faults = {
        "be whole sentences, not a heading": _is_heading(note),
        f"be in the language {name_of(language)}": not in_language(note, language),
        "have no greeting": bool(_GREETING.match(note)),
        "have no signature or placeholder": _is_signed(str(written).strip(), called),
        "name no date, day or time": any(found[0].casefold() not in told for found in _DATE.finditer(note)),
    }
    if broken := [rule for rule, is_broken in faults.items() if is_broken]:
        raise Invalid({"note": "must " + ", and ".join(broken)})
    return note


def _is_heading(note: str) -> bool:
    # Some scripts put no spaces between words.
    words = len(note.split()) if re.search("[a-z]", note) else len(note) / 2
    return words < FEWEST_WORDS or (words < 2 * FEWEST_WORDS and not re.search("[.!?。！]", note))  # noqa: RUF001


def _is_signed(written: str, names: set[str]) -> bool:
    """By a sign-off, or by what follows the last sentence: a name, or a few words with no full stop."""
    *before, last = re.split(r"(?<=[.!?])\s+|\n+", written)
    is_tag = last[-1:].isalpha() and len(last.split()) < FEWEST_WORDS
    is_name = re.sub(r"^\W+|\W+$", "", last).casefold() in names
    return bool(_SIGN_OFF.search(written) or (before and (is_tag or is_name)))
