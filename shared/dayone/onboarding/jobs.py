"""A job is one piece of work for a hire, with the time it falls due."""

import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from dayone.onboarding.case import Case, Done
from dayone.onboarding.flow import FLOW
from dayone.onboarding.ports import World
from dayone.onboarding.tasks import Team
from dayone.onboarding.working_time import WorkingTime


@dataclass(frozen=True)
class Job:
    """`key` names the purpose. A job without `run` is a step, which the agents take."""

    key: str
    label: str
    due: datetime
    run: Callable[[], Awaitable[None]] | None = None
    owner: Team | None = None  # Who gets a blocker if it fails for good. Without one, it is tried on.
    facts: str = ""  # What it acts on. A failure for other facts is no failure of this job.
    hours: WorkingTime | None = None  # It runs only within these, however overdue it is.
    skip: Callable[[], None] | None = None  # How to pass over it, if it is refused for good.
    by_hand: Callable[[], None] | None = None  # How to record that a person did it instead.
    alias: str | None = None  # Another id for the hire, to be claimed before the job runs.


def digest(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, default=str, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Effect:
    """Something to be done once for given facts, and again when they change."""

    case: Case
    world: World
    key: str
    facts: str
    counts_anew: bool = False  # Other facts start the count again.

    @property
    def times_done(self) -> int:
        done = self.case.done.get(self.key)
        return done.times if done and (done.digest == self.facts or not self.counts_anew) else 0

    @property
    def is_stale(self) -> bool:
        """A try that was cut short may have acted on other facts, so it too leaves the effect stale."""
        done = self.case.done.get(self.key)
        return done is None or done.digest != self.facts or self.key in self.case.attempts

    def mark_done(self) -> None:
        self.case.done[self.key] = Done(at=self.world.clock(), digest=self.facts, times=self.times_done + 1)

    async def mail(self, template: str, *, to: str, **values: Any) -> dict[str, Any]:
        """Send a mail, mark the effect done, and return the mail's details for the timeline."""
        case = self.case
        # The same for every try of this mail, and never taken from a model's call id.
        attempt = case.attempts.get(self.key) or case.attempts.get(FLOW[case.current_step].tool or "")
        facts = (attempt and self.key == "plan" and attempt.sent_as) or self.facts
        key = f"{case.hire_id} {self.key} {self.times_done} {facts}"
        console = self.world.links.console(case.hire_id)
        values = {"console": console, "links": [console], **values}
        mail = self.world.letters.write(
            template, key=key, to=to, hire=case.hire, hire_id=case.hire_id, **values
        )
        await self.world.mailer.send(mail)
        self.mark_done()
        return {"mail": {"to": mail.to, "subject": mail.subject, "message_id": mail.message_id}}

    async def mail_hire(self, template: str, **values: Any) -> dict[str, Any]:
        """In the hire's language, with a fresh link to their pages."""
        company, link = self.world.company, self.world.links.portal(self.case)
        place = self.case.place(company)
        links = [link, *(document.url for document in company.documents if document.url)]
        return await self.mail(
            template,
            to=self.case.hire.email,
            language=place.language,
            place=place,
            link=link,
            links=links,
            **values,
        )

    def job(
        self,
        label: str,
        send: Callable[[], Awaitable[dict[str, Any]]],
        due: datetime | None = None,
        **options: Any,
    ) -> Job:
        """The job of sending this effect's mail."""

        async def run() -> None:
            sent = await send()
            self.case.note(self.world.clock(), f"Mail sent: {sent['mail']['subject']}", **sent)

        return Job(self.key, label, due or self.world.clock(), run, facts=self.facts, **options)
