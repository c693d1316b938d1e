"""A hire's details, and what the company file last said about their office and role."""

import unicodedata
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Hardware = Literal["ship", "pickup", "none"]
Employment = Literal["employee", "contractor", "intern", "temporary"]


def joined(given: str, family: str) -> str:
    """A full name. Chinese, Japanese and Korean have the family name first."""
    is_east_asian = all(unicodedata.east_asian_width(part[0]) == "W" for part in (given, family))
    return f"{family} {given}" if is_east_asian else f"{given} {family}"


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)  # A request that reads no case does not pay to build these.


class Hire(Stored):
    """The hire's details. They were checked at the door, so later rules never make them unreadable."""

    name: str
    email: str
    start_date: date
    given_name: str | None = None
    family_name: str | None = None
    preferred_name: str | None = None
    role: str | None = None
    department: str | None = None
    manager_name: str | None = None
    manager_email: str | None = None
    buddy_name: str | None = None
    buddy_email: str | None = None
    employment: Employment = "employee"
    office: str | None = None
    country: str | None = None
    timezone: str | None = None
    language: str | None = None
    hardware: Hardware = "ship"
    login: str | None = None
    corporate_email: str | None = None

    @property
    def greeting_name(self) -> str:
        """A first word is not a first name everywhere, so the full name stands in for a preferred one."""
        return self.preferred_name or self.name

    @property
    def manager_key(self) -> str | None:
        """Whoever signs in with this address sees the hire."""
        return self.manager_email and self.manager_email.casefold()

    def is_someone_else(self, email: str | None) -> bool:
        return email is not None and email.casefold() != self.email.casefold()

    def part_of(self, email: str) -> Literal["manager", "buddy"] | None:
        if not self.is_someone_else(email):
            return None
        if email.casefold() == self.manager_key:
            return "manager"
        return "buddy" if email.casefold() == (self.buddy_email or "").casefold() else None

    def changed(self, fields: dict[str, Any]) -> "Hire":
        """A field that is null goes back to its default."""
        merged = self.model_dump() | fields
        return Hire.model_validate({field: value for field, value in merged.items() if value is not None})

    def differences(self, other: "Hire") -> set[str]:
        return {field for field, value in self if getattr(other, field) != value}


class KeptOffice(Stored):
    """`found_by` is the part of the hire's details that led to this office."""

    key: str
    found_by: list[str | None]
    entry: dict[str, Any]


class KeptRole(Stored):
    """`title` is the job title that led to this role. `key` is `None` for the default role's access."""

    key: str | None
    title: str | None
    employment: Employment = "employee"
    groups: list[str]
    optional_groups: list[str]
    privileged_groups: list[str]
    laptops: list[str]

    @property
    def choices(self) -> list[str]:
        return self.laptops or ["none"]
