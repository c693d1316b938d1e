"""An agent reviews an expense claim, a manager has a week to decide, and it is paid once."""

import asyncio
import os
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

import httpx
from google.adk.agents import LlmAgent
from google.adk.tools.tool_context import ToolContext
from pydantic import PositiveInt

from dayone.durable import AgentStep, Call, Job, Message, Runtime, State, Timer, Workflow
from dayone.durable.functions import nudge_function, webhook


class ClaimSubmitted(Message):
    amount: PositiveInt
    purpose: str


class ClaimDecided(Message):
    approved: bool


class Claim(State):
    amount: int
    purpose: str
    review: str | None = None
    approved: bool | None = None

    def decide(self, approved: bool) -> None:
        self.approved = approved if self.approved is None else self.approved  # The first word stands.


http = httpx.Client()  # Slow to build, so it is kept. An async client could serve only one event loop.


async def office(action: str, key: str, **details: object) -> None:
    """Your own systems. They ignore a second request with the same key."""
    url, headers = f"{os.environ['OFFICE_URL']}/{action}", {"Idempotency-Key": key}
    (await asyncio.to_thread(http.post, url, json=details, headers=headers)).raise_for_status()


async def ask_manager(review: str, tool_context: ToolContext) -> None:
    """Send the claim to the manager, with your review of it."""
    state = tool_context.state
    await office("ask", state["temp:idempotency_key"], claim=state["temp:case_id"], review=review)
    state["review"] = review


reviewer = LlmAgent(
    name="reviewer", model="gemini-3.5-flash", instruction="Review the claim.", tools=[ask_manager]
)


class Expenses(Workflow[Claim]):
    name, state, messages = "expenses", Claim, (ClaimSubmitted, ClaimDecided)

    def apply(self, claim: Claim, message: ClaimDecided) -> None:
        claim.decide(message.approved)

    def jobs(self, claim: Claim) -> Iterator[Job]:
        yield AgentStep(
            "review", reviewer, "ask_manager", shown={"amount": claim.amount, "for": claim.purpose}
        )
        if (asked := claim.done("review")) and claim.approved is None:
            yield Timer("deadline", lambda: claim.decide(False), due=asked.at + timedelta(days=7))
            remind_at = asked.at + timedelta(days=3)
            yield Call("remind", partial(office, "remind", claim=claim.case_id), due=remind_at)
        elif asked and claim.approved:
            yield Call("pay", partial(office, "pay", claim=claim.case_id, amount=claim.amount))


runtime = Runtime(Expenses())
claim_submitted, claim_decided = webhook(runtime, ClaimSubmitted), webhook(runtime, ClaimDecided)
nudge = nudge_function(runtime)
