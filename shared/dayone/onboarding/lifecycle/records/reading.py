"""What one reading of an employee's record means: a new hire, a change, a withdrawal, or nothing."""

import itertools
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from dayone.durable import Json, Nobody, digest
from dayone.errors import Invalid
from dayone.onboarding.lifecycle import doubts, identity
from dayone.onboarding.messages import HireChanged, HireCreated
from dayone.onboarding.ports import World

_LATELY, _NEAR, _IMMINENT = timedelta(days=doubts.DAYS_BACK), timedelta(days=21), timedelta(days=3)
_NEEDED = ("given_name", "family_name", "email", "start_date")


@dataclass(frozen=True)
class Employee:
    """`details` are a hire's fields, unchecked. One that is empty is `None`, and one unread is absent."""

    details: Json
    manager_id: str | None
    manager: Callable[[], Awaitable[Json]]  # It costs a call, so it is read only for a hire.
    ends: date | None
    stated_end: date | None  # Beside a fixed term's end, it is an earlier employment's or a withdrawal.
    is_terminated: bool  # By the last entry of its history, which may lie ahead.
    is_active: bool
    has_work_address: bool


class Memory(NamedTuple):
    start: date | None  # As the record had it for the latest hire, who may be erased by now.
    past_end: date | None  # The end of an earlier employment, which a rehire's record may still show.


@dataclass(frozen=True)
class Concern:
    """Something for People Ops to hear of. The template `record` has the words for each `kind`."""

    kind: str
    name: str
    start: date | None
    fields: Sequence[str] = ()
    is_imminent: bool = False
    patience: timedelta = timedelta(hours=1)


@dataclass(frozen=True)
class Verdict:
    memory: Memory
    goes_on: bool = False  # The record is to be read again, even without an event.
    concern: Concern | None = None

    @property
    def key(self) -> str:
        one = self.concern
        return digest(one.kind, one.start, list(one.fields), one.is_imminent) if one else ""


