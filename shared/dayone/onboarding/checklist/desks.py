"""Whose tasks are whose, across hires. A desk stands for an address, which it does not give away."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from dayone.durable import Json, digest
from dayone.onboarding.case import Case
from dayone.onboarding.checklist import plan
from dayone.onboarding.company import Company, Contact, Duty
from dayone.onboarding.company.teams import HIRE, PEOPLE_OPS, PERSONAL

# A case has a tag for each desk that has a task open, may be owed a mail, or may see an answer.
OPEN, OWED, SEEN = "open:", "owed:", "seen:"


@lru_cache(maxsize=4096)
def desk_of(email: str) -> str:
    return digest("desk", email.casefold())


def tags(case: Case, company: Company) -> str:
    found = {(OPEN, task.owner) for task in case.open_tasks.values()}
    duties = plan.duties(case, company) if case.answers else {}
    for key, item in case.checklist.items():
        found.update((OWED, one) for one in item.withdraw)
        if item.is_pending:
            found.update([(OWED, item.owner), (OWED, PEOPLE_OPS)])
        elif item.result == "done" and not case.cancelled_at:
            shared = duties[key].share_with if key in duties and key in case.answers else []
            found.update((SEEN, one) for one in (item.owner, *shared))
    desk = cache(lambda owner: desk_of(case.contact(owner, company).email))
    return " ".join(sorted({kind + desk(owner) for kind, owner in found if owner != HIRE}))


@dataclass(frozen=True)
class Viewer:
    """Someone other than the hire, known by a signed link or by signing in."""

    desk: str
    company: Company

    def _is_one_of(self, contact: Contact) -> bool:
        return self.desk in map(desk_of, (contact.email, *contact.members))

    def _teams(self) -> Iterator[Contact]:
        everywhere = (one for team in self.company.all_teams for one in self.company.everywhere(team))
        return filter(self._is_one_of, everywhere)

    @property
    def is_in_a_team(self) -> bool:
        return any(self._teams())

    def tags(self, kind: str) -> tuple[str, ...]:
        return tuple({kind + self.desk, *(kind + desk_of(team.email) for team in self._teams())})

    def owns(self, case: Case, owner: str) -> bool:
        return owner != HIRE and self._is_one_of(case.contact(owner, self.company))

    def address_in(self, case: Case) -> str | None:
        """Theirs, if they are the hire's manager or buddy."""
        known = filter(None, (case.hire.manager_email, case.hire.buddy_email))
        return next((email for email in known if desk_of(email) == self.desk), None)

    def is_named(self, case: Case, owner: str, duty: Duty | None) -> bool:
        """For the answers. Nobody sees them by standing in for a person who is not known."""
        named = [owner, *(duty.share_with if duty else ())]
        return any(
            self.owns(case, one) for one in named if one not in PERSONAL or case.standing_in(one) == one
        )

    def answers_before(self, case: Case, duty: Duty) -> list[tuple[Duty, Json]]:
        """What a task starts from: the answers of those that it comes after, if they may see them."""
        earlier = (self.company.duties.get(key) for key in duty.after if case.answers.get(key))
        return [
            (one, case.answers[one.key])
            for one in earlier
            if one and self.is_named(case, case.checklist[one.key].owner, one)
        ]
