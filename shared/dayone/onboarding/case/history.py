"""What reports need to know about a hire's past."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from dayone.onboarding.hire import Stored

Verdict = Literal["ready", "not_ready", "unknown"]


class FirstDay(Stored):
    day: date
    verdict: Verdict


class History(Stored):
    since: datetime | None = Field(default=None, description="Readiness before this is not known.")
    turns: list[datetime] = Field(
        default=[], description="When the hire became ready, ceased to be, and so on."
    )
    first_day: FirstDay | None = None
    waited: dict[str, int] = Field(default={}, description="Seconds at each step that is over.")
    is_left_out: bool = False
