"""The hire, their people, their access, their documents and their meetings."""

from collections.abc import Iterator
from textwrap import shorten

from dayone.onboarding import handbook
from dayone.onboarding.case import Case, merge, papers
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.teams import BUDDY, MANAGER, called
from dayone.onboarding.lifecycle import doubts
from dayone.onboarding.preview.parts import Block, block, day
from dayone.onboarding.steps import agenda
from dayone.onboarding.steps.accounts import access, logins

_HANDED = {"ship": "shipped to the hire", "pickup": "picked up on day one"}


def hire(case: Case, company: Company) -> Iterator[Block]:
    place, traits = case.place(company), case.traits(company)
    facts = {
        "Login": logins.planned(case.hire, company),
        "Office": f"{place.office.name}, {place.office.address}" if place.office else "None: remote",
        "Country": place.country,
        "Time zone": place.zone.key,
        "Language": place.language,
        "Role": traits.role,
        "Employment": traits.employment,
        "Added": day(case.today(company)),
        "Starts": day(case.hire.start_date),
        "Check": " ".join(doubts.about(case.hire, ["start_date"], company, case.now)),
    }
    yield block(None, facts)


def people(case: Case, company: Company) -> Iterator[Block]:
    contacts = ((owner, case.contact(owner, company)) for owner in (*company.all_teams, MANAGER, BUDDY))
    yield Block(None, [(called(owner), f"{one.name}, {one.email}") for owner, one in contacts])


def access_and_laptop(case: Case, company: Company) -> Iterator[Block]:
    role, handed = case.role(company), _HANDED.get(case.hire.hardware)
    facts = {
        "Groups": ", ".join(access.groups(case, company)) or "None",
        "May be proposed": ", ".join(role.optional_groups),
        "Only if IT approves": ", ".join(role.privileged_groups),
        "Laptop": f"{access.laptop(case, company)}, {handed}" if handed else "None",
        "Other laptops": handed and ", ".join(role.laptops[1:]),
    }
    yield block(None, facts)


def documents(case: Case, company: Company) -> Iterator[Block]:
    language, applying = case.place(company).language, papers.applying(case, company)
    for document, read in zip(applying, papers.for_reading(applying, case, company), strict=True):
        pdf = read.pdf(language)
        facts = {
            "Begins": read.text and shorten(translate(read.text, language), 80),
            "PDF": pdf and pdf.name,
            "Blank for this hire": ", ".join(merge.blanks(document, case, company)),
        }
        yield block(translate(read.title, language), {name: str(one or "") for name, one in facts.items()})
    if not applying:
        yield Block("None: this hire goes on without signing, and People Ops is told")


def meetings(case: Case, company: Company) -> Iterator[Block]:
    for one in agenda.days(case, company):
        if one.slots:
            yield Block(day(one.date), [_meeting(slot) for slot in one.slots])


def handbook_pages(case: Case, company: Company) -> Iterator[Block]:
    pages = handbook.of(company).pages(case.traits(company), case.place(company).language)
    if pages:
        yield Block(None, [(page.key, page.title) for page in pages])


def _meeting(slot: agenda.Slot) -> tuple[str, str]:
    details = [slot.title, slot.host and f"with {slot.host}", slot.room, slot.link]
    return f"{slot.start:%H:%M}-{slot.end:%H:%M}", ", ".join(filter(None, details))
