"""The facts of one hire. A manager gets no more than the hire's page shows them."""

from collections.abc import Iterable
from dataclasses import dataclass

from dayone.onboarding.agents.chat_choices import Topic
from dayone.onboarding.case import Case, papers
from dayone.onboarding.case.flow import FLOW, OnboardingStep
from dayone.onboarding.chat.staff.lines import Line, naming, short
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.teams import called
from dayone.onboarding.followup import risks
from dayone.onboarding.mail.letters import format_day, format_zone
from dayone.onboarding.ports import World
from dayone.onboarding.steps import agenda
from dayone.onboarding.steps.accounts import first_sign_in
from dayone.onboarding.views import all_missing

_WAYS_IN = {
    "password": "Dayone mails the first password when it opens.",
    "company": "The hire is mailed the company's instructions for signing in.",
    "it": "IT gives the hire a way in.",
}


def standing(case: Case, *, is_staff: bool) -> str:
    if case.cancelled_at:
        return "This hire is cancelled"
    if case.is_ready:
        return "Everything is ready"
    if task := case.blocking_task:
        cause = task.cause.rstrip(".") if is_staff else "A task"
        return f"Blocked, with {called(task.owner)}: {cause}"
    lacks = [lack if is_staff else lack.for_the_manager for lack in all_missing(case)]
    return "Waiting for: " + ", ".join(dict.fromkeys(f"{one.what} ({called(one.owner)})" for one in lacks))


@dataclass(frozen=True)
class Facts:
    """It has a method for each `Topic`."""

    case: Case
    world: World
    is_staff: bool

    @property
    def company(self) -> Company:
        return self.world.company

    def on(self, topics: Iterable[Topic]) -> list[Line]:
        case = self.case
        is_past = case.start_has_passed(self.company)
        verb = "was to start" if case.cancelled_at or is_past else "starts"
        verb = "started" if is_past and case.has_started(case.today(self.company)) else verb
        texts = (getattr(self, topic)() for topic in (["status"] if case.cancelled_at else topics))
        heading = naming(case, f" {verb} on {format_day(case.hire.start_date)}.")
        return [heading, *(Line(short(text, 600)) for text in dict.fromkeys(texts))]

    def status(self) -> str:
        case = self.case
        if self.is_staff and not case.cancelled_at and (reason := risks.reason(case)):
            unblocked = "Ready, with a task open" if case.is_ready else "Not ready yet"
            return f"{'Blocked' if case.blocking_task else unblocked}. {reason.rstrip('.')}."
        step = None if case.cancelled_at else FLOW[case.current_step].missing
        return ". ".join(filter(None, [step, standing(case, is_staff=self.is_staff)])) + "."

    def where(self) -> str:
        place, start = self.case.place(self.company), agenda.span(self.case, self.company)[0]
        if place.is_unknown:
            return "The office is not settled, so neither is the place or the time."
        at = f"at the {place.office.name} office, {place.office.address}" if place.office else "online"
        return f"Day one begins at {start:%H:%M} ({format_zone(start)}), {at}."

    when = where

    def people(self) -> str:
        case, found = self.case, []
        for part in ("manager", "buddy"):
            person, name = case.person(part), getattr(case.hire, f"{part}_name")
            name = person.name if person else name
            found.append(f"The {part} is {name}." if name else f"No {part} is on record.")
        return " ".join([*found, f"People Ops: {case.local(self.company).people_ops.name}."])

    def sign_in(self) -> str:
        case = self.case
        if not (address := case.hire.corporate_email):
            return f"The account has not been made. {standing(case, is_staff=self.is_staff)}."
        if case.account.is_gone:
            return f"The account {address} cannot be found in the directory."
        if first_sign_in.is_open(case, self.company):
            return f"The account {address} is open."
        if case.is_on_hold or case.is_gated("activation"):
            return f"The account {address} stays closed for now. {standing(case, is_staff=self.is_staff)}."
        opens = f"{self.company.accounts_open_at:%H:%M}, their time,"
        way = _WAYS_IN[first_sign_in.way_in(case, self.world)]
        return f"The account {address} is not open yet. It is due at {opens} on the start date. {way}"

    def laptop(self) -> str:
        hardware, parcel = self.case.hire.hardware, self.case.parcel
        if hardware != "ship":
            return "The laptop is picked up on day one." if hardware == "pickup" else "They get no laptop."
        if parcel.delivered_at:
            day = self.case.place(self.company).hours.day_of(parcel.delivered_at)
            return f"The laptop was delivered on {format_day(day)}."
        if parcel.id in parcel.failed:
            return f"The parcel {parcel.id} was lost or returned, and no other is on its way."
        if parcel.id:
            status = f" The carrier says: {parcel.detail}." if parcel.detail else ""
            expected = f" It is expected on {format_day(parcel.estimate)}." if parcel.estimate else ""
            return f"The laptop has not arrived. Its tracking number is {parcel.id}.{status}{expected}"
        if self.case.current_step.reached(OnboardingStep.IT_PROVISIONED):
            return "The laptop has not arrived, and IT has given no tracking number."
        return "The laptop has not been sent. IT is asked for it once the account is made."

    def documents(self) -> str:
        case = self.case
        if case.signing.signed_at and not case.unsigned:
            return "The documents are signed." if case.signing.has_signed else "There was nothing to sign."
        titles = case.unsigned or [translate(one.title, "en") for one in papers.to_sign(case, self.company)]
        return f"The documents are not signed{': ' if titles else ''}{', '.join(titles)}."

    def agenda(self) -> str:
        days = [day for day in agenda.days(self.case, self.company) if day.slots]
        listed = (f"{day.date:%A}: {'; '.join(map(str, day.slots))}." for day in days)
        return " ".join(listed) or "No meeting is planned."

    def details(self) -> str:
        hire = self.case.hire
        known = {"Role": hire.role, "Department": hire.department, "Employment": hire.employment}
        known |= {"Language": self.case.place(self.company).language}
        return " ".join(f"{label}: {value or 'not on record'}." for label, value in known.items())
