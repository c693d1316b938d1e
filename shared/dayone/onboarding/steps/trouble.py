"""The hire says that something is wrong: with the laptop, or with how their name is spelt."""

from datetime import timedelta

from dayone.durable import Outcome
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.messages import HireReport

_AT_ONCE = 3  # Tasks of one kind. After that, a report opens one a day.
_BROKEN = "laptop_broken"
_ANOTHER_LAPTOP = (
    "Get in touch with the hire. If they need another laptop, send it and add its tracking number, "
    "which closes this task. Otherwise close it once they have one that works."
)
_RESPELL = (
    "If they are right, correct the name under Edit details, which closes this task. If not, tell them why "
    "and close it. Either way, Dayone then asks them to sign."
)


def apply(case: Case, report: HireReport) -> Outcome:
    kind = tasks.WRONG_NAME if report.about == "name" else tasks.LAPTOP_TROUBLE
    last = case.task(kind)
    if last and not last.closed_at and (report.about != _BROKEN or last.about == _BROKEN):
        return Outcome.DUPLICATE
    if last and last.number >= _AT_ONCE and case.now < last.opened_at + timedelta(days=1):
        return Outcome.IGNORED
    return _name(case, report) if report.about == "name" else _laptop(case, report)


def _name(case: Case, report: HireReport) -> Outcome:
    if not case.signing.outstanding or report.detail in {None, case.hire.name}:
        return Outcome.DUPLICATE
    case.signing.disputed_name = case.hire.name
    cause = f'The hire says that their name is "{report.detail}", not "{case.hire.name}", and waits to sign'
    case.open_task(tasks.WRONG_NAME, cause, _RESPELL, blocks=not case.signing.signed_at)
    return Outcome.APPLIED


def _laptop(case: Case, report: HireReport) -> Outcome:
    parcel, is_broken = case.parcel, report.about == _BROKEN
    if case.open_task_of(tasks.PARCEL) and not is_broken:
        return Outcome.DUPLICATE
    cause = f"The hire says that the laptop {'is broken' if is_broken else 'has not come'}"
    if parcel.delivered_at and not is_broken:
        cause += ", though a delivery was recorded"
    if blocks := bool(parcel.delivered_at or is_broken):
        parcel.dispute(case.now)
    cause += f': "{report.detail}"' if report.detail else ""
    case.open_task(tasks.LAPTOP_TROUBLE, cause, _ANOTHER_LAPTOP, about=report.about, blocks=blocks)
    return Outcome.APPLIED


def settle(case: Case) -> None:
    signing, parcel = case.signing, case.parcel
    if signing.disputed_name not in {None, case.hire.name}:
        case.close_task(tasks.WRONG_NAME, "The name is changed")
    if signing.disputed_name and not case.open_task_of(tasks.WRONG_NAME):
        signing.disputed_name = None
        signing.asks += bool(signing.outstanding)
    if parcel.disputed and not (case.open_task_of(tasks.LAPTOP_TROUBLE) or case.open_task_of(tasks.PARCEL)):
        # IT has closed the task and sent no other laptop, so the delivery stands after all.
        parcel.delivered_at, parcel.disputed = parcel.disputed if case.hire.hardware == "ship" else None, None
