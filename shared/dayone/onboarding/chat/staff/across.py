"""Reading across hires. Every query carries the viewer, so a manager finds only their own."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from urllib.parse import urlencode

from dayone.durable import Filter
from dayone.onboarding.agents.chat_choices import Which
from dayone.onboarding.case import Case, Status
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.chat.staff import days, reading
from dayone.onboarding.chat.staff.lines import Line, naming, short
from dayone.onboarding.chat.staff.one_hire import standing
from dayone.onboarding.company.offices import REMOTE
from dayone.onboarding.listing import search_words
from dayone.onboarding.ports import World
from dayone.onboarding.reports.summary import office_name
from dayone.onboarding.views import UNFINISHED, UNREADY, Views

MOST_LISTED = 10
MOST_READ = 100
_MOST_WORDS = 6
_NOT_READY = Filter((*UNFINISHED, UNREADY))
# What each list holds, how its heading says so, and the tab of Hires that has the rest.
_LISTS: dict[Which, tuple[Filter, str, str]] = {
    "not_ready": (_NOT_READY, "Not ready", "Not ready"),
    "blocked": (Filter((Status.BLOCKED,)), "Blocked", "Blocked"),
    "at_risk": (Filter(flagged=True), "At risk", "At risk"),
    "ready": (Filter((Status.COMPLETED,)), "Ready", "Ready"),
    "starting": (Filter((*UNFINISHED, UNREADY, Status.COMPLETED)), "New hires", "All"),
    "unsigned": (_NOT_READY, "Yet to sign", "Not ready"),
    "no_laptop": (_NOT_READY, "Without their laptop", "Not ready"),
    "cancelled": (Filter((Status.CANCELLED,)), "Cancelled", "Cancelled"),
}


def _fits(case: Case, which: Which) -> bool:
    if which == "unsigned":
        return bool(case.unsigned) or not case.current_step.reached(OnboardingStep.DOCUMENTS_SIGNED)
    return which != "no_laptop" or case.awaits_laptop


def _day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def _in_words(first: date, last: date) -> str:
    if first == last:
        return f"starting {_day(first)}"
    return f"starting from {_day(first)}" + ("" if last == date.max else f" to {_day(last)}")


@dataclass(frozen=True)
class Hires:
    world: World
    viewer: str | None

    @property
    def today(self) -> date:
        return self.world.company.hours("people_ops").day_of(self.world.runtime().cases.now)

    def named_in(self, text: str) -> list[Case]:
        """Those whose names have the most of its words."""
        views, found, hits = Views(self.world.runtime().cases), {}, Counter[str]()
        words = sorted(reading.own_words(text), key=str.islower)
        for word in list(dict.fromkeys(search_words(" ".join(words))))[:_MOST_WORDS]:
            wanted = Filter(search=word, viewer=self.viewer)
            for case in views.cases(wanted, limit=MOST_READ)[0]:
                hire = case.hire
                names = f"{hire.name} {hire.preferred_name or ''} {hire.latin_name or ''}"
                if isinstance(case, Case) and word in search_words(f"{names} {names.replace('-', ' ')}"):
                    found[case.hire_id] = case
                    hits[case.hire_id] += 1
        return [found[hire_id] for hire_id, count in hits.items() if count == max(hits.values())]

    def rows(self, cases: list[Case]) -> list[Line]:
        return [
            naming(case, f", {_day(case.hire.start_date)}. {short(self._standing(case), 140)}.")
            for case in cases[:MOST_LISTED]
        ]

    def _standing(self, case: Case) -> str:
        return standing(case, is_staff=self.viewer is None)

    def _office(self, text: str) -> str | None:
        company, said = self.world.company, f" {' '.join(search_words(' '.join(reading.words(text))))} "
        names = {key: " ".join(search_words(office_name(key, company))) for key in [*company.offices, REMOTE]}
        return next(
            (key for key, name in names.items() if f" {name} " in said or f" {name}ly " in said), None
        )

    def listed(self, which: Which, text: str) -> list[Line]:
        """The heading says how the question was read."""
        (wanted, title, tab), office = _LISTS[which], self._office(text)
        place = office_name(office, self.world.company) if office else ""
        words = search_words(" ".join(reading.narrowing(text)))[:_MOST_WORDS]
        search = " ".join(word for word in words if word not in search_words(place))
        period = days.period(text, self.today)
        period = period or ((self.today, date.max) if which in {"starting", "ready"} else None)
        wanted = replace(wanted, section=office, search=search, viewer=self.viewer)
        read, following = Views(self.world.runtime().cases).cases(
            wanted, limit=MOST_READ, after=f"{period[0]}_-" if period else None
        )
        within = [one for one in read if not period or one.hire.start_date <= period[1]]
        cases = [one for one in within if isinstance(one, Case) and _fits(one, which)]
        is_cut = bool(following) and len(within) == len(read)

        parts = [title, period and _in_words(*period), place, search and f"matching “{search}”"]
        heading = ", ".join(filter(None, [*parts, self.viewer and "among your hires"]))
        count = f"{len(cases)} hire{'' if len(cases) == 1 else 's'}"
        count = f"at least {count}" if is_cut else count if cases else "nobody"
        lines = [Line(f"{heading}: {count}."), *self.rows(cases)]
        query = urlencode({k: v for k, v in {"show": tab, "office": office, "q": search}.items() if v})
        if is_cut or len(cases) > MOST_LISTED:
            lines.append(Line(" has the rest.", "Hires", f"/?{query}"))
        if any(not isinstance(one, Case) for one in within):
            lines.append(Line(" also names a hire who cannot be read.", "Hires", f"/?{query}"))
        return lines
