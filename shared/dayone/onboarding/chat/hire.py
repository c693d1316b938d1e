"""Answering a hire."""

from collections.abc import Awaitable

from dayone.durable import TEMPLATES, Json
from dayone.onboarding.agents.question import Answer, Question
from dayone.onboarding.case import Case
from dayone.onboarding.chat import asking, facts
from dayone.onboarding.followup.standing import Standing
from dayone.onboarding.ports import World


def answer(world: World, case: Case, text: str, earlier: list[Json]) -> Answer:
    standing = Standing(case, world.company, world.letters.words(case.place(world.company).language))
    status = standing.status if case.is_on_hold else f"{standing.status} {standing.start}."
    known = facts.of(world, case) | {"status": status}
    question = Question(text, False, known, earlier, case.model_dump(mode="json"))

    def ask() -> Awaitable[Answer]:
        from dayone.onboarding.agents import chat

        return chat.answer(question, world)

    return asking.of_the_model(world, ask) or Answer(status[: asking.MAX_CHARACTERS], TEMPLATES)
