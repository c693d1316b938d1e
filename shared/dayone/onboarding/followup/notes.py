"""A manager or buddy writes to the hire. Dayone passes it on, so they need not have the personal address."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from dayone.durable import Job, Json, Outcome
from dayone.onboarding.case import Case
from dayone.onboarding.case.notified import Note
from dayone.onboarding.mail.sending import mail_job, send_to_hire
from dayone.onboarding.messages import NoteToHire
from dayone.onboarding.ports import World

A_DAY = 5
NOTE = "note"


def is_too_many(case: Case) -> bool:
    return sum(at > case.now - timedelta(days=1) for at in case.notified.noted_at) >= A_DAY


def apply(case: Case, note: NoteToHire) -> Outcome:
    notified = case.notified
    if is_too_many(case) or not case.hire.part_of(note.writer):
        return Outcome.IGNORED
    notified.notes.append(Note(writer=note.writer, text=note.text, at=case.now))
    notified.noted_at = [*notified.noted_at, case.now][-A_DAY:]
    return Outcome.APPLIED


def jobs(case: Case, world: World) -> Iterator[Job]:
    for note in case.notified.notes[:1]:
        part = case.hire.part_of(note.writer)
        name = case.contact(part, world.company).name if part else note.writer
        values: Json = {"writer": name, "part": part, "note": note.text, "reply_to": note.writer}
        yield mail_job(
            case,
            NOTE,
            "Pass a message on to the hire",
            partial(send_to_hire, case, world, "note", **values),
            partial(case.notified.notes.remove, note),
            facts={"number": case.times_done(NOTE)},
            by_hand=True,
        )
