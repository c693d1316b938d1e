"""The kinds of text in a company file."""

from datetime import time
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationInfo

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


def languages(language: str) -> list[str]:
    """Those to try for a reader, the best first."""
    return [language, *(["nb"] if language in {"nn", "no"} else []), "en"]


def translate(text: dict[str, T], language: str) -> T:
    return next((text[one] for one in languages(language) if one in text), None) or next(iter(text.values()))


def beside(given: object, info: ValidationInfo, kind: str) -> Path:
    if not isinstance(given, str) or Path(given).is_absolute():
        raise ValueError(f"must be the path of {kind}, relative to the company file")
    path = Path(info.context or ".") / given
    if not path.is_file():
        raise ValueError(f"{given} is not a file: give its path relative to the company file")
    return path
