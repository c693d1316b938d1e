"""A page has many forms. Only the one that was sent shows what was typed, and what is wrong with it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from flask import request

from dayone.onboarding.hire import Hire
from dayone.onboarding.lifecycle.labels import in_words
from dayone.web.pages import dayone


class Shown(NamedTuple):
    value: str
    was: str | None  # The stored value that the person knows of, if the field edits one.


@dataclass
class Forms:
    """It follows the template from form to form."""

    name: str = ""
    is_sent: bool = False
    labels: dict[str, str] = field(default_factory=dict)  # Of the fields of the form that was sent.
    clashes: dict[str, str] = field(default_factory=dict)

    def was_sent(self, name: str) -> bool:
        """The main form of an address is named by that address, and so also gets a post that names none."""
        address = request.script_root + request.path if request.method == "POST" else None
        return request.form.get("form", address) == name

    def begin(self, name: str) -> str:
        self.name, self.is_sent = name, self.was_sent(name)
        return name

    def show(self, name: str, label: str, stored: str | None = None) -> Shown:
        """A field that the person left alone follows the stored value, which a colleague may have changed."""
        if not self.is_sent:
            return Shown(stored or "", stored)
        self.labels[name] = label
        form = request.form
        typed, was = form.get(name), None if stored is None else form.get(f"was_{name}", stored)
        if typed is None or typed == was:
            return Shown(stored or "", stored)
        return Shown(typed, stored if name in self.clashes else was)


def stored(hire: Hire, name: str) -> str:
    return str(getattr(hire, name) or "")


def edits() -> dict[str, str]:
    """A field still as the page showed it (`was_...`) is left out, so it cannot undo another's change."""
    form = request.form
    return {
        name: value
        for name, value in form.items()
        if name not in {"csrf_token", "form", "seen"}
        and not name.startswith("was_")
        and form.get(f"was_{name}") != value
    }


def clashes(hire: Hire) -> dict[str, str]:
    """The fields that this person and someone else have both changed, to different values."""
    return {
        name: f"was changed to {in_words(name, now, dayone().company())} after you opened the page. "
        "Save again to replace that with yours"
        for name, typed in edits().items()
        if name in Hire.model_fields
        and (now := stored(hire, name)) not in {typed, request.form.get(f"was_{name}", now)}
    }
