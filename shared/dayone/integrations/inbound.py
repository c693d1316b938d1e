"""What a module must offer to receive a vendor's events."""

import hmac
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from dayone.errors import NotAuthentic
from dayone.onboarding.messages import Message
from dayone.settings import Settings


@dataclass(frozen=True)
class Event:
    message: Message
    delivery_id: str  # The same when the vendor sends the event again.
    only_if_known: bool = False  # Drop it if it names no hire: the vendor also reports on other things.


class Adapter(Protocol):
    REPLY: str
    IN_A_HURRY: bool

    async def receive(self, headers: Mapping[str, str], body: bytes, settings: Settings) -> Event | None:
        """Header names are in lower case. `None` is an authentic event that means nothing here."""


def secret(settings: Settings, field: str) -> str:
    """Without its secret, a vendor's function refuses everything."""
    value: str | None = getattr(settings, field)
    if value is None:
        raise NotAuthentic(f"No event is accepted, since {settings.variable(field)} is not set")
    return value


def require_match(expected: str, given: Iterable[str], where: str) -> None:
    if not any(hmac.compare_digest(expected.encode(), one.encode(errors="replace")) for one in given):
        raise NotAuthentic(f"{where}: does not prove the sender")
