"""What a hire's question is about, by naive Bayes over the questions in `examples`, a file for each topic.

There is no training: a question's words, pairs of words and runs of letters are counted in each file.
The examples are model-written. Mend a misread question by adding it. In one, "_" is any unknown word.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

_NOT_THEIR_OWN = ("other", "other_it", "another")
_FOR_IT = ("laptop", "sign_in", "it_contact", "other_it")
_SENTENCE = re.compile(r"(?<=\D[.!?]) ")
_RUN = 4  # Letters. Runs find a word through its endings, its compounds and a slip of the finger.
_LONGEST = 300  # Characters that are read, from the end.
_ASIDE = 0.5  # The weight of a sentence that only leads up to the question.
_STRANGE = 2  # How much a question made of unknown words leans to the topics that are not the hire's own.


@dataclass(frozen=True)
class Reading:
    """The likeliest of the hire's own topics, and its `lead` over the rest: below 0 if it trails."""

    topic: str
    lead: float
    is_for_it: bool


def _words(text: str) -> list[str]:
    text = re.sub(r"\bIT\b", "helpdesk", text).casefold()
    text = re.sub(r"\d+", "0", text)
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
    weights: dict[str, float] = {}
    strange = heard = 0.0
    for sentence in _SENTENCE.split(question[-_LONGEST:]):
        weight = _ASIDE if "?" in question and "?" not in sentence else 1
        words = _with_stand_ins(sentence, stand_ins)
        known = [word if f" {word} " in everything else "_" for word in words]
        weights |= {one: max(weight, weights.get(one, 0)) for one in _features(words, known)}
        strange, heard = strange + weight * known.count("_"), heard + weight * len(known)
    scores = _scores(weights, examples)
    for topic in _NOT_THEIR_OWN:
        scores[topic] += _STRANGE * (strange / heard if heard else 1)
    ranked = sorted(scores, key=lambda topic: -scores[topic])
    own = next(topic for topic in ranked if topic not in _NOT_THEIR_OWN)
    lead = scores[own] - max(scores[topic] for topic in _NOT_THEIR_OWN)
    return Reading(own, lead, ranked[0].startswith(_FOR_IT))


def _with_stand_ins(sentence: str, stand_ins: Mapping[str, str]) -> list[str]:
    text = f" {' '.join(_words(sentence))} "
    for name, stand_in in stand_ins.items():
        text = text.replace(f" {' '.join(_words(name))} ", f" {' '.join(_words(stand_in))} ")
    return text.split()


def _features(words: list[str], known: list[str]) -> Iterator[str]:
    yield from (f" {first} {second} " for first, second in pairwise(["^", *known]))
    for word in (f" {word} " for word in words):
        yield from (word, *(word[at : at + _RUN] for at in range(len(word) + 1 - _RUN)))


def _scores(weights: Mapping[str, float], examples: Mapping[str, str]) -> dict[str, float]:
    """For each topic, the mean logarithm of how often it has the features. Rare ones count for more."""
    size, questions = sum(map(len, examples.values())), sum(text.count("^") for text in examples.values())
    scores, whole = dict.fromkeys(examples, 0.0), 0.0
    for feature, weight in weights.items():
        counts = {topic: text.count(feature) for topic, text in examples.items()}
        if total := sum(counts.values()):
            whole += (rarity := weight * math.log(1 + questions / total))
            for topic, count in counts.items():
                scores[topic] += rarity * math.log(1 + count * size / len(examples[topic]))
    return {topic: score / (whole or 1) for topic, score in scores.items()}
