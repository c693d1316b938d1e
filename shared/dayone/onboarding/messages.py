"""What the outside world can tell Dayone about a hire. Each message becomes one signal."""

import hashlib
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    AwareDatetime,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    field_validator,
    model_validator,
)

from dayone.durable import BaseMessage, CaseId, Json, digest
from dayone.onboarding.case.parts import Signature
from dayone.onboarding.company.process import Days
from dayone.onboarding.fields import (
    Country,
    Email,
    IsoDate,
    Language,
    LatinName,
    Line,
    Login,
    Timezone,
    lines,
)
from dayone.onboarding.hire import Employment, Hardware, Hire
from dayone.onboarding.naming import joined

# `session_id` and `user_id` are what the bodies of Google's onboarding sample use.
_ID = AliasChoices("hire_id", "session_id")
_Lines = Annotated[str, StringConstraints(min_length=1, max_length=2000), AfterValidator(lines)]
NAME_PARTS = ("given_name", "family_name")


class Message(BaseMessage):
    id_field = "hire_id"

    hire_id: CaseId = Field(validation_alias=_ID)
    user_id: Line | None = Field(default=None, exclude=True, description="Accepted and ignored.")

    @property
    def case_id(self) -> str:
        return self.hire_id

    def payload(self) -> Json:
        return self.model_dump(mode="json", exclude={"hire_id"}, exclude_none=True)


class HireFields(Message):
    """The optional fields of a hire."""

    given_name: Line | None = None
    family_name: Line | None = None
    latin_name: LatinName | None = Field(default=None, description="The login is made from it, if given.")
    preferred_name: Line | None = None
    role: Line | None = None
    department: Line | None = None
    manager_name: Line | None = None
    manager_email: Email | None = None
    buddy_name: Line | None = None
    buddy_email: Email | None = None
    employment: Employment | None = None
    office: Line | None = None
    country: Country | None = None
    timezone: Timezone | None = None
    language: Language | None = None
    hardware: Hardware | None = None
    login: Login | None = Field(default=None, description="The part of the work address before the @.")
    start_date_confirmed: StrictBool | None = Field(
        default=None, description="A person has checked the start date, however far off it is."
    )

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_absent(cls, value: object) -> object:
        return None if isinstance(value, str) and not value.strip() else value


def _name_or_its_parts(schema: dict[str, Any]) -> None:
    schema["required"].remove("name")
    schema["anyOf"] = [{"required": ["name"]}, {"required": list(NAME_PARTS)}]


class HireCreated(HireFields):
    """A new hire."""

    kind = "hire_created"
    model_config = ConfigDict(json_schema_extra=_name_or_its_parts)

    hire_id: CaseId | None = Field(default=None, validation_alias=_ID)  # type: ignore[assignment]
    name: Line
    email: Email = Field(description="The hire's personal address.")
    start_date: IsoDate

    @model_validator(mode="before")
    @classmethod
    def _parts_make_a_name(cls, body: Any) -> Any:
        if not isinstance(body, dict) or str(body.get("name") or "").strip():
            return body
        parts = map(body.get, NAME_PARTS)
        texts = [part.strip() for part in parts if isinstance(part, str) and part.strip()]
        return body | {"name": joined(*texts)} if len(texts) == 2 else body

    @property
    def case_id(self) -> str:
        return self.hire_id or generated_id(self.email, self.start_date.isoformat())

    @property
    def hire(self) -> Hire:
        return Hire.model_validate(self.payload())

    def repeats(self, first_details: str) -> bool:
        """Whether it has this digest. Its source may have begun to pass the parts of the name since."""
        given = self.payload()
        without = {field: value for field, value in given.items() if field not in NAME_PARTS}
        return first_details in {digest(given), digest(without)}


class FromRecruiting(HireCreated):
    """The same signal from a sender who cannot correct it, so an unknown office is a task and no error."""

    unread_employment: Line | None = None  # The sender's words for it, if they are not understood.


def generated_id(email: str, start_date: str, *more: str) -> str:
    """The same offer always gets the same id, so that its repeats meet in one inbox."""
    return "h-" + hashlib.sha256(" ".join([email.casefold(), start_date, *more]).encode()).hexdigest()[:16]


class DocumentSigned(Message):
    """The hire has signed everything in the welcome packet, or `status` gives other news of it."""

    kind = "document_signed"

    status: Literal["signed", "sent", "declined", "expired", "bounced"] = "signed"
    envelope_id: Line | None = None
    document: Line | None = Field(default=None, description="The title or key of one asked for later.")
    reason: Line | None = None


class ByLink(Message):
    """It may come from the hire in the portal. It then counts only if the link is still good when applied."""

    link_epoch: int | None = None


class SignatureNews(DocumentSigned, ByLink):
    """The same signal, with what only the portal or a signing service can add.

    That is the evidence of a signature, or the key on an envelope that Dayone sent.
    """

    signature: Signature | None = None
    packet: Line | None = None


class HardwareDelivered(Message):
    """The laptop has reached the hire, or `status` gives other news of it."""

    kind = "hardware_delivered"

    status: Literal["delivered", "shipped", "lost", "returned"] = "delivered"
    tracking_id: Line | None = None
    reinstate: StrictBool = Field(default=False, description="Count this number even if it was replaced.")
    reason: Line | None = None


class ParcelNews(HardwareDelivered, ByLink):
    """The same signal, with what only the portal or a carrier can add. A carrier's `hire_id` is an alias."""

    detail: Line | None = None
    estimate: IsoDate | None = None


