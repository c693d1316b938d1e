"""A task's form, as the portal, the console and a person's own page show and read it."""

from dataclasses import dataclass

from flask import request

from dayone.durable import Json, Outcome, TaskKind
from dayone.errors import Invalid
from dayone.onboarding.case import Case
from dayone.onboarding.case.items import Item
from dayone.onboarding.checklist import plan
from dayone.onboarding.company import Duty
from dayone.onboarding.company.process import delivery
from dayone.onboarding.messages import TaskNews
from dayone.web.pages import dayone


@dataclass(frozen=True)
class Row:
    """Only the delivery form can be without an `item`, until it is answered."""

    case: Case
    duty: Duty
    item: Item | None
    owner: str

    @property
    def is_open(self) -> bool:
        if self.duty is delivery():
            return not self.is_done and not self.case.parcel.delivered_at
        return self.case.open_task_of(TaskKind(self.duty.key)) is not None

    @property
    def is_done(self) -> bool:
        return self.item is not None and self.item.result == "done"

    @property
    def can_answer(self) -> bool:
        is_to_come = self.item is not None and self.item.is_wanted and self.item.result is None
        can_correct = self.is_done and bool(self.duty.fields)
        return not self.case.cancelled_at and (self.is_open or is_to_come or can_correct)

    @property
    def answers(self) -> Json:
        return self.case.answers.get(self.duty.key, {})

    @property
    def is_posted(self) -> bool:
        """Whether this request brought its form, which then shows what was typed."""
        return (request.form.get("hire_id"), request.form.get("task")) == (self.case.hire_id, self.duty.key)


def rows(case: Case) -> list[Row]:
    """What applies or has a result, by due date."""
    company = dayone().company()
    wanted = {entry.duty.key: entry for entry in plan.entries(case, company)}
    found = []
    for key, duty in plan.duties(case, company).items():
        if (item := case.checklist.get(key)) and (item.result or key in wanted):
            found.append(Row(case, duty, item, item.owner))
        elif key in wanted and wanted[key].is_quiet:
            found.append(Row(case, duty, None, duty.owner))
    return sorted(found, key=lambda row: row.item.due if row.item else case.hire.start_date)


def posted(case: Case) -> Row | None:
    return next((row for row in rows(case) if row.is_posted), None)


def submit(row: Row, sender: str, link_epoch: int | None = None) -> Outcome:
    """Only someone who has signed in or holds a person's link can fail a task: the hire cannot."""
    form = request.form
    report: Json = {"hire_id": row.case.hire_id, "task": row.duty.key, "link_epoch": link_epoch}
    if form.get("result") == "failed" and link_epoch is None:
        if not form.get("reason", "").strip():
            raise Invalid({"reason": "is required"})
        report |= {"result": "failed", "reason": form["reason"]}
    else:
        report["answers"] = {
            field.key: _typed(f"answer.{field.key}", field.type) for field in row.duty.fields
        }
    return dayone().commands().submit(TaskNews.parse(report), sender=sender).outcome


def _typed(name: str, kind: str) -> object:
    answer = request.form.get(name, "").strip()
    if kind != "person":
        return answer
    person = {"name": request.form.get(f"{name}.name", "").strip() or None, "email": answer}
    return person if any(person.values()) else None
