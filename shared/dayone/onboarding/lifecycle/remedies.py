"""What mends the cause of each kind of task. The console offers it on the card, and a refusal names it."""

from dayone.durable import FAILED, Task
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.followup import dates, notes
from dayone.onboarding.steps.accounts.account import OPENED
from dayone.onboarding.steps.plan import PLAN
from dayone.onboarding.steps.welcome import PACKET

_IN_WORDS = {
    "resend": "send a new packet (`dayone resend {id}`)",
    "signed": "record a signature by hand (`dayone complete {id} signature`)",
    "address": "correct the address (`dayone change {id} --email`)",
    "date": "move the start date (`dayone change {id} --start-date`)",
    "details": "edit the details (`dayone change {id}`)",
    "spell": "give the name in Latin letters, or a login (`dayone change {id} --latin-name` or `--login`)",
    "login": "set another login (`dayone change {id} --login`)",
    "track": "add the replacement's tracking number (`dayone track {id}`)",
    "delivered": "record a delivery by hand (`dayone complete {id} delivery`)",
    "pickup": "switch to pickup (`dayone change {id} --hardware pickup`)",
    "retry": "retry (`dayone retry {id}`)",
    "cancel": "cancel the hire (`dayone cancel {id}`)",
}
_LAPTOP = ("track", "delivered", "pickup")
# By a task's key, or else its kind.
_OFFERED = {
    tasks.SIGNATURE.name: ("resend", "address", "signed", "cancel"),
    tasks.UNSIGNED.name: ("resend", "address", "signed"),
    tasks.PARCEL.name: _LAPTOP,
    tasks.LATE_LAPTOP.name: _LAPTOP,
    tasks.LAPTOP_TROUBLE.name: _LAPTOP,
    tasks.WRONG_NAME.name: ("details",),
    tasks.SPELLING.name: ("spell",),
    tasks.LOGIN_TAKEN.name: ("login",),
    tasks.START_DATE.name: ("date",),
    tasks.NOT_STARTED.name: ("date", "cancel"),
    tasks.MISSED_START.name: ("date",),
    tasks.SHARED_ADDRESS.name: ("address", "cancel"),
    tasks.ADDRESS_TAKEN.name: ("address",),
    tasks.ACCOUNT_GONE.name: ("cancel",),
    tasks.BLANK_FIELD.name: ("details",),
    tasks.UNKNOWN_OFFICE.name: ("details",),
    tasks.UNKNOWN_ROLE.name: ("details",),
    tasks.DETAILS.name: ("details",),
    **{FAILED.key(job): ("retry", "address") for job in (PACKET, PLAN, OPENED, dates.NEW_DATE, notes.NOTE)},
    FAILED.name: ("retry", "details"),
}


def offered(case: Case, task: Task) -> list[str]:
    found = _OFFERED.get(task.key) or _OFFERED.get(task.kind, ())
    can_pick_up = case.kept_office is not None and case.now.date() <= case.hire.start_date
    found = tuple(remedy for remedy in found if remedy != "pickup" or can_pick_up)
    return [remedy for remedy in found if remedy == "retry" or not case.cancelled_at]


def stands(case: Case, task: Task) -> bool:
    """Whether closing it would only hide its cause. Each of these closes by itself once that is mended."""
    has_no_office = task.is_a(tasks.UNKNOWN_OFFICE) and case.kept_office is None
    return has_no_office or task.is_a(tasks.SIGNATURE, tasks.PARCEL, tasks.BLANK_FIELD, tasks.SPELLING)


def instead(case: Case, task: Task) -> str:
    ways = (_IN_WORDS[remedy].format(id=case.hire_id) for remedy in offered(case, task))
    return f"Instead, {', or '.join(ways)}"


def refusal(case: Case, task: Task) -> str:
    return f"closes by itself, once its cause is mended. {instead(case, task)}"
