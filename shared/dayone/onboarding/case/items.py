"""What a case keeps about each of the company's own tasks."""

from datetime import date, datetime
from typing import Literal, NamedTuple

from pydantic import Field

from dayone.durable import Json
from dayone.onboarding.company.process import Held
from dayone.onboarding.hire import Stored

# People Ops can let a hire go on after a failure ("waived"). "lapsed" came after its time, and was not asked.
Result = Literal["done", "failed", "skipped", "waived", "lapsed"]


class Told(Stored):
    """The last mail to a task's owner."""

    owner: str
    to: str
    due: date
    at: datetime
    reminders: int = 0
    is_refused: bool = False


class Item(Stored):
    """Until it has a `result`, it follows the company file and the start date."""

    title: str
    owner: str
    due: date
    blocks: Held | None = None
    is_for_day_one: bool = False
    is_wanted: bool = Field(default=False, description="It applies to the hire.")
    is_late: bool = False

    added: Json | None = Field(default=None, description="The task itself, if staff added it for this hire.")
    assignee: str | None = None

    result: Result | None = None
    reason: str | None = None
    failure: str | None = Field(default=None, description="The reason given for the last one.")
    at: datetime | None = None
    by: str | None = None

    told: Told | None = None
    escalated: str | None = Field(default=None, description="A digest of what it was for.")
    withdraw: list[str] = Field(default=[], description="Who was asked, and must hear that it is off.")
    turn: int = Field(default=0, description="Rises when it is taken from whoever was asked.")

    @property
    def is_refused(self) -> bool:
        return self.told is not None and self.told.is_refused

    @property
    def is_pending(self) -> bool:
        return self.is_wanted and self.result in {None, "failed"}


class Lack(NamedTuple):
    """Something that keeps a hire from being ready, and whose it is."""

    what: str
    owner: str
    is_private: bool = False

    @property
    def for_the_manager(self) -> "Lack":
        return self._replace(what="A task") if self.is_private else self
