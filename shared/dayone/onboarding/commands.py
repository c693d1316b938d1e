"""What every interface can ask of Dayone to change a hire. Each change is a message through the inbox."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dayone.durable import FAILED, Nobody, Outcome, Runtime, Task
from dayone.errors import Invalid, Taken, Unreadable
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.checklist import results
from dayone.onboarding.hire import Hire
from dayone.onboarding.lifecycle import closing, doubts, identity, remedies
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

if TYPE_CHECKING:
    from dayone.onboarding.chat import Chat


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

    def chat(self) -> "Chat":
        from dayone.onboarding.chat import Chat  # No webhook needs it.

        return Chat(self.runtime, self.world)

    def doubts(self, message: Message) -> list[str]:
        """What a person should look at before this message is sent. It raises what sending it would."""
        message = self._checked(message)
        if isinstance(message, HireCreated):
            return doubts.about(message.hire, Hire.model_fields, self.world.company, self.runtime.cases.now)
        if isinstance(message, HireChanged) and (case := self.known(message.hire_id)):
            hire, has_opened = case.hire.changed(message.details), case.account.belongs_to_it
            return doubts.about_a_change(case.hire, hire, self.world.company, case.now, has_opened=has_opened)
        return []

    def refuse_a_known(self, created: HireCreated) -> None:
        """For a person who adds a hire. A webhook may be a repeat, and so is taken all the same."""
        cases, hire_id = self.runtime.cases, self._checked(created).case_id
        owner, other_id = cases.owner(hire_id), "To add the person again, give a new hire id"
        if owner is Nobody.ANY_MORE:
            what = "belonged to a hire who" if created.hire_id else "is needed, since this hire"
            raise Invalid({"hire_id": f"{what} was erased. {other_id}"})
        if isinstance(owner, str) and (known := self.known(owner)) and known.cancelled_at:
            what = "belongs to" if created.hire_id else "is needed, since the address and date are those of"
            raise Taken({"hire_id": f"{what} {self._named(owner)}, who is cancelled. {other_id}"}, owner)
        if isinstance(owner, str) and created.hire_id:
            raise Taken({"hire_id": f"belongs to {self._named(owner)}"}, owner)
        if holder := identity.in_the_way(cases, created):
            raise Taken({"email": f"belongs to {self._named(holder)}"}, holder)
        if isinstance(owner, str):
            raise Taken({"email": f"was used with this start date for {self._named(owner)}"}, owner)

    def obstacle(self, case: Case, task: Task) -> str | None:
        """Why a person cannot close this task now, and what to do instead."""
        if task.is_a(tasks.SHARED_ADDRESS) and (
            holder := identity.holder(self.runtime.cases, case.hire.email, besides=case)
        ):
            return f"stands while another hire has the address: {holder}. {remedies.instead(case, task)}"
        needs_a_retry = (
            task.is_a(FAILED)
            and not tasks.rules(task).asks
            and any(
                job.key == task.subject and not getattr(job, "by_hand", False)
                for job in self.runtime.workflow.jobs(case)
            )
        )
        return remedies.refusal(case, task) if needs_a_retry or remedies.stands(case, task) else None

    def _named(self, hire_id: str) -> str:
        return f"{case.hire.name} ({hire_id})" if (case := self.known(hire_id)) else f"the hire {hire_id}"

    def known(self, hire_id: str) -> Case | None:
        with suppress(Unreadable):
            return self.runtime.cases.state(hire_id)
        return None

    def _checked(self, message: Message) -> Message:
        """Refuse what the company file or the case shows to be wrong, while the sender can still be told."""
        company = self.world.company
        if isinstance(message, HireCreated):
            if not isinstance(message, FromRecruiting):
                company.check(message.hire)
            known = None if message.hire_id else self.known(message.case_id)
            if known and not known.cancelled_at and not identity.is_about(known, message):
                # Someone else with this address starts on the same day, and has the id that it generates.
                own_id = generated_id(message.email, message.start_date.isoformat(), message.name.casefold())
                return message.model_copy(update={"hire_id": own_id})
        if (
            isinstance(message, HireChanged)
            and not message.cancelled
            and (case := self.known(message.hire_id))
        ):
            hire = case.hire.changed(message.details)
            company.check(hire, hire.differences(case.hire))
            is_new = hire.email.casefold() != case.hire.email.casefold()
            if is_new and (holder := identity.holder(self.runtime.cases, hire.email, besides=case)):
                raise Taken({"email": f"belongs to another hire: {holder}"}, holder)
        return self._about_a_task(message)

    def _about_a_task(self, message: Message) -> Message:
        company = self.world.company
        if isinstance(message, TaskDone):
            return results.checked(message, self.known(message.hire_id), company)
        if isinstance(message, TaskChanged):
            results.check_change(message, Views(self.runtime.cases).case(message.hire_id), company)
        if isinstance(message, TaskClosed):
            case = Views(self.runtime.cases).case(message.hire_id)
            if results.key_of(message.task) in case.checklist:
                result = "failed" if message.approved is False else "done"
                report = {"hire_id": case.hire_id, "task": message.task, "reason": message.reason}
                return results.checked(TaskDone.parse(report | {"result": result}), case, company)
            if obstacle := self.obstacle(case, closing.check(case, message)):
                raise Invalid({"task": obstacle})
        return message
