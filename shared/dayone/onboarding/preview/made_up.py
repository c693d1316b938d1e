"""A made-up hire of a given kind."""

from datetime import datetime, timedelta

from dayone.durable import Input
from dayone.errors import Invalid
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.fields import Country, IsoDate, Language, Line, Timezone
from dayone.onboarding.hire import Employment, Hardware
from dayone.onboarding.lifecycle.identity import Background
from dayone.onboarding.lifecycle.opening import open_case
from dayone.onboarding.messages import HireCreated
from dayone.onboarding.steps import laptop

_NOTICE = timedelta(weeks=4)
_PEOPLE = {
    "name": "Alex Example",
    "email": "hire@example.com",
    "manager_name": "Morgan Example",
    "manager_email": "manager@example.com",
    "buddy_name": "Billie Example",
    "buddy_email": "buddy@example.com",
}


class Kind(Input):
    name: Line | None = None
    office: Line | None = None
    country: Country | None = None
    timezone: Timezone | None = None
    role: Line | None = None
    employment: Employment | None = None
    hardware: Hardware | None = None
    language: Language | None = None
    start_date: IsoDate | None = None


def made_up(kind: Kind, company: Company, now: datetime) -> Case:
    """As it would be just after it was added."""
    if kind.role and not company.role_named(kind.role):
        raise Invalid({"role": f"must be one of {', '.join(company.roles)}, or a job title of one"})
    details = _PEOPLE | {"start_date": now.date()} | kind.model_dump(exclude_none=True)
    hire = HireCreated.parse(details).hire
    company.check(hire)
    hours = company.place(hire).hours
    details["start_date"] = kind.start_date or hours.day_of(hours.next_open(hours.at(now.date() + _NOTICE)))
    case = open_case(HireCreated.parse(details).received("preview", now), Background(), company, now)
    laptop.choose(case, company)
    return case
