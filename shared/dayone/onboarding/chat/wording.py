"""A hire's own facts, in code's words. Like their page, they hold no cause that is for staff."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dayone.onboarding.case import Case, papers
from dayone.onboarding.chat.checking import terms
from dayone.onboarding.company import Contact, translate
from dayone.onboarding.company.teams import HIRE, IT, PEOPLE_OPS, PERSONAL
from dayone.onboarding.followup.standing import Standing
from dayone.onboarding.mail.letters import format_day
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda
from dayone.onboarding.steps.accounts import first_sign_in

Said = Iterator[str | None]
_OF_ANY_MEETING = terms("week team manager buddy laptop account office start meeting plan uke leder fadder")


@dataclass(frozen=True)
class Wording:
    """Each topic of the hire's own has a method, which yields its sentences."""

    case: Case
    world: World

    @cached_property
    def words(self) -> Any:
        return self.world.letters.words(self.case.place(self.world.company).language)

    @cached_property
    def standing(self) -> Standing:
        return Standing(self.case, self.world.company, self.words)

    @cached_property
    def slots(self) -> list[agenda.Slot]:
        return [slot for day in self.standing.days_ahead for slot in day.slots]

    @property
    def stand_ins(self) -> dict[str, str]:
        """Words that the examples have, for the names that only this hire knows."""
        case, company = self.case, self.world.company
        office = case.place(company).office
        names = {
            company.name: "company",
            case.contact(PEOPLE_OPS, company).name: "HR",
            case.contact(IT, company).name: "IT",
            case.hire.buddy_name: "buddy",
            case.hire.manager_name: "manager",
        }
        parts = {part: word for name, word in names.items() if name for part in (name, *name.split())}
        meeting = "the session" if self.words.language == "en" else "møtet"
        return {slot.title: meeting for slot in self.slots} | parts | ({office.name: ""} if office else {})

    def about(self, topic: str, question: str) -> str:
        """A question that names one meeting is about that meeting."""
        asked = terms(question) if topic in {"plan", "when", "where", "manager", "buddy"} else set()
        if len(named := [slot for slot in self.slots if _is_named(slot, asked, topic)]) == 1:
            return " ".join(
                [self._meeting(named[0]), *([self.about(topic, "")] if topic in PERSONAL else [])]
            )
        sentences: Callable[[], Said] = getattr(self, f"_{topic}")
        return " ".join(dict.fromkeys(filter(None, sentences()))).replace(" \n", "\n")

    def way_to(self, team: str) -> str:
        return f"{self.words.write_to} {_reach(self.case.contact(team, self.world.company))}."

    def _meeting(self, slot: agenda.Slot) -> str:
        return f"{format_day(slot.start.date(), self.words.language)}: {slot} ({slot.start:%Z})."

    def _when(self) -> Said:
        standing = self.standing
        yield f"{standing.start}."
        if standing.has_missed_the_start:
            yield standing.status
        elif standing.days_ahead and not standing.is_over:
            begins, ends = agenda.span(self.case, self.world.company)
            yield f"{self.words.day_lasts} {begins:%H:%M}\u2013{ends:%H:%M} ({begins:%Z})."
            yield from self._place()

    def _place(self) -> Said:
        place, words = self.case.place(self.world.company), self.words
        if place.office:
            yield f"{words.your_office}: {place.office.name}, {place.office.address}."
        else:
            yield words.office_unsettled if place.is_unknown else words.you_are_remote

    def _where(self) -> Said:
        standing, place = self.standing, self.case.place(self.world.company)
        yield from self._place()
        if standing.has_missed_the_start:
            yield standing.status
        elif standing.days_ahead and not standing.is_over:
            first = standing.days_ahead[0].slots[:1]
            yield self._meeting(first[0]) if first else f"{standing.start}."
            if place.is_remote:
                link = agenda.first_link(self.case, self.world.company)
                ops = _reach(self.case.contact(PEOPLE_OPS, self.world.company))
                yield f"{self.words.join}: {link}" if link else f"{self.words.no_link_yet} {ops}."

    def _plan(self) -> Said:
        standing, words = self.standing, self.words
        if not standing.days_ahead:
            is_unknown = self.case.place(self.world.company).is_unknown
            none = words.office_unsettled if is_unknown else words.no_more_meetings
            yield standing.status if standing.has_missed_the_start else none
        yield "\n".join(
            "\n".join(
                [f"{format_day(day.date, words.language)}:", *map(str, day.slots or [words.no_meetings])]
            )
            for day in standing.days_ahead
        )

    def _person(self, part: str, name: str | None, email: str | None) -> Said:
        if name or email:
            yield f"{self.words.your[part]} {', '.join(filter(None, [name, email]))}."
        else:
            yield f"{self.words.not_named[part]} {self.way_to(PEOPLE_OPS)}"

    def _manager(self) -> Said:
        return self._person("manager", self.case.hire.manager_name, self.case.hire.manager_email)

    def _buddy(self) -> Said:
        return self._person("buddy", self.case.hire.buddy_name, self.case.hire.buddy_email)

    def _role(self) -> Said:
        return self._person("role", self.case.hire.role, self.case.hire.department)

    def _contact(self) -> Said:
        yield self.way_to(PEOPLE_OPS)
        yield from self._it_contact()

    def _it_contact(self) -> Said:
        yield f"{self.words.ask_it} {_reach(self.case.contact(IT, self.world.company))}."

    def _sign_in(self) -> Said:
        case, company, standing, words = self.case, self.world.company, self.standing, self.words
        address = case.hire.corporate_email
        yield f"{words.work_address}: {address}." if address else words.no_account_yet
        if standing.can_sign_in:
            yield words.account_open
        elif standing.is_time or standing.has_missed_the_start:
            yield words.account_shut
        else:
            opens = first_sign_in.opening(case, company).astimezone(case.place(company).hours.zone)
            day = format_day(opens.date(), words.language)
            yield f"{words.account_opens} {day}, {opens:%H:%M} ({opens:%Z})."
        yield company.sign_in_url and f"{words.sign_in_at} {company.sign_in_url}"
        way_in = first_sign_in.way_in(case, self.world)
        if way_in == "company" and company.sign_in_help:
            yield translate(company.sign_in_help, case.place(company).language)
        elif way_in == "it":
            yield words.password_from_it
        else:
            yield words.password_sent if case.account.has_password else words.password_coming
        yield from self._it_contact()

    def _laptop(self) -> Said:
        parcel, hardware, standing, words = (
            self.case.parcel,
            self.case.hire.hardware,
            self.standing,
            self.words,
        )
        if hardware == "none":
            yield words.no_laptop
        elif parcel.delivered_at:
            yield f"{words.laptop}: {words.laptop_delivered}"
        elif hardware == "pickup":
            yield words.laptop_was_pickup if standing.is_over else words.laptop_pickup
        elif standing.laptop_trouble or not parcel.since:
            yield f"{words.laptop}: {standing.laptop_trouble or words.laptop_unsent}"
        else:
            yield f"{words.laptop}: {words.laptop_sent}"
            if standing.estimate:
                yield f"{words.laptop_expected} {format_day(standing.estimate, words.language)}."
            yield f"{words.tracking}: {parcel.id}." if parcel.id and parcel.id not in parcel.failed else None
        yield words.laptop_late if standing.is_laptop_late else None
        if hardware != "none" and self.case.access.laptop not in {None, "none"}:
            yield f"{words.laptop_model}: {self.case.access.laptop}."

    def _documents(self) -> Said:
        case, company, words = self.case, self.world.company, self.words
        unsigned = papers.to_sign(case, company) if case.signing.outstanding else []
        signed = papers.found(case.signing.signed, company)
        for label, found in ((words.to_be_signed, unsigned), (words.signed, signed)):
            titles = [
                translate(one.title, words.language) for one in papers.for_reading(found, case, company)
            ]
            yield f"{label}: {', '.join(titles)}." if titles else None
        if unsigned:
            way = words.sign_here if company.signing == "portal" else words.signed_elsewhere
            yield self.standing.cannot_sign or way
        else:
            yield words.nothing_to_sign if case.signing.signed_at else self.standing.status
        yield words.copy_is_here if case.signing.copies else None

    def _left(self) -> Said:
        case, words = self.case, self.words
        yield f"{self.standing.status} {self.standing.start}."
        titles = {duty.key: translate(duty.title, words.language) for duty in self.world.company.tasks}
        own = [
            f"{titles.get(key, item.title)} ({words.due}: {format_day(item.due, words.language)})"
            for key, item in case.checklist.items()
            if item.owner == HIRE and item.is_wanted and not item.result and item.told
        ]
        yield f"{words.your_tasks}: {'; '.join(own)}." if own else None

    def _laptop_trouble(self) -> Said:
        yield from () if self.case.parcel.delivered_at else self._laptop()
        yield from self._it_contact()

    _sign_in_trouble = _sign_in

    def _trouble(self) -> Said:
        yield f"{self.words.needs_a_person} {self.way_to(PEOPLE_OPS)}"


def _is_named(slot: agenda.Slot, asked: set[str], topic: str) -> bool:
    """In a question about the plan, one word of its title is enough."""
    own = terms(slot.title) - _OF_ANY_MEETING
    return bool(own & asked) and (topic == "plan" or own <= asked)


def _reach(contact: Contact) -> str:
    return ", ".join(filter(None, [contact.name, contact.email, contact.phone]))
