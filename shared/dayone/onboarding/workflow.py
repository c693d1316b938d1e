"""The one place that assembles the rules: what each message means, and what is left to do."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial

from dayone.durable import BaseMessage, Cases, Forget, Job, Json, Listing, Names, Outcome, SameAs, Workflow
from dayone.errors import Unreadable
from dayone.onboarding import listing, upgrades
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.checklist import post, progress, results
from dayone.onboarding.company import Company
from dayone.onboarding.followup import (
    announcements,
    daily,
    dates,
    held,
    invitations,
    notes,
    notices,
    questions,
    reminders,
    risks,
)
from dayone.onboarding.lifecycle import changes, closing, doubts, erasure, identity, opening
from dayone.onboarding.messages import (
    STORED,
    ByLink,
    Erase,
    HireAsked,
    HireChanged,
    HireCreated,
    HireIncomplete,
    HireReport,
    NoteToHire,
    ParcelNews,
    RenewLink,
    Resend,
    Retry,
    SignatureNews,
    TaskChanged,
    TaskClosed,
    TaskNews,
)
from dayone.onboarding.ports import World
from dayone.onboarding.reports import counting
from dayone.onboarding.steps import laptop, parcel, plan, trouble, waits, welcome
from dayone.onboarding.steps.accounts import account, first_sign_in, manager, spelling, upkeep
from dayone.onboarding.steps.signing import copies, documents, envelopes, signature


class Onboarding(Workflow[Case]):
    name, noun, operator = "dayone", "hire", tasks.PEOPLE_OPS
    state, messages = Case, STORED
    takes_repeats = True

    def __init__(self, company: Company, world: Callable[[], World]) -> None:
        """Reading hires needs no `world`, and so none of its settings."""
        self.company, self._world = company, world
        self.edition = company.fingerprint
        self.upgrades = [partial(upgrade, company=company) for upgrade in upgrades.ALL]
        self.hold_for = timedelta(days=company.retention.unmatched_days)

    def open(self, message: HireCreated, names: Names[Case]) -> Case | SameAs:
        found = identity.look_up(message, names)
        return (
            found
            if isinstance(found, SameAs)
            else opening.open_case(message, found, self.company, names.cases.now)
        )

    def screen(self, case: Case, message: BaseMessage, names: Names[Case]) -> BaseMessage:
        if isinstance(message, HireChanged):
            identity.notice_a_rehire(case, names.cases)
            return identity.with_a_free_address(case, message, names)
        return message

    def apply(self, case: Case, message: BaseMessage) -> Outcome | None:
        match message:
            case Retry():
                return changes.retry(case, by=message.sent_by)
            case TaskClosed():
                return closing.apply(case, message)
            case Erase():
                erasure.request(case, self.company, by=message.sent_by)
                return Outcome.APPLIED
            case HireIncomplete():
                return Outcome.IGNORED  # Someone has added the hire since.
            case _ if case.cancelled_at:
                return changes.after_cancelling(case, message)
            case ByLink(link_epoch=int(epoch)) if epoch != case.welcome.link_epoch:
                case.note(f"Ignored {message.kind}: it came through a link to the earlier address")
                return Outcome.IGNORED
        return self._apply_to_a_standing_hire(case, message)

    def _apply_to_a_standing_hire(self, case: Case, message: BaseMessage) -> Outcome | None:
        match message:
            case HireCreated():
                return opening.sent_again(case, message)
            case HireChanged():
                return changes.change(case, self.company, message)
            case SignatureNews():
                return signature.apply(case, self._world(), message)
            case ParcelNews():
                return parcel.apply(case, message)
            case TaskNews():
                return results.record(case, self.company, message)
            case TaskChanged():
                return results.change(case, self.company, message)
        return self._apply_a_request(case, message)

    def _apply_a_request(self, case: Case, message: BaseMessage) -> Outcome | None:
        match message:
            case RenewLink():
                return welcome.renew_link(case)
            case Resend():
                return welcome.resend(case, by=message.sent_by)
            case HireReport(about="spelling"):
                return spelling.from_the_hire(case, self.company, message)
            case HireReport():
                return trouble.apply(case, message)
            case HireAsked():
                return questions.apply(case, message)
            case NoteToHire():
                return notes.apply(case, message)
        raise TypeError(f"No rule takes {message.kind}")

    def settle(self, case: Case) -> None:
        world = self._world()
        if not case.cancelled_at:
            laptop.settle(case, self.company)
            documents.settle(case, world)
            first_sign_in.settle(case, world)
            upkeep.settle(case, world)
            doubts.settle(case, self.company)
            parcel.settle(case)
            trouble.settle(case)
            questions.settle(case)
            waits.settle(case)
            plan.settle(case, self.company)
            dates.settle(case)
            envelopes.settle(case, world)
        invitations.settle(case, self.company)
        progress.settle(case, self.company)
        account.settle(case)
        counting.settle(case, self.company)
        announcements.settle(case, world)

    def jobs(self, case: Case) -> Iterator[Job]:
        world = self._world()
        if case.erase_requested:
            yield from _before_erasure(case, world)
            return
        yield from identity.jobs(case)
        yield from upkeep.jobs(case, world)
        yield from envelopes.jobs(case, world)
        if not case.cancelled_at:
            yield from parcel.jobs(case, world)
        if not case.cancelled_at and not case.is_on_hold:
            for step in (account.jobs, laptop.request, welcome.jobs, laptop.loan, plan.jobs, risks.jobs):
                yield from step(case, world)
            for news in (documents.jobs, first_sign_in.jobs, notes.jobs, questions.jobs, manager.jobs):
                yield from news(case, world)
        for followup in (
            dates.jobs,
            invitations.jobs,
            copies.jobs,
            notices.jobs,
            post.jobs,
            announcements.jobs,
        ):
            yield from followup(case, world)
        yield from progress.jobs(case)
        yield from counting.jobs(case, self.company)
        yield from erasure.retention(case, self.company)
        yield from reminders.of_tasks(case, world)
        if not case.cancelled_at:
            yield from reminders.of_the_wait(case, world)

    def listing(self, case: Case) -> Listing:
        return listing.of(case, self.company)

    def remedy(self, case: Case) -> str:
        return f"Mend the cause, then retry: in the console, or with `dayone retry {case.hire_id}`."

    def load(self, case_id: str, stored: Json, now: datetime) -> Case:
        case = super().load(case_id, stored, now)
        try:
            case.place(self.company)
        except (LookupError, ValueError) as error:
            raise Unreadable(f"Where the hire {case_id} works cannot be read") from error
        return case

    async def report_held(self, messages: list[BaseMessage], key: str, cases: Cases[Case]) -> None:
        await held.report(messages, key, cases, self._world())

    async def routine(self, cases: Cases[Case], now: datetime) -> datetime:
        return await daily.send(cases, self._world(), now)


def _before_erasure(case: Case, world: World) -> list[Job]:
    """Erasure waits for the account, the envelope, the signed copy and the tasks that must not be lost."""
    owed = [job for job in upkeep.jobs(case, world) if job.key != upkeep.CHECK]
    owed += [*envelopes.jobs(case, world), *copies.jobs(case, world), *erasure.last_word(case, world)]
    if case.cancelled_at:
        owed += [*dates.jobs(case, world), *invitations.jobs(case, world)]
    owed += post.jobs(case, world)
    if case.holds_erasure or not all(case.is_done(job.key, job.facts) for job in owed):
        return [*owed, *notices.jobs(case, world), *reminders.of_tasks(case, world)]
    # Followers get one try at the last news: a job that is backing off does not hold up the next.
    erase = [] if announcements.awaits_a_turn(case) else [Forget("erase", label="Erase the hire's data")]
    return [*announcements.jobs(case, world), *erase]
