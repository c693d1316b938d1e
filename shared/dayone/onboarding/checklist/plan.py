"""Which tasks a hire has, whose they are, and on which days."""

from dataclasses import dataclass
from datetime import date

from dayone.onboarding.case import Case
from dayone.onboarding.checklist import built_in
from dayone.onboarding.company import Company, Duty, translate
from dayone.onboarding.company.forms import as_text
from dayone.onboarding.company.process import delivery
from dayone.onboarding.company.teams import BUDDY
from dayone.onboarding.company.working_time import WorkingTime

_BUDDY_NOTICE = 3  # Working days before its due date at which a task stops waiting for a buddy to be picked.


@dataclass(frozen=True)
class Entry:
    """`owner` is whoever stands in for the task's own. Without `opens`, it waits only for `duty.after`."""

    duty: Duty
    owner: str
    opens: date | None
    due: date

    @property
    def is_quiet(self) -> bool:
        return self.duty is delivery()


def duties(case: Case, company: Company) -> dict[str, Duty]:
    """Every task that the hire could have, by key, each behind those that it waits for."""
    added = {key: Duty.model_validate(item.added) for key, item in case.checklist.items() if item.added}
    return {delivery().key: delivery()} | built_in.duties(case) | company.duties | added


def entries(case: Case, company: Company) -> list[Entry]:
    """The tasks that apply."""
    traits = case.traits(company)
    wanted = [
        duty
        for duty in duties(case, company).values()
        if (duty.key in built_in.needed(case) if built_in.is_one(duty) else duty.is_for(traits))
    ]
    has_own_form = any(duty.asks_where_to_ship and duty is not delivery() for duty in wanted)
    awaits_buddy = not case.hire.buddy_email and any(_will_pick(case, duty) for duty in wanted)
    hours = case.place(company).hours
    return [
        entry(case, duty, hours, awaits_buddy=awaits_buddy)
        for duty in wanted
        if not (has_own_form and duty is delivery())
    ]


def entry(case: Case, duty: Duty, hours: WorkingTime, *, awaits_buddy: bool = False) -> Entry:
    item, opens, start = case.checklist.get(duty.key), duty.opens, case.hire.start_date
    owner = (item and item.assignee) or duty.owner
    if owner == BUDDY and awaits_buddy:
        latest = duty.due_day - _BUDDY_NOTICE
        opens = latest if opens is None else max(opens, latest)
    first_day = None if opens is None else hours.shift(start, opens)
    return Entry(duty, case.standing_in(owner), first_day, hours.shift(start, duty.due_day))


def where_to_ship(case: Case, company: Company) -> list[tuple[str, str]]:
    """The labels and answers of the hire's delivery form: the company's own, once that is answered."""
    forms = [
        duty for key, duty in duties(case, company).items() if key in case.answers and duty.asks_where_to_ship
    ]
    return [
        (translate(field.label, "en"), as_text(case.answers[duty.key][field.key]))
        for duty in forms[-1:]
        for field in duty.fields
        if field.key in case.answers[duty.key]
    ]


def _will_pick(case: Case, duty: Duty) -> bool:
    item = case.checklist.get(duty.key)
    return duty.buddy_field is not None and not (item and item.result)
