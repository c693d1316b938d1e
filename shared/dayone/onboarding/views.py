"""What every interface can read. It needs the database and the company file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from dayone.durable import BaseMessage, Cases, Filter, Json, Listed
from dayone.errors import Invalid, NotFound
from dayone.onboarding.case import Case, Status
from dayone.onboarding.case.flow import FLOW, OnboardingStep
from dayone.onboarding.case.items import Lack
from dayone.onboarding.hire import Hire

PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
SHOWN = ("hire_id", "current_step", "status", "pending_signals", "blocker")
MAX_CHARTED, MAX_COUNTED = 1000, 200
UNFINISHED = (Status.ACTIVE, Status.BLOCKED)
UNREADY = "unready"  # In lists: the steps are completed, and something else is missing.
_UNKNOWN = "There is no hire with this id"

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    """`previous` is the `before` of the page ahead of this one, and `following` the `after` of the next."""

    rows: dict[str, T]
    previous: str | None
    following: str | None


@dataclass(frozen=True)
class SetAside:
    """Stands in a list for a hire whose state cannot be read."""

    row: Listed[Case]

    @property
    def cause(self) -> str:
        return str(self.row.state)

    @property
    def hire_id(self) -> str:
        return self.row.case_id

    @property
    def hire(self) -> Hire:
        return Hire(
            name=f"Hire {self.row.case_id}", email="", start_date=date.fromisoformat(self.row.sort_key)
        )


@dataclass(frozen=True)
class Views:
    read: Cases[Case]

    def case(self, hire_id: str) -> Case:
        """The case with this id, or with another id that the same person was sent under."""
        if (case := self.read.state(hire_id)) is None:
            raise NotFound(_UNKNOWN)
        return case

    def stored(self, hire_id: str) -> tuple[str, Json]:
        if (found := self.read.stored(hire_id)) is None:
            raise NotFound(_UNKNOWN)
        return found

    def knows(self, hire_id: str) -> bool:
        return isinstance(self.read.owner(hire_id), str)

    def show(self, hire_id: str) -> Json:
        case = self.case(hire_id)
        hidden = {"subject", "number", "about", "answered"}
        tasks = [
            {"task": task.id, **task.model_dump(mode="json", exclude=hidden)}
            for task in case.open_tasks.values()
        ]
        listed = {"title", "owner", "due", "blocks", "is_late", "result", "reason", "at", "by"}
        checklist = [
            {"task": key, **item.model_dump(mode="json", include=listed)}
            for key, item in case.checklist.items()
            if item.is_wanted or item.result
        ]
        return _outline(case) | {
            "tasks": tasks,
            "checklist": checklist,
            "timeline": self.read.timeline(case.hire_id),
        }

    def unmatched(self, after: str = "", before: str = "") -> Page[list[BaseMessage]]:
        """Signals that name no known hire, by that id."""
        return paged(
            lambda limit, after, before: self.read.held(limit=limit, after=after, before=before),
            after,
            before,
        )

    def export(self, hire_id: str, *, with_answers: bool = True) -> Json:
        """All that is stored about one hire, as it is stored."""
        (hire_id, state), records = self.stored(hire_id), self.read.records(hire_id)
        if not with_answers:
            state.pop("private:answers", None)
            for signal in records["signals"]:
                signal["payload"].pop("answers", None)
        return {"state": state, "timeline": self.read.timeline(hire_id), **records}

    def cases(
        self, wanted: Filter, *, limit: int = PAGE_SIZE, after: str | None = None
    ) -> tuple[list[Case | SetAside], str | None]:
        """Hires by start date, and the `after` of the following page."""
        if not 1 <= limit <= MAX_PAGE_SIZE:
            raise Invalid({"limit": f"must be from 1 to {MAX_PAGE_SIZE}"})
        found = self._by_place(wanted, limit + 1, after or "", "")
        return list(found.values())[:limit], list(found)[limit - 1] if len(found) > limit else None

    def browse(self, wanted: Filter, after: str = "", before: str = "") -> Page[Case | SetAside]:
        """Hires by start date, for a person who turns pages both ways."""
        return paged(partial(self._by_place, wanted), after, before)

    def _by_place(self, wanted: Filter, limit: int, after: str, before: str) -> dict[str, Case | SetAside]:
        rows = self.read.page(
            wanted, limit=limit, after=_place("after", after), before=_place("before", before)
        )
        return {
            f"{row.sort_key}_{row.case_id}": row.state if isinstance(row.state, Case) else SetAside(row)
            for row in rows
        }

    def count(self, wanted: Filter) -> int:
        """It stops at `MAX_COUNTED`."""
        return len(self.read.stages(wanted, limit=MAX_COUNTED))

    def each(self, wanted: Filter, *, starting: date | None = None) -> Iterator[Case | SetAside]:
        following = f"{starting}_-" if starting else None
        while True:
            cases, following = self.cases(wanted, limit=MAX_PAGE_SIZE, after=following)
            yield from cases
            if not following:
                return

    def page(
        self,
        *,
        limit: int = PAGE_SIZE,
        after: str | None = None,
        status: str | None = None,
        viewer: str | None = None,
    ) -> Json:
        cases, following = self.cases(_with(status, viewer), limit=limit, after=after)
        return {"hires": [_outline(case) for case in cases], "next": following}

    def everyone(self, status: str | None = None) -> Iterator[Json]:
        return map(_outline, self.each(_with(status)))

    def waits(self, viewer: str | None = None, office: str | None = None) -> dict[str, list[timedelta]]:
        """How long each unfinished hire has stood at its step, for those who start first."""
        found: dict[str, list[timedelta]] = {
            step: [] for step in OnboardingStep if step is not OnboardingStep.COMPLETED
        }
        now = self.read.now
        for step, since in self.read.stages(
            Filter(UNFINISHED, section=office, viewer=viewer), limit=MAX_CHARTED
        ):
            found.get(step, []).append(now - since)
        return found


def paged(read: Callable[[int, str, str], dict[str, T]], after: str, before: str) -> Page[T]:
    """`read(limit, after, before)` gives rows in order, by place. An emptied page leads to the first."""
    before = "" if after else before
    rows = list(read(PAGE_SIZE + 1, after, before).items())
    has_more = len(rows) > PAGE_SIZE
    if (before and not has_more) or (after and not rows):
        return paged(read, "", "")
    rows = rows[-PAGE_SIZE:] if before else rows[:PAGE_SIZE]
    return Page(dict(rows), rows[0][0] if after or before else None, rows[-1][0] if has_more else None)


def _place(name: str, cursor: str) -> tuple[str, str] | None:
    found = re.fullmatch(r"([\d-]{10})_([\w.-]{1,64})", cursor, re.ASCII)
    if cursor and not found:
        raise Invalid({name: "must be the `next` value of an earlier page"})
    return (found[1], found[2]) if found else None


def _with(status: str | None, viewer: str | None = None) -> Filter:
    if status and status not in set(Status):
        raise Invalid({"status": f"must be one of {', '.join(Status)}"})
    statuses = (status, UNREADY) if status == Status.COMPLETED else (status,) if status else ()
    return Filter(statuses, viewer=viewer)


def all_missing(case: Case) -> list[Lack]:
    """The next step, unless a gate holds it, and whatever else the hire lacks."""
    step = FLOW[case.current_step]
    is_gated = case.current_step is OnboardingStep.DOCUMENTS_SIGNED and case.is_gated("account")
    owner = case.blocking_task.owner if case.blocking_task else step.owner
    first = [Lack(step.next_up, owner)] if step.next_up and not is_gated else []
    return [] if case.cancelled_at else [*first, *case.lacks]


def _outline(case: Case | SetAside) -> Json:
    details = {"new_hire_details": case.hire.model_dump(mode="json", exclude_none=True)}
    if isinstance(case, Case):
        readiness = {
            "ready": case.is_ready,
            "missing": [{"what": lack.what, "owner": lack.owner} for lack in all_missing(case)],
        }
        return case.model_dump(mode="json", include=set(SHOWN)) | readiness | details
    blocker = {"task": "", "cause": case.cause, "owner": "it", "remedy": "The error log has the place."}
    status = Status.COMPLETED if case.row.status == UNREADY else case.row.status
    shown: tuple[object, ...] = (case.hire_id, case.row.stage, status, [], blocker)
    return dict(zip(SHOWN, shown, strict=True)) | {"ready": False, "missing": []} | details
