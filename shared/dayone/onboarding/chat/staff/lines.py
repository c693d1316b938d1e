"""An answer as code writes it."""

from collections.abc import Iterable
from textwrap import shorten
from typing import NamedTuple

from dayone.durable import TEMPLATES, Json
from dayone.onboarding.agents.question import Answer
from dayone.onboarding.case import Case


class Line(NamedTuple):
    """It begins with `link`, which leads to the console's address `to`."""

    text: str
    link: str = ""
    to: str = ""
    hire_id: str | None = None


def short(text: str, most: int) -> str:
    """On one line, so that nobody's text can pass for a line of the answer."""
    cut = shorten(text, most, placeholder="…")
    return cut if cut != "…" else " ".join(text.split())[:most]


def naming(case: Case, text: str) -> Line:
    return Line(text, short(case.hire.name, 60), f"/hires/{case.hire_id}", case.hire_id)


def written(lines: Iterable[Line]) -> Answer:
    lines = list(lines)
    links = [[place, len(line.link), line.to] for place, line in enumerate(lines) if line.link]
    kept: Json = {"hires": [line.hire_id for line in lines if line.hire_id], "links": links}
    return Answer("\n".join(line.link + line.text for line in lines), TEMPLATES, kept=kept)
