"""One hire through all six steps, each event in a process that is killed afterwards."""

import json
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from dayone.durable import TEMPLATES
from dayone.errors import DayoneError
from dayone.local.processes import FunctionProcess
from dayone.local.sandbox import Sandbox, sandbox
from dayone.local.sender import send
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.messages import HireCreated
from dayone.wiring import App

LONGEST_WAIT_SECONDS = 180


def run(hire: HireCreated, environ: Mapping[str, str], say: Callable[[str], None]) -> None:
    folder = Path(tempfile.mkdtemp(prefix="dayone-demo-"))
    with sandbox(folder, environ) as local:
        demo = _Demo(local, folder, hire.case_id, say)
        model = demo.app.settings.model
        say(f"{demo.app.company().name} is onboarding {hire.name}, who starts on {hire.start_date}.")
        say(f"Model: {model}" + (" (no model; set DAYONE_MODEL to use one)." if model == TEMPLATES else "."))
        demo.deliver("hire_created", hire.payload())
        demo.deliver("document_signed", {"hire_id": hire.case_id})
        demo.deliver("hardware_delivered", {"hire_id": hire.case_id, "tracking_id": "1Z999AA10123456784"})
        say("\nDays later, the signing service sends its webhook a second time.")
        demo.deliver("document_signed", {"hire_id": hire.case_id})

        say("\nOpen the mails in a browser:")
        for path, mail in zip(local.mailbox.files(), local.mailbox.messages(), strict=True):
            say(f"  {mail['Subject']}, to {mail['To']}\n    {path.with_suffix('.html').as_uri()}")
        say(f"Accounts made: {len(local.directory.resources('User'))}, in {folder / 'accounts.json'}")
        step = demo.app.views().case(hire.case_id).current_step
        if step is not OnboardingStep.COMPLETED:
            raise DayoneError(f"The demo stopped at {step}: see {folder / 'functions.log'}")
        say(f"\n{hire.name} is {step}.")


class _Demo:
    def __init__(self, local: Sandbox, folder: Path, hire_id: str, say: Callable[[str], None]) -> None:
        # Most models get all their tries within the one request.
        self._environ = local.environ | {"DAYONE_REPLY_SECONDS": "55"}
        self.app = App(self._environ)
        self._folder, self._hire_id, self._say = folder, hire_id, say
        self._shown = 0

    def deliver(self, name: str, body: dict[str, object]) -> None:
        with FunctionProcess(name, self._environ, self._folder / "functions.log") as function:
            self._say(f"\nPOST {name}, to new process {function.process.pid}")
            secret = self.app.settings.require("webhook_secret")
            reply = send(function.url, secret, json.dumps(body).encode(), delivery_id=f"demo-{name}")
        if reply.status_code != 200:
            raise DayoneError(reply.json()["detail"])
        if reply.json()["outcome"] == "pending":
            self._say("  The model is slow or busy, so a nudge takes the step.")
            self._nudge()
        hire = self.app.views().show(self._hire_id)
        news, self._shown = hire["timeline"][self._shown :], len(hire["timeline"])
        for entry in news:
            credit = f" [{entry['by']}, {entry['model']}]" if "model" in entry else ""
            self._say(f"  {entry['step']:<19}{entry['what']}{credit}")
        if not news:
            self._say(f"  {hire['current_step']:<19}Nothing changed")
        pause = "".join(
            f" Paused, as rows in a database, until {signal}." for signal in hire["pending_signals"]
        )
        self._say(f"  200 {reply.json()['outcome']}. Process killed.{pause}")

    def _nudge(self) -> None:
        runtime = self.app.runtime()
        for _ in range(3):
            due = runtime.next_due()
            if due is None or (seconds := (due - self.app.clock()).total_seconds()) > LONGEST_WAIT_SECONDS:
                return
            time.sleep(max(seconds, 0))
            runtime.nudge()
