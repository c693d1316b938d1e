"""Who is this? One person is one hire, under however many ids they are sent, and has their address alone."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dayone.durable import Cases, Job, Names, Nobody, SameAs, Timer
from dayone.errors import Unreadable
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.case.names import same_name
from dayone.onboarding.messages import HireChanged, HireCreated, generated_id

_PERSON = "person"


def _numbered(email: str) -> Iterator[str]:
    """An address's cases are numbered, and no number is reassigned: a retry finds the same answer."""
    return (f"{number} {email.casefold()}" for number in itertools.count())


def ever_at(cases: Cases[Case], emails: Iterable[str]) -> dict[str, list[str | Nobody]]:
    """The hires who have ever had each of these addresses, oldest first. An erased one is `Nobody`."""
    numbers = {email: _numbered(email) for email in emails}
    found: dict[str, list[str | Nobody]] = {}
    while numbers:
        asked = {next(its): email for email, its in numbers.items()}
        owners = cases.owners(asked, _PERSON)
        for number, owner in owners.items():
            found.setdefault(asked[number], []).append(owner)
        numbers = {asked[number]: numbers[asked[number]] for number in owners}
    return found


def is_about(case: Case, created: HireCreated) -> bool:
    """Whether a new hire's details, with this hire's address, name the same person."""
    return created.repeats(case.first_details) or same_name(case.hire.name, created.name)


@dataclass
class Background:
    """What is on record about the address of a new hire."""

    earlier: Case | None = None
    was_erased: bool = False
    shared_with: str | None = None


def look_up(created: HireCreated, names: Names[Case]) -> Background | SameAs:
    background = Background()
    for number in _numbered(created.email):
        if (found := names.claim(number, _PERSON)) == created.case_id:
            break
        if isinstance(found, Nobody):
            background.was_erased = True
            continue
        name, known = _at(names.cases, found, created.email)
        if name is None:  # The address was a mistake, since mended.
            continue
        is_same = is_about(known, created) if known else same_name(name, created.name)
        if known and (known.cancelled_at or (is_same and _has_moved_on(known, created.start_date))):
            background.earlier = known
        elif is_same:
            return SameAs(found)
        else:
            background.shared_with = found
    return background


def _has_moved_on(known: Case, start_date: date) -> bool:
    return is_at_work(known) and known.hire.start_date < start_date


def is_at_work(known: Case) -> bool:
    """A later start date for such a hire is a rehire."""
    return known.has_started(known.now.date() - timedelta(days=1))


def _others(cases: Cases[Case], email: str, besides: Case | None) -> Iterator[tuple[str, Case | None]]:
    """The other hires who have this address, but for earlier cases of the same."""
    own = {besides.hire_id, *besides.earlier_ids} if besides else set()
    for number in _numbered(email):
        if (found := cases.owner(number, _PERSON)) is Nobody.YET:
            return
        if isinstance(found, str) and found not in own:
            name, known = _at(cases, found, email)
            if name is not None:
                yield found, known


def holder(cases: Cases[Case], email: str, *, besides: Case) -> str | None:
    """Another hire who has this address, and is not cancelled."""
    return next(
        (found for found, known in _others(cases, email, besides) if not (known and known.cancelled_at)), None
    )


def in_the_way(cases: Cases[Case], created: HireCreated) -> str | None:
    """The hire who has a new hire's address, unless that one is cancelled or this is their rehire."""
    for found, known in _others(cases, created.email, None):
        is_rehire = known and is_about(known, created) and _has_moved_on(known, created.start_date)
        if not is_rehire and not (known and known.cancelled_at):
            return found
    return None


def notice_a_rehire(case: Case, cases: Cases[Case]) -> None:
    """An account that a later case of this person has taken over is no longer this one's to change."""
    if case.account.belongs_to_it and case.account.id:
        later = (known for _, known in _others(cases, case.hire.email, case) if known)
        case.account.is_handed_on |= any(
            one.account.reuse and one.account.id == case.account.id for one in later
        )


def _at(cases: Cases[Case], hire_id: str, email: str) -> tuple[str | None, Case | None]:
    """The name of this hire if they have the address or are about to, and their case, if readable."""
    # In this order: a signal that is consumed between the two reads is then in the state.
    coming = [one for one in cases.waiting(hire_id) if isinstance(one, HireCreated | HireChanged)]
    try:
        known = cases.state(hire_id)
    except Unreadable:
        return "", None
    for details in [*([known.hire] if known else []), *coming]:
        if (details.email or "").casefold() == email.casefold():
            return known.hire.name if known else details.name or "", known
    return None, None


def with_a_free_address(case: Case, change: HireChanged, names: Names[Case]) -> HireChanged:
    """The address is claimed before others are looked at, so two hires cannot both get it at once."""
    email = change.email
    if not email or email.casefold() == case.hire.email.casefold() or case.cancelled_at:
        return change
    next(number for number in _numbered(email) if names.claim(number, _PERSON) == case.hire_id)
    if (other := holder(names.cases, email, besides=case)) is None:
        return change
    cause = f"The address was not changed to {email}, since another hire, {other}, has it"
    case.open_task(
        tasks.ADDRESS_TAKEN, cause, "Correct the address that is wrong. Then close this task.", about=email
    )
    return change.without("email")


def jobs(case: Case) -> Iterator[Job]:
    """The hire is also known by the id that their address and start date generate."""
    if (alias := generated_id(case.hire.email, case.hire.start_date.isoformat())) != case.hire_id:
        yield Timer(
            "offer-id", label="Recognise the offer if it is sent again", facts={"id": alias}, alias=alias
        )
