"""The page from which a manager or buddy writes to a hire, behind a signed link."""

from flask import g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Gone

from dayone.durable import Outcome, digest
from dayone.errors import Invalid, NotFound
from dayone.onboarding.case import Case
from dayone.onboarding.followup import notes
from dayone.onboarding.messages import NoteToHire
from dayone.web.pages import dayone
from dayone.web.portal.entrance import behind_a_link

routes = behind_a_link("notes", "note")

_TOO_MANY = f"A hire gets at most {notes.A_DAY} messages a day from here. Please send it tomorrow."
_SAID = {
    Outcome.APPLIED: "Sent. A reply comes to your own mailbox.",
    Outcome.PENDING: "Saved. It goes out as soon as it can.",
    Outcome.DUPLICATE: "That message was sent already.",
}


def _opened() -> tuple[Case, str]:
    """The hire, and the writer's address. The link ends with the writer's part."""
    links = dayone().world().links
    hire_id, writer = g.link.about
    if g.link.has_expired:
        raise Gone(f"This link has expired. Sign in at {links.console()}mine, or use a newer mail from us")
    case = dayone().views().case(hire_id)
    for email in filter(None, (case.hire.manager_email, case.hire.buddy_email)):
        if digest(email.casefold()) == writer and not case.cancelled_at:
            return case, email
    raise NotFound("You can no longer write to this person from here. Please ask People Ops")


@routes.route("", methods=["GET", "POST"])
def write() -> ResponseReturnValue:
    (case, writer), problem, status = _opened(), None, 200
    if request.method == "POST":
        try:
            note = NoteToHire.parse({"hire_id": case.hire_id, "writer": writer, "text": request.form["text"]})
        except Invalid:
            problem, status = "Write a message of at most 2,000 characters of plain text.", 400
        else:
            problem, status = _TOO_MANY, 429
            if not notes.is_too_many(case):
                reply = dayone().commands().submit(note, sender=writer, delivery_id=f"{case.now:%F}")
                if reply.outcome in _SAID:
                    outcome = Outcome.PENDING if _opened()[0].notified.notes else reply.outcome
                    return redirect(url_for(".write", said=outcome), 303)
    said = (
        None if problem else {str(key): text for key, text in _SAID.items()}.get(request.args.get("said", ""))
    )
    shown = {"case": case, "writer": writer, "problem": problem, "said": said}
    return render_template("tasks/note.html", words=dayone().letters().words("en"), **shown), status
