"""What makes the plan for day one a hire's own: the team, the manager's words and pages to read."""

from dataclasses import dataclass

from dayone.durable import Json
from dayone.onboarding import handbook
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.company.teams import HIRE, MANAGER

CANDIDATES, PICKS = 8, 3


@dataclass(frozen=True)
class Personal:
    department: str | None
    manager: str | None
    buddy: str | None
    from_manager: list[str]
    pages: list[handbook.Page]


def of(case: Case, company: Company, picked: list[str]) -> Personal:
    """Code picks the pages if none were `picked`, or if none of those is for the hire any longer."""
    book, traits, language = handbook.of(company), case.traits(company), case.place(company).language
    pages = [page for key in picked if (page := book.page(key, traits, language))]
    return Personal(
        case.hire.department,
        case.hire.manager_name,
        buddy(case),
        from_manager(case, company),
        pages or candidates(case, company)[:PICKS],
    )


def buddy(case: Case) -> str | None:
    return case.hire.buddy_name or case.hire.buddy_email


def from_manager(case: Case, company: Company) -> list[str]:
    """Long answers that the manager shares with the hire, in tasks that are due by day one."""
    return [
        case.answers[key][field.key]
        for key, duty in company.duties.items()
        if HIRE in duty.share_with and duty.due_day <= 0
        if (item := case.checklist.get(key)) and item.owner == MANAGER and item.result == "done"
        for field in duty.fields
        if field.type == "long_text" and isinstance(case.answers.get(key, {}).get(field.key), str)
    ]


def candidates(case: Case, company: Company) -> list[handbook.Page]:
    about = " ".join(filter(None, [case.hire.role, case.hire.department, "first week"]))
    language = case.place(company).language
    return handbook.of(company).for_a_start(about, case.traits(company), language, CANDIDATES)


def checked(offered: list[str], args: Json) -> Json:
    """A page that was not offered is dropped, which saves asking the model again."""
    picked = [key for key in dict.fromkeys(args.get("pages") or ()) if key in offered]
    return {"pages": picked[:PICKS]} if picked else {}
