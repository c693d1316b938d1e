"""Conditions: which hires a document, a task or a meeting is for."""

from typing import Annotated, NamedTuple

from pydantic import Field

from dayone.durable import Input
from dayone.onboarding.fields import Country, Line
from dayone.onboarding.hire import Employment, Hardware

_SOME = Field(min_length=1)


class Traits(NamedTuple):
    """What conditions can ask about a hire. The office and the role are keys of the company file."""

    country: str
    office: str | None
    role: str
    employment: Employment
    hardware: Hardware


class When(Input):
    """Each key lists the allowed values, and all keys must match."""

    country: Annotated[list[Country], _SOME] | None = None
    office: Annotated[list[Line], _SOME] | None = None
    role: Annotated[list[Line], _SOME] | None = None
    employment: Annotated[list[Employment], _SOME] | None = None
    hardware: Annotated[list[Hardware], _SOME] | None = None


class Conditional(Input):
    when: When | None = Field(default=None, description="Who it is for. Without it, everyone.")

    def is_for(self, traits: Traits) -> bool:
        return self.when is None or all(
            allowed is None or getattr(traits, key) in allowed for key, allowed in vars(self.when).items()
        )
