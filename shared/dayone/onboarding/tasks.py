"""Tasks for people, and the kinds that there are."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from dayone.onboarding.hire import Stored

Team = Literal["people_ops", "it"]
Owner = Literal[Team, "manager"]


@dataclass(frozen=True)
class Kind:
    name: str
    owner: Owner
    blocks: bool = False
    asks: Literal["yes_or_no", "address", "groups"] | None = None
    holds_hire: bool = False  # Nothing is sent to the hire, and no account is made or switched.
    holds_erasure: bool = False


CREATE_ACCOUNT = Kind("create-account", "it", blocks=True, asks="address")
REUSE_ACCOUNT = Kind("reuse-account", "it", blocks=True, asks="yes_or_no")
ACCOUNT_GONE = Kind("account-gone", "it", blocks=True)
OLD_ACCOUNT = Kind("old-account", "it")
SWITCH_ACCOUNT = Kind("activation", "it", holds_erasure=True)
UPDATE_ACCOUNT = Kind("account", "it")
APPROVE = Kind("approve", "it", asks="yes_or_no")
OPTIONAL_GROUPS = Kind("optional-groups", "manager", asks="groups")
RESET_PASSWORD = Kind("reset-password", "it", holds_erasure=True)
START_DATE = Kind("start-date", "people_ops", blocks=True, holds_hire=True)
REHIRE = Kind("rehire", "people_ops", blocks=True, asks="yes_or_no", holds_hire=True)
SHARED_ADDRESS = Kind("shared-address", "people_ops", blocks=True, holds_hire=True)
ADDRESS_TAKEN = Kind("address-taken", "people_ops")
UNKNOWN_ROLE = Kind("unknown-role", "people_ops")
UNKNOWN_OFFICE = Kind("unknown-office", "people_ops")
NOT_STARTED = Kind("not-started", "people_ops")
DETAILS = Kind("details", "people_ops")
SENT_AGAIN = Kind("sent-again", "people_ops")
WHO_SIGNED = Kind("who-signed", "people_ops")
SIGNATURE = Kind("signature", "people_ops", blocks=True)
REPLACED = Kind("replaced", "people_ops")
PARCEL = Kind("parcel", "it", blocks=True)
LATE_LAPTOP = Kind("late-laptop", "it")
RETURN_LAPTOP = Kind("return-laptop", "it", holds_erasure=True)
SET_ASIDE = Kind("set-aside", "people_ops")
FAILED = Kind("failed", "people_ops", blocks=True)

KINDS = {kind.name: kind for kind in list(globals().values()) if isinstance(kind, Kind)}


def key_of(kind: str, subject: str | None) -> str:
    return f"{kind}:{subject}" if subject else kind


class Task(Stored):
    """Something that only a person can do. `about` is the facts that it was opened for."""

    kind: str
    subject: str | None = None
    number: int = 1
    about: str | None = None
    owner: Owner
    cause: str
    remedy: str
    blocks: bool
    opened_at: datetime
    closed_at: datetime | None = None
    answered: bool = False

    @property
    def key(self) -> str:
        return key_of(self.kind, self.subject)

    @property
    def id(self) -> str:
        """No other task of the hire has it, so an old mail or page cannot close a newer task."""
        return self.key if self.number == 1 else f"{self.key}/{self.number}"

    @property
    def rules(self) -> Kind:
        return KINDS[self.kind]

    @property
    def asks(self) -> str | None:
        return "address" if self.key == "failed:provision_software_accounts" else self.rules.asks
