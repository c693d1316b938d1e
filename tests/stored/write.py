"""Stores databases for later releases to open, with what the outside world held at that moment.

Run `uv run python -m tests.stored.write` for each release. A released version's files are never changed.
"""

import json
import logging
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import asdict
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

import pytest

from dayone.durable.storage.migrate import migrate
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.company import EXAMPLE
from dayone.onboarding.messages import BY_KIND
from tests.support.docusign import DocuSign
from tests.support.easypost import EasyPost
from tests.support.gemini import Gemini
from tests.support.receiver import Receiver
from tests.support.rig import JOURNEY, Rig, hidden, local
from tests.support.workspace import Workspace

NOW = local("04-14 10:00")
LATER = timedelta(days=21)


class History:
    """Each hire's id says what is special about them."""

    def __init__(self, rig):
        self.rig = rig

    def add(self, hire_id, steps=1, start="05-05", **details):
        person = {"name": f"Kim {hire_id.title()}", "email": f"{hire_id}@example.com"}
        self.rig.journey(steps, hire_id=hire_id, start_date=f"2031-{start}", **person | details)

    def tell(self, kind, hire_id, **fields):
        message = BY_KIND[kind].parse({"hire_id": hire_id, **fields})
        self.rig.app.commands().submit(message, sender="staff")

    def close(self, hire_id, task, **fields):
        self.tell("task_closed", hire_id, task=task, reason="Seen to", **fields)

    def cancel(self, hire_id):
        self.tell("hire_changed", hire_id, cancelled=True)

    def twice(self, name):
        """The ids of a hire whose task stays open, and of one whose task is then closed."""
        yield name
        yield f"{name}-closed"
        task = self.rig.hire(f"{name}-closed")["tasks"][-1]["task"]
        self.close(f"{name}-closed", task, approved=True, corporate_email=f"{name}@nordlys.example")


def with_a_directory(rig, history):
    add, tell, twice = history.add, history.tell, history.twice
    add("employee", 3, "03-17", role="Site Reliability Engineer", department="Labs")
    history.close("employee", "approve:production", approved=True)
    add("employee-unlisted", 3, "03-17", role="Chief Wizard")
    add("never-signed", 1, "03-17", manager_email="grace@nordlys.example")
    for hire_id in twice("late-laptop"):
        add(hire_id, 2, "03-24" if "closed" in hire_id else "03-17")
        rig.run_until(local("03-25 10:00" if "closed" in hire_id else "03-18 10:00"))
    for hire_id in twice("failed-opening"):
        add(hire_id, 3, "03-27" if "closed" in hire_id else "03-26")
        rig.directory.fault = 403
        rig.run_until(local("03-27 10:00" if "closed" in hire_id else "03-26 10:00"))
        rig.directory.fault = None
    rig.run_until(NOW - timedelta(days=5))

    add("optional", 3, role="Robotics Engineer", country="NO", manager_email="grace@nordlys.example")
    add("remote", 3, country="FR", hardware="pickup")
    add("denied", 2, role="sre")
    history.close("denied", "approve:production", approved=False)
    add("chat")
    link = rig.link("chat@example.com")
    rig.client.post(f"{link}/chat", data={"message": "Where do I go?"})
    rig.client.post("/api/hires/chat/chat", json={"message": "Any news?"}, headers=rig.bearer)
    rig.client.post(f"{link}/sign", data={"typed_name": "Kim Chat", **hidden(rig.client.get(link).text)})
    rig.client.post(f"{link}/renew")
    add("early-laptop")
    tell("hardware_delivered", "early-laptop")
    add("second-id", email="early-laptop@example.com", name="Kim Early-Laptop")
    add("cancelled-unsigned")
    history.cancel("cancelled-unsigned")
    tasks_of_each_kind(rig, history)
    rig.run_until(NOW)

    add("erasing", 2)
    park_at_every_step(rig, history)
    rig.directory.fault = 503
    tell("erase", "erasing")
    add("decided", 2, role="Robotics Engineer")
    rig.directory.fault = None
    rig.send("document_signed", hire_id="held")
    rig.send("hire_changed", hire_id="held-cancellation", cancelled=True)
    unread = {"hire_id": "unread", "name": "Kim Unread", "email": "unread@example.com"}
    created = BY_KIND["hire_created"].parse(unread | {"start_date": "2031-05-05"})
    rig.app.commands().enqueue(created, sender="staff", delivery_id="import")


def tasks_of_each_kind(rig, history):
    add, tell, twice = history.add, history.tell, history.twice
    for hire_id in twice("approve"):
        add(hire_id, 2, role="sre")
    for hire_id in twice("declined"):
        add(hire_id)
        tell("document_signed", hire_id, status="declined", envelope_id="old")
    for hire_id in twice("lost"):
        add(hire_id, 2)
        tell("hardware_delivered", hire_id, status="lost", tracking_id=hire_id)
    for hire_id in twice("replaced"):
        add(hire_id, 2)
        for status, parcel in (("shipped", "old"), ("shipped", "new"), ("delivered", "old")):
            tell("hardware_delivered", hire_id, status=status, tracking_id=f"{hire_id}-{parcel}")
    for hire_id in twice("details"):
        add(hire_id)
        add(hire_id, department="Labs")
    for hire_id in twice("who-signed"):
        add(hire_id, 2, email=f"typo-{hire_id}@example.com")
        tell("hire_changed", hire_id, email=f"{hire_id}@example.com")
    for hire_id in twice("cancelled"):
        add(hire_id, 3)
        history.cancel(hire_id)
    for hire_id in twice("sent-again"):
        add(hire_id)
        history.cancel(hire_id)
        add(hire_id)
    for hire_id in twice("rehire"):
        add(f"before-{hire_id}", 2, email=f"{hire_id}@example.com", hardware="none")
        history.cancel(f"before-{hire_id}")
        add(hire_id, 2, "05-12")
    for hire_id in twice("old-account"):
        add(f"erased-{hire_id}", email=f"{hire_id}@example.com")
        tell("erase", f"erased-{hire_id}")
        add(hire_id, 1, "05-12")
    for hire_id in twice("failed-account"):
        rig.directory.fault = 403
        add(hire_id, 2)
        rig.directory.fault = None
    rig.mailbox.refused.add("refused@example.com")
    add("refused")


