"""A hire's details, and what the company file last said about their office and role."""

from collections.abc import Collection
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from dayone.onboarding import naming

Hardware = Literal["ship", "pickup", "none"]
Employment = Literal["employee", "contractor", "intern", "temporary"]


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)  # A request that reads no case does not pay to build these.


class Hire(Stored):
    """The hire's details. They were checked at the door, so later rules never make them unreadable."""

    name: str
    email: str
    start_date: date
    given_name: str | None = None
    family_name: str | None = None
    latin_name: str | None = None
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
        return self.preferred_name or naming.spoken(self.name)

    @property
    def name_parts(self) -> tuple[str, str]:
        return naming.split(self.name, self.given_name, self.family_name)

    @property
    def needs_spelling(self) -> bool:
        """Whether no login can be made until a person gives the name in Latin letters."""
        is_settled = self.corporate_email or self.login or self.latin_name
        return not is_settled and naming.is_doubtful(self.name) and self._has_doubtful_parts

    @property
    def _has_doubtful_parts(self) -> bool:
        return naming.is_doubtful(f"{self.given_name or self.name} {self.family_name or self.name}")

    @property
    def login_parts(self) -> tuple[str, str]:
        if self.latin_name or self._has_doubtful_parts:
            return naming.split(self.latin_name or self.name, None, None)
        return self.name_parts

    @property
    def has_another_login(self) -> bool:
        """Whether the account exists, and not as `login` says."""
        made = (self.corporate_email or "").partition("@")[0].lower()
        return bool(made and self.login and made != self.login)

    @property
    def manager_key(self) -> str | None:
        """Whoever signs in with this address sees the hire."""
        return self.manager_email and self.manager_email.casefold()

    @property
    def manager_address(self) -> str | None:
        """`None` also if it is the hire's own, since nobody is their own manager."""
        return self.manager_email if self.is_someone_else(self.manager_email) else None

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
        merged = self.model_dump() | self._following(fields) | fields
        return Hire.model_validate({field: value for field, value in merged.items() if value is not None})

    def _following(self, fields: dict[str, Any]) -> dict[str, str | None]:
        """A name that was made of its parts follows them, and what described an earlier name goes."""
        old = {"given_name": self.given_name, "family_name": self.family_name}
        given, family = (fields.get(field, part) for field, part in old.items())
        name = fields.get("name", self.name)
        if "name" not in fields and given and family:
            if name == f"{self.given_name} {self.family_name}":
                name = f"{given} {family}"
            elif name == f"{self.family_name} {self.given_name}":
                name = f"{family} {given}"
        if name == self.name:
            return {}
        has_a_part = bool(old.keys() & fields.keys())
        stale = [field for field, part in old.items() if not has_a_part or f" {part} " not in f" {name} "]
        return {"name": name, **dict.fromkeys([*stale, "latin_name"])}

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

    def among(self, groups: Collection[str]) -> list[str]:
        """Its own groups, optional or not, that are among these."""
        return [group for group in (*self.groups, *self.optional_groups) if group in groups]
