"""Chat with the coordinator. It reads a hire and may propose a change; it never makes one."""

import asyncio
import logging
import uuid
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from dayone.durable import loops
from dayone.durable.records import Json
from dayone.errors import TooFast
from dayone.logs import log
from dayone.onboarding import plan, risks
from dayone.onboarding.case import Case
from dayone.onboarding.company import translate
from dayone.onboarding.fields import Input
from dayone.onboarding.letters import format_day
from dayone.onboarding.ports import Answer, Question
from dayone.onboarding.worker import Report, Worker
from dayone.settings import TEMPLATES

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
    return "chat-staff" if by_staff else f"chat-hire-{case.link_epoch}"


@dataclass(frozen=True)
class Chat:
    worker: Worker

    def recent(self, case: Case, *, by_staff: bool, turns: int = WINDOW) -> list[Json]:
        events = self.worker.store.read.events(
            case.hire_id, _channel(case, by_staff=by_staff), last=2 * turns
        )
        return [
            {"message": _text(asked), "reply": _text(answered), "at": asked["timestamp"]}
            for asked, answered in zip(events[::2], events[1::2], strict=True)
        ]

    def about_no_hire(self, said: SaidAfter) -> Answer:
        earlier = [turn.model_dump() for turn in said.earlier]
        standard = "No model is answering. Open a hire to see where they stand, or use the form to add one."
        return loops.run(self._answer(Question(said.message, True, self._facts(None), earlier, {}), standard))

    def about(self, case: Case, said: Said, *, by_staff: bool) -> Answer:
        """The lease puts turns in a row, so that simultaneous ones cannot slip past the rate limit."""
        if (lease := self.worker.store.claim(case.hire_id, only_if_due=False)) is None:
            raise TooFast("The coordinator is busy with this hire. Ask again in a moment")
        try:
            if not by_staff:
                self._refuse_too_many(case)
            earlier = [
                {key: turn[key] for key in Turn.model_fields} for turn in self.recent(case, by_staff=by_staff)
            ]
            question = Question(
                said.message, by_staff, self._facts(case, by_staff=by_staff), earlier, case.dump()
            )
            answer = loops.run(self._answer(question, self._status(case, by_staff=by_staff)))
            for author, role, text in (
                ("user", "user", said.message),
                ("onboarding_coordinator", "model", answer.reply),
            ):
                event = {
                    "id": str(uuid.uuid4()),
                    "invocation_id": _channel(case, by_staff=by_staff),
                    "author": author,
                }
                lease.append(event | {"content": {"role": role, "parts": [{"text": text}]}})
            return answer
        finally:
            loops.run(self.worker.work(lease, Report(case.hire_id)))

    def _refuse_too_many(self, case: Case) -> None:
        turns = self.recent(case, by_staff=False, turns=HIRE_TURNS_AN_HOUR)
        if len(turns) == HIRE_TURNS_AN_HOUR and turns[0]["at"] > self.worker.world.clock().timestamp() - 3600:
            raise TooFast(f"You can ask {HIRE_TURNS_AN_HOUR} questions an hour. Please try again later")

    async def _answer(self, question: Question, standard: str) -> Answer:
        budget = self.worker.budget
        if budget.settings.model != TEMPLATES:
            try:
                agents = self.worker.agents()
                answer = await asyncio.wait_for(agents.answer(question), budget.for_model)
            except Exception as error:  # noqa: BLE001 - whatever the model does, the status is still given
                log("chat_fallback", level=logging.WARNING, error=error)
            else:
                text = "".join(c for c in answer.reply if c.isprintable() or c == "\n").strip()[
                    :MAX_CHARACTERS
                ]
                return Answer(text or standard, answer.model, answer.proposal)
        return Answer(standard, TEMPLATES)

    def _status(self, case: Case, *, by_staff: bool) -> str:
        world = self.worker.world
        if by_staff:
            stands = (
                "This hire is cancelled" if case.cancelled_at else risks.reason(case) or "Everything is ready"
            )
            return f"{case.hire.name} starts on {format_day(case.hire.start_date)}. {stands}."[
                :MAX_CHARACTERS
            ]
        words = world.letters.words(case.place(world.company).language)
        day = format_day(case.hire.start_date, words.language)
        return f"{words.status[case.current_step]} {words.first_day}: {day}."

    def _facts(self, case: Case | None, *, by_staff: bool = True) -> Json:
        """A hire's chat is given that hire's own details, and nothing that is only for staff."""
        world = self.worker.world
        company = world.company
        facts: Json = {
            "company": company.name,
            "today": f"{company.hours('people_ops').day_of(world.clock()):%A %F}",
        }
        if case is None:
            return facts | {"offices": list(company.offices), "roles": list(company.roles)}
        place = case.place(company)
        return facts | {
            **case.hire.model_dump(mode="json", exclude={"email", "manager_email"}, exclude_none=True),
            "current_step": case.current_step,
            "status": self._status(case, by_staff=by_staff),
            "where": place.office.address
            if place.office
            else "not settled"
            if place.is_unknown
            else "online",
            "documents": [translate(document.title, place.language) for document in company.documents],
            "day_one": [f"{slot.start:%H:%M} {slot.title}" for slot in plan.slots(case, company)],
            "people_ops": company.people_ops.name,
        }


def _text(event: Json) -> str:
    return str(event["content"]["parts"][0]["text"])
