"""What a model is told of a hire."""

from dayone.durable import Json
from dayone.onboarding.case import Case, papers
from dayone.onboarding.company import translate
from dayone.onboarding.company.documents import Document
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda


def of(world: World, case: Case | None) -> Json:
    """A hire's chat is given that hire's own details, and nothing that is only for staff."""
    company = world.company
    facts: Json = {
        "company": company.name,
        "today": f"{company.hours('people_ops').day_of(world.runtime().cases.now):%A %F}",
    }
    if case is None:
        return facts | {"offices": list(company.offices), "roles": list(company.roles)}
    place, (first, *later) = case.place(company), agenda.days(case, company)

    def titles(documents: list[Document]) -> list[str]:
        return [translate(one.title, place.language) for one in papers.for_reading(documents, case, company)]

    return facts | {
        **case.hire.model_dump(
            mode="json", exclude={"email", "manager_email", "buddy_email"}, exclude_none=True
        ),
        "current_step": case.current_step,
        "where": place.office.address if place.office else "not settled" if place.is_unknown else "online",
        "documents": titles(papers.applying(case, company)),
        "documents_to_sign": titles(papers.to_sign(case, company)),
        "day_one": [str(slot) for slot in first.slots],
        "day_one_is_over": agenda.is_over(case, company),
        "later_meetings": [f"{day.date:%A %F} {slot}" for day in later for slot in day.slots],
        "people_ops": case.local(company).people_ops.name,
    }
