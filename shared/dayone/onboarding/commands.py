"""What every interface can ask of Dayone to change a hire. Each change is a message through the inbox."""

from contextlib import suppress
from dataclasses import dataclass

from dayone.durable import Outcome, Runtime
from dayone.errors import Invalid, Unreadable
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.chat import Chat
from dayone.onboarding.checklist import results
from dayone.onboarding.hire import Hire
from dayone.onboarding.lifecycle import closing, doubts, identity
from dayone.onboarding.messages import (
    FromRecruiting,
    HireChanged,
    HireCreated,
    Message,
    TaskChanged,
    TaskClosed,
    TaskDone,
    generated_id,
)
from dayone.onboarding.ports import World
from dayone.onboarding.views import Views


@dataclass(frozen=True)
class Reply:
    hire_id: str
    current_step: str | None
    outcome: Outcome


@dataclass(frozen=True)
class Commands:
    runtime: Runtime[Case]
    world: World

    def submit(self, message: Message, *, sender: str, delivery_id: str | None = None) -> Reply:
        """Check a message, store it and resume its hire. If this returns, the message will take effect."""
        reply = self.runtime.submit(self._checked(message), sender=sender, delivery_id=delivery_id)
        waits_for_erasure = reply.outcome is Outcome.APPLIED and reply.state and reply.state.erase_requested
        return Reply(reply.case_id, reply.stage, Outcome.PENDING if waits_for_erasure else reply.outcome)

    def enqueue(self, message: Message, *, sender: str, delivery_id: str | None) -> bool:
        """Check a message and store it for the next nudge. False if it was stored before."""
        return self.runtime.enqueue(self._checked(message), sender=sender, delivery_id=delivery_id)

    def nudge(self) -> dict[str, int]:
        return self.runtime.nudge()

    def chat(self) -> Chat:
        return Chat(self.runtime, self.world)

    def doubts(self, message: Message) -> list[str]:
        """What a person should look at before this message is sent. It raises what sending it would."""
        message = self._checked(message)
        if isinstance(message, HireCreated):
            return doubts.about(message.hire, Hire.model_fields, self.world.company, self.runtime.cases.now)
        if isinstance(message, HireChanged) and (case := self._known(message.hire_id)):
            hire, has_opened = case.hire.changed(message.details), case.account.belongs_to_it
            return doubts.about(
                hire, hire.differences(case.hire), self.world.company, case.now, has_opened=has_opened
            )
        return []

    def _known(self, hire_id: str) -> Case | None:
        with suppress(Unreadable):
            return self.runtime.cases.state(hire_id)
        return None

    def _checked(self, message: Message) -> Message:
        """Refuse what the company file or the case shows to be wrong, while the sender can still be told."""
        company = self.world.company
        if isinstance(message, HireCreated):
            if not isinstance(message, FromRecruiting):
                company.check(message.hire)
            known = None if message.hire_id else self._known(message.case_id)
            if known and not known.cancelled_at and not identity.is_about(known, message):
                # Someone else with this address starts on the same day, and has the id that it generates.
                own_id = generated_id(message.email, message.start_date.isoformat(), message.name.casefold())
                return message.model_copy(update={"hire_id": own_id})
        if (
            isinstance(message, HireChanged)
            and not message.cancelled
            and (case := self._known(message.hire_id))
        ):
            hire = case.hire.changed(message.details)
            company.check(hire, hire.differences(case.hire))
            if hire.email.casefold() != case.hire.email.casefold():
                self._refuse_a_shared(hire.email, case, "email", "belongs to another hire")
        return self._about_a_task(message)

    def _about_a_task(self, message: Message) -> Message:
        company = self.world.company
        if isinstance(message, TaskDone):
            return results.checked(message, self._known(message.hire_id), company)
        if isinstance(message, TaskChanged):
            results.check_change(message, Views(self.runtime.cases).case(message.hire_id), company)
        if isinstance(message, TaskClosed):
            case = Views(self.runtime.cases).case(message.hire_id)
            if results.key_of(message.task) in case.checklist:
                result = "failed" if message.approved is False else "done"
                report = {"hire_id": case.hire_id, "task": message.task, "reason": message.reason}
                return results.checked(TaskDone.parse(report | {"result": result}), case, company)
            if closing.check(case, message, company).is_a(tasks.SHARED_ADDRESS):
                self._refuse_a_shared(
                    case.hire.email, case, "task", "stands while another hire has the address"
                )
        return message

    def _refuse_a_shared(self, email: str, case: Case, field: str, cause: str) -> None:
        if holder := identity.holder(self.runtime.cases, email, besides=case):
            raise Invalid({field: f"{cause}: {holder}"})
