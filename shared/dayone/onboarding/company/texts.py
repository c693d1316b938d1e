"""The kinds of text in a company file."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints

from dayone.onboarding.fields import Language, Line

_Long = Annotated[str, StringConstraints(min_length=1, max_length=50_000, pattern=r"^[^\x00]*$")]
_Lines = Annotated[dict[Language, Line], Field(min_length=1)]
_Longs = Annotated[dict[Language, _Long], Field(min_length=1)]


def _for_everyone(value: object) -> object:
    return {"en": value} if isinstance(value, str) else value


# One text for everyone, or one for each language. The first stands in for a missing language.
Translated = Annotated[_Lines, BeforeValidator(_for_everyone, json_schema_input_type=str | dict[str, str])]
LongText = Annotated[_Longs, BeforeValidator(_for_everyone, json_schema_input_type=str | dict[str, str])]
Url = Annotated[str, StringConstraints(pattern=r"^https://[^\s<>\"]+$")]
Key = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,47}$")]


def translate(text: dict[str, str], language: str) -> str:
    return text.get(language) or next(iter(text.values()))
