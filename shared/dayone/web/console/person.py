"""What someone who has signed in may see and do."""

from dataclasses import dataclass
from functools import cached_property

from dayone.durable import Task
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.checklist.desks import Viewer, desk_of
from dayone.onboarding.company import Company
from dayone.onboarding.lifecycle import remedies
from dayone.web.task_forms import Row

_FOR_A_TEAM = {"track", "delivered", "pickup", "retry"}  # Their forms show nothing of the hire.


@dataclass(frozen=True)
class Person:
    name: str
    company: Company
    is_staff: bool

    @property
    def viewer(self) -> str | None:
        """A manager's lists hold only the hires who have them as manager."""
        return None if self.is_staff else self.name

    @property
    def desk(self) -> Viewer:
        return Viewer(desk_of(self.name), self.company)

    @cached_property
    def is_people_ops(self) -> bool:
        return self.company.is_in(tasks.PEOPLE_OPS, self.name)

    def may_close(self, task: Task) -> bool:
        """Being staff is not enough for a decision that is one team's."""
        return not task.is_a(tasks.APPROVE, tasks.GATE_FAILED) or self.company.is_in(task.owner, self.name)

    def remedies(self, case: Case, task: Task) -> list[str]:
        offered = remedies.offered(case, task)
        if self.is_staff:
            return offered
        return [one for one in offered if one in _FOR_A_TEAM] if self.desk.owns(case, task.owner) else []

    def may_change(self, row: Row) -> bool:
        """A gate or a form is not for any of the staff to pass, skip or take over."""
        return self.is_people_ops or (self.is_staff and not row.duty.blocks and not row.duty.fields)

    def may_finish(self, row: Row) -> bool:
        return self.may_change(row) or self.desk.owns(row.case, row.owner)

    def may_read(self, row: Row) -> bool:
        return self.is_people_ops or self.desk.is_named(row.case, row.owner, row.duty)
