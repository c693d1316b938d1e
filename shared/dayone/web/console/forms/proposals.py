"""The one proposal that a person can confirm: their latest, while it is fresh. Their session keeps it."""

from flask import request, session

from dayone.durable import Json
from dayone.onboarding.case import Case
from dayone.onboarding.hire import Hire
from dayone.onboarding.messages import HireCreated, Message
from dayone.web.console.forms import sent, unsaved
from dayone.web.pages import dayone

_FRESH_SECONDS = 30 * 60


def keep(proposal: Json | None, case: Case | None = None) -> None:
    session.pop("proposal", None)
    if proposal:
        changed = [name for name in proposal["fields"] if name in Hire.model_fields]
        is_edit = case and proposal["kind"] == "hire_changed"
        was = {name: sent.stored(case.hire, name) for name in changed} if case and is_edit else {}
        kept = proposal | {"was": was, "until": dayone().clock().timestamp() + _FRESH_SECONDS}
        if not unsaved.keep("proposal", kept):
            session.pop("chat", None)
            unsaved.keep("proposal", kept)


def _fresh() -> Json | None:
    kept: Json = session.get("proposal", {})
    return kept if kept.get("until", 0) > dayone().clock().timestamp() else None


def offered(turn: Json, case: Case | None) -> Json | None:
    """The turn's proposal, unless it is old or the hire has changed. A sent form shows a clash itself."""
    kept = _fresh()
    if not kept or kept["id"] != turn.get("proposal", {}).get("id") or (case and case.cancelled_at):
        return None
    is_outdated = case and any(sent.stored(case.hire, name) != was for name, was in kept["was"].items())
    return None if (is_outdated and not request.form.get("proposal")) or is_confirmed(turn) else kept


def is_stale() -> bool:
    """Whether the form that was sent is that of a proposal which no longer stands."""
    return "proposal" in request.form and request.form["proposal"] != (_fresh() or {}).get("id")


def confirmed_by(message: Message) -> str | None:
    """The id of the proposal that it confirms. A doubted new hire is sent again from the ordinary form."""
    kept = _fresh()
    if kept and isinstance(message, HireCreated) and kept["kind"] == message.kind:
        return kept["id"] if kept["fields"]["email"] == message.email else None
    return request.form.get("proposal")


def settle(confirmed: str | None) -> None:
    session.pop("proposal", None)  # It is confirmed, or may no longer fit.
    if confirmed:
        dayone().runtime().set_memo(f"confirmed {confirmed}", {"at": dayone().clock().timestamp()})


def is_confirmed(turn: Json) -> bool:
    return dayone().runtime().memo(f"confirmed {turn['proposal']['id']}") is not None
