"""The example company and its hires in a sandbox, put back as they were before each case."""

import os
import shutil
import sqlite3
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dayone.durable import TEMPLATES
from dayone.durable.testing import Clock
from dayone.local.sandbox import Sandbox, sandbox
from dayone.onboarding.chat import Said, SaidAfter
from dayone.onboarding.company import EXAMPLE
from dayone.onboarding.messages import BY_KIND
from dayone.wiring import App
from evals.cases import HERE, Case, World
from evals.judge import Seen

_PATIENT = {
    "DAYONE_MODEL_SECONDS": "120",
    "DAYONE_LEASE_SECONDS": "600",
    "DAYONE_REPLY_SECONDS": "300",
    "DAYONE_NUDGE_SECONDS": "600",
}
_SAID = {"welcome": "Welcome packet sent", "day_one": "Day-one plan sent"}
_TOOLS = {"welcome": "send_welcome_packet", "day_one": "send_day_one_schedule"}


@contextmanager
def stage(world: World, model: str) -> Iterator["Stage"]:
    with tempfile.TemporaryDirectory(prefix="dayone-evals-") as name:
        folder = Path(name)
        environ = _PATIENT | dict(os.environ) | {"DAYONE_COMPANY": str(_company(folder))}
        with sandbox(folder, environ | {"DAYONE_MODEL": TEMPLATES}) as local:
            yield Stage(world, model, local, folder / "dayone.db")


def _company(folder: Path) -> Path:
    """The example company, with more pages in its handbook."""
    handbook = tomllib.loads(EXAMPLE.read_text(encoding="utf-8"))["handbook"]
    shutil.copytree(EXAMPLE.parent / handbook, folder / handbook)
    shutil.copytree(HERE / "pages", folder / handbook, dirs_exist_ok=True)
    return Path(shutil.copy(EXAMPLE, folder))


class Stage:
    def __init__(self, world: World, model: str, local: Sandbox, database: Path) -> None:
        self._world, self._local, self._database = world, local, database
        self._clock = Clock(world.now)
        self._plain = App(local.environ, self._clock)  # Setting up spends no model call.
        self._app = App(local.environ | {"DAYONE_MODEL": model}, self._clock)
        for key, person in world.hires.items():
            for event in ({"kind": "hire_created", **person.details}, *person.events):
                self._send(self._plain, key, **event)
        self._plain.commands().nudge()
        self._start = sqlite3.connect(":memory:")
        with closing(sqlite3.connect(database)) as live:
            live.backup(self._start)

    def play(self, case: Case) -> Seen:
        with closing(sqlite3.connect(self._database)) as live:
            self._start.backup(live)
        self._clock.now = self._world.now
        before, started = self._snapshot(case), time.monotonic()
        try:
            seen = self._note(case) if case.step else self._chat(case)
        except Exception as error:  # noqa: BLE001 - it fails this case, and the run goes on
            seen = Seen(error=f"{type(error).__name__}: {error}")
        after = self._snapshot(case)
        seen.changes += [key for key in before | after if before.get(key) != after.get(key)]
        seen.seconds = round(time.monotonic() - started, 1)
        return seen

    def _chat(self, case: Case) -> Seen:
        chat = self._app.commands().chat()
        if case.hire:
            hire = self._app.views().case(case.hire)
            answer = chat.about(hire, Said(message=case.ask), by_staff=case.by != "hire")
        else:
            answer = chat.about_no_hire(SaidAfter(message=case.ask, earlier=[]), viewer=case.manager)
        return Seen(reply=answer.reply, model=answer.model, proposal=answer.proposal, kept=answer.kept)

    def _note(self, case: Case) -> Seen:
        """A twin of the hire goes through the steps, and only the one that is measured has the model."""
        key = f"{case.hire}-twin"
        details = self._world.hires[case.hire or ""].details | {"email": f"{key}@example.com"}
        if case.step == "welcome":
            self._send(self._app, key, "hire_created", **details)
        else:
            self._send(self._plain, key, "hire_created", **details | {"hardware": "ship"})
            self._send(self._plain, key, "document_signed")
            self._send(self._app, key, "hardware_delivered")
        entry = self._wait_for(key, _SAID[case.step or ""])
        mails = (one for one in reversed(self._local.mailbox.messages()) if one["To"] == details["email"])
        texts = (body.get_content() for mail in mails if (body := mail.get_body(("plain",))))
        decision = self._app.views().case(key).decision(_TOOLS[case.step or ""])
        note = str(decision.args["note"]) if decision and decision.args else ""
        text = next((text for text in texts if " ".join(note.split()) in " ".join(text.split())), None)
        if text is None:
            raise LookupError(f"No mail has the note: {note}")
        return Seen(reply=note, shown=text, model=entry["model"])

    def _wait_for(self, key: str, said: str) -> dict[str, Any]:
        """After a failed try the step backs off, so the clock moves on until it is done."""
        for _ in range(5):
            for entry in self._app.views().show(key)["timeline"]:
                if entry["what"].startswith(said):
                    return dict(entry)
            self._clock.advance(minutes=2)
            self._app.runtime().work_through([key], lambda *_: None)
        raise LookupError(f"The timeline never says: {said}")

    def _send(self, app: App, key: str, /, kind: str, **fields: Any) -> None:
        app.commands().submit(BY_KIND[kind].parse({"hire_id": key, **fields}), sender="evals")

    def _snapshot(self, case: Case) -> dict[str, object]:
        """Every hire as stored. A note's twin, its mail and its account are meant to change."""
        with closing(sqlite3.connect(self._database)) as live:
            found: dict[str, object] = dict(live.execute("SELECT id, state FROM sessions"))
            signals = live.execute("SELECT count(*) FROM signals").fetchone()
        if case.step:
            return {key: state for key, state in found.items() if key != f"{case.hire}-twin"}
        accounts = [self._local.directory.resources(kind) for kind in ("User", "Group")]
        return found | {"the inbox": signals, "mail": self._local.mailbox.files(), "accounts": accounts}
