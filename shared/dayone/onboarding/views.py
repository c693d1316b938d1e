"""What every interface can read. It needs the database and the company file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from dayone.durable import BaseMessage, Cases, Filter, Json, Listed, Nobody
from dayone.errors import Invalid, NotFound
from dayone.onboarding.case import Case, Status
from dayone.onboarding.case.flow import FLOW, OnboardingStep
from dayone.onboarding.case.items import Lack
from dayone.onboarding.hire import Hire

PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
SHOWN = ("hire_id", "current_step", "status", "pending_signals", "blocker")
MAX_CHARTED = 1000
UNFINISHED = (Status.ACTIVE, Status.BLOCKED)
UNREADY = "unready"  # In lists: the steps are completed, and something else is missing.
_UNKNOWN = "There is no hire with this id"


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

    def was_erased(self, hire_id: str) -> bool:
        return self.read.owner(hire_id) is Nobody.ANY_MORE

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

    def unmatched(self, after: str = "") -> tuple[dict[str, list[BaseMessage]], str | None]:
        """Signals that name no known hire, by that id, and the `after` of the following page."""
        found = self.read.held(limit=PAGE_SIZE + 1, after=after)
        shown = dict(list(found.items())[:PAGE_SIZE])
        return shown, list(shown)[-1] if len(found) > PAGE_SIZE else None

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
        cursor = re.fullmatch(r"([\d-]{10})_([\w.-]{1,64})", after or "", re.ASCII)
        if after and not cursor:
            raise Invalid({"after": "must be the `next` value of an earlier page"})
        rows = self.read.page(wanted, limit=limit + 1, after=(cursor[1], cursor[2]) if cursor else None)
        following = f"{rows[limit - 1].sort_key}_{rows[limit - 1].case_id}" if len(rows) > limit else None
        return [
            row.state if isinstance(row.state, Case) else SetAside(row) for row in rows[:limit]
        ], following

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

    def waits(self, viewer: str | None = None) -> dict[str, list[timedelta]]:
        """How long each unfinished hire has stood at its step, for those who start first."""
        found: dict[str, list[timedelta]] = {
            step: [] for step in OnboardingStep if step is not OnboardingStep.COMPLETED
        }
        now = self.read.now
        for step, since in self.read.stages(Filter(UNFINISHED, viewer=viewer), limit=MAX_CHARTED):
            found.get(step, []).append(now - since)
        return found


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
        readiness = {"ready": case.is_ready, "missing": [lack._asdict() for lack in all_missing(case)]}
        return case.model_dump(mode="json", include=set(SHOWN)) | readiness | details
    blocker = {"task": "", "cause": case.cause, "owner": "it", "remedy": "The error log has the place."}
    status = Status.COMPLETED if case.row.status == UNREADY else case.row.status
    shown: tuple[object, ...] = (case.hire_id, case.row.stage, status, [], blocker)
    return dict(zip(SHOWN, shown, strict=True)) | {"ready": False, "missing": []} | details