class Reading:
    """What the record said before is in the hire's own inbox, so a crash cannot make the two disagree."""

    def __init__(self, system: str, record_id: str, world: World, memory: Memory) -> None:
        self._system, self._sender = system, f"{system} record {record_id}"
        self._hires, self._company, self._memory = world.runtime(), world.company, memory
        cases = self._hires.cases
        self._today = min(office.hours.day_of(cases.now) for office in world.company.offices.values())
        self._hire_id: str | None = None
        self._said: Json = {}
        self._has_other_sources = False
        for number in itertools.count(1):
            self._next_id = f"{system.lower()}-{record_id}" + (f"-{number}" if number > 1 else "")
            signals = cases.signals(self._next_id)
            own = [one.payload for one in signals if one.sender == self._sender]
            if not own and cases.owner(self._next_id) is not Nobody.ANY_MORE:
                break
            self._hire_id, self._said = self._next_id, {k: v for one in own for k, v in one.items()}
            sources = {one.sender for one in signals if one.kind == HireCreated.kind}
            self._has_other_sources = len(sources) > 1
        self._case = cases.state(self._hire_id) if self._hire_id else None

    async def pass_on(self, employee: Employee | None, *, is_new: bool) -> Verdict:
        start = self._start_of_a_standing_hire()
        if employee is None:
            return self._deleted(start) if start else Verdict(self._memory)
        if start and not self._is_over(start, employee):
            return await self._follow(start, employee)
        return await self._consider(employee, is_new=is_new)

    def _start_of_a_standing_hire(self) -> date | None:
        if not self._said or self._said.get("cancelled") or (self._case and self._case.cancelled_at):
            return None
        return self._case.hire.start_date if self._case else date.fromisoformat(self._said["start_date"])

    def _is_over(self, start: date, employee: Employee) -> bool:
        """Whether the hire has become an employee, whose record is no news until they are hired again."""
        has_left = employee.ends is not None and start < employee.ends <= self._today
        is_at_work = self._case is not None and identity.is_at_work(self._case)
        return has_left or (is_at_work and start < self._today - _LATELY)

    def _deleted(self, start: date) -> Verdict:
        """Where the hire also came another way, the record may only have been a duplicate."""
        if start > self._today and not self._has_other_sources:
            return self._withdraw("Deleted", self._memory)
        name = self._case.hire.name if self._case else self._said["name"]
        concern = Concern("deleted", name, start, patience=timedelta(0))
        return Verdict(self._memory, concern=concern if start >= self._today - _LATELY else None)

    def _withdraw(self, how: str, memory: Memory) -> Verdict:
        self._change({"cancelled": True, "reason": f"{how} in {self._system}"})
        return Verdict(memory)

    async def _follow(self, start: date, employee: Employee) -> Verdict:
        given, ends = employee.details["start_date"], employee.ends
        start = given if given and str(given) != self._said["start_date"] else start
        memory = self._memory._replace(start=given or self._memory.start)
        is_ended = employee.is_terminated and ends is not None and ends <= start
        if is_ended or _end_by(start, employee) not in {None, memory.past_end}:
            return self._withdraw("Terminated", memory._replace(past_end=_end_by(start, employee) or ends))
        details, unfit = await self._details(employee)
        news = {field: value for field, value in details.items() if value != self._said.get(field)}
        if "manager_email" in news:
            news["manager_name"] = details.get("manager_name")
        elif self._case and self._case.hire.manager_email != details.get("manager_email"):
            news.pop("manager_name", None)  # It is another manager's name than the one in Dayone.
        if news:
            self._change(news)
        is_unsure = given is None or (employee.is_terminated and ends is None)
        concern = None
        if (is_unsure or unfit) and start >= self._today:
            concern = Concern("unsure" if is_unsure else "unfit", _name(employee), start, unfit)
        return Verdict(memory, goes_on=start >= self._today - _LATELY, concern=concern)

    async def _consider(self, employee: Employee, *, is_new: bool) -> Verdict:
        """A record without a standing hire makes one, if its start lies ahead."""
        start, memory, name = employee.details["start_date"], self._memory, _name(employee)
        if start is None:
            is_old = employee.has_work_address or employee.is_terminated or employee.ends or self._hire_id
            return Verdict(
                memory, concern=None if is_old else Concern("undated", name, None, patience=_IMMINENT)
            )
        ends = [end for end in (employee.ends, employee.stated_end) if end]
        stands = all(start < end != memory.past_end for end in ends) if ends else not employee.is_terminated
        is_reinstated = self._said.get("cancelled") and stands
        if start < self._today - _LATELY or (self._hire_id and start == memory.start and not is_reinstated):
            return Verdict(memory)
        if start < self._today:
            email = employee.details.get("email") or ""
            is_known = self._hire_id or employee.ends or identity.ever_at(self._hires.cases, [email])
            return Verdict(memory, concern=None if is_known else Concern("started", name, start))
        if employee.is_active and employee.has_work_address and not (is_new or ends or self._hire_id):
            return Verdict(memory, concern=Concern("employed", name, start))
        details, unfit = await self._details(employee)
        lacks = [field for field in _NEEDED if field not in details]
        if (may_be_withdrawn := self._may_be_withdrawn(start, employee)) or lacks:
            kind = "terminated" if may_be_withdrawn else "incomplete"
            concern = Concern(kind, name, start, lacks, is_imminent=start <= self._today + _IMMINENT)
            return Verdict(memory, goes_on=True, concern=concern if start <= self._today + _NEAR else None)
        if not details.get("office") and len(self._company.offices) > 1:
            details["office"] = f"(none in {self._system})"  # Like any unknown office, it is a task.
        self._hires.enqueue(HireCreated.parse(details | {"hire_id": self._next_id}), sender=self._sender)
        concern_of_fields = Concern("unfit", name, start, unfit) if unfit else None
        return Verdict(Memory(start, _end_by(start, employee)), goes_on=True, concern=concern_of_fields)

    def _may_be_withdrawn(self, start: date, employee: Employee) -> bool:
        """An end before the start is a withdrawal, unless it is that of an earlier employment."""
        if employee.is_terminated and (employee.ends or start) <= start:
            return True
        end = _end_by(start, employee)
        is_fresh = end is not None and end != self._memory.past_end and end >= self._today - _LATELY
        return is_fresh and not employee.is_active

    async def _details(self, employee: Employee) -> tuple[Json, list[str]]:
        """The values that a hire can take, as they are stored, and the fields whose values it cannot."""
        details: Json = {}
        unfit = []
        for field, value in (employee.details | await employee.manager()).items():
            if value is None and field in {*_NEEDED, "office"}:
                continue
            try:
                details |= HireChanged.parse({"hire_id": self._next_id, field: value}).details
            except Invalid:
                unfit.append(field)
        if details.get("email", "").lower().endswith(f"@{self._company.domain}"):
            del details["email"]
            unfit.append("email")
        if employee.manager_id and not details.get("manager_email") and "manager_email" not in unfit:
            unfit.append("manager_email")
        return details, unfit

    def _change(self, fields: Json) -> None:
        self._hires.enqueue(HireChanged.parse(fields | {"hire_id": self._hire_id}), sender=self._sender)


def _end_by(start: date, employee: Employee) -> date | None:
    return employee.stated_end if employee.stated_end and employee.stated_end <= start else None


def _name(employee: Employee) -> str:
    name = " ".join(filter(None, map(employee.details.get, _NEEDED[:2])))
    return "".join(filter(str.isprintable, name[:200])) or "someone"
