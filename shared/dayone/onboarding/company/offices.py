"""Offices, and where a hire works."""

from dataclasses import dataclass
from datetime import time
from functools import cached_property
from typing import Any, Self
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from dayone.durable import Input
from dayone.onboarding.company.teams import Contact
from dayone.onboarding.company.texts import LocalTime
from dayone.onboarding.company.working_time import WorkingTime, has_subdivision
from dayone.onboarding.fields import Country, Language, Line, Timezone
from dayone.onboarding.hire import KeptOffice

REMOTE = "remote"  # In place of an office's key.


class Office(Input):
    name: Line
    address: Line
    country: Country
    timezone: Timezone
    language: Language = "en"
    subdivision: str | None = None
    opens: LocalTime = time(9)
    closes: LocalTime = time(17)
    teams: dict[str, Contact] = Field(default={}, description="Who stands for a team at this office.")

    @model_validator(mode="after")
    def _has_working_hours(self) -> Self:
        if self.opens >= self.closes:
            raise ValueError("opens must be before closes")
        if self.subdivision and not has_subdivision(self.country, self.subdivision):
            raise ValueError(f"subdivision is not a known part of {self.country}")
        return self

    @cached_property
    def entry(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"teams"})

    @property
    def hours(self) -> WorkingTime:
        return WorkingTime(ZoneInfo(self.timezone), self.country, self.subdivision, self.opens, self.closes)


@dataclass(frozen=True)
class Place:
    """Where a hire works. `office` is `None` for a remote hire, and while `is_unknown`."""

    office: Office | None
    country: str
    zone: ZoneInfo
    language: str
    hours: WorkingTime
    kept: KeptOffice | None = None
    is_kept: bool = False  # The company file no longer has the office.
    is_unknown: bool = False  # The hire names an office that it never had.

    @property
    def key(self) -> str | None:
        return self.kept.key if self.kept else None

    @property
    def is_remote(self) -> bool:
        return self.office is None and not self.is_unknown

    @property
    def meeting_zone(self) -> ZoneInfo:
        """Someone who comes to an office meets by its clock, wherever they live."""
        return ZoneInfo(self.office.timezone) if self.office else self.zone
