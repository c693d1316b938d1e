"""Keeping what a hire is asked to sign in line with what applies, before the signature and after it."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import partial

from dayone.durable import Job, digest
from dayone.onboarding.case import Case, moments, papers, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.parts import Paper
from dayone.onboarding.company import Company
from dayone.onboarding.company.documents import MERGE_FIELD, Document
from dayone.onboarding.company.when import Traits
from dayone.onboarding.mail.sending import mail_job, send_to_hire
from dayone.onboarding.ports import World
from dayone.onboarding.steps.signing import envelopes

ASK = "documents"


def settle(case: Case, world: World) -> None:
    company, signing = world.company, case.signing
    if case.erase_requested:
        return
    if signing.papers is None:  # A new hire, or one from a release that kept no list.
        signing.papers = [papers.of(document) for document in papers.applying(case, company)]
    if signing.signed_at and signing.followed != company.fingerprint:
        signing.followed = company.fingerprint
        _follow_edits(case, company)
    if signing.signed_at:
        _excuse_the_long_started(case, company)
    before, signing.traits = signing.traits, case.traits(company)
    _ask_for_what_applies(case, company)
    if signing.signed_at and before and before != signing.traits:
        _report_the_outdated(case, company, before)
    signing.is_outdated = signing.is_outdated and bool(signing.awaited)
    _report_blanks(case, company)
    _have_a_person_send(case, world)
    is_awaited = case.current_step is OnboardingStep.WELCOME_SENT and not signing.signed_at
    if is_awaited and not signing.papers and not case.is_on_hold and not papers.lacking(case, company):
        signing.signed_at = case.now
        remedy = "If that is right, close this task. If not, correct the hire's details or the company file."
        case.open_task(tasks.NO_DOCUMENTS, "No document applies, so the hire goes on without signing", remedy)
    elif signing.outstanding:
        case.close_task(tasks.NO_DOCUMENTS, "A document applies now")


def _follow_edits(case: Case, company: Company) -> None:
    """A signed document is still known after a new wording in one edit and a new title in the next."""
    applying = papers.applying(case, company)
    for paper in (*case.signing.signed, *case.signing.excused):
        if document := next((one for one in papers.found([paper], company) if one in applying), None):
            now = papers.of(document)
            paper.key, paper.title, paper.content, paper.when = now.key, now.title, now.content, now.when


def _report_the_outdated(case: Case, company: Company, before: Traits) -> None:
    signed, now = papers.found(case.signing.signed, company), case.traits(company)
    if gone := [document for document in signed if document.is_for(before) and not document.is_for(now)]:
        case.signing.is_outdated = True
        _have_it_checked(case, f"Signed, but no longer applies: {_titles(gone)}")


def details_changed(case: Case, company: Company, fields: Collection[str]) -> None:
    """A signature stays as it was given, so a person judges whether the old details matter."""
    signed = papers.found(case.signing.signed, company) if case.signing.copies else []
    texts = " ".join(text for document in signed for text in (document.text or {}).values())
    if stale := sorted(set(MERGE_FIELD.findall(texts)) & set(fields)):
        _have_it_checked(case, f"The signed text has an earlier {', '.join(stale).replace('_', ' ')}")


def _have_it_checked(case: Case, cause: str) -> None:
    remedy = "Dayone does not change what is signed. Tell the hire what holds, then close this task."
    case.open_task(tasks.DETAILS, cause, remedy, subject=f"signed-{digest(cause)[:6]}")


def _excuse_the_long_started(case: Case, company: Company) -> None:
    """A document that is new in the file is not for them. One that their new details call for is."""
    signing = case.signing
    if not signing.traits or not case.has_started(case.today(company) - moments.PATIENCE):
        return
    asked = papers.found(signing.awaited, company)
    for document in papers.to_sign(case, company):
        if document not in asked and document.is_for(signing.traits):
            signing.excused.append(papers.of(document))
            case.note(f"Not asked for, since the hire started long ago: {document.name}")


def _ask_for_what_applies(case: Case, company: Company) -> None:
    signing, wanted = case.signing, papers.to_sign(case, company)
    before = signing.outstanding
    still = papers.found(before, company)
    is_more = any(document not in still for document in wanted)
    is_other = is_more or len(wanted) != len(before)
    signing.outstanding = [papers.of(document) for document in wanted]
    if not is_other or (case.current_step is OnboardingStep.START and not signing.signed_at):
        return
    case.note(f"To be signed now: {_titles(wanted) or 'nothing'}")
    signing.start_over(case.now)
    for kind in (tasks.SIGNATURE, tasks.UNSIGNED):
        case.close_task(kind, "Other documents apply now")
    if is_more or company.signing != "portal":
        signing.asks += 1


def _report_blanks(case: Case, company: Company) -> None:
    if cause := papers.lacking(case, company):
        remedy = "Fill in the hire's details, or change the document. This task then closes by itself."
        case.open_task(tasks.BLANK_FIELD, cause, remedy, about=cause, blocks=not case.signing.signed_at)
    elif task := case.open_task_of(tasks.BLANK_FIELD):
        case.close_task(task, "Nothing is blank any more")
        if case.current_step is not OnboardingStep.START:
            case.signing.asks += 1


def _have_a_person_send(case: Case, world: World) -> None:
    """Whoever sends the first request learns of the hire by themselves, but not of other documents."""
    signing = case.signing
    is_ours = world.company.signing == "portal" or envelopes.templates(case, world)
    if is_ours or not signing.revision or not signing.outstanding:
        case.close_task(tasks.SEND_DOCUMENTS, "Nothing is left to send")
        return
    cause = f"The hire must now sign: {_titles(signing.outstanding)}"
    remedy = "Send the request to sign, and withdraw any earlier one that is open. Then close this task."
    if world.signer:
        remedy += " Dayone sends it if each document has a template of its own in the company file."
    case.open_task(tasks.SEND_DOCUMENTS, cause, remedy, about=str(signing.revision), once=True)


def _titles(documents: list[Document] | list[Paper]) -> str:
    return ", ".join(one.name if isinstance(one, Document) else one.title for one in documents)


def asked_at(case: Case) -> datetime | None:
    """When the hire was last told what to sign, unless the next move is People Ops'."""
    asked = case.done(ASK)
    is_stuck = any(map(case.open_task_of, (tasks.UNSIGNED, tasks.BLANK_FIELD, tasks.WRONG_NAME)))
    is_unsent = case.open_task_of(tasks.SEND_DOCUMENTS) and not case.signing.envelope.id
    return asked.at if asked and not is_stuck and not is_unsent else None


def jobs(case: Case, world: World) -> Iterator[Job]:
    signing = case.signing
    if signing.asks and signing.outstanding and not case.open_task_of(tasks.BLANK_FIELD):
        # Until the signature, a new packet says all that this mail would.
        facts = {"asks": signing.asks, "packet": case.welcome.packets if signing.signed_at else None}
        run = partial(send_to_hire, case, world, ASK, signed=signing.has_signed)
        yield mail_job(case, ASK, "Ask the hire to sign", run, facts=facts, if_it_fails="skip")
