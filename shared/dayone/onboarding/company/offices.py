"""Offices, and where a hire works."""

from dataclasses import dataclass, replace
from datetime import time
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from dayone.durable import Input
from dayone.onboarding.company.teams import Contact
from dayone.onboarding.company.texts import LocalTime
from dayone.onboarding.company.working_time import WorkingTime, has_subdivision
from dayone.onboarding.fields import Country, Language, Line, Timezone, zones_of
from dayone.onboarding.hire import Hire, KeptOffice

if TYPE_CHECKING:
    from dayone.onboarding.company import Company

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


def locate(company: "Company", hire: Hire, kept: KeptOffice | None) -> Place:
    if hire.office and company.is_remote(hire.office):
        hire = hire.model_copy(update={"country": hire.country or _only_country(company, hire.timezone)})
    found_by = [hire.office] if hire.office else [hire.country, hire.timezone]
    kept = kept if kept and kept.found_by == found_by else None
    still = kept and (company.office_named(kept.key) or company.office_named(kept.entry["name"]))
    if hire.office:
        key = company.office_named(hire.office) or still
    else:
        key = (nearest(company, hire) or still) if still or not kept else None
    if key:
        kept = KeptOffice(key=key, found_by=found_by, entry=company.offices[key].entry)
    office = company.offices[key] if key else Office.model_validate(kept.entry) if kept else None
    is_unknown = (
        hire.office is not None and office is None and not (company.is_remote(hire.office) and hire.country)
    )
    near = nearest(company, hire) if hire.office and office is None else None
    local = company.offices[near] if near else office
    usual = local or company.offices[company.default_office]
    country = hire.country or usual.country
    zone = ZoneInfo(hire.timezone or (local.timezone if local else zones_of(country)[0]))
    hours = replace(usual.hours, zone=zone, country=country, subdivision=local.subdivision if local else None)
    language = hire.language or usual.language
    return Place(office, country, zone, language, hours, kept, bool(kept and not key), is_unknown)


def nearest(company: "Company", hire: Hire) -> str | None:
    keys = [
        key
        for key in (company.default_office, *company.offices)
        if hire.country in {None, company.offices[key].country}
    ]
    return max(keys, key=lambda key: company.offices[key].timezone == hire.timezone, default=None)


def _only_country(company: "Company", timezone: str | None) -> str | None:
    """Where a remote hire who gives no country must be."""
    from babel.core import get_global

    countries = {office.country for office in company.offices.values()}
    if timezone:
        return get_global("zone_territories").get(timezone)
    return countries.pop() if len(countries) == 1 else None
