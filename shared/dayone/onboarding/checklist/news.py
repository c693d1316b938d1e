"""What each person is yet to hear about one hire's tasks."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from typing import Literal

from dayone.durable import TaskKind, digest
from dayone.onboarding.case import Case, moments
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.items import Item, Told
from dayone.onboarding.company import Company
from dayone.onboarding.company.teams import HIRE, PEOPLE_OPS
from dayone.onboarding.company.working_time import WorkingTime

Kind = Literal["escalated", "new", "moved", "reminder", "withdrawn"]


@dataclass(frozen=True)
class News:
    case: Case
    key: str
    kind: Kind
    to: str
    at: datetime

    @property
    def item(self) -> Item:
        return self.case.checklist[self.key]

    @property
    def is_for_the_hire(self) -> bool:
        return self.item.owner == HIRE and self.kind not in {"escalated", "withdrawn"}

    @property
    def id(self) -> str:
        """The same wherever it is worked out, and never the same for later news."""
        item = self.item
        since = item.told.at if item.told and self.kind in {"moved", "reminder"} else None
        return digest(self.case.hire_id, self.key, self.kind, item.due, item.turn, since, item.is_refused)

    def mark_told(self, *, is_refused: bool) -> None:
        item, now = self.item, self.case.now
        if self.kind == "withdrawn":
            item.withdraw = [one for one in item.withdraw if one != self.to]
        elif self.kind == "escalated":
            item.escalated = _escalation(item, self.to)
        else:
            reminders = item.told.reminders + 1 if item.told and self.kind == "reminder" else 0
            item.told = Told(
                owner=item.owner, to=self.to, due=item.due, at=now, reminders=reminders, is_refused=is_refused
            )
            item.withdraw = [one for one in item.withdraw if one != self.to]


def owed(case: Case, company: Company) -> Iterator[News]:
    """Now and later. While the hire is on hold, nobody is asked or chased."""
    hours, is_on_hold = cache(partial(case.hours, company=company)), case.is_on_hold
    address = cache(lambda owner: case.contact(owner, company).email)
    for key, item in case.checklist.items():
        task = case.open_task_of(TaskKind(key)) if item.result is None else None
        to = address(item.owner) if task else None
        yield from (News(case, key, "withdrawn", one, case.now) for one in item.withdraw if one != to)
        if task is None or to is None or is_on_hold:
            continue
        if item.told is None or item.told.due != item.due:
            if item.owner != HIRE or case.current_step is not OnboardingStep.START:
                yield News(case, key, "moved" if item.told else "new", to, case.now)
        elif item.told.reminders < company.reminders.per_task:
            moment = _next_reminder(item.told, hours(item.owner), company.reminders.every_working_days)
            yield News(case, key, "reminder", to, hours(item.owner).next_open(max(moment, case.now)))
        if item.escalated is None or item.escalated != _escalation(item, address(PEOPLE_OPS)):
            moment = hours(item.owner).morning(item.due, 1)
            if item.escalated and item.turn:  # Its new owner gets until the next working morning.
                asked_on = hours(item.owner).day_of(item.told.at if item.told else case.now)
                moment = max(moment, hours(item.owner).morning(asked_on, 1))
            if item.is_for_day_one and not (item.escalated and item.is_late):
                last_call = min(moments.last_morning(case, hours(one)) for one in (PEOPLE_OPS, HIRE))
                moment = min(moment, last_call) if item.blocks or task.opened_at < last_call else moment
            yield News(case, key, "escalated", address(PEOPLE_OPS), case.now if item.is_refused else moment)


def _escalation(item: Item, to: str) -> str:
    return digest(item.due, to, item.turn, item.is_refused)


def _next_reminder(told: Told, hours: WorkingTime, every: int) -> datetime:
    """The morning before it is due, the morning after, and then every few days."""
    around = (hours.morning(told.due, days) for days in (-1, 1))
    return next((one for one in around if one > told.at), None) or hours.morning(hours.day_of(told.at), every)
