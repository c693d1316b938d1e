"""The expenses example on Temporal and its ADK plugin, with the worker and the web server in one process.

The payment is a local activity, which Temporal's guide to latency advises for short, idempotent calls. Every
parked claim fits in the worker's sticky cache, so nothing is replayed, and the sandbox is off.

The approval can come in two ways. A signal is stored before anything acts on it, as on the other sides. An
update is faster, since it is stored only with the local activity's result, after the payment.
"""

import asyncio
import os
from contextlib import suppress
from datetime import timedelta

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.google_adk import GoogleAdkPlugin, TemporalModel
from temporalio.google_adk.workflow import activity_as_tool
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from benchmarks.sides.expenses import DEADLINE, MODEL, REMINDER, office, review, serve

QUEUE, LIMIT = "expenses", timedelta(seconds=30)


@activity.defn
async def tell(action: str, details: dict) -> None:
    claim = activity.info().workflow_id
    await office(action, f"{claim}:{action}", claim=claim, **details)


@activity.defn
async def ask_manager(review: str) -> None:
    """Send the claim to the manager, with your review of it."""
    await tell("ask", {"review": review})


@workflow.defn
class Expenses:
    approved = None

    @workflow.signal
    def decide(self, approved: bool) -> None:
        self.approved = approved if self.approved is None else self.approved

    @workflow.update
    def decide_by_update(self, approved: bool) -> None:
        self.decide(approved)

    @workflow.run
    async def run(self, claim: dict) -> None:
        await review(claim, TemporalModel(MODEL), activity_as_tool(ask_manager, start_to_close_timeout=LIMIT))
        await self._wait(REMINDER)
        if self.approved is None:
            await self._tell("remind")
            await self._wait(DEADLINE - REMINDER)
        if self.approved:
            await self._tell("pay", amount=claim["amount"])

    async def _wait(self, at_most):
        with suppress(TimeoutError):
            await workflow.wait_condition(lambda: self.approved is not None, timeout=at_most)

    async def _tell(self, action, **details):
        await workflow.execute_local_activity(tell, args=[action, details], start_to_close_timeout=LIMIT)


async def main():
    client = await Client.connect(os.environ["TEMPORAL_ADDRESS"], plugins=[GoogleAdkPlugin()])

    async def claim_submitted(claim):
        await client.start_workflow(Expenses.run, claim, id=claim["case_id"], task_queue=QUEUE)

    async def claim_decided(decision):
        await client.get_workflow_handle(decision["case_id"]).signal(Expenses.decide, decision["approved"])

    async def claim_updated(decision):
        claim = client.get_workflow_handle(decision["case_id"])
        await claim.execute_update(Expenses.decide_by_update, decision["approved"])

    async with Worker(
        client,
        task_queue=QUEUE,
        workflows=[Expenses],
        activities=[tell, ask_manager],
        workflow_runner=UnsandboxedWorkflowRunner(),
    ):
        await serve(claim_submitted=claim_submitted, claim_decided=claim_decided, claim_updated=claim_updated)


if __name__ == "__main__":
    asyncio.run(main())
