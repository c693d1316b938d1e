"""What a preview is made of. The command and the console lay out the same texts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.company.teams import HIRE, called


@dataclass(frozen=True)
class Block:
    title: str | None
    facts: list[tuple[str, str]] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


def block(title: str | None, facts: Mapping[str, str | None]) -> Block:
    """Empty facts are left out."""
    return Block(title, [(label, text) for label, text in facts.items() if text])


def who(case: Case, company: Company, owner: str) -> str:
    part, name = called(owner), case.contact(owner, company).name
    return part if owner == HIRE or name == part else f"{part} ({name})"


def day(value: date) -> str:
    return f"{value:%a %F}"


def moment(case: Case, company: Company, value: datetime) -> str:
    """In the hire's time zone."""
    local = value.astimezone(case.place(company).zone)
    return f"{day(local)} {local:%H:%M}"
