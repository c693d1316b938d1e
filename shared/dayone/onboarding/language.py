"""What a language is called, and whether a short text is in it."""

import re
from functools import cache

# Common words that the other language lacks. "for", "at", "i", "her", "to" and "men" are in both.
_WORDS = {
    "en": """a about after all an and any are as ask be before but by can cannot could day did does first
        forward from get good has have hello here how in is it its join joining know look looking
        meet much my new not of on our please she should so that the their there they this us was we welcome
        what when where which who why will with work working would yes you your""",
    "nb": """alle alt av bare begynner ble bli blir dag dagen de deg den denne dere det dette din dine ditt du
        eller en er et etter fra frem får før første gleder gjør har hei hjelp hos hun hva hvem hvis hvor
        hvordan hvorfor ikke ja jeg jobbe kan kommer med meg mye må nei noe når og også om oss på sammen seg
        ser skal som så takk til trenger ved velkommen vi vil vår være å""",
}
_KNOWN = {language: frozenset(words.split()) for language, words in _WORDS.items()}


def in_language(text: str, language: str) -> bool:
    """False only if `text` is plainly in another language. For one without a word list it is always true."""
    code = re.split(r"[-_]", language.lower())[0]
    if (own := _KNOWN.get("nb" if code in {"no", "nn"} else code)) is None:
        return True
    words = re.findall(r"[^\W\d_]+", text.lower())
    ours = sum(word in own for word in words)
    theirs = max(sum(word in known for word in words) for known in _KNOWN.values() if known is not own)
    # A long text with next to none of the commonest words is in some third language.
    return not (theirs >= 2 and theirs > ours) and not (len(words) >= 15 and ours * 15 < len(words))


@cache
def name_of(language: str) -> str:
    """In English."""
    from babel import Locale

    return str(Locale("en").languages.get(language, language))