def park_at_every_step(rig, history):
    """A step that is no wait is where a hire stands during an outage."""
    for position, step in enumerate(OnboardingStep):
        hire_id = f"at-{step.lower()}"
        for number, webhook in enumerate(JOURNEY[: position // 2 + 1]):
            if position == number * 2:
                rig.mailbox.fault, rig.directory.fault = "busy", 503
            history.add(hire_id) if webhook == "hire_created" else rig.send(webhook, hire_id=hire_id)
        rig.mailbox.fault = rig.directory.fault = None


def with_vendors(rig, history):
    """There is no directory, so accounts are made by hand."""
    add, tell, twice = history.add, history.tell, history.twice
    for hire_id, start in (("employee", "03-17"), ("enabling", "04-15"), ("disabling", "05-05")):
        add(hire_id, 3, start, role="sales")
        history.close(hire_id, "create-account", corporate_email=f"{hire_id}@nordlys.example")
    rig.run_until(local("03-14 10:00"))
    history.close("employee", "activation")
    history.cancel("disabling")
    rig.run_until(NOW - timedelta(days=5))
    for hire_id in twice("by-hand"):
        add(hire_id, 2, role="Robotics Engineer")
    tell("hire_changed", "by-hand-closed", department="Labs")
    tell("hardware_delivered", "by-hand-closed", status="shipped", tracking_id="1Z0001")
    for hire_id in ("envelope", "resent", "voided"):
        add(hire_id)
    tell("resend", "resent")
    history.cancel("voided")
    rig.run_until(NOW)


def with_workspace(rig, history):
    history.add("employee", 3, "03-17", role="Robotics Engineer")
    for hire_id in history.twice("password"):
        history.add(hire_id, 3, "03-03", email=f"typo-{hire_id}@example.com")
        history.tell("hire_changed", hire_id, email=f"{hire_id}@example.com")
    rig.run_until(NOW)
    history.add("starting", 3, "04-21")


def mails(rig, since=0):
    sent = zip(rig.mailbox.times, rig.mails(), strict=True)
    return [[at, mail["To"], mail["Subject"], mail["Message-ID"]] for at, mail in sent][since:]


def store(name, folder, fill, company):
    home = Path(__file__).with_name(f"{version('dayone')}-{name}")
    home.mkdir()
    (home / "company.toml").write_text(company + EXAMPLE.read_text(encoding="utf-8"), encoding="utf-8")
    with Rig(folder, f"sqlite:///{folder}/dayone.db") as rig, pytest.MonkeyPatch.context() as patch:
        migrate(rig.app.database())
        gemini, docusign, receiver = Gemini(), DocuSign(rig), Receiver()
        for variable, value in gemini.environ.items():
            patch.setenv(variable, value)
        rig.configure(DAYONE_COMPANY=home / "company.toml", **gemini.environ, **receiver.environ)
        rig.configure(DAYONE_SECRET_KEY="a-key-that-signs-nothing-real")
        trackers, google = {}, Workspace()
        if fill is with_workspace:
            patch.setattr("google.auth.default", google.credentials.default)
            rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None, **google.environ)
        if fill is with_vendors:
            trackers = EasyPost(rig).trackers
            rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None, **docusign.sending)
        fill(rig, History(rig))

        with closing(sqlite3.connect(folder / "dayone.db")) as database:
            (home / "database.sql").write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")
        outside = {
            "now": NOW,
            "secret_key": rig.environ["DAYONE_SECRET_KEY"],
            "refused": sorted(rig.mailbox.refused),
            "directory": rig.directory.resources(),
            "envelopes": [asdict(envelope) for envelope in docusign.envelopes],
            "trackers": trackers,
            "workspace": {
                "users": google.users,
                "members": {k: sorted(v) for k, v in google.members.items()},
            },
            "posts": [body.decode() for _, _, body in receiver.posts],
            "mails": mails(rig),
        }
        outside = json.loads(json.dumps(outside, default=str))  # The stand-ins go on changing theirs.
        rig.run_until(NOW + LATER)
        outside["later_mails"] = mails(rig, len(outside["mails"]))  # What this release went on to send.
        lines = (f"{json.dumps(key)}: {json.dumps(value, default=str)}" for key, value in outside.items())
        (home / "outside.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        store("directory", Path(scratch, "directory"), with_a_directory, "")
        store("vendors", Path(scratch, "vendors"), with_vendors, 'signing = "docusign"\n')
        store("workspace", Path(scratch, "workspace"), with_workspace, "")
