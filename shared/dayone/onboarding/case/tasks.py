"""The kinds of task that onboarding opens."""

from dataclasses import dataclass
from typing import Literal

from dayone.durable import FAILED, Task, TaskKind
from dayone.onboarding.company import teams

PEOPLE_OPS, IT, MANAGER = teams.PEOPLE_OPS, teams.IT, teams.MANAGER
CHANGES = "changes"  # The subject of the task that lists all that an account is owed.


@dataclass(frozen=True)
class Kind(TaskKind):
    asks: Literal["yes_or_no", "address", "groups"] | None = None
    holds_hire: bool = False  # Nothing is sent to the hire, and no account is made or switched.
    holds_erasure: bool = False


CREATE_ACCOUNT = Kind("create-account", IT, blocks=True, asks="address")
REUSE_ACCOUNT = Kind("reuse-account", IT, blocks=True, asks="yes_or_no")
SPELLING = Kind("spelling", PEOPLE_OPS, blocks=True)
LOGIN_TAKEN = Kind("login-taken", PEOPLE_OPS, blocks=True)
ACCOUNT_GONE = Kind("account-gone", IT, blocks=True)
OLD_ACCOUNT = Kind("old-account", IT)
SWITCH_ACCOUNT = Kind("activation", IT, holds_erasure=True)
UPDATE_ACCOUNT = Kind("account", IT)
APPROVE = Kind("approve", IT, asks="yes_or_no")
OPTIONAL_GROUPS = Kind("optional-groups", MANAGER, asks="groups")
RESET_PASSWORD = Kind("reset-password", IT, holds_erasure=True)
START_DATE = Kind("start-date", PEOPLE_OPS, blocks=True, holds_hire=True)
REHIRE = Kind("rehire", PEOPLE_OPS, blocks=True, asks="yes_or_no", holds_hire=True)
SHARED_ADDRESS = Kind("shared-address", PEOPLE_OPS, blocks=True, holds_hire=True)
ADDRESS_TAKEN = Kind("address-taken", PEOPLE_OPS)
UNKNOWN_ROLE = Kind("unknown-role", PEOPLE_OPS)
UNKNOWN_OFFICE = Kind("unknown-office", PEOPLE_OPS)
NOT_STARTED = Kind("not-started", PEOPLE_OPS)
MISSED_START = Kind("missed-start", PEOPLE_OPS)
DETAILS = Kind("details", PEOPLE_OPS)
SENT_AGAIN = Kind("sent-again", PEOPLE_OPS)
WHO_SIGNED = Kind("who-signed", PEOPLE_OPS)
SIGNATURE = Kind("signature", PEOPLE_OPS, blocks=True)
WRONG_NAME = Kind("wrong-name", PEOPLE_OPS)
UNSIGNED = Kind("unsigned", PEOPLE_OPS)
BLANK_FIELD = Kind("blank-field", PEOPLE_OPS, blocks=True)
SEND_DOCUMENTS = Kind("send-documents", PEOPLE_OPS)
REPLACED = Kind("replaced", PEOPLE_OPS)
GATE_FAILED = Kind("gate-failed", PEOPLE_OPS, blocks=True, asks="yes_or_no", holds_hire=True)
NOT_DONE = Kind("not-done", PEOPLE_OPS)
NO_DOCUMENTS = Kind("no-documents", PEOPLE_OPS)
PARCEL = Kind("parcel", IT, blocks=True)
LATE_LAPTOP = Kind("late-laptop", IT)
LAPTOP_TROUBLE = Kind("laptop-trouble", IT)
QUESTION = Kind("question", PEOPLE_OPS)
RETURN_LAPTOP = Kind("return-laptop", IT, holds_erasure=True)

_KINDS = {kind.name: kind for kind in list(globals().values()) if isinstance(kind, Kind)}
_OF_THE_ENGINE = Kind("")


def rules(task: Task) -> Kind:
    if task.is_a(FAILED) and task.subject == "provision_software_accounts":
        return Kind(task.kind, asks="address")
    return _KINDS.get(task.kind, _OF_THE_ENGINE)
