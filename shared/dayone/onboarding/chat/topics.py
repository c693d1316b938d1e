"""What a hire's question is about, by naive Bayes over the questions in `examples`, a file for each topic.

There is no training: a question's words, pairs of words and runs of letters are counted in each file.
The examples are model-written. Mend a misread question by adding it. In one, "_" is any unknown word.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

_NOT_THEIR_OWN = ("other", "other_it", "another")
_FOR_IT = ("laptop", "sign_in", "it_contact", "other_it")
_RUN = 4  # Letters. Runs find a word through its endings, its compounds and a slip of the finger.
_STRANGE = 2  # How much a question made of unknown words leans to the topics that are not the hire's own.


@dataclass(frozen=True)
class Reading:
    """The likeliest of the hire's own topics, and its `lead` over the rest: below 0 if it trails."""

    topic: str
    lead: float
    is_for_it: bool


def _words(text: str) -> list[str]:
    text = re.sub(r"\bIT\b", "helpdesk", text).casefold()
    text = re.sub(r"\b(sign|log)(g?ing|g?ed)?[ -](in|on|into)\b", "login", text)
    return re.findall(r"\w+", re.sub(r"['\u2019](s\b)?|-", "", text))


@cache
def _examples() -> dict[str, str]:
    files = sorted(Path(__file__).with_name("examples").glob("*.txt"))
    lines = {file.stem: file.read_text(encoding="utf-8").splitlines() for file in files}
    return {topic: "".join(f" ^ {' '.join(_words(one))} \n" for one in lines[topic]) for topic in lines}


def read(question: str, stand_ins: Mapping[str, str]) -> Reading:
    """`stand_ins` has words for the names that this hire knows, such as "manager" for their manager's."""
    examples = _examples()
    everything = "".join(examples.values())
    names = {word: stand_in for name, stand_in in stand_ins.items() for word in _words(name)}
    words = [names.get(word, word) for word in _words(question)[-40:]]
    known = [word if f" {word} " in everything else "_" for word in words]
    features = {
        *(f" {word} " for word in words),
        *(f" {first} {second} " for first, second in pairwise(["^", *known])),
        *(f" {word} "[at : at + _RUN] for word in words for at in range(min(len(word), 30) + 3 - _RUN)),
    }
    scores, whole, questions = dict.fromkeys(examples, 0.0), 1e-9, everything.count("^")
    for feature in sorted(features):
        counts = {topic: text.count(feature) for topic, text in examples.items()}
        if total := sum(counts.values()):
            whole += (rarity := math.log(1 + questions / total))
            for topic, count in counts.items():
                scores[topic] += rarity * math.log(1 + count * len(everything) / len(examples[topic]))
    for topic in _NOT_THEIR_OWN:
        scores[topic] += whole * _STRANGE * (known.count("_") / len(known) if known else 1)
    ranked = sorted(scores, key=lambda topic: -scores[topic])
    own = next(topic for topic in ranked if topic not in _NOT_THEIR_OWN)
    lead = (scores[own] - max(scores[topic] for topic in _NOT_THEIR_OWN)) / whole
    return Reading(own, lead, ranked[0].startswith(_FOR_IT))
