"""The real agents, for ADK's own tools. Their effects go to local servers, whatever the environment says."""

import atexit
import tempfile
import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from typing import Any

import click
from google.adk.agents import BaseAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.apps import App as AdkApp
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins.base_plugin import BasePlugin
from google.genai import types

from dayone.durable import TEMPLATES, AgentStep
from dayone.durable.adk import Guard, Turn, call, reply
from dayone.errors import Invalid
from dayone.local import first_message
from dayone.local.sandbox import sandbox
from dayone.onboarding.case import Case
from dayone.onboarding.case.flow import AWAITED_AT
from dayone.onboarding.messages import STORED
from dayone.wiring import App

_LOOKUP = "check_hardware_delivery"


def build(environ: Mapping[str, str]) -> AdkApp:
    running = ExitStack()
    atexit.register(running.close)
    local = running.enter_context(sandbox(Path(tempfile.mkdtemp(prefix="dayone-playground-")), environ))
    click.echo(
        f"Mail goes to {local.mailbox.folder}. Type /{' or /'.join(AWAITED_AT)} for a webhook.", err=True
    )
    return on_stock_services(App(local.environ), "playground")


def on_stock_services(app: App, name: str) -> AdkApp:
    inbox = _Inbox(app)
    guard = Guard(lambda context: inbox.turns.get(context.session.id))
    return AdkApp(name=name, root_agent=app.coordinator(), plugins=[inbox, guard])


def _said(*lines: str) -> types.Content:
    return types.Content(role="model", parts=[types.Part(text="\n".join(lines))])


class _Inbox(BasePlugin):
    """Stands in for the runtime. A session is the hire that it first names, and `/NAME` is that webhook."""

    def __init__(self, app: App) -> None:
        super().__init__("dayone_inbox")
        self._app = app
        self.turns: dict[str, Turn[Case] | None] = {}

    async def before_agent_callback(
        self, *, agent: BaseAgent, callback_context: CallbackContext
    ) -> types.Content | None:
        if agent.parent_agent:
            return None
        workflow, now = self._app.runtime().workflow, self._app.clock()
        stored = callback_context.state.to_dict()
        hire = {
            "name": "Amara Okafor",
            "email": "amara@example.com",
            "start_date": now.date() + timedelta(days=28),
        }
        parts = (callback_context.user_content and callback_context.user_content.parts) or []
        typed = "".join(part.text or "" for part in parts).strip()
        try:
            named = stored.get("new_hire_details") or first_message.hire_in(typed, now.date())
        except Invalid as error:
            return _said(f"Nobody was onboarded. {error}. Write it like this: {first_message.EXAMPLE}")
        hire |= named
        new: dict[str, Any] = {
            "hire_id": f"try-{uuid.uuid4().hex[:8]}",
            "step_since": now,
            "first_details": "",
        }
        state: dict[str, Any] = (
            new | {"version": len(workflow.upgrades) + 1} | stored | {"new_hire_details": hire}
        )
        case = workflow.load(state["hire_id"], state, now)
        if "hire_id" not in stored:
            who = f"{case.hire.name} ({case.hire.email}), who starts on {case.hire.start_date}"
            how = f"To name your own, begin a new session like this: {first_message.EXAMPLE}"
            case.note(f"Onboarding {who}" if named else f"Onboarding the made-up {who}. {how}")
        for kind in STORED:
            if typed == f"/{kind.kind}" and kind.kind in AWAITED_AT:
                workflow.apply(case, kind.parse({"hire_id": case.hire_id}).received("the playground", now))
        workflow.settle(case)
        step = next((job for job in workflow.jobs(case) if isinstance(job, AgentStep)), None)
        self.turns[callback_context.session.id] = Turn(workflow, case, step) if step else None
        changed = {
            key: value for key, value in workflow.dump(case).items() if (key, value) not in stored.items()
        }
        callback_context.state.update(changed)
        return None

    async def after_agent_callback(
        self, *, agent: BaseAgent, callback_context: CallbackContext
    ) -> types.Content | None:
        """A step ends with its tool's result, so this says what the timeline would."""
        if not (turn := self.turns.pop(callback_context.session.id, None)):
            return None
        lines = [f"{note['what']}." for note in turn.state.ledger.notes]
        if not turn.is_done:
            why = (
                f": {cause}" if (cause := turn.decision.refusal or getattr(turn.error, "cause", None)) else ""
            )
            return _said(*lines, f"The step was not taken{why}. Say anything to try again.")
        if written := (turn.decision.args or {}).get("note"):
            lines.append(f"The note, by {turn.decision.model}: {written}")
        awaited = [f"Type /{name} to go on." for name in callback_context.state["pending_signals"]]
        return _said(*lines, *awaited)

    async def before_model_callback(
        self, *, callback_context: CallbackContext, llm_request: LlmRequest
    ) -> LlmResponse | None:
        """While the hire waits, the model may look at the laptop and talk."""
        if self.turns.get(callback_context.session.id):
            return None
        state = callback_context.state
        Guard.offer(llm_request, [_LOOKUP] if "hardware_delivered" in state["pending_signals"] else [])
        if self._app.settings.model != TEMPLATES:
            return None
        if llm_request.tools_dict and not any(
            part.function_response for part in llm_request.contents[-1].parts or []
        ):
            return call(_LOOKUP, {})
        return reply(
            types.Part(text=f"I am templates, not a model. current_step is {state['current_step']}.")
        )
