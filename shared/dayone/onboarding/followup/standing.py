"""Where a hire stands, as the hire is told it: in the portal, and in the chat's standard answer."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from dayone.onboarding.case import Case, moments, papers, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.company import Company
from dayone.onboarding.company.teams import HIRE
from dayone.onboarding.mail.letters import format_day
from dayone.onboarding.steps import agenda, personal, plan
from dayone.onboarding.steps.accounts import first_sign_in


@dataclass(frozen=True)
class Standing:
    """No cause that is for staff is in it: a hire who is held by a gate is not told which."""

    case: Case
    company: Company
    words: Any

    @property
    def can_sign_in(self) -> bool:
        return first_sign_in.is_open(self.case, self.company)

    @property
    def is_time(self) -> bool:
        """Whether the account should be open by now."""
        return self.case.now >= first_sign_in.opening(self.case, self.company)

    @property
    def is_over(self) -> bool:
        return agenda.is_over(self.case, self.company)

    @property
    def has_missed_the_start(self) -> bool:
        case = self.case
        return bool(case.open_task_of(tasks.MISSED_START)) or (self.is_over and not case.signing.signed_at)

    @property
    def start(self) -> str:
        case, words = self.case, self.words
        is_past = self.is_over or self.has_missed_the_start
        is_today = case.hire.start_date == case.today(self.company)
        label = words.start_date if is_past else words.today if is_today else words.first_day
        return f"{label}: {format_day(case.hire.start_date, words.language)}"

    @property
    def days_ahead(self) -> list[agenda.Day]:
        """Those of the first week that have not ended."""
        if self.has_missed_the_start or self.case.place(self.company).is_unknown:
            return []
        first, *later = agenda.days(self.case, self.company)
        later = [day for day in later if any(slot.end > self.case.now for slot in day.slots)]
        return later if self.is_over else [first, *later]

    @property
    def personal(self) -> personal.Personal:
        return plan.personal_part(self.case, self.company)

    @property
    def begins(self) -> datetime:
        """Day one, by the clock of the meetings."""
        return agenda.span(self.case, self.company)[0]

    @property
    def lives_by_another_clock(self) -> bool:
        begins = self.begins
        return begins.utcoffset() != begins.astimezone(self.case.place(self.company).zone).utcoffset()

    @property
    def cannot_sign(self) -> str | None:
        """Why not, if something is to be signed."""
        case, words = self.case, self.words
        if papers.lacking(case, self.company):
            return str(words.not_ready)
        if case.signing.outstanding and case.open_task_of(tasks.WRONG_NAME):
            return str(words.name_reported)
        return words.request_closed if self._is_request_closed and self.company.signing != "portal" else None

    @property
    def _is_request_closed(self) -> bool:
        return bool(self.case.open_task_of(tasks.SIGNATURE) or self.case.open_task_of(tasks.UNSIGNED))

    @property
    def laptop_trouble(self) -> str | None:
        case, words = self.case, self.words
        if not self.case.awaits_laptop:
            return None
        if task := case.open_task_of(tasks.LAPTOP_TROUBLE):
            return str(words.told_broken if task.about == "laptop_broken" else words.told_missing)
        return words.laptop_lost if case.open_task_of(tasks.PARCEL) else None

    @property
    def is_laptop_on_its_way(self) -> bool:
        return self.case.awaits_laptop and bool(self.case.parcel.since) and not self.laptop_trouble

    @property
    def estimate(self) -> date | None:
        """The carrier's, unless that day has passed."""
        day = self.case.parcel.estimate
        return day if day and day >= self.case.today(self.company) else None

    @property
    def is_laptop_late(self) -> bool:
        """IT's task can outlast its cause, when the start is put off."""
        case = self.case
        is_near = case.now >= moments.last_call(case, self.company)
        is_slow = (case.parcel.estimate or date.min) >= case.hire.start_date
        return bool(case.open_task_of(tasks.LATE_LAPTOP)) and (is_near or is_slow)

    @property
    def is_ready(self) -> bool:
        is_shut_out = self.is_time and not self.can_sign_in
        return self.case.is_ready and not (
            self.case.awaits_laptop or is_shut_out or self.has_missed_the_start
        )

    @property
    def status(self) -> str:
        if self.case.is_on_hold:
            return str(self.words.on_hold)
        return " ".join(filter(None, [self._about_the_start(), self._next()]))

    def _about_the_start(self) -> str | None:
        words, is_signed = self.words, self.case.signing.signed_at
        if self.has_missed_the_start:
            return str(words.missed_start if is_signed else words.start_has_passed)
        return words.account_open if self.can_sign_in else words.account_shut if self.is_time else None

    def _next(self) -> str | None:
        case, words, step = self.case, self.words, self.case.current_step
        if step is OnboardingStep.WELCOME_SENT or case.unsigned:
            asked = words.request_closed if self._is_request_closed else words.status["WELCOME_SENT"]
            return self.cannot_sign or str(asked)
        if step is OnboardingStep.START:
            return self.cannot_sign or str(words.status[step])
        if self.laptop_trouble:
            return str(words.laptop_with_it)
        if self.is_time:
            return None
        is_held = step is OnboardingStep.DOCUMENTS_SIGNED and case.is_gated("account")
        if is_held and case.signing.has_signed:
            return str(words.before_the_account)
        is_unthanked = step is OnboardingStep.DOCUMENTS_SIGNED and not case.signing.has_signed
        has_more_to_do = not self.is_ready or any(task.owner == HIRE for task in case.open_tasks.values())
        is_nearly = is_unthanked or (step is OnboardingStep.COMPLETED and has_more_to_do)
        return str(words.nearly_ready if is_nearly else words.status[step])
