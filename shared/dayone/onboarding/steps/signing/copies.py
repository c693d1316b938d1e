"""The signed copies: as text, as a page to print, and the PDFs that were signed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from markupsafe import Markup, escape

from dayone.durable import Job
from dayone.onboarding.case import Case
from dayone.onboarding.case.parts import Copy
from dayone.onboarding.mail.letters import (
    Attachment,
    PdfAttachment,
    TooLarge,
    format_day,
    format_time,
    format_zone,
)
from dayone.onboarding.mail.sending import Sent, mail_job, send
from dayone.onboarding.ports import World

MOST_ATTACHED = 10 * 2**20  # Mail servers refuse much more.


def words_for(copy: Copy, case: Case, world: World) -> Any:
    """Those of the language that it was signed in."""
    return world.letters.words(copy.signature.language or case.place(world.company).language)


def as_text(copy: Copy, words: Any) -> Attachment:
    """The record, an empty line, and then exactly the text that was hashed."""
    record = {
        words.record_by: copy.signature.typed_name,
        words.record_at: copy.signed_at.isoformat(timespec="seconds"),
        words.record_hash: copy.signature.sha256,
    }
    header = "".join(f"{label}: {value}\n" for label, value in record.items())
    return Attachment(f"{words.copy_file}{copy.suffix}.txt", "plain", f"{header}\n{copy.signature.text}")


def as_page(copy: Copy, case: Case, world: World) -> Attachment:
    place = case.place(world.company)
    language = copy.signature.language or place.language
    words, at = words_for(copy, case, world), copy.signed_at.astimezone(place.zone)
    day, clock = format_day(at.date(), words.language), format_time(at.time(), words.language)
    page = world.letters.page(
        "signed_copy.html",
        copy=copy,
        hire=case.hire,
        language=language,
        words=words,
        when=f"{day}, {clock} ({format_zone(at, words.language)})",
        isolated=partial(_isolated, names={case.hire.name, case.hire.greeting_name}),
    )
    return Attachment(f"{copy.name}.html", "html", page)


def _isolated(line: str, names: set[str]) -> Markup:
    """A name in another script must not turn the line that it begins."""
    any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({any_name})(?!\w)", line)
    return Markup().join(
        Markup("<bdi>{}</bdi>").format(part) if part in names else escape(part) for part in parts
    )


def jobs(case: Case, world: World) -> Iterator[Job]:
    """The company's copy must outlast the hire's data here."""
    for copy in case.signing.copies:
        run = partial(_send, copy, case, world)
        yield mail_job(
            case, f"signed-copy{copy.suffix}", "Send People Ops the signed copy", run, by_hand=True
        )


async def _send(copy: Copy, case: Case, world: World, key: str) -> Sent:
    files = copy.signature.files
    pdfs = [PdfAttachment(one.name, data) for one in files if (data := world.archive.read(one.sha256))]
    if pdfs and sum(len(pdf.data) for pdf in pdfs) <= MOST_ATTACHED:
        with suppress(TooLarge):
            return await _send_with(pdfs, copy, case, world, key)
    return await _send_with([], copy, case, world, key)


async def _send_with(pdfs: list[PdfAttachment], copy: Copy, case: Case, world: World, key: str) -> Sent:
    return await send(
        case,
        world,
        "signed",
        key,
        to=case.local(world.company).people_ops.email,
        attachments=[as_text(copy, world.letters.words("en")), as_page(copy, case, world), *pdfs],
        titles=copy.signature.titles if any("{{" in title for title in copy.titles) else copy.titles,
        lacks_pdfs=len(pdfs) < len(copy.signature.files),
    )
