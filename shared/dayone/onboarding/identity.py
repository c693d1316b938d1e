"""Who is this? One person is one hire, under however many ids they are sent, and has their address alone."""

import hashlib
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from anyascii import anyascii

from dayone.durable.lease import Lease
from dayone.durable.records import Json, Signal
from dayone.durable.store import Store
from dayone.errors import Unreadable
from dayone.onboarding import upgrades
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.jobs import digest
from dayone.onboarding.messages import generated_id


def id_name(hire_id: str) -> str:
    return "id:" + hashlib.sha224(hire_id.encode()).hexdigest()


def person_name(email: str, number: int) -> str:
    return "person:" + hashlib.sha224(f"{number} {email.casefold()}".encode()).hexdigest()


def same_name(one: str, other: str) -> bool:
    """Case, accents, the order of the words and middle names do not tell two people apart."""
    first, second = (re.findall(r"[a-z0-9]+", anyascii(name).lower()) or [name] for name in (one, other))
    return set(first) == set(second) or (first[0], first[-1]) == (second[0], second[-1])


def is_about(case: Case, created: Json) -> bool:
    """Whether a new hire's details, with this hire's address, name the same person."""
    return digest(created) == case.first_details or same_name(case.hire.name, created["name"])


@dataclass
class Background:
    """What is on record about the address of a new hire."""

    earlier: Case | Literal["erased"] | None = None
    shared_with: str | None = None


@dataclass(frozen=True)
class People:
    store: Store
    company: Company

    def owner(self, lease: Lease, created: Signal | None) -> tuple[Sequence[str | None], Background]:
        """Whose are the signals of a case that has no state?

        The answer is `[hire id]`, `[None]` for a hire that was erased, or `[]` while nobody knows.
        """
        background = Background()
        if created is None:
            return self.store.read.named(id_name(lease.case_id)), background
        if (found := lease.claim(id_name(lease.case_id))) != lease.case_id:
            return [found], background
        details = created.payload
        email, start_date = details["email"], date.fromisoformat(details["start_date"])
        # A person's cases are numbered, and a number is never reassigned: a retry finds the same answer.
        for number in itertools.count():
            if (found := lease.claim(person_name(email, number))) == lease.case_id:
                break
            name, known = self._at(found, email) if found else (None, None)
            if found is None:
                background.earlier = background.earlier or "erased"
            elif name is None:  # The address was a mistake, since mended.
                continue
            elif known and self._is_over(known, start_date):
                background.earlier = known
            elif is_about(known, details) if known else same_name(name, details["name"]):
                return [found], background
            else:
                background.shared_with = found
        if lease.case_id != (generated := generated_id(email, details["start_date"])):
            lease.claim(id_name(generated))
        return [lease.case_id], background

    def holder(self, email: str, *, besides: Case) -> str | None:
        """Another hire who has this address, unless that one is cancelled or an earlier case of the same."""
        for number in itertools.count():
            if not (owners := self.store.read.named(person_name(email, number))):
                break
            if (found := owners[0]) and found not in {besides.hire_id, *besides.earlier_ids}:
                name, known = self._at(found, email)
                if name is not None and not (known and known.cancelled_at):
                    return found
        return None

    def _at(self, hire_id: str, email: str) -> tuple[str | None, Case | None]:
        """The name of this hire if they have the address or are about to, and their case, if readable."""
        # In this order: a signal that is consumed between the two reads is then in the state.
        coming = [signal.payload for signal in self.store.read.waiting(hire_id)]
        state = self.store.read.state(hire_id)
        try:
            known = None if state is None else upgrades.load(hire_id, state, self.company)
        except Unreadable:
            return "", None
        for details in [*([known.hire.model_dump()] if known else []), *coming]:
            if str(details.get("email")).casefold() == email.casefold():
                return known.hire.name if known else details.get("name", ""), known
        return None, None

    def _is_over(self, known: Case, start_date: date) -> bool:
        yesterday = self.store.clock().date() - timedelta(days=1)
        has_moved_on = known.has_started(yesterday) and known.hire.start_date < start_date
        return has_moved_on or known.cancelled_at is not None


def register_address(lease: Lease, email: str) -> None:
    for number in itertools.count():
        if lease.claim(person_name(email, number)) == lease.case_id:
            return


def register_offer(lease: Lease, case: Case) -> None:
    """Let the hire be known by the id that a changed address and start date generate, too."""
    lease.claim(id_name(generated_id(case.hire.email, case.hire.start_date.isoformat())))
