"""A workflow on a throwaway database, with a clock that the test moves."""

import shutil
import tempfile
import uuid
import weakref
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Generic

from dayone.durable.messages import BaseMessage
from dayone.durable.runtime import Reply, Runtime
from dayone.durable.settings import Settings
from dayone.durable.storage.database import Database
from dayone.durable.testing.strict import Strict
from dayone.durable.workflow import S, Workflow


class Clock:
    def __init__(self, now: datetime = datetime(2031, 3, 3, 15, tzinfo=UTC)) -> None:
        self.now = now

    def __call__(self) -> datetime:
        return self.now

    def advance(self, **duration: float) -> None:
        """It takes what `timedelta` takes."""
        self.now += timedelta(**duration)


class Trial(Generic[S]):
    """Without `database_url`, which must be migrated, it makes a SQLite file that goes when it does.

    An error in the workflow's rules is raised, where a deployed runtime would log it and come back later.
    """

    def __init__(
        self, workflow: Workflow[S], database_url: str | None = None, clock: Clock | None = None
    ) -> None:
        if database_url is None:
            folder = tempfile.mkdtemp(prefix="dayone-trial-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            (file := Path(folder, "trial.db")).write_bytes(_migrated())
            database_url = f"sqlite:///{file}"
        self.database_url, self.clock = database_url, clock or Clock()
        self.deploy(workflow)

    def deploy(self, workflow: Workflow[S]) -> None:
        """Go on with other code, on the same cases."""
        self._strict = Strict(workflow)
        settings = Settings(database_url=self.database_url)
        self.runtime = Runtime(self._strict.workflow, settings, clock=self.clock)
        weakref.finalize(self, self.runtime.database.engine.dispose)

    def send(self, message: BaseMessage, *, delivery_id: str | None = None) -> Reply[S]:
        with self._strict.watching():
            return self.runtime.submit(message, sender="test", delivery_id=delivery_id or uuid.uuid4().hex)

    def nudge(self) -> None:
        with self._strict.watching():
            self.runtime.nudge()

    def wait(self, **duration: float) -> None:
        """Let time pass, with a nudge at each moment that something falls due."""
        until = self.clock.now + timedelta(**duration)
        self.nudge()
        while (due := self.runtime.next_due()) and due <= until:
            self.clock.now = max(due, self.clock.now)
            self.nudge()
        self.clock.now = until

    def state(self, case_id: str) -> S:
        if (state := self.runtime.cases.state(case_id)) is None:
            raise LookupError(f"There is no case {case_id}")
        return state

    def timeline(self, case_id: str) -> list[str]:
        return [entry["what"] for entry in self.runtime.cases.timeline(case_id)]


@cache
def _migrated() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Database(f"sqlite:///{folder}/empty.db").migrate()
        return Path(folder, "empty.db").read_bytes()
