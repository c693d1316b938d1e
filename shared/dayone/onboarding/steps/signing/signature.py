"""The signature: what the portal shows, and news of it from anywhere."""

import hashlib

from dayone.durable import Input, Outcome, digest
from dayone.errors import Invalid
from dayone.onboarding.case import Case, names, papers, tasks
from dayone.onboarding.case.parts import Later, Paper
from dayone.onboarding.company import translate
from dayone.onboarding.fields import Line
from dayone.onboarding.messages import SignatureNews
from dayone.onboarding.ports import World
from dayone.onboarding.steps import waits


class _Typed(Input):
    typed_name: Line


def agreement(case: Case, world: World) -> str | None:
    """All that is to be signed, as one text that the portal shows as it is. A PDF is in it by its hash."""
    company = world.company
    documents, language = papers.to_sign(case, company), case.place(company).language
    if company.signing != "portal" or not documents or papers.lacking(case, company):
        return None
    parts = [world.letters.render("agreement", language, hire=case.hire)[0]]
    for number, document in enumerate(papers.for_reading(documents, case, company), 1):
        parts.append(f"{number}. {translate(document.title, language)}")
        if document.text:
            parts.append(translate(document.text, language))
        if pdf := document.pdf(language):
            parts.append(f"{pdf.name}\nSHA-256: {pdf.sha256}")
    return "\n\n".join(parts) + "\n"


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def sign(case: Case, world: World, *, typed_name: str, shown: str) -> SignatureNews:
    """`shown` is the hash of the text on the hire's screen. If that is out of date, nothing is signed."""
    company, text = world.company, agreement(case, world)
    if text is None or shown != sha256(text):
        raise Invalid({"documents": "have changed since you opened them"})
    typed_name = _Typed.parse({"typed_name": typed_name}).typed_name
    if not names.is_the_hires(typed_name, case.hire):
        raise Invalid({"signer": "is not the hire"})
    language = case.place(company).language
    documents = papers.for_reading(papers.to_sign(case, company), case, company)
    pdfs = [pdf for document in documents if (pdf := document.pdf(language))]
    evidence = {
        "typed_name": typed_name,
        "sha256": shown,
        "text": text,
        "language": language,
        "titles": [translate(document.title, language) for document in documents],
        "files": [pdf.model_dump() for pdf in pdfs],
    }
    for pdf in pdfs:  # Before the signature is stored, so that none is ever without its file.
        world.archive.keep(pdf)
    return SignatureNews.parse(
        {"hire_id": case.hire_id, "link_epoch": case.welcome.link_epoch, "signature": evidence}
    )


def packet_key(case: Case, world: World) -> str:
    """What tells the current request to sign from every other."""
    parts = (world.company.domain, case.hire_id, case.welcome.packets, case.first_details)
    revision = [case.signing.revision] if case.signing.revision else []
    return digest(parts, *revision) + digest(parts, *revision, "more")


def apply(case: Case, world: World, news: SignatureNews) -> Outcome:
    signing, envelope = case.signing, news.envelope_id
    if envelope in signing.finished and not news.document:
        return Outcome.DUPLICATE
    if envelope in signing.envelope.superseded or news.packet not in {None, packet_key(case, world)}:
        return waits.replaced(case, news, tasks.PEOPLE_OPS, f"envelope {envelope}")
    if signing.signed_at and not _is_about_later_documents(case, news):
        signing.finish(envelope)
        return Outcome.DUPLICATE
    if news.status != "signed":
        trouble = tasks.UNSIGNED if signing.signed_at else tasks.SIGNATURE
        return waits.other_news(case, news, signing.envelope, envelope, trouble)
    if news.signature and news.signature.text != agreement(case, world):
        case.note("Ignored a signature: the text had changed since it was shown")
        return Outcome.IGNORED
    is_unnamed = not (news.signature or news.document or news.packet or news.reason or signing.signed_at)
    if is_unnamed and case.open_task_of(tasks.SEND_DOCUMENTS):  # The new request has not been sent yet.
        return waits.replaced(case, news, tasks.PEOPLE_OPS, f"envelope {envelope}" if envelope else "request")
    signed = [paper for paper in signing.outstanding if paper.is_called(news.document)]
    if news.document and (not signed or (not signing.signed_at and signed != signing.outstanding)):
        return _misnamed(case, news.document)
    return _record(case, world, news, signed)


def _is_about_later_documents(case: Case, news: SignatureNews) -> bool:
    """News that names nothing may be a repeat of the first signature, so it never signs anything more."""
    signing = case.signing
    if news.signature and any(news.signature.text == copy.signature.text for copy in signing.copies):
        return False
    return bool(signing.awaited and (news.signature or news.document or news.envelope_id))


def _misnamed(case: Case, document: str) -> Outcome:
    if any(paper.is_called(document) for paper in case.signing.signed):
        return Outcome.DUPLICATE
    case.note(f"Ignored a signature: {document} is not awaited on its own")
    return Outcome.IGNORED


def _record(case: Case, world: World, news: SignatureNews, signed: list[Paper]) -> Outcome:
    signing, envelope = case.signing, news.envelope_id
    if envelope and (envelope == signing.envelope.id or news.packet):
        signing.requests.pop(packet_key(case, world), None)  # Finished, so there is nothing to void.
    signing.finish(envelope)
    signing.awaited = [paper for paper in signing.awaited if paper not in signed]
    if not signing.awaited:
        signing.finish(signing.envelope.id)
        for kind in (tasks.SIGNATURE, tasks.UNSIGNED):
            case.close_task(kind, "The documents are signed")
    elif world.signer:
        signing.start_over(case.now)
    if not signing.signed_at:
        signing.signed_at, signing.signature = news.received_at, news.signature
        return waits.arrival(case, news)
    signing.later.append(Later(papers=signed, signed_at=news.received_at, signature=news.signature))
    what = f"Signature recorded for {', '.join(paper.title for paper in signed)}"
    case.note(f"{what}: {news.reason}" if news.reason else what, by=news.sent_by)
    return Outcome.APPLIED
