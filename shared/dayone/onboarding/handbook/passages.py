"""Cutting a page into short pieces of plain text."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from dayone.onboarding.handbook.pages import LONGEST_TITLE, Page

LONGEST = 500
_HEADING = re.compile(r"^#{1,6} +(.+)$", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKS = re.compile(r"\*\*|`+|^ *>|^[ |:-]{3,}$", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


@dataclass(frozen=True)
class Passage:
    """`heading` is the nearest one above it, or else the page's title. A higher `score` is better.

    One that `is_close` has most of the question. Any other only touches on it.
    """

    page: Page
    heading: str
    text: str
    score: float = 0
    is_close: bool = False


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def of(page: Page) -> Iterator[Passage]:
    parts = [page.title, *_HEADING.split(_LINK.sub(r"\1", without_comments(page.text)))]
    for heading, section in zip(parts[::2], parts[1::2], strict=True):
        for text in _packed(_MARKS.sub("", section)):
            yield Passage(page, heading.strip(" #")[:LONGEST_TITLE], text)


def _packed(section: str) -> Iterator[str]:
    text = ""
    for piece in _pieces(section):
        if text and len(text) + 1 + len(piece) > LONGEST:
            yield text
            text = ""
        text = f"{text} {piece}".strip()
    if text:
        yield text


def _pieces(section: str) -> Iterator[str]:
    """Whole paragraphs where they fit, or else sentences, or else words."""
    for paragraph in (" ".join(one.split()) for one in section.split("\n\n")):
        for piece in [paragraph] if len(paragraph) <= LONGEST else _SENTENCE_END.split(paragraph):
            yield from [piece] if len(piece) <= LONGEST else textwrap.wrap(piece, LONGEST)
