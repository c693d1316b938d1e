"""A workflow on a database: submit a message, nudge what is due, and read."""

import asyncio
import hashlib
import json
import os
import time
import uuid
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Generic

from dayone.durable.cases import Cases
from dayone.durable.engine import agenda, loops
from dayone.durable.engine.budget import Budget
from dayone.durable.engine.pacing import AT_ONCE, Systems
from dayone.durable.engine.worker import Report, Worker
from dayone.durable.jobs import Job
from dayone.durable.messages import BaseMessage, Outcome, Retry
from dayone.durable.settings import Settings
from dayone.durable.storage.database import Database
from dayone.durable.storage.editions import Edition
from dayone.durable.storage.records import Clock, Json, Signal, system_clock
from dayone.durable.storage.store import Store
from dayone.durable.workflow import S, Workflow
from dayone.errors import Invalid, Misconfigured, NotFound, TooFast, Unavailable
from dayone.logs import log

# The `delivery_id` of a sender that has none. The message is a repeat if it is the last that its case got.
BY_CONTENT = "@by-content"


@dataclass(frozen=True)
class Reply(Generic[S]):
    """`state` is as this request left it, or `None` if it did not get to work on the case."""

    case_id: str
    stage: str | None
    outcome: Outcome
    state: S | None = None


