"""The mails that the server took, as their readers understand them."""

import email
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from email.header import decode_header, make_header
from functools import cached_property
from typing import NamedTuple

_HEADINGS = {
    "These are not done": "escalated",
    "New for you": "new",
    "These have a new date": "moved",
    "Still to do": "reminder",
    "These are no longer needed": "withdrawn",
    "What we need from you has new dates": "moved",
    "Det vi trenger fra deg": "moved",
    "Your tasks have new dates": "moved",
    "We need this from you": "new",
    "Vi trenger dette": "new",
    "We are still waiting for this": "reminder",
    "Vi venter fortsatt på dette": "reminder",
}
_TASK = re.compile(r"- (.+), for Person (h\d+)|- (.+) \((?:by|frist) ")


class Line(NamedTuple):
    kind: str
    title: str
    hire_id: str


@dataclass
class Mail:
    at: datetime
    to: str
    subject: str
    text: str

    @cached_property
    def lines(self):
        """The company's tasks that it lists."""
        found, kind = [], None
        for line in filter(None, self.text.splitlines()):
            if not line.startswith("- "):
                kind = next((one for words, one in _HEADINGS.items() if line.startswith(words)), None)
            elif task := _TASK.match(line):
                assert kind, f"The heading above this line is not known: {line}"
                found.append(Line(kind, task[1] or task[3], task[2] or self.to.partition("@")[0]))
        return found

    @property
    def link(self):
        found = re.search(r"http://localhost(/portal/(?!write/)[^\s#]*#[^\s/]+)", self.text)
        return found and found[1]

    @property
    def failure(self):
        """The hire, and the task in which People Ops is to decide about a failure."""
        found = re.search(r"- Hire id: (\S+)\s+- Task: ((?:gate-failed|not-done):\S+)", self.text)
        return found and found.groups()


class Post:
    """It keeps the mails in memory, in place of the server's folder."""

    def __init__(self, rig):
        self.clock, self.mails, self.to = rig.clock, [], defaultdict(list)
        rig.mailbox._keep = self._keep

    def _keep(self, raw):
        message = email.message_from_bytes(raw)
        plain = next(part for part in message.walk() if part.get_content_type() == "text/plain")
        subject = " ".join(str(make_header(decode_header(message["Subject"]))).split())
        mail = Mail(self.clock(), message["To"], subject, plain.get_payload(decode=True).decode())
        self.mails.append(mail)
        self.to[mail.to].append(mail)
