"""The kinds of text in a company file."""

from datetime import time
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from dayone.onboarding.fields import Language, Line

T = TypeVar("T")
_Long = Annotated[str, StringConstraints(min_length=1, max_length=50_000, pattern=r"^[^\x00]*$")]
_Lines = Annotated[dict[Language, Line], Field(min_length=1)]
_Longs = Annotated[dict[Language, _Long], Field(min_length=1)]


def _for_everyone(value: object) -> object:
    return {"en": value} if isinstance(value, str) else value


def _as_written(value: object) -> object:
    return str(value) if isinstance(value, int | float) else value  # A bare number is no count of seconds.


def _without_a_zone(moment: time) -> time:
    if moment.tzinfo:
        raise ValueError('must be a local time without an offset, such as "09:00"')
    return moment


# One text for everyone, or one for each language. English, or else the first, stands in for a missing one.
Translated = Annotated[_Lines, BeforeValidator(_for_everyone, json_schema_input_type=str | dict[str, str])]
LongText = Annotated[_Longs, BeforeValidator(_for_everyone, json_schema_input_type=str | dict[str, str])]
Url = Annotated[str, StringConstraints(pattern=r"^https://[^\s<>\"]+$")]
LocalTime = Annotated[time, BeforeValidator(_as_written), AfterValidator(_without_a_zone)]
Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,47}$")]


def translate(text: dict[str, T], language: str) -> T:
    return text.get(language) or text.get("en") or next(iter(text.values()))
