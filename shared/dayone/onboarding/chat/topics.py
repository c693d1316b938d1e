"""Which of a hire's own facts a question is about: the topic whose example questions it is most like."""

import math
import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

_SURE, _LIKELY, PLAUSIBLE, POSSIBLE = 0.62, 0.5, 0.41, 0.3
_STEM = 6  # Letters that count, which covers most endings and Norwegian compounds.
_STRANGE = 2.2  # The weight of a word that no example has: about that of a word which two topics share.
_JOINED = {
    r"\b(sign|log)(?:ging|ing|ged|ed)?[ -](?:in|on|into)\b": "login",
    r"\bday (?:one|1)\b": "first day",
    r"\b(e|pc|mac|to)[-'](post|mail|en|do)": r"\1\2",
    r"n't\b": " not",
    r"'(?:s|d|m|ll|re|ve)\b": "",
    r"\b(what|where|who|when)s\b": r"\1",
}


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def listed(table: str, key: str) -> frozenset[str]:
    return frozenset(_file()[table][key].split())


@cache
def _same() -> dict[str, str]:
    return {word: line.split()[0] for line in _file()["same"]["words"] for word in line.split()}


def words(text: str) -> list[str]:
    text = re.sub(r"(?<=\w )IT\b", "helpdesk", text).casefold().replace("\u2019", "'")
    for pattern, joined in _JOINED.items():
        text = re.sub(pattern, joined, text.replace("can't", "cannot").replace("won't", "wont"))
    return re.findall(r"\w+", text)


def terms(text: str) -> frozenset[str]:
    """The words that carry its meaning."""
    filler = listed("filler", "en") | listed("filler", "nb")
    found = (_same().get(word, word) for word in words(text) if word not in filler and not word[0].isdigit())
    return frozenset(re.sub(r"(?<=\w{4})(ing|ed|en|et|er|e|s)$", "", word)[:_STEM] for word in found)


@cache
def _examples() -> dict[str, list[frozenset[str]]]:
    return {topic: [terms(one) for one in text.split("|")] for topic, text in _file()["topics"].items()}


@dataclass(frozen=True)
class Match:
    """`strange` are the question's terms that the topic's examples lack."""

    topic: str
    score: float
    strange: frozenset[str]

    @property
    def is_sure(self) -> bool:
        return self.score >= _SURE and not self.strange

    @property
    def is_likely(self) -> bool:
        return self.score >= (_SURE if len(self.strange) > 1 else _LIKELY)


def is_for_it(question: str, best: Match | None) -> bool:
    has_its_topic = (
        best is not None and best.is_likely and best.topic.startswith(("laptop", "sign_in", "it_"))
    )
    return has_its_topic or bool(terms(question) & terms(_file()["words"]["it"]))


def _is_about_another(question: str, unknown: frozenset[str]) -> bool:
    """It has another's pronoun, a name that we do not know, or a strange word and no "I" or "my"."""
    said = set(words(question))
    names = re.findall(r"(?<=[\w,] )[A-ZÆØÅ][a-zæøå]+|\w+(?=['\u2019]s\b)", question)
    is_named = bool(terms(" ".join(names)) & unknown)
    subjects = re.findall(r"\b(?:does|is|will|has|skal|starter|begynner|til) (\w+)", question.casefold())
    is_subject = bool(terms(" ".join(subjects)) & unknown) and not said & listed("words", "own")
    # "Her" is also Norwegian for "here".
    return (
        is_named
        or is_subject
        or bool((said - ({"her"} if "jeg" in said else set())) & listed("words", "others"))
    )


def ranked(question: str, own: dict[str, list[str]]) -> list[Match]:
    """Best first, and none if it is about someone else. `own` has this hire's own examples."""
    examples = dict(_examples())
    for topic, more in own.items():
        examples[topic] = [*examples.get(topic, []), *map(terms, more)]
    known = {topic: frozenset().union(*found) for topic, found in examples.items()}
    spread = Counter(term for found in known.values() for term in found)
    asked = frozenset(_respelt(term, spread) for term in terms(_asking(question, spread)))
    if not asked:
        return [Match("left", 1, asked)]
    if _is_about_another(question, asked.difference(spread)):
        return []

    def weight(found: frozenset[str]) -> float:
        return sum(math.log(1 + len(known) / spread[term]) if term in spread else _STRANGE for term in found)

    def score(topic: str) -> float:
        likest = max(weight(asked & one) / math.sqrt(whole * weight(one)) for one in examples[topic] if one)
        # Neither "where" nor one example's "building" makes "Where in the building is the gym?" ours.
        shared = (asked & known[topic]) - _question_words()
        is_bare = asked - known[topic] and all(
            sum(term in one for one in examples[topic]) < 2 for term in shared
        )
        return (likest + weight(asked & known[topic]) / whole) / (3 if is_bare else 2)

    whole = weight(asked)
    found = (Match(topic, score(topic), asked - known[topic]) for topic in examples if known[topic])
    return sorted(found, key=lambda match: -match.score)


def _asking(text: str, known: Counter[str]) -> str:
    """Without what leads up to the question, unless the question leans on it, as in "Where is it?"."""
    before, _, last = re.sub(r"(?<=[^\d][.!]) | [-\u2013\u2014] ", "\n", text.strip()).rpartition("\n")
    has_a_subject = any(term in known for term in terms(last) - _question_words())
    is_trouble = terms(before) & terms("not broken problem wrong feil")
    return last if has_a_subject and not is_trouble and not {"it", "den"} & {*words(last)} else text


def _question_words() -> frozenset[str]:
    return terms("who what when where how")


def _respelt(term: str, known: Counter[str]) -> str:
    """A slip of the finger: the same letters in another order, or one too few or too many."""
    if term in known or len(term) < _STEM - 1:
        return term
    near = [one for one in known if one[0] == term[0] and not term.startswith(one)]
    near = [one for one in near if len(one) != len(term) or set(one) == set(term)]
    return next(iter(get_close_matches(term, near, 1, 0.83)), term)
