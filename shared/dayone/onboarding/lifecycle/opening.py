"""A new hire, and the same hire sent again."""

from datetime import datetime

from dayone.durable import Outcome, digest
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.names import same_name
from dayone.onboarding.company import Company
from dayone.onboarding.lifecycle import doubts, labels
from dayone.onboarding.lifecycle.identity import Background
from dayone.onboarding.messages import NAME_PARTS, FromRecruiting, HireCreated


def open_case(created: HireCreated, background: Background, company: Company, now: datetime) -> Case:
    details = digest(created.payload())
    case = Case(hire_id=created.case_id, step_since=now, new_hire_details=created.hire, first_details=details)
    case.ledger.now, case.asked_hardware = now, created.hardware
    case.note("Hire added", by=created.sent_by)
    doubts.new_start_date(case, company, created)
    if isinstance(created, FromRecruiting) and created.unread_employment:
        cause = f'The employment "{created.unread_employment}" is not understood'
        remedy = "The hire gets an employee's documents and groups. If that is wrong, change the hire."
        case.open_task(tasks.DETAILS, cause, f"{remedy} Then close this task.", subject="employment")
    if other := background.shared_with:
        remedy = "Correct the address that is wrong. If this is the same person, cancel this hire."
        case.open_task(tasks.SHARED_ADDRESS, f"Another hire, {other}, has the same personal address", remedy)
    if earlier := background.earlier:
        case.note(f"This is a rehire, after {earlier.hire_id}")
        case.earlier_ids, old = [*earlier.earlier_ids, earlier.hire_id], earlier.account
        case.account.id, case.account.earlier_login = (
            old.id,
            earlier.hire.corporate_email or old.earlier_login,
        )
        case.account.regroup = dict.fromkeys([*old.groups, *old.regroup], False)
    elif background.was_erased:
        remedy = "They will get a new account. Deal with any old one, then close this task."
        case.open_task(tasks.OLD_ACCOUNT, "This person was hired before, and that record is erased", remedy)
    if earlier.cancelled_at if earlier else background.was_erased:
        is_renamed = earlier and not same_name(earlier.hire.name, created.name)
        who = f"with this address, {earlier.hire.name}," if earlier and is_renamed else "of this person"
        was = f"cancelled, as {earlier.hire_id}" if earlier else "erased"
        remedy = (
            "Approve if they are hired again, and the packet goes out. Deny, and this hire is cancelled too."
        )
        case.open_task(tasks.REHIRE, f"An earlier hire {who} was {was}", remedy)
    return case


def sent_again(case: Case, created: HireCreated) -> Outcome:
    """A repeat may be older than a correction, so it never changes a hire. A person settles differences."""
    known, given = case.hire.model_dump(mode="json"), created.payload()
    known["hardware"] = case.asked_hardware or case.hire.hardware
    known = {field: value for field, value in known.items() if value or field not in NAME_PARTS}
    differences = {
        field: value
        for field, value in given.items()
        if field in known and str(value).casefold() != str(known[field]).casefold()
    }
    subject = digest([f"{field} is {value}" for field, value in differences.items()])[:6]
    if differences and not created.repeats(case.first_details) and not case.task(tasks.DETAILS, subject):
        said = (f"{labels.label(field).lower()} is {value}" for field, value in differences.items())
        cause = f"The hire was sent again with other details: {', '.join(said)}"
        remedy = "If these are right, change the hire. Then close this task."
        case.open_task(tasks.DETAILS, cause, remedy, subject=subject)
    return Outcome.DUPLICATE
