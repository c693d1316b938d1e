"""Signing in the portal: what is shown, and the record of it."""

import hashlib
from collections.abc import Iterator
from functools import partial

from dayone.errors import Invalid
from dayone.onboarding.case import Case
from dayone.onboarding.company import translate
from dayone.onboarding.fields import Input, Line
from dayone.onboarding.jobs import Effect, Job
from dayone.onboarding.letters import Attachment
from dayone.onboarding.messages import SignedInPortal
from dayone.onboarding.ports import World


class _Typed(Input):
    typed_name: Line


def agreement(case: Case, world: World) -> str:
    """All the documents as one text, which the portal shows as it is."""
    language = case.place(world.company).language
    heading, _ = world.letters.render("agreement", language, hire=case.hire)
    documents = [
        f"{number}. {translate(document.title, language)}\n\n{translate(document.text, language)}"
        for number, document in enumerate(world.company.documents, 1)
        if document.text
    ]
    return "\n\n".join([heading, *documents]) + "\n"


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def sign(case: Case, world: World, *, typed_name: str, shown: str) -> SignedInPortal:
    """`shown` is the hash of the text on the hire's screen. If that is out of date, nothing is signed."""
    text = agreement(case, world)
    if shown != sha256(text):
        raise Invalid({"documents": "have changed since you opened them"})
    evidence = {
        "typed_name": _Typed.parse({"typed_name": typed_name}).typed_name,
        "sha256": shown,
        "text": text,
    }
    return SignedInPortal.parse(
        {"hire_id": case.hire_id, "link_epoch": case.link_epoch, "signature": evidence}
    )


def signed_copy(case: Case) -> Attachment | None:
    """The record, an empty line, and then exactly the text that was hashed."""
    if not (case.signature and case.signed_at):
        return None
    record = {
        "Signed by": case.signature.typed_name,
        "Signed at": case.signed_at.isoformat(timespec="seconds"),
        "SHA-256 of the text below": case.signature.sha256,
    }
    header = "".join(f"{label}: {value}\n" for label, value in record.items())
    return Attachment("signed-documents.txt", "plain", f"{header}\n{case.signature.text}")


def jobs(case: Case, world: World) -> Iterator[Job]:
    """The company's copy must outlast the hire's data here."""
    if case.signature and (effect := Effect(case, world, "signed-copy", case.signature.sha256)).is_stale:
        send = partial(effect.mail, "signed", to=world.company.people_ops.email, attachment=signed_copy(case))
        yield effect.job(
            "Send People Ops the signed copy", send, owner="people_ops", by_hand=effect.mark_done
        )
