"""What the outside world tells a case. Each message is stored as one signal before anything acts on it."""

import re
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, PrivateAttr, ValidationError
from pydantic.alias_generators import to_snake

from dayone.durable.storage.records import Json, Signal
from dayone.errors import Invalid


class Outcome(StrEnum):
    """What came of a message."""

    APPLIED = "applied"
    PENDING = "pending"
    HELD = "held"
    DUPLICATE = "duplicate"
    IGNORED = "ignored"


def is_case_id(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9._-]{1,64}", text) is not None and text not in {".", ".."}


def _case_id(text: str) -> str:
    if not is_case_id(text):
        raise ValueError("must be 1 to 64 letters, digits, '.', '_' or '-'")
    return text


CaseId = Annotated[str, AfterValidator(_case_id)]


class Input(BaseModel):
    """A misspelt key is an error, and never a value that is quietly dropped."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True)

    @classmethod
    def parse(cls, body: bytes | Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate_json(body) if isinstance(body, bytes) else cls.model_validate(body)
        except ValidationError as error:
            raise Invalid.from_validation(error) from None


class _ClassName:
    def __get__(self, message: object, kind: type) -> str:
        return to_snake(kind.__name__)


class BaseMessage(Input):
    """A message that has its own name for the case's id. It gives `id_field`, and `case_id` as a property."""

    kind: ClassVar[str] = cast("str", _ClassName())  # It is stored: set it before you rename the class.
    id_field: ClassVar[str] = "case_id"
    discards_held: ClassVar[bool] = False  # For a case that never opened, it drops what is held.

    _sent_by: str = PrivateAttr()
    _received_at: datetime = PrivateAttr()

    if TYPE_CHECKING:

        @property
        def case_id(self) -> str: ...

    @property
    def is_urgent(self) -> bool:
        """Whether it may lead to an urgent job. A nudge then applies it ahead of other work."""
        return False

    @property
    def sent_by(self) -> str:
        return self._sent_by

    @property
    def received_at(self) -> datetime:
        return self._received_at

    def received(self, by: str, at: datetime) -> Self:
        """The runtime stamps what it applies. Stamp a message yourself to hand it to `apply` directly."""
        self._sent_by, self._received_at = by, at
        return self

    def payload(self) -> Json:
        return self.model_dump(mode="json", exclude={self.id_field})

    @classmethod
    def stored(cls, case_id: str, signal: Signal) -> Self:
        message = cls.model_validate(signal.payload | {cls.id_field: case_id}, by_name=True)
        return message.received(signal.sender, signal.received_at)


class Message(BaseMessage):
    case_id: CaseId


class Retry(Message):
    """Try failed work again, now. Every workflow takes it."""


class CloseTask(Message):
    """A person has done a task. Every workflow takes it."""

    kind = "task_closed"

    task: str
    reason: str