class Runtime(Generic[S]):
    """It keeps a pool between requests and nothing about any case. Making one opens nothing."""

    def __init__(
        self,
        workflow: Workflow[S],
        settings: Settings | None = None,
        *,
        database: Database | None = None,
        clock: Clock = system_clock,
    ) -> None:
        """The settings are the environment's, and the database theirs, unless they are given."""
        workflow.check()
        self.workflow, self.settings = workflow, settings or Settings.read(os.environ)
        self.database = database or self.settings.database()
        self._store = Store(
            self.database, workflow.name, clock, timedelta(seconds=self.settings.lease_seconds)
        )
        self._edition = Edition(
            self.database, self._store.queries, f"{len(workflow.upgrades)} {workflow.edition}"
        )
        self._systems = Systems(clock)
        self.cases = Cases(workflow, self._store)

    def submit(
        self, message: BaseMessage, *, sender: str = "code", delivery_id: str | None = None
    ) -> Reply[S]:
        """Store a message and resume its case. If this returns, the message will take effect.

        `delivery_id` is the sender's id for the message, which is the same when it sends it again.
        """
        worker, signal = self._worker(self.settings.reply_seconds), self._signal(message, sender, delivery_id)
        receipt = self._store.receive(message.case_id, signal, urgent=message.is_urgent)

        lease, report = receipt.lease, Report[S](message.case_id, receipt.stage)
        if not receipt.is_new:
            with suppress(Unavailable):  # The first delivery may have died with its work undone.
                lease = self._store.claim(message.case_id)
        loops.run_sync(worker.work(lease, report))

        outcome = report.outcomes.get(signal.key, Outcome.PENDING) if receipt.is_new else Outcome.DUPLICATE
        if outcome is Outcome.APPLIED and report.result != "finished":
            outcome = Outcome.PENDING
        where = {f"{self.workflow.noun}_id": report.case_id, "step": report.stage}
        log("signal", kind=signal.kind, outcome=outcome, **where)  # type: ignore[arg-type]
        return Reply(report.case_id, report.stage, outcome, report.state)

    def enqueue(self, message: BaseMessage, *, sender: str = "code", delivery_id: str | None = None) -> bool:
        """Store a message for the next nudge. False if it was stored before."""
        signal = self._signal(message, sender, delivery_id)
        return self._store.receive(message.case_id, signal, take_lease=False, urgent=message.is_urgent).is_new

    def enqueue_many(
        self, messages: Sequence[BaseMessage], *, sender: str = "code", delivery_id: str | None = None
    ) -> list[bool]:
        """`enqueue` in batches. The messages of one case are stored in their order, all or none."""
        signals = [(message.case_id, self._signal(message, sender, delivery_id)) for message in messages]
        inboxes: dict[str, list[Signal]] = {}
        for case_id, signal in signals:
            inboxes.setdefault(case_id, []).append(signal)
        urgent = {message.case_id for message in messages if message.is_urgent}
        new, found = self._store.receive_many(inboxes, urgent), []
        for case_id, signal in signals:
            found.append((case_id, signal.key) in new)
            new.discard((case_id, signal.key))
        return found

    def work_through(self, case_ids: Iterable[str], tell: Callable[[str, Outcome], object]) -> None:
        """Resume these cases now, several at once, and `tell` of each whether it is applied or pending."""
        left = iter(case_ids)

        async def work() -> None:
            for case_id in left:
                lease = self._store.claim(case_id)
                report = await self._worker(self.settings.reply_seconds).work(lease, Report(case_id))
                is_done = report.result == "finished" if lease else not self._store.read.waiting(case_id)
                tell(case_id, Outcome.APPLIED if is_done else Outcome.PENDING)

        async def together() -> None:
            await asyncio.gather(*(work() for _ in range(AT_ONCE)))

        loops.run_sync(together())

    def retry_all(self, *, sender: str = "code") -> int:
        """Have the next nudges try all failed work. Returns the number of cases."""
        return self._store.receive_where_failing(self._signal(Retry(case_id="all"), sender, None))

    def nudge(self, seconds: float | None = None) -> dict[str, int]:
        """Do what is due, within the time budget, and count the cases by how their resume ended."""
        results = loops.run_sync(self._worker(seconds or self.settings.nudge_seconds).work_off_what_is_due())
        return {"resumed": results.total()} | {
            key: results[key] for key in ("finished", "unfinished", "failed")
        }

    def next_due(self) -> datetime | None:
        return self._store.read.next_due()

    def upcoming(self, state: S) -> list[tuple[datetime, Job]]:
        """What is left to do for a case, and when. It changes nothing."""
        return sorted(agenda.timed(state, self.workflow.jobs(state)), key=lambda entry: entry[0])

    def converse(
        self, case_id: str, channel: str, message: str, answer: Callable[[S], Json], author: str
    ) -> None:
        """Store a turn of chat with the case. Turns come one at a time, and never enter a step's prompt.

        `answer` gives the `reply`, and whatever else is to be kept with it.
        """
        worker = self._worker(self.settings.reply_seconds)
        if (lease := self._store.claim(case_id, only_if_due=False)) is None:
            raise TooFast(f"This {self.workflow.noun} is being worked on. Ask again in a moment")
        try:
            if not lease.has_state:
                raise NotFound(f"There is no {self.workflow.noun} with this id")
            more = dict(answer(self.workflow.load(case_id, lease.state, self.cases.now)))
            for who, role, text in (("user", "user", message), (author, "model", more.pop("reply"))):
                event = {"author": who, "content": {"role": role, "parts": [{"text": text}]}}
                kept = {"custom_metadata": more} if more and role == "model" else {}
                lease.append({"id": str(uuid.uuid4()), "invocation_id": channel, **event, **kept})
        finally:
            loops.run_sync(worker.work(lease, Report(case_id)))

    def memo(self, key: str) -> Json | None:
        """A small value that belongs to no case."""
        return self._store.read.memo(key)

    def set_memo(self, key: str, value: Json) -> None:
        self._store.set_memo(key, value)

    def _signal(self, message: BaseMessage, sender: str, delivery_id: str | None) -> Signal:
        if not self.workflow.takes(message):
            raise Misconfigured(f"{type(message).__name__} is not among the messages of {self.workflow.name}")
        payload = message.payload()
        if delivery_id == BY_CONTENT:
            earlier = reversed(self.cases.signals(message.case_id))
            others = (one.key for one in earlier if (one.kind, one.payload) != (message.kind, payload))
            delivery_id = f"after {next(others, 'nothing')}"
        key = json.dumps([message.kind, delivery_id or uuid.uuid4().hex, payload], sort_keys=True)
        if "\\u0000" in key.replace("\\\\", ""):
            raise Invalid({"body": "must not hold a null character"})
        return Signal(hashlib.sha256(key.encode()).hexdigest(), message.kind, payload, sender, self.cases.now)

    def _worker(self, seconds: float) -> Worker[S]:
        budget = Budget(self.settings, seconds, time.monotonic())
        return Worker(self.workflow, self._store, self.cases, self._edition, self._systems, budget)
