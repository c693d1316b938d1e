"""Changed details, and cancellation."""

from datetime import timedelta

from dayone.durable import BaseMessage, Json, Outcome
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.checklist import results
from dayone.onboarding.company import Company
from dayone.onboarding.lifecycle import doubts, labels
from dayone.onboarding.messages import HardwareDelivered, HireChanged, HireCreated
from dayone.onboarding.steps import laptop, welcome
from dayone.onboarding.steps.accounts import account
from dayone.onboarding.steps.signing import documents

CLOCK_SKEW = timedelta(minutes=5)


def change(case: Case, company: Company, message: HireChanged) -> Outcome:
    by = message.sent_by
    if message.cancelled:
        case.notified.withdraws_invitation = message.withdraw_invitation
        return cancel(case, by=by, reason=message.reason)
    fields = _without_a_late_login(case, _latest(case, message), by=by)
    if "buddy_email" in fields and case.hire.buddy_email not in {None, fields["buddy_email"]}:
        fields.setdefault("buddy_name", None)
    old, new = case.hire, case.hire.changed(fields)
    differences = old.differences(new)
    news = {field: getattr(new, field) for field in [*fields, *sorted(differences)] if field in differences}
    case.asked_hardware, new.hardware = fields.get("hardware", case.asked_hardware), old.hardware
    is_confirmed = message.start_date_confirmed and "start_date" in fields
    if not news and not (is_confirmed and case.open_task_of(tasks.START_DATE)):
        return Outcome.DUPLICATE

    if differences & doubts.NAMING:
        account.before_another_login(case, company)
        changed_at = max(case.changed_at[field] for field in doubts.NAMING & fields.keys())
        case.changed_at |= dict.fromkeys(differences - fields.keys(), changed_at)  # Those that followed.
    case.new_hire_details = new
    if news:
        said = (labels.change(field, getattr(old, field), value, company) for field, value in news.items())
        case.note("; ".join(said), by=by)
    if "start_date" in news or is_confirmed:
        doubts.new_start_date(case, company, message)
        case.close_task(tasks.NOT_STARTED, "The start date has moved")
    if "email" in news:
        _new_address(case, by=by)
    if news.keys() & {"hardware", "employment", "role"}:
        laptop.choose(case, company)
    documents.details_changed(case, company, news)
    case.retry(by=by)  # The change may be what a failed job was waiting for.
    return Outcome.APPLIED


def _latest(case: Case, message: HireChanged) -> Json:
    """Each field keeps its latest value: by the sender's clock if it gave a time that can be believed."""
    stated = message.changed_at
    at = stated if stated and stated <= message.received_at + CLOCK_SKEW else None
    fields = {
        field: value
        for field, value in message.details.items()
        if at is None or at >= case.changed_at.get(field, at)
    }
    at = at or message.received_at
    case.changed_at |= {field: max(at, case.changed_at.get(field, at)) for field in fields}
    return fields


def _without_a_late_login(case: Case, fields: Json, *, by: str) -> Json:
    """The account may have been made while the change lay in the inbox."""
    if fields.get("login") not in {None, case.hire.login} and case.hire.changed(fields).has_another_login:
        case.note(f"The login was not set to {fields.pop('login')}, since the account exists", by=by)
    return fields


def _new_address(case: Case, *, by: str) -> None:
    """The old one may have been a stranger's, but only a person can tell. A reset could lock someone out."""
    case.welcome.link_epoch += 1
    if case.signing.has_signed:
        remedy = "Check who signed. If it was someone else, cancel and add the hire under a new id."
        case.open_task(tasks.WHO_SIGNED, "The documents were signed before the address was changed", remedy)
    if case.done(account.PASSWORD) or case.attempt(account.PASSWORD):
        remedy = "Unless the hire has used it, reset the password and sign the account out."
        case.open_task(tasks.RESET_PASSWORD, "The first password went to the earlier address", remedy)
    for kind in (tasks.SHARED_ADDRESS, tasks.ADDRESS_TAKEN):
        case.close_task(kind, "The address is changed")
    results.ask_the_hire_again(case)
    welcome.resend(case, by=by)


def retry(case: Case, *, by: str) -> Outcome:
    gone = case.open_task_of(tasks.ACCOUNT_GONE)
    case.close_task(gone, "Making it again", by=by)
    return Outcome.APPLIED if case.retry(by=by) or gone else Outcome.IGNORED


def cancel(case: Case, *, by: str, reason: str | None = None) -> Outcome:
    if case.cancelled_at:
        return Outcome.DUPLICATE
    case.cancelled_at = case.now
    case.announce("hire.cancelled")
    case.note(f"Cancelled: {reason}" if reason else "Cancelled", by=by)
    was_asked_for_an_account = any(tasks.rules(task).asks == "address" for task in case.open_tasks.values())
    for task in case.open_tasks.values():
        case.close_task(task, "The hire is cancelled")
    if was_asked_for_an_account:
        remedy = "If you have made it already, disable it. Then close this task."
        case.open_task(tasks.SWITCH_ACCOUNT, "The hire is cancelled, so the account is not needed", remedy)
    if laptop.may_have_left(case):
        laptop.ask_back(case)
    case.retry(by=by)
    return Outcome.APPLIED


def after_cancelling(case: Case, message: BaseMessage) -> Outcome:
    """Nothing revives the hire. But a laptop that turns up must come back, and a renewed offer be seen."""
    if isinstance(message, HardwareDelivered) and not case.task(tasks.RETURN_LAPTOP):
        laptop.ask_back(case)
    # A late repeat and a renewed offer look the same, so a person is asked once.
    if isinstance(message, HireCreated) and not case.task(tasks.SENT_AGAIN):
        remedy = "If they are hired after all, add them under a new id. Then close this task."
        case.open_task(tasks.SENT_AGAIN, "The cancelled hire was sent again", remedy)
    if not isinstance(message, HireChanged) or not message.cancelled:
        return Outcome.IGNORED
    is_news = message.withdraw_invitation and not case.notified.withdraws_invitation
    if is_news:
        case.notified.withdraws_invitation = True
        case.note("The first week is to be taken out of the candidate's calendar", by=message.sent_by)
    return Outcome.APPLIED if is_news else Outcome.DUPLICATE
