"""What lists, searches and reports know about a hire without reading the case."""

from collections.abc import Iterator

from dayone.durable import Job, Listing
from dayone.onboarding.case import Case, Status
from dayone.onboarding.checklist import desks
from dayone.onboarding.company import Company
from dayone.onboarding.fields import searchable
from dayone.onboarding.followup import risks
from dayone.onboarding.views import UNREADY


def settle(case: Case, company: Company) -> None:
    pass


def jobs(case: Case, company: Company) -> Iterator[Job]:
    yield from ()


def of(case: Case, company: Company) -> Listing:
    hire = case.hire
    known = searchable(" ".join(filter(None, [case.hire_id, hire.name, hire.preferred_name, hire.role])))
    return Listing(
        status=UNREADY if case.status is Status.COMPLETED and case.lacks else case.status,
        sort_key=hire.start_date.isoformat(),
        flagged_at=risks.at_risk_from(case, company),
        stage_since=case.step_since,
        viewer=hire.manager_key,
        search=f"{known} {searchable(hire.email)}",
        viewer_search=known,
        tags=desks.tags(case, company),
    )
