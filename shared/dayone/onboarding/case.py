"""Everything known about one hire. It is stored as the state of the hire's ADK session."""

import unicodedata
from datetime import date, datetime
from enum import StrEnum
from typing import Any, Self

from pydantic import Field, computed_field

from dayone.durable.records import Summary
from dayone.onboarding.company import Company, Contact, Place
from dayone.onboarding.flow import FLOW, OnboardingStep
from dayone.onboarding.hire import Hire, KeptOffice, KeptRole, Stored
from dayone.onboarding.tasks import Kind, Owner, Task, key_of

STATE_VERSION = 2
UNMATCHED = "unmatched"  # The status of signals that name no known hire.

# Each entry of these is a key of its own in the session's state, so an event holds only those that changed.
_SPREAD = ("done", "tasks")


class Status(StrEnum):
    ACTIVE = "active"
    BLOCKED = "blocked"
    CANCELLED = "cancelled"
    COMPLETED = "completed"


class Decision(Stored):
    """The tool call accepted for the current step. A retry replays it and asks no model."""

    tool: str
    args: dict[str, Any]
    agent: str
    model: str
    tokens: int = 0


class Access(Stored):
    """What `it_agent` picked. `proposed` has its reason for each group that no person has answered for."""

    proposed: dict[str, str] = {}
    optional_groups: list[str] = Field(default=[], description="Those that a person has granted.")
    laptop: str | None = None


class AccountRecord(Stored):
    """`groups` and `details` are as last wanted, and `regroup` and `rewrite` what is not yet written."""

    id: str | None = Field(default=None, description="In the directory; at first, a rehire's old one.")
    earlier_login: str | None = None
    by_hand: bool = False
    groups: list[str] = []
    details: dict[str, str | None] = {}
    regroup: dict[str, bool] = Field(default={}, description="True to join, and false to leave.")
    rewrite: list[str] = []
    open_for: date | None = Field(default=None, description="The start date, while it is enabled for that.")
    belongs_to_it: bool = Field(default=False, description="It has opened: company edits pass it by.")
    is_gone: bool = False
    is_left_open: bool = False

    def aim(self, groups: list[str], hire: Hire) -> bool:
        """Note what differs from the last aim, before any call: it stays owed whatever happens in between."""
        details = hire.model_dump(include={"name", "role", "department"})
        regroup = {group: group in groups for group in sorted(set(groups) ^ set(self.groups))}
        rewrite = [field for field, value in details.items() if self.details.get(field) != value]
        self.groups, self.details = groups, details
        self.regroup, self.rewrite = self.regroup | regroup, sorted({*self.rewrite, *rewrite})
        return bool(regroup or rewrite)

    def settle(self) -> None:
        self.regroup, self.rewrite = {}, []


class Attempt(Stored):
    """A job that has begun and not ended: its effect may or may not have happened."""

    facts: str | None = None
    sent_as: str | None = Field(default=None, description="The facts as an earlier release wrote them.")
    count: int = 0
    cut_short: int = Field(default=0, description="Tries in a row that ended with their process.")
    retry_at: datetime | None = None
    cause: str | None = None
    is_halted: bool = Field(default=False, description="Only a person starts it again.")


class Done(Stored):
    """The last time a job ended, and a digest of the facts that it acted on."""

    at: datetime
    digest: str
    times: int = 1


class Tracked(Stored):
    """An envelope or a parcel, and the earlier ones that it replaces."""

    id: str | None = None
    since: datetime | None = None
    superseded: list[str] = []
    failed: list[str] = []

    def replace(self, new: str | None, at: datetime) -> None:
        if self.id and self.id != new:
            self.superseded.append(self.id)
        self.id, self.since = new, at


class Parcel(Tracked):
    tracker: str | None = None
    detail: str | None = None
    estimate: date | None = None

    def replace(self, new: str | None, at: datetime) -> None:
        if new != self.id:
            self.tracker = self.detail = self.estimate = None
        super().replace(new, at)


class Request(Stored):
    """A request to sign that a signing service may hold. It is noted before the call that makes it."""

    since: datetime
    envelope_id: str | None = None