def tracker_alias(tracker_id: str) -> str:
    return "tracker." + hashlib.sha256(tracker_id.encode()).hexdigest()[:32]


def plain_code(tracking_id: str) -> str:
    """A tracking code as carriers write it."""
    return "".join(tracking_id.split()).upper()


CODE_PERIOD = timedelta(days=30)


def code_alias(tracking_id: str, at: datetime) -> str:
    """Carriers reuse codes and an alias is never reassigned, so this one holds for one period only."""
    return tracker_alias(f"{plain_code(tracking_id)} {at.timestamp() // CODE_PERIOD.total_seconds():.0f}")


class HireChanged(HireFields):
    """New details, or a cancellation. A field that is absent stays, and one that is null is cleared."""

    kind = "hire_changed"

    name: Line | None = None
    email: Email | None = None
    start_date: IsoDate | None = None
    cancelled: StrictBool = False
    withdraw_invitation: StrictBool = Field(
        default=False, description="With `cancelled`: take the first week out of the candidate's calendar."
    )
    reason: Line | None = None
    changed_at: AwareDatetime | None = Field(
        default=None, description="Puts changes that arrive late in order."
    )

    @property
    def is_urgent(self) -> bool:
        """Either may open or shut an account."""
        return self.cancelled or self.start_date is not None

    @model_validator(mode="before")
    @classmethod
    def _a_cancellation_is_never_refused(cls, body: Any) -> Any:
        if not isinstance(body, dict) or body.get("cancelled") is not True:
            return body
        kept = {key: value for key, value in body.items() if key in {"hire_id", "session_id", "cancelled"}}
        kept |= {"withdraw_invitation": True} if body.get("withdraw_invitation") in (True, "true") else {}
        reason = "".join(c if c.isprintable() else " " for c in str(body.get("reason") or "")[:200])
        return kept | ({"reason": reason} if reason.strip() else {})

    @field_validator("name", "email", "start_date")
    @classmethod
    def _stays(cls, value: object) -> object:
        if value is None:
            raise ValueError("cannot be cleared")
        return value

    def payload(self) -> Json:
        return self.model_dump(mode="json", exclude={"hire_id"}, exclude_unset=True)

    @property
    def details(self) -> Json:
        return {field: value for field, value in self.payload().items() if field in Hire.model_fields}

    def without(self, field: str) -> Self:
        rest = {key: value for key, value in self.payload().items() if key != field}
        return self.parse(rest | {"hire_id": self.hire_id}).received(self.sent_by, self.received_at)


class Resend(Message):
    """Send the welcome packet anew. It replaces the earlier envelope."""

    kind = "resend"


class HireIncomplete(Message):
    """A recruiting system's hire who cannot be added. It is held, and so People Ops hears of it."""

    kind = "hire_incomplete"

    cause: str


class RenewLink(ByLink):
    """Mail a fresh link to the hire's own address."""

    kind = "renew_link"


class HireReport(ByLink):
    """The hire says that something is wrong, or spells their name in Latin letters."""

    kind = "hire_report"

    about: Literal["laptop_missing", "laptop_broken", "name", "spelling"]
    detail: Line | None = None


class HireAsked(ByLink):
    """The hire passes a question on to a team."""

    kind = "hire_asked"

    team: Literal["people_ops", "it"]
    text: Annotated[str, StringConstraints(min_length=1, max_length=1000), AfterValidator(lines)]


class NoteToHire(Message):
    """The manager or buddy, by their address, writes to the hire."""

    kind = "note_to_hire"

    writer: Email
    text: _Lines


class Erase(Message):
    """Remove all that is stored about a hire, cancelling first if they have not started."""

    kind = "erase"
    discards_held = True


class Retry(Message):
    """Try failed work again, now."""

    kind = "retry"


class TaskClosed(Message):
    """A person has done a task."""

    kind = "task_closed"

    task: Line
    reason: _Lines = Field(description="One line. For a hire's question it is the reply, and may be several.")
    corporate_email: Email | None = None
    approved: bool | None = None
    groups: list[Line] | None = Field(default=None, description="Of those proposed; all, if absent.")


class TaskDone(Message):
    """One of the company's own tasks is done, or has failed. Other answers correct the earlier ones."""

    kind = "task_done"

    task: Line = Field(description="Its key in the company file.")
    result: Literal["done", "failed"] = "done"
    reason: Line | None = None
    answers: dict[str, Any] | None = Field(default=None, description="By the keys of the task's fields.")


class TaskNews(TaskDone, ByLink):
    """The same signal, which may come from the hire in the portal."""


class TaskChanged(Message):
    """Staff change the tasks of one hire."""

    kind = "task_changed"

    action: Literal["add", "reassign", "skip", "reopen"]
    reason: Line
    task: Line | None = None
    title: Line | None = None
    owner: Line | None = Field(default=None, description="As in the company file, or a person's address.")
    due: Days | None = None


PUBLIC: list[type[Message]] = [HireCreated, HireChanged, DocumentSigned, HardwareDelivered, TaskDone]
_BY_STAFF: list[type[Message]] = [Resend, Erase, Retry, TaskClosed, TaskChanged]
BY_KIND = {one.kind: one for one in (*PUBLIC, *_BY_STAFF)}
# How each kind is read back from the inbox.
STORED: list[type[Message]] = [
    FromRecruiting,
    HireChanged,
    SignatureNews,
    ParcelNews,
    TaskNews,
    RenewLink,
    HireReport,
    HireAsked,
    NoteToHire,
    HireIncomplete,
    *_BY_STAFF,
]
