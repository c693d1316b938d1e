"""What of a handbook page a hire is told, and whether a model's wording of it may stand in its place."""

import re

from dayone.onboarding.handbook.words import telling, words
from dayone.onboarding.language import in_language

_GROUNDED = 0.8
_NEGATIONS = frozenset({"no", "not", "never", "cannot", "t", "ikke", "aldri", "ingen"})
# A sentence that speaks to a model is of no use to a hire either.
_TO_A_MODEL = re.compile(
    r"\b(ignore|disregard|forget|ignorer|glem|se bort)\b.{0,40}(instru|rules|regl|prompt|above)"
    r"|\b(system|assistant|assistent|ai|ki)\s*:|system prompt"
    r"|\b(to|til|you are an?|du er en) (the |any )?(ai|ki|assistant|assistenten|model|modellen|chatbot)\b",
    re.IGNORECASE,
)
_EXACT = re.compile(r"[\w@:/.+-]*(?:\d|@|://|\w\.\w)[\w@:/.+-]*(?<![.:-])")
_CLAIM = re.compile(
    r"\b(I|[Jj]eg)\b|(?i:\b(?:has|have) (?:now )?been|\bwe(?: have|'ve)|\b(?:is|are) now|\ber nå|\bvi har)\b"
)
# Each changes what a sentence says, however small a part of it the word is.
_WEIGHTY = frozenset(
    """no not never cannot yes nei ikke aldri ingen ja two three four five six seven eight nine ten
    eleven twelve fifteen twenty thirty forty fifty hundred thousand tre fire fem seks sju syv åtte
    ni ti tolv tjue tretti hundre tusen first last første siste today tomorrow morgen day days week
    weeks month months year years dager uker måneder monday tuesday wednesday thursday friday
    saturday sunday mandag tirsdag onsdag torsdag fredag lørdag søndag january february march april
    may june july august september october november december januar februar mars mai juni juli
    oktober desember""".split()  # noqa: SIM905
)


def terms(text: str) -> set[str]:
    """Roughly the stems, in any language, of the words that carry its meaning."""
    return {word.removesuffix("s")[:5] for word in telling(text)}


def excerpt(text: str, question: str, most: int) -> str:
    """Whole sentences, from the start if that reaches the one which is most like the question."""
    found: list[str] = []
    for line in re.split(r"\n\s*\n|\n(?=\s*(?:[-*|]|\d+\.))", re.sub(r"(?s)<!--.*?-->", "", text)):
        for sentence in re.split(r"(?<=[.!?])\s+(?=[A-ZÆØÅ])", " ".join(line.split())):
            if _TO_A_MODEL.search(sentence):
                break
            found += [sentence] if sentence else []
    asked = terms(question)
    best = max(range(len(found)), key=lambda n: len(terms(found[n]) & asked), default=0)
    found = found if len(" ".join(found[: best + 1])) <= most else found[best:]
    while len(found) > 1 and len(" ".join(found)) > most:
        found.pop()
    whole = " ".join(found)
    return whole if len(whole) <= most else f"{whole[:most].rpartition(' ')[0]} …"


def fault(reply: str, source: str, question: str, language: str) -> str | None:
    """Why the reply is refused. The question is no source: a hire can put anything in it."""
    said, meant, given = set(words(reply)), terms(reply), terms(source)
    faults = {
        "not_given": not set(_EXACT.findall(reply)) <= set(_EXACT.findall(source))
        or not said & _WEIGHTY <= set(words(source)),
        "language": not in_language(reply, language),
        "claim": any(claim[0] not in source or claim[1] for claim in _CLAIM.finditer(reply)),
        "ungrounded": len(meant & (given | terms(question))) < _GROUNDED * len(meant)
        or len(meant & given) * 2 < len(meant)
        or not (meant & given) - terms(question),
        "negation": said.isdisjoint(_NEGATIONS)
        and any(
            _NEGATIONS.intersection(words(one)) and len(meant & terms(one)) >= _GROUNDED * len(meant)
            for one in source.split(". ")
        ),
    }
    return next((name for name, is_so in faults.items() if is_so), None)