class Signature(Stored):
    """Given in the portal. `sha256` is the hash of `text`, which is exactly what was shown."""

    typed_name: str
    sha256: str
    text: str


def searchable(text: str) -> str:
    """Without case or accents, so that "sean" finds Seán."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if letter.isprintable() and not unicodedata.combining(letter))


class Case(Stored):
    version: int = STATE_VERSION
    hire_id: str
    current_step: OnboardingStep = OnboardingStep.START
    step_since: datetime
    new_hire_details: Hire
    first_details: str = Field(description="A digest of the details that opened the case.")
    arrived: dict[str, datetime] = Field(default={}, description="When each awaited webhook came.")
    signature: Signature | None = None
    cancelled_at: datetime | None = None
    erase_requested: bool = False
    changed_at: dict[str, datetime] = Field(default={}, description="When each field last changed.")
    earlier_ids: list[str] = Field(default=[], description="The same person's earlier cases.")
    packets: int = Field(default=1, description="Rises when the packet is to be sent anew.")
    link_epoch: int = Field(default=0, description="Links from an earlier epoch are void.")
    link_wanted_at: datetime | None = None
    envelope: Tracked = Tracked()
    parcel: Parcel = Parcel()
    requests: dict[str, Request] = Field(default={}, description="By packet key, until void.")
    outbox: list[dict[str, Any]] = Field(default=[], description="Outgoing webhooks, oldest first.")
    kept_office: KeptOffice | None = None
    kept_role: KeptRole | None = None
    access: Access = Access()
    account: AccountRecord = AccountRecord()
    verdicts: dict[str, bool] = Field(default={}, description="Answers to the tasks that asked yes or no.")
    decision: Decision | None = None
    model_failures: int = 0
    attempts: dict[str, Attempt] = {}
    done: dict[str, Done] = {}
    tasks: dict[str, Task] = Field(default={}, description="The latest with each key.")
    # Timeline entries on their way to the session's events. History is never part of the state.
    notes: list[dict[str, Any]] = Field(default=[], exclude=True)

    @classmethod
    def load(cls, state: dict[str, Any]) -> Self:
        """A state of this version. One from the store goes through `upgrades.load`."""
        gathered = {name: dict(state.get(name) or {}) for name in _SPREAD}
        for key, value in state.items():
            name, _, entry = key.partition(":")
            if entry and value and name in gathered:
                gathered[name][entry] = value
        return cls.model_validate(state | gathered)

    def dump(self) -> dict[str, Any]:
        state = self.model_dump(mode="json")
        for name in _SPREAD:
            state |= {f"{name}:{key}": entry for key, entry in state.pop(name).items()}
        return state

    def summary(self, at_risk_from: datetime | None = None) -> Summary:
        hire = self.hire
        known = searchable(" ".join(filter(None, [self.hire_id, hire.name, hire.preferred_name, hire.role])))
        return Summary(
            stage=self.current_step,
            status=self.status,
            sort_key=hire.start_date.isoformat(),
            flagged_at=at_risk_from,
            stage_since=self.step_since,
            open_tasks=len(self.open_tasks),
            viewer=hire.manager_email and hire.manager_email.casefold(),
            search=f"{known} {searchable(hire.email)}",
            viewer_search=known,
            failing_since=min((one.retry_at for one in self.attempts.values() if one.retry_at), default=None),
        )

    def place(self, company: Company) -> Place:
        return company.place(self.hire, self.kept_office)

    def role(self, company: Company) -> KeptRole:
        held = self.account.groups if self.account.belongs_to_it else None
        return company.role(self.hire, self.kept_role, held)

    def contact(self, owner: Owner, company: Company) -> Contact:
        if owner != "manager":
            return company.contact(owner)
        email = self.hire.manager_email or company.it.email
        return Contact.model_construct(name=self.hire.manager_name or email, email=email)

    @property
    def hire(self) -> Hire:
        return self.new_hire_details

    @property
    def signed_at(self) -> datetime | None:
        return self.arrived.get("document_signed")

    @property
    def delivered_at(self) -> datetime | None:
        return self.arrived.get("hardware_delivered")

    @property
    def open_tasks(self) -> dict[str, Task]:
        """By id."""
        return {task.id: task for task in self.tasks.values() if task.closed_at is None}

    def open_task_of(self, kind: Kind, subject: str | None = None) -> Task | None:
        task = self.tasks.get(key_of(kind.name, subject))
        return task if task and task.closed_at is None else None

    @property
    def is_on_hold(self) -> bool:
        return any(task.rules.holds_hire for task in self.open_tasks.values())

    @property
    def holds_erasure(self) -> list[Task]:
        return [task for task in self.open_tasks.values() if task.rules.holds_erasure]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blocker(self) -> dict[str, str] | None:
        for key, task in self.open_tasks.items():
            if task.blocks:
                return {"task": key, "cause": task.cause, "owner": task.owner, "remedy": task.remedy}
        return None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Status:
        if self.cancelled_at:
            return Status.CANCELLED
        if self.blocker:
            return Status.BLOCKED
        return Status.COMPLETED if self.current_step is OnboardingStep.COMPLETED else Status.ACTIVE

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pending_signals(self) -> list[str]:
        """The signals that the hire is waiting for."""
        awaits = FLOW[self.current_step].awaits
        return [awaits] if awaits and not self.cancelled_at else []

    def has_started(self, today: date) -> bool:
        """Whether this is an employee by now, even if a laptop was never recorded."""
        if self.cancelled_at or not self.hire.corporate_email:
            return False
        return self.account.open_for is not None if self.is_on_hold else self.hire.start_date <= today

    def note(self, at: datetime, what: str, *, by: str = "dayone", **details: object) -> None:
        self.notes.append(
            {"at": at.isoformat(), "step": self.current_step.value, "what": what, "by": by, **details}
        )

    def move(self, step: OnboardingStep, at: datetime) -> None:
        if self.current_step.reached(step):
            raise ValueError(f"Steps never go backwards: {self.current_step} to {step}")
        self.current_step, self.step_since = step, at
        self.decision, self.model_failures = None, 0
        self.announce("hire.step_changed", at)

    def announce(self, kind: str, /, at: datetime, **more: str) -> None:
        data = {
            "hire_id": self.hire_id,
            "current_step": self.current_step.value,
            "status": self.status.value,
            **more,
        }
        self.outbox.append({"type": kind, "timestamp": at.isoformat(), "data": data})

    def open_task(
        self,
        kind: Kind,
        at: datetime,
        cause: str,
        remedy: str,
        *,
        subject: str | None = None,
        about: str | None = None,
        owner: Owner | None = None,
        blocks: bool | None = None,
        once: bool = False,
    ) -> None:
        """An open one stays if it is `about` the same. With `once`, so does one that a person has closed."""
        old = self.tasks.get(key_of(kind.name, subject))
        if old and old.about == about and (old.closed_at is None or (once and old.answered)):
            return
        if old:
            self.close_task(old, at, "Replaced by a newer one")
        task = Task(
            kind=kind.name,
            subject=subject,
            number=old.number + 1 if old else 1,
            about=about,
            owner=owner or kind.owner,
            cause=cause,
            remedy=remedy,
            blocks=kind.blocks if blocks is None else blocks,
            opened_at=at,
        )
        self.tasks[task.key] = task
        self.note(
            at, f"{'Blocked' if task.blocks else 'Task opened'}: {cause}", task=task.id, owner=task.owner
        )
        if task.blocks:
            self.announce("hire.blocked", at, task=task.id, kind=task.kind, owner=task.owner)

    def close_task(self, which: Task | Kind | None, at: datetime, reason: str, *, by: str = "dayone") -> None:
        task = self.open_task_of(which) if isinstance(which, Kind) else which
        if task and task.closed_at is None:
            task.closed_at = at
            self.note(at, f"Task closed: {reason}", by=by, task=task.id)
            if task.blocks and not self.blocker:
                self.announce("hire.unblocked", at, task=task.id, kind=task.kind)
