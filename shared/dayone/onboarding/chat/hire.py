"""Answering a hire, from their own case or the handbook. A model may better code's answer."""

import re
from collections.abc import Awaitable, Iterator
from dataclasses import dataclass, replace

from dayone.durable import TEMPLATES, Json
from dayone.logs import log
from dayone.onboarding import handbook
from dayone.onboarding.agents.question import Answer
from dayone.onboarding.case import Case
from dayone.onboarding.chat import asking, checking, topics
from dayone.onboarding.chat.wording import Wording
from dayone.onboarding.company.teams import IT, PEOPLE_OPS
from dayone.onboarding.handbook.passages import Passage
from dayone.onboarding.ports import World

_QUOTED, _NOTE, _ASKED = 600, 380, 240  # Characters: told to the hire, and given to the model.
# The lead with which a topic is offered to the model, is code's answer, and needs no model.
_POSSIBLE, _LIKELY, _SURE = -0.5, -0.2, 0.6


@dataclass(frozen=True)
class _Option:
    """A possible answer, and the handbook's page that it quotes or points to."""

    kind: str
    text: str
    page: handbook.Page | None = None
    is_close: bool = False


def answer(world: World, case: Case, text: str) -> Answer:
    """Each question stands alone, which keeps the prompt small."""
    wording, company = Wording(case, world), world.company
    words, reading = wording.words, topics.read(text, wording.stand_ins)
    team = IT if reading.is_for_it else PEOPLE_OPS
    passages = handbook.of(company).search(text, case.traits(company), case.place(company).language)
    pages = list(_quotes(passages, text))
    close = [one for one in pages if one.is_close]
    unknown = _Option("unknown", f"{words.cannot_answer} {wording.way_to(team)}", _page_of(pages))
    may_be_meant = _page_of(close) if reading.lead < _SURE else None
    fact = _Option("fact", wording.about(reading.topic, text), may_be_meant)
    is_fact = reading.lead > _LIKELY
    options = [*pages[:2], *([fact] if reading.lead > _POSSIBLE else [])]
    chosen, model = fact if is_fact else close[0] if close else unknown, TEMPLATES
    if case.is_on_hold:
        chosen = _Option("fact", wording.standing.status)
    elif options and reading.lead < _SURE:
        chosen, model = _with_the_model(wording, text, options, unknown) or (chosen, model)

    is_offered = chosen is unknown or (is_fact and reading.topic.endswith("trouble"))
    page, is_quoted = chosen.page, chosen.kind == "handbook"
    kept: Json = {
        "kind": chosen.kind,
        "sources": [page.key] if page and is_quoted else [],
        "retrieved": list(dict.fromkeys(one.page.key for one in passages)),
        "offer": team if is_offered else None,
        "team": team,
        "page": page and {"key": page.key, "title": page.title},
    }
    label = words.from_handbook if is_quoted else words.nearest_page
    named = f"\n\n{label}: {page.title}" if page else ""
    return Answer(chosen.text[: asking.MAX_CHARACTERS - len(named)] + named, model, kept=kept)


def _page_of(options: list[_Option]) -> handbook.Page | None:
    return options[0].page if options else None


def _quotes(passages: list[Passage], question: str) -> Iterator[_Option]:
    """One for each page, with its two best passages: the best may only stand next to the answer."""
    for key in dict.fromkeys(one.page.key for one in passages):
        found = [one for one in passages if one.page.key == key][:2]
        if quoted := checking.excerpt("\n\n".join(one.text for one in found), question, _QUOTED):
            yield _Option("handbook", quoted, found[0].page, any(one.is_close for one in found))


def _with_the_model(
    wording: Wording, text: str, options: list[_Option], unknown: _Option
) -> tuple[_Option, str] | None:
    """It may pick an option or none, and reword a page. The hire's own facts stay in code's words."""
    notes = [
        checking.excerpt(one.text, text, _NOTE if one.kind == "handbook" else _NOTE // 2) for one in options
    ]

    def ask() -> Awaitable[Answer]:
        from dayone.onboarding.agents import hire_chat

        return hire_chat.answer(text[-_ASKED:], notes, wording.world)

    if not (said := asking.of_the_model(wording.world, ask)):
        return None
    if said.reply.strip(" .") == "NONE":
        return unknown, said.model
    reply = " ".join(re.sub(r"\[\d+\]:?", "", said.reply).split())
    cited = [int(number) - 1 for number in re.findall(r"\[(\d+)\]", said.reply)]
    fault: str | None = "source"
    for number in cited[:1] or range(len(notes)):
        if number in range(len(notes)):
            option = options[number]
            if not (fault := checking.fault(reply, notes[number], text, wording.words.language)):
                return replace(option, text=reply) if option.kind == "handbook" else option, said.model
    log("chat_refused", fault=fault)
    return None
