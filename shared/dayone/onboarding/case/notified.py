"""What the people around a hire have been told, so that they hear when it stops being true."""

from datetime import date, datetime
from typing import NamedTuple

from pydantic import Field

from dayone.onboarding.hire import Hire, Stored


class Event(Stored):
    """One entry in a calendar."""

    uid: str
    start: datetime
    end: datetime
    title: str
    description: str = ""
    location: str | None = None
    link: str | None = None


class Invitation(Stored):
    """It is noted before it is sent, so one that may have gone out can always be withdrawn."""

    to: str
    is_for_the_hire: bool = False
    event: Event
    sequence: int = 0
    is_off: bool = False


class Note(Stored):
    """From a manager or buddy, who does not get the hire's own address."""

    writer: str
    text: str
    at: datetime


class Asked(Stored):
    """A question that the hire has passed on to a team."""

    number: int
    text: str
    team: str
    at: datetime
    link_epoch: int
    reply: str | None = None


class Expected(NamedTuple):
    """In the hire's own details, so that an edit of the company file is no news."""

    start_date: date
    office: str | None
    country: str | None

    @classmethod
    def of(cls, hire: Hire) -> "Expected":
        return cls(hire.start_date, hire.office, None if hire.office else hire.country)


class Notified(Stored):
    hire_knows: date | None = Field(default=None, description="The start date that the hire last heard.")
    day_one: Event | None = Field(default=None, description="As it is in the hire's calendar.")
    managers: dict[str, Expected] = Field(default={}, description="Who expects the hire, by address.")
    lacks_link: bool = Field(default=False, description="A remote first day has nowhere to meet.")
    invitations: dict[str, Invitation] = {}
    invited_by_hand_for: date | None = Field(default=None, description="A plan went out without invitations.")
    withdraws_invitation: bool = Field(default=False, description="Staff's choice for a cancelled candidate.")
    notes: list[Note] = Field(default=[], description="Those that are still to be sent.")
    questions: list[Asked] = []
    noted_at: list[datetime] = Field(default=[], description="When the latest ones came.")
