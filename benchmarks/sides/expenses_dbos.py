"""The expenses example on DBOS and its ADK plugin.

LISTEN/NOTIFY wakes the waiting workflow, with no polling. It is async, so a wait holds no thread, and it is
in memory when the approval comes, so nothing is replayed. Parking a wait in the database (`suspend_mode`)
needs DBOS's enterprise package, and is not measured.
"""

import asyncio
import os

from dbos import DBOS, SetWorkflowID
from dbos_google_adk import DBOSPlugin
from google.adk.models import Gemini

from benchmarks.sides.expenses import DEADLINE, MODEL, REMINDER, office, review, serve

gemini = Gemini(model=MODEL)  # Given a name, the plugin would build a client for each claim.


@DBOS.step(retries_allowed=True)
async def tell(action, **details):
    await office(action, f"{DBOS.workflow_id}:{action}", claim=DBOS.workflow_id, **details)


async def ask_manager(review: str) -> None:
    """Send the claim to the manager, with your review of it."""
    await tell("ask", review=review)


@DBOS.workflow()
async def expenses(claim):
    await review(claim, gemini, ask_manager, [DBOSPlugin()])
    approved = await DBOS.recv_async(timeout_seconds=REMINDER.total_seconds())
    if approved is None:
        await tell("remind")
        approved = await DBOS.recv_async(timeout_seconds=(DEADLINE - REMINDER).total_seconds())
    if approved:
        await tell("pay", amount=claim["amount"])


async def claim_submitted(claim):
    with SetWorkflowID(claim["case_id"]):
        await DBOS.start_workflow_async(expenses, claim)


async def claim_decided(decision):
    await DBOS.send_async(decision["case_id"], decision["approved"])


async def main():
    database = os.environ["DBOS_DATABASE_URL"]
    DBOS(
        config={
            "name": "expenses",
            "system_database_url": database,
            "use_listen_notify": True,
            "log_level": "ERROR",
        }
    )
    DBOS.launch()
    await serve(claim_submitted=claim_submitted, claim_decided=claim_decided)


if __name__ == "__main__":
    asyncio.run(main())
