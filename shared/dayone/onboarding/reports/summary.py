"""The figures of a report, from the sums of the hires' counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import accumulate

from dayone.onboarding.case.flow import FLOW
from dayone.onboarding.company import Company
from dayone.onboarding.company.offices import REMOTE
from dayone.onboarding.company.teams import called
from dayone.onboarding.reports.counting import BANDS, DAY, HOUR, NAMED_PEOPLE, UNKNOWN_OFFICE

_TASKS = ("overdue", "late", "on_time")


@dataclass(frozen=True)
class Wait:
    """`bands` has how many waits fell in each of `BANDS`."""

    name: str
    bands: list[int]
    seconds: int

    @cached_property
    def count(self) -> int:
        return sum(self.bands)

    @cached_property
    def mean(self) -> timedelta:
        return timedelta(seconds=self.seconds / (self.count or 1))

    def band(self, percent: int) -> tuple[int, int | None]:
        """From and to how many seconds, for the wait that this share of all is no longer than."""
        at = next(n for n, sofar in enumerate(accumulate(self.bands)) if 100 * sofar >= percent * self.count)
        return BANDS[at], BANDS[at + 1] if at + 1 < len(BANDS) else None


@dataclass(frozen=True)
class Team:
    name: str
    overdue: int
    late: int
    on_time: int


class Figures:
    def __init__(self, parts: Iterable[Mapping[str, int]]) -> None:
        self.counts = counts = Counter[str]()
        for part in parts:
            counts.update(part)
        self.ready, self.not_ready = counts["ready"], counts["not_ready"]
        self.unknown, self.to_come = counts["unknown"], counts["to_come"]
        self.judged = self.ready + self.not_ready
        self.hires = self.judged + self.unknown + self.to_come

    @cached_property
    def percent(self) -> int | None:
        """Rounded down, so that 100 means everyone."""
        return 100 * self.ready // self.judged if self.judged else None

    @cached_property
    def waits(self) -> list[Wait]:
        counts = self.counts
        return [
            Wait(one.next_up, [counts[f"wait {step} {band}"] for band in BANDS], counts[f"seconds {step}"])
            for step, one in FLOW.items()
            if one.next_up
        ]

    @cached_property
    def teams(self) -> list[Team]:
        """Those with the most overdue first."""
        keys = {name.partition(" ")[2] for name in self.counts if name.partition(" ")[0] in _TASKS}
        found = (
            Team(
                "Named people" if key == NAMED_PEOPLE else called(key),
                *(self.counts[f"{kind} {key}"] for kind in _TASKS),
            )
            for key in keys
        )
        return sorted(found, key=lambda team: (-team.overdue, -team.late, team.name))


@dataclass(frozen=True)
class Report:
    """`sums` is by month and office."""

    sums: Mapping[tuple[str, str], Mapping[str, int]]
    company: Company

    @cached_property
    def total(self) -> Figures:
        return Figures(self.sums.values())

    @cached_property
    def months(self) -> dict[str, Figures]:
        return self._by(0)

    @cached_property
    def offices(self) -> dict[str, Figures]:
        return self._by(1)

    def _by(self, part: int) -> dict[str, Figures]:
        found: dict[str, list[Mapping[str, int]]] = {}
        for group, counts in self.sums.items():
            found.setdefault(group[part], []).append(counts)
        return {key: Figures(found[key]) for key in sorted(found)}

    def table(self, name: str) -> Iterator[tuple[object, ...]]:
        """One of `TABLES`, with its heading, by month and office."""
        columns, rows = TABLES[name]
        yield ("start_month", "office", *columns.split())
        for (month, office), counts in sorted(self.sums.items()):
            for row in rows(Figures([counts])):
                yield (month, office_name(office, self.company), *row)


def _readiness(one: Figures) -> list[tuple[object, ...]]:
    return [(one.hires, one.ready, one.not_ready, one.unknown, one.to_come, one.percent)]


def _waits(one: Figures) -> list[tuple[object, ...]]:
    return [
        (wait.name, wait.count, *map(_hours, (wait.mean.total_seconds(), *wait.band(50), *wait.band(90))))
        for wait in one.waits
        if wait.count
    ]


def _tasks(one: Figures) -> list[tuple[object, ...]]:
    return [(team.name, team.overdue, team.late, team.on_time) for team in one.teams]


def _hours(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds / HOUR, 2)


TABLES = {
    "ready": ("hires ready not_ready not_known to_come percent_ready", _readiness),
    "waits": ("wait hires mean_hours median_from_hours median_to_hours p90_from_hours p90_to_hours", _waits),
    "tasks": ("team overdue_now done_late done_on_time", _tasks),
}


def in_words(band: tuple[int, int | None]) -> str:
    start, end = band
    if end is None:
        return f"{start // DAY} days or more"
    if end <= HOUR:
        return "under an hour" if start else "under a minute"
    unit, name = (DAY, "days") if start >= DAY else (HOUR, "hours")
    return f"{start // unit} to {end // unit} {name}"


def office_name(key: str, company: Company) -> str:
    """An office that the company file no longer has goes by its key."""
    if office := company.offices.get(key):
        return office.name
    return {REMOTE: "Remote", UNKNOWN_OFFICE: "Office not known"}.get(key, key)
