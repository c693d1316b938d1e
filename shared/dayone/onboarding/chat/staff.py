"""Answering staff."""

from collections.abc import Awaitable

from dayone.durable import TEMPLATES, Json
from dayone.onboarding.agents.question import Answer, Question
from dayone.onboarding.case import Case
from dayone.onboarding.chat import asking, facts
from dayone.onboarding.followup import risks
from dayone.onboarding.mail.letters import format_day
from dayone.onboarding.ports import World


def answer(world: World, case: Case | None, text: str, earlier: list[Json]) -> Answer:
    status = "No model is answering. Open a hire to see where they stand, or use the form to add one."
    if case:
        stands = (
            "This hire is cancelled" if case.cancelled_at else risks.reason(case) or "Everything is ready"
        )
        status = f"{case.hire.name} starts on {format_day(case.hire.start_date)}. {stands}."
    known = facts.of(world, case) | ({"status": status} if case else {})
    question = Question(text, True, known, earlier, case.model_dump(mode="json") if case else {})

    def ask() -> Awaitable[Answer]:
        from dayone.onboarding.agents import chat

        return chat.answer(question, world)

    return asking.of_the_model(world, ask) or Answer(status[: asking.MAX_CHARACTERS], TEMPLATES)
