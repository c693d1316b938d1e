"""The fields of a task, and the check of their answers."""

import re
from collections.abc import Mapping
from email.utils import parseaddr
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from dayone.durable import Input, Json
from dayone.errors import Invalid
from dayone.onboarding.company.texts import Key, Translated
from dayone.onboarding.fields import Email, IsoDate, Line, lines

FieldType = Literal["text", "long_text", "choice", "date", "yes_no", "phone", "address", "person"]


class FormField(Input):
    key: Key
    label: Translated
    type: FieldType = "text"
    required: bool = True
    options: list[Line] = Field(default=[], max_length=100, description='For the type "choice".')

    @model_validator(mode="after")
    def _only_a_choice_has_options(self) -> Self:
        if bool(self.options) != (self.type == "choice"):
            raise ValueError('options must be given for the type "choice", and for no other')
        return self

    def checked(self, answer: object) -> Any:
        """The answer as it is stored."""
        adapter = _adapter(self.type)
        answer = adapter.dump_python(adapter.validate_python(answer), mode="json", exclude_none=True)
        if not self.options:
            return answer
        if chosen := next((one for one in self.options if one.casefold() == str(answer).casefold()), None):
            return chosen
        raise ValueError(f"must be one of {', '.join(self.options)}")


def _phone(text: str) -> str:
    if not re.fullmatch(r"\+?[0-9 ()./-]+", text) or not 6 <= sum(map(str.isdigit, text)) <= 15:
        raise ValueError("must be a phone number, such as +47 22 12 34 56")
    return text


class _Person(Input):
    name: Line | None = None
    email: Email


def _named(value: object) -> object:
    """One line does too: an address, or "Name <address>"."""
    if not isinstance(value, str):
        return value
    name, email = parseaddr(value)
    return {"name": name or None, "email": email}


_TYPES: dict[FieldType, Any] = {
    "text": Line,
    "long_text": Annotated[str, StringConstraints(max_length=4000), AfterValidator(lines)],
    "choice": Line,
    "date": IsoDate,
    "yes_no": bool,
    "phone": Annotated[Line, AfterValidator(_phone)],
    "address": Annotated[str, StringConstraints(max_length=500), AfterValidator(lines)],
    "person": Annotated[_Person, BeforeValidator(_named)],
}


@cache
def _adapter(kind: FieldType) -> TypeAdapter[Any]:
    return TypeAdapter(_TYPES[kind])


def checked(fields: list[FormField], answers: Mapping[str, object]) -> Json:
    """Every problem is named at once, and no answer is repeated in one. A blank is no answer."""
    known, found = [field.key for field in fields], {}
    cause = f"is not a field of this task, which has {', '.join(known) or 'none'}"
    problems = {f"answers.{key[:48]}": cause for key in list(answers)[:50] if key not in known}
    for field in fields:
        answer, name = answers.get(field.key), f"answers.{field.key}"
        answer = answer.strip() if isinstance(answer, str) else answer
        try:
            if answer is not None and answer != "":
                found[field.key] = field.checked(answer)
            elif field.required:
                problems[name] = "is required"
        except ValidationError as error:
            part, cause = next(iter(Invalid.from_validation(error, whole="").problems.items()))
            problems[name] = f"{part} {cause}".strip()
        except ValueError as error:
            problems[name] = str(error)
    if problems:
        raise Invalid(problems)
    return found


def as_text(answer: object, yes: str = "Yes", no: str = "No") -> str:
    if isinstance(answer, dict):
        return ", ".join(answer.values())
    return (yes if answer else no) if isinstance(answer, bool) else str(answer)
