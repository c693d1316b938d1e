"""Full-text search of one language's pages: SQLite's FTS5, in memory, over Snowball stems."""

import math
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

import Stemmer  # type: ignore[import-not-found]

from dayone.onboarding.handbook import passages
from dayone.onboarding.handbook.pages import Page
from dayone.onboarding.handbook.passages import Passage
from dayone.onboarding.handbook.words import telling

# The share of a question, by the rarity of its words, that a passage must have to be found. To be close it
# needs more, or less if it has several of the words, or they are in its title, heading or keywords.
SOME, ENOUGH, NAMED = 0.1, 0.51, 0.24
_MATCHING = "select rowid, -bm25(t, 1.5, 3, 1), bm25(t, 1, 1, 0) < 0 from t where t match ?"
_MOST_WORDS = 40
_SHORTEST_PART = 5  # Of a compound word.


class Index:
    def __init__(self, language: str, pages: Iterable[Page]) -> None:
        self._is_norwegian = language in {"nb", "nn"}
        try:
            self._stemmer = Stemmer.Stemmer("no" if self._is_norwegian else language, 100_000)
        except KeyError:
            self._stemmer = Stemmer.Stemmer("en")
        self._passages = [passage for page in pages for passage in passages.of(page)]
        lines = Path(__file__).with_name("synonyms.txt").read_text(encoding="utf-8").splitlines()
        groups = [self._stemmer.stemWords(line.split()) for line in lines]
        self._synonyms = {stem: group for group in groups for stem in group}
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute("create virtual table t using fts5(page, heading, body, content='', tokenize=ascii)")
        self._db.executemany(
            "insert into t (rowid, page, heading, body) values (?, ?, ?, ?)",
            ((row, *map(self._stems, _columns(one))) for row, one in enumerate(self._passages)),
        )

    def _stems(self, text: str) -> str:
        return " ".join(self._stemmer.stemWords(telling(text)))

    def _query(self, word: str) -> str:
        """Norwegian joins its words: "feriedager" also finds "ferie", and the reverse."""
        stem = self._stemmer.stemWord(word)
        forms = [f'"{stem}"']
        if self._is_norwegian and len(word) >= _SHORTEST_PART:
            heads = self._stemmer.stemWords(
                [word[:end] for end in range(_SHORTEST_PART, min(len(word), 20) - 2)]
            )
            forms += [f'"{head}"' for head in heads] + [f'"{stem}"*'] * (len(stem) >= _SHORTEST_PART - 1)
        # A word for something that every company has also finds the other words for it, in both languages.
        parts = [word[:end] for end in range(3, min(len(word), 20) - 3)] if self._is_norwegian else []
        for part in (stem, *self._stemmer.stemWords(parts)):
            forms += [f'"{other}"' for other in self._synonyms.get(part, ())]
        return " OR ".join(dict.fromkeys(forms))

    def search(self, question: str, keys: Collection[str]) -> list[Passage]:
        """Among the pages with these keys. BM25 ranks, but cannot say that nothing fits: the share does."""
        allowed = {row for row, one in enumerate(self._passages) if one.page.key in keys}
        ranks, shares, named, count = (defaultdict[int, float](float) for _ in range(4))
        whole = 0.0
        with self._lock:
            for query in dict.fromkeys(map(self._query, telling(question)[:_MOST_WORDS])):
                hits = [hit for hit in self._db.execute(_MATCHING, [query]) if hit[0] in allowed]
                rarity = math.log(1 + len(allowed) / (len(hits) or 1))
                whole += rarity
                for row, rank, is_named in hits:
                    ranks[row] += rank
                    shares[row] += rarity
                    count[row] += 1
                    named[row] += rarity * is_named
        # The share leads the score, since only it can be compared between languages.
        return [
            replace(
                self._passages[row],
                score=share / whole + ranks[row] / (ranks[row] + 10),
                is_close=share >= ENOUGH * whole
                or named[row] >= NAMED * whole
                or (count[row] > 1 and share >= NAMED * whole),
            )
            for row, share in shares.items()
            if share >= SOME * whole
        ]


def _columns(passage: Passage) -> tuple[str, str, str]:
    return " ".join([passage.page.title, *passage.page.keywords]), passage.heading, passage.text
