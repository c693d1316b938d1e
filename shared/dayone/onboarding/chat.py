"""Chat with the coordinator. It reads a hire and may propose a change; it never makes one."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from dayone.durable import TEMPLATES, Input, Json, Runtime, run_sync
from dayone.errors import TooFast
from dayone.logs import log
from dayone.onboarding.agents.question import Answer, Question
from dayone.onboarding.case import Case, papers
from dayone.onboarding.company import translate
from dayone.onboarding.company.documents import Document
from dayone.onboarding.followup import risks
from dayone.onboarding.followup.standing import Standing
from dayone.onboarding.mail.letters import format_day
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda

WINDOW = 6
HIRE_TURNS_AN_HOUR = 20
MAX_CHARACTERS = 1000

_Text = Annotated[str, StringConstraints(min_length=1, max_length=MAX_CHARACTERS, pattern=r"^[^\x00]*$")]


class Turn(Input):
    message: _Text
    reply: _Text


class Said(Input):
    message: _Text


class SaidAfter(Said):
    """In a chat about no hire, the page carries the window, and nothing is stored."""

    earlier: list[Turn] = Field(max_length=WINDOW)


def _channel(case: Case, *, by_staff: bool) -> str:
    """Staff and the hire never see each other's turns, nor the hire those from an earlier address."""
    return "chat-staff" if by_staff else f"chat-hire-{case.welcome.link_epoch}"


@dataclass(frozen=True)
class Chat:
    runtime: Runtime[Case]
    world: World

    def recent(self, case: Case, *, by_staff: bool, turns: int = WINDOW) -> list[Json]:
        return self.runtime.cases.turns(case.hire_id, _channel(case, by_staff=by_staff), last=turns)

    def about_no_hire(self, said: SaidAfter) -> Answer:
        earlier = [turn.model_dump() for turn in said.earlier]
        standard = "No model is answering. Open a hire to see where they stand, or use the form to add one."
        return run_sync(self._answer(Question(said.message, True, self._facts(None), earlier, {}), standard))

    def about(self, case: Case, said: Said, *, by_staff: bool) -> Answer:
        """Turns come one at a time, so simultaneous ones cannot slip past the rate limit."""
        answers = []

        def reply(current: Case) -> str:
            if not by_staff:
                self._refuse_too_many(case)
            recent = self.recent(case, by_staff=by_staff)
            earlier = [{key: turn[key] for key in Turn.model_fields} for turn in recent]
            facts, state = self._facts(current, by_staff=by_staff), current.model_dump(mode="json")
            question = Question(said.message, by_staff, facts, earlier, state)
            answers.append(run_sync(self._answer(question, self._status(current, by_staff=by_staff))))
            return answers[0].reply

        channel = _channel(case, by_staff=by_staff)
        self.runtime.converse(case.hire_id, channel, said.message, reply, author="onboarding_coordinator")
        return answers[0]

    def _refuse_too_many(self, case: Case) -> None:
        turns = self.recent(case, by_staff=False, turns=HIRE_TURNS_AN_HOUR)
        if len(turns) == HIRE_TURNS_AN_HOUR and turns[0]["at"] > case.now.timestamp() - 3600:
            raise TooFast(f"You can ask {HIRE_TURNS_AN_HOUR} questions an hour. Please try again later")

    async def _answer(self, question: Question, standard: str) -> Answer:
        if self.world.model != TEMPLATES:
            try:
                from dayone.onboarding.agents import chat

                answer = await asyncio.wait_for(
                    chat.answer(question, self.world), self.runtime.settings.for_model
                )
            except Exception as error:  # noqa: BLE001 - whatever the model does, the status is still given
                log("chat_fallback", level=logging.WARNING, error=error)
            else:
                text = "".join(c for c in answer.reply if c.isprintable() or c == "\n").strip()[
                    :MAX_CHARACTERS
                ]
                return Answer(text or standard, answer.model, answer.proposal)
        return Answer(standard, TEMPLATES)

    def _status(self, case: Case, *, by_staff: bool) -> str:
        world = self.world
        if by_staff:
            stands = (
                "This hire is cancelled" if case.cancelled_at else risks.reason(case) or "Everything is ready"
            )
            return f"{case.hire.name} starts on {format_day(case.hire.start_date)}. {stands}."[
                :MAX_CHARACTERS
            ]
        standing = Standing(case, world.company, world.letters.words(case.place(world.company).language))
        return standing.status if case.is_on_hold else f"{standing.status} {standing.start}."

    def _facts(self, case: Case | None, *, by_staff: bool = True) -> Json:
        """A hire's chat is given that hire's own details, and nothing that is only for staff."""
        world = self.world
        company = world.company
        facts: Json = {
            "company": company.name,
            "today": f"{company.hours('people_ops').day_of(self.runtime.cases.now):%A %F}",
        }
        if case is None:
            return facts | {"offices": list(company.offices), "roles": list(company.roles)}
        place, (first, *later) = case.place(company), agenda.days(case, company)

        def titles(documents: list[Document]) -> list[str]:
            return [
                translate(one.title, place.language) for one in papers.for_reading(documents, case, company)
            ]

        return facts | {
            **case.hire.model_dump(
                mode="json", exclude={"email", "manager_email", "buddy_email"}, exclude_none=True
            ),
            "current_step": case.current_step,
            "status": self._status(case, by_staff=by_staff),
            "where": place.office.address
            if place.office
            else "not settled"
            if place.is_unknown
            else "online",
            "documents": titles(papers.applying(case, company)),
            "documents_to_sign": titles(papers.to_sign(case, company)),
            "day_one": [str(slot) for slot in first.slots],
            "day_one_is_over": agenda.is_over(case, company),
            "later_meetings": [f"{day.date:%A %F} {slot}" for day in later for slot in day.slots],
            "people_ops": case.local(company).people_ops.name,
        }
