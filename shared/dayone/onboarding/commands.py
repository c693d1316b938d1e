"""What every interface can ask of Dayone to change a hire. Each change is a signal through the inbox."""

import hashlib
import json
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from dayone.durable import loops
from dayone.durable.editions import Edition
from dayone.durable.records import Signal
from dayone.durable.store import Store
from dayone.errors import Invalid, NotFound, Unavailable, Unreadable
from dayone.logs import log
from dayone.onboarding import closing, doubts, identity, tasks
from dayone.onboarding.budget import Budget
from dayone.onboarding.case import Case
from dayone.onboarding.chat import Chat
from dayone.onboarding.hire import Hire
from dayone.onboarding.messages import (
    FromRecruiting,
    HireChanged,
    HireCreated,
    Message,
    Retry,
    TaskClosed,
    generated_id,
)
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import Agents, World
from dayone.onboarding.views import Views
from dayone.onboarding.worker import Report, Worker
from dayone.settings import Settings


@dataclass(frozen=True)
class Reply:
    hire_id: str
    current_step: str | None
    outcome: Outcome


@dataclass(frozen=True)
class Commands:
    store: Store
    world: World
    agents: Callable[[], Agents]
    settings: Settings
    edition: Edition

    def submit(self, message: Message, *, sender: str, delivery_id: str | None = None) -> Reply:
        """Store a message and resume its hire. If this returns, the message will take effect.

        `delivery_id` is the sender's id for the message, which is the same when it sends it again.
        """
        worker = self._worker(self.settings.reply_seconds)
        message = self._checked(message)
        signal = self._signal(message, sender, delivery_id)
        receipt = self.store.receive(message.case_id, signal)

        lease, report = receipt.lease, Report(message.case_id, receipt.stage)
        if not receipt.is_new:
            with suppress(Unavailable):  # The first delivery may have died with its work undone.
                lease = self.store.claim(message.case_id)
        loops.run(worker.work(lease, report))

        outcome = report.outcomes.get(signal.key, Outcome.PENDING) if receipt.is_new else Outcome.DUPLICATE
        if outcome is Outcome.APPLIED and report.result != "finished":
            outcome = Outcome.PENDING
        log("signal", kind=signal.kind, hire_id=report.hire_id, step=report.step, outcome=outcome)
        return Reply(report.hire_id, report.step, outcome)

    def enqueue(self, message: Message, *, sender: str, delivery_id: str | None) -> bool:
        """Store a message for the next nudge. False if it was stored before."""
        message = self._checked(message)
        return self.store.receive(
            message.case_id, self._signal(message, sender, delivery_id), take_lease=False
        ).is_new

    def retry_all(self, *, sender: str) -> int:
        """Have the next nudges try every hire's failed work. Returns the number of hires."""
        return self.store.receive_where_failing(self._signal(Retry(hire_id="all"), sender, None))

    def doubts(self, message: Message) -> list[str]:
        """What a person should look at before this message is sent. It raises what sending it would."""
        message = self._checked(message)
        if isinstance(message, HireCreated):
            hire, fields = Hire.model_validate(message.payload()), set(Hire.model_fields)
        elif isinstance(message, HireChanged) and (case := self._known(message.hire_id)):
            hire = case.hire.changed(message.payload())
            fields = hire.differences(case.hire)
        else:
            return []
        return doubts.about(hire, fields, self.world.company, self.store.clock())

    def chat(self) -> Chat:
        return Chat(self._worker(self.settings.reply_seconds))

    def nudge(self) -> dict[str, int]:
        """Do what is due, within the time budget, and count the hires by how their resume ended."""
        results = loops.run(self._worker(self.settings.nudge_seconds).work_off_what_is_due())
        return {"resumed": results.total()} | {
            key: results[key] for key in ("finished", "unfinished", "failed")
        }

    def _signal(self, message: Message, sender: str, delivery_id: str | None) -> Signal:
        payload = message.payload()
        key = json.dumps([message.kind, delivery_id or uuid.uuid4().hex, payload], sort_keys=True)
        return Signal(
            hashlib.sha256(key.encode()).hexdigest(), message.kind, payload, sender, self.store.clock()
        )

    def _worker(self, seconds: float) -> Worker:
        return Worker(
            self.store,
            self.world,
            self.agents,
            Budget(self.settings, seconds, time.monotonic()),
            self.edition,
        )

    def _known(self, hire_id: str) -> Case | None:
        with suppress(NotFound, Unreadable):
            return Views(self.store, self.world.company).case(hire_id)
        return None

    def _checked(self, message: Message) -> Message:
        """Refuse what the company file or the case shows to be wrong, while the sender can still be told."""
        company = self.world.company
        if isinstance(message, HireCreated):
            if not isinstance(message, FromRecruiting):
                company.check(Hire.model_validate(message.payload()))
            known = None if message.hire_id else self._known(message.case_id)
            if known and not known.cancelled_at and not identity.is_about(known, message.payload()):
                # Someone else with this address starts on the same day, and has the id that it generates.
                own_id = generated_id(message.email, message.start_date.isoformat(), message.name.casefold())
                return message.model_copy(update={"hire_id": own_id})
        if (
            isinstance(message, HireChanged)
            and not message.cancelled
            and (case := self._known(message.hire_id))
        ):
            hire = case.hire.changed(message.payload())
            company.check(hire, hire.differences(case.hire))
            if hire.email.casefold() != case.hire.email.casefold():
                self._refuse_a_shared(hire.email, case, "email", "belongs to another hire")
        if isinstance(message, TaskClosed):
            case = Views(self.store, company).case(message.hire_id)
            if closing.check(case, message, company).rules is tasks.SHARED_ADDRESS:
                self._refuse_a_shared(
                    case.hire.email, case, "task", "stands while another hire has the address"
                )
        return message

    def _refuse_a_shared(self, email: str, case: Case, field: str, cause: str) -> None:
        if holder := identity.People(self.store, self.world.company).holder(email, besides=case):
            raise Invalid({field: f"{cause}: {holder}"})
