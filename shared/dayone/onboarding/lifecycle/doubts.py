"""Details that may be a slip. A form asks before it saves them, and otherwise People Ops gets a task."""

import difflib
from collections.abc import Collection
from datetime import date, datetime, timedelta

from dayone.durable import digest
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from dayone.onboarding.mail.letters import format_day
from dayone.onboarding.messages import HireChanged, HireCreated

DAYS_BACK = 14
MONTHS_AHEAD = 18
NAMING = {"name", "given_name", "family_name", "latin_name", "login"}


def about(
    hire: Hire, fields: Collection[str], company: Company, now: datetime, *, has_opened: bool = False
) -> list[str]:
    """What to point out about these fields of a hire, before they are saved."""
    hours, found = company.place(hire).hours, []
    if "start_date" in fields:
        found.append(_unlikely(hire.start_date, hours.day_of(now)))
        if not hours.is_working_day(hire.start_date):
            found.append(f"{format_day(hire.start_date)} is a day off where the hire works")
    if {"office", "country"} & set(fields) and hire.office and company.place(hire).is_unknown:
        found.append(f"{_unknown_office(hire.office, company)}. People Ops gets a task, and the plan waits")
    if "role" in fields and (unknown := _unknown_title(hire, company)):
        found.append(
            f"{unknown}. It gives "
            + ("no new access" if has_opened else f"only the access of the role {company.default_role}")
        )
    if NAMING & set(fields) and hire.needs_spelling:
        found.append(
            f"No login can be made from {hire.name} until the name is given in Latin letters. "
            "The hire is asked for that, and so is People Ops if the account has to wait"
        )
    return [f"{doubt}." for doubt in found if doubt]


def about_a_change(old: Hire, hire: Hire, company: Company, now: datetime, *, has_opened: bool) -> list[str]:
    found = about(hire, hire.differences(old), company, now, has_opened=has_opened)
    today = company.place(hire).hours.day_of(now)
    if hire.start_date < today <= old.start_date and not _unlikely(hire.start_date, today):
        found.append(f"{format_day(hire.start_date)} has passed, so the account opens as soon as it can.")
    return found


def _unlikely(start: date, today: date) -> str | None:
    months = (start.year - today.year) * 12 + start.month - today.month
    if start < today - timedelta(days=DAYS_BACK):
        return f"The start date, {format_day(start)}, is more than {DAYS_BACK} days ago"
    if (months, start.day) > (MONTHS_AHEAD, today.day):
        return f"The start date, {format_day(start)}, is more than {MONTHS_AHEAD} months ahead"
    return None


def _unknown_title(hire: Hire, company: Company) -> str | None:
    if not hire.role or company.role_named(hire.role):
        return None
    titles = [title for key, role in company.roles.items() for title in (*role.titles, key)]
    hints = [f" (is it {title}?)" for title in difflib.get_close_matches(hire.role, titles, 1, 0.8)]
    return f'The job title "{hire.role}" matches no role in the company file{"".join(hints)}'


def _unknown_office(name: str, company: Company) -> str:
    if company.is_remote(name):
        return "The hire is remote, and their country is not known"
    return f'The office "{name}" is not in the company file'


def new_start_date(case: Case, company: Company, given: HireCreated | HireChanged) -> None:
    """A date is judged once, on the day that it is given."""
    start = case.hire.start_date
    doubt = _unlikely(start, case.place(company).hours.day_of(given.received_at))
    if given.start_date_confirmed or not doubt:
        return case.close_task(tasks.START_DATE, "The start date is settled")
    remedy = (
        "If it is wrong, change the date. If it is right, close this task. "
        "Until then the hire gets no mail, and the account is not opened or closed."
    )
    return case.open_task(tasks.START_DATE, doubt, remedy, about=str(start))


def unlisted(case: Case, company: Company) -> dict[tasks.Kind, str]:
    """What the company file lacks for a hire. Once the account has opened, only a new title matters."""
    if case.cancelled_at:
        return {}
    if case.account.belongs_to_it:
        is_new = case.role(company).title != case.hire.role and _unknown_title(case.hire, company)
        return {tasks.UNKNOWN_ROLE: is_new} if is_new else {}
    place = case.place(company)
    office = place.office.name if place.office and place.is_kept else case.hire.office
    found = {
        tasks.UNKNOWN_ROLE: _unknown_title(case.hire, company),
        tasks.UNKNOWN_OFFICE: _unknown_office(office or "", company)
        if place.is_kept or place.is_unknown
        else None,
    }
    return {kind: cause for kind, cause in found.items() if cause}


def settle(case: Case, company: Company) -> None:
    """Keep the hire's office as it is now, and have People Ops look at what the company file lacks."""
    place, found = case.place(company), unlisted(case, company)
    case.kept_office = place.kept
    if cause := found.get(tasks.UNKNOWN_ROLE):
        remedy = (
            f"The hire has these groups: {', '.join(case.role(company).groups) or 'none'}. Correct the "
            "title, or list it in the company file. If the groups are right, close this task."
        )
        case.open_task(tasks.UNKNOWN_ROLE, cause, remedy, about=case.hire.role, once=True)
    if cause := found.get(tasks.UNKNOWN_OFFICE):
        remedy = "Change the hire's office, or list it in the company file. " + (
            f"Meanwhile the hire keeps {place.office.address}. If that is right, close this task."
            if place.office
            else "The laptop and the plan wait for that. A remote hire needs a country."
        )
        blocks = place.is_unknown and case.signing.signed_at is not None
        facts = digest(cause, blocks)
        case.open_task(tasks.UNKNOWN_OFFICE, cause, remedy, about=facts, blocks=blocks, once=True)
    for kind in (tasks.UNKNOWN_ROLE, tasks.UNKNOWN_OFFICE):
        is_awaited = kind is tasks.UNKNOWN_OFFICE and place.is_unknown
        if kind not in found and not is_awaited:
            case.close_task(kind, "The account has opened" if case.account.belongs_to_it else "It is known")
