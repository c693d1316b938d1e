"""Every name in a company file must name something."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from dayone.errors import Invalid
from dayone.onboarding.company.process import MILESTONES
from dayone.onboarding.company.teams import BUDDY, MANAGER, PERSONAL
from dayone.onboarding.company.when import Conditional

if TYPE_CHECKING:
    from dayone.onboarding.company import Company

_Reference = tuple[str, list[str | None] | list[str], Collection[str]]


def check(company: "Company") -> None:
    for key in company.teams.keys() & PERSONAL:
        raise Invalid({f"teams.{key}": "is not free for a team: it stands for one person"})
    for key in (duty.key for duty in company.tasks if duty.key.startswith("added-")):
        raise Invalid({f"tasks.{key}.key": "must not begin as the tasks that staff add do"})
    for key, values, known in _references(company):
        for value in values:
            if value is not None and value not in known:
                raise Invalid({key: f"must be one of {', '.join(known)}, and not {value[:64]}"})


def _references(company: "Company") -> Iterator[_Reference]:
    roles, teams = company.roles.values(), company.all_teams
    groups = {group for role in roles for group in role.groups + role.optional_groups}
    groups |= {group for terms in company.employment.values() for group in terms.groups}
    yield "default_office", [company.default_office], company.offices
    yield "default_role", [company.default_role], company.roles
    # A misspelt name in these would hand out the real group.
    yield "privileged_groups", company.privileged_groups, sorted(groups)
    for kind, terms in company.employment.items():
        yield f"employment.{kind}.without_groups", terms.without_groups, sorted(groups)
    for key, team in teams.items():
        yield f"{'teams.' if key in company.teams else ''}{key}.office", [team.office], company.offices
    for key, office in company.offices.items():
        yield f"offices.{key}.teams", list(office.teams), teams
        yield f"offices.{key}.teams.office", [team.office for team in office.teams.values()], company.offices
    for number, document in enumerate(company.documents):
        yield from _conditions(f"documents.{number}", document, company)
    for number, meeting in enumerate(company.agenda):
        yield f"agenda.{number}.host", [meeting.host], [*teams, MANAGER, BUDDY]
        yield from _conditions(f"agenda.{number}", meeting, company)
    earlier = dict.fromkeys([*MILESTONES, *(duty.key for duty in company.tasks)])
    for duty in company.tasks:
        yield f"tasks.{duty.key}.owner", [duty.owner], company.owners
        yield f"tasks.{duty.key}.share_with", duty.share_with, company.owners
        yield f"tasks.{duty.key}.after", duty.after, earlier
        yield from _conditions(f"tasks.{duty.key}", duty, company)


def _conditions(key: str, entry: Conditional, company: "Company") -> Iterator[_Reference]:
    if entry.when:
        yield f"{key}.when.office", entry.when.office or [], company.offices
        yield f"{key}.when.role", entry.when.role or [], company.roles
