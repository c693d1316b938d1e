"""Answering a hire, from their own case or the handbook. A model may better code's answer."""

import re
from collections.abc import Awaitable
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


@dataclass(frozen=True)
class _Option:
    """A possible answer, and the handbook's page that it quotes or points to."""

    kind: str
    text: str
    page: handbook.Page | None = None


def answer(world: World, case: Case, text: str, earlier: list[Json]) -> Answer:
    """Each question stands alone, which keeps the prompt small."""
    wording, company = Wording(case, world), world.company
    words, matches = wording.words, topics.ranked(text, wording.examples)
    best = matches[0] if matches and matches[0].score >= topics.POSSIBLE else None
    team = IT if topics.is_for_it(text, best) else PEOPLE_OPS
    passages = handbook.of(company).search(text, case.traits(company), case.place(company).language, limit=3)
    quotable = [(one, quoted) for one in passages if (quoted := checking.excerpt(one.text, text, _QUOTED))]
    pages = [_Option("handbook", quoted, one.page) for one, quoted in quotable]
    close = [page for page, (one, _) in zip(pages, quotable, strict=True) if one.is_close]
    nearest = pages[0].page if pages else None
    unknown = _Option("unknown", f"{words.cannot_answer} {wording.way_to(team)}", nearest)
    is_trouble = bool(best and best.topic.endswith("trouble"))
    fact = _Option("fact", wording.about(best.topic)) if best else None
    is_fact = best and _is_of_their_case(best, passages, has_a_close_page=bool(close))
    chosen, model = fact if fact and is_fact else close[0] if close else unknown, TEMPLATES
    if case.is_on_hold:
        chosen = _Option("fact", wording.standing.status)
    elif not (best and best.is_sure) and (options := [*pages[:2], *filter(None, [fact])]):
        chosen, model = _with_the_model(wording, text, options, unknown) or (chosen, model)

    is_offered = chosen is unknown or (is_trouble and (chosen is fact or team == IT))
    page = chosen.page
    kept: Json = {
        "kind": chosen.kind,
        "sources": [page.key] if page and chosen is not unknown else [],
        "retrieved": list(dict.fromkeys(one.page.key for one in passages)),
        "offer": team if is_offered else None,
        "team": team,
        "page": page and {"key": page.key, "title": page.title},
    }
    label = words.nearest_page if chosen is unknown else words.from_handbook
    named = f"\n\n{label}: {page.title}" if page else ""
    return Answer(chosen.text[: asking.MAX_CHARACTERS - len(named)] + named, model, kept=kept)


def _is_of_their_case(best: topics.Match, passages: list[Passage], *, has_a_close_page: bool) -> bool:
    """A close page is the better answer if it has the very words that the topic lacks."""
    if not has_a_close_page and best.score >= topics.PLAUSIBLE:
        return True
    found = topics.terms(" ".join(f"{one.page.title} {one.heading} {one.text}" for one in passages[:1]))
    return best.is_likely and not best.strange & found


def _with_the_model(
    wording: Wording, text: str, options: list[_Option], unknown: _Option
) -> tuple[_Option, str] | None:
    """It may pick an option or none, and reword a page. The hire's own facts stay in code's words."""
    notes = [checking.excerpt(one.text, text, _NOTE if one.page else _NOTE // 2) for one in options]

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
                return replace(option, text=reply) if option.page else option, said.model
    log("chat_refused", fault=fault)
    return None
