"""The agenda."""

from pydantic import Field

from dayone.onboarding.company.texts import LocalTime, Translated, Url
from dayone.onboarding.company.when import Conditional
from dayone.onboarding.fields import Line


class Meeting(Conditional):
    """One entry of `agenda`."""

    day: int = Field(default=0, ge=0, le=4, description="In working days from the start date, which is 0.")
    at: LocalTime = Field(description="In the office's time zone, or a remote hire's own.")
    minutes: int = Field(ge=5, le=480)
    title: Translated
    host: str | None = Field(default=None, description='A team\'s key, "manager" or "buddy".')
    room: Line | None = None
    link: Url | None = Field(default=None, description="Where to join it online.")
    invite: bool = Field(default=True, description="Whether the host gets a calendar invitation.")
