"""One turn of an agent step: whether a model decides, which call is accepted, and what its result changes."""

import inspect
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Generic, get_type_hints

from google.adk.tools.base_tool import BaseTool
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.tool_context import ToolContext
from pydantic import BaseModel, ValidationError, create_model

from dayone.durable.engine import agenda
from dayone.durable.engine.failures import Miswired, ModelFailed
from dayone.durable.engine.retry import EffectFailed
from dayone.durable.jobs import TEMPLATES, AgentStep
from dayone.durable.ledger import Decision, stamp
from dayone.durable.storage.records import Json
from dayone.durable.workflow import S, Workflow
from dayone.errors import Invalid


@dataclass
class Turn(Generic[S]):
    """The runtime's two hooks keep the time and commit the decision. Without them, nothing is durable."""

    workflow: Workflow[S]
    state: S
    step: AgentStep
    before_model: Callable[[int], None] = lambda round_number: None
    before_effect: Callable[[], str] = lambda: uuid.uuid4().hex
    rounds: int = 0
    error: BaseException | None = None  # What ended it early. ADK would log the text of one that is raised.
    busy_for: float | None = None  # The seconds that a model which answered 429 asks for.
    is_done: bool = False

    def __post_init__(self) -> None:
        decisions, step = self.state.ledger.decisions, self.step
        if step.key not in decisions or not decisions[step.key].fits(step.grounds):
            decisions[step.key] = Decision(facts=stamp(step.grounds))
        self.decision = decision = decisions[step.key]
        decision.not_before = None
        self.asks_model = decision.args is None and (decision.failures < step.tries or step.fallback is None)

    def without_model(self, agent: str, tool: BaseTool) -> Json:
        """The stored decision's arguments, or else the fallback's."""
        if self.decision.args is not None:
            return self.decision.args
        self.decision.agent, self.decision.model, self.decision.tokens = agent, TEMPLATES, 0
        fallback = self.step.fallback
        args = fallback() if callable(fallback) else fallback or {}
        fields = _arguments_of(tool.func).model_fields if isinstance(tool, FunctionTool) else None
        needed = {name for name, field in (fields or {}).items() if field.is_required()}
        if fields is not None and (odd := (args.keys() - fields.keys()) | (needed - args.keys())):
            raise Miswired(f"The fallback and the tool {tool.name} differ in the argument {min(odd)}")
        return args

    def checked(self, tool: BaseTool, args: Json) -> Json:
        try:
            if isinstance(tool, FunctionTool):
                arguments = _arguments_of(tool.func)
                if odd := self.step.choices.keys() - arguments.model_fields.keys():
                    raise Miswired(f"There are choices for {min(odd)}, which is no argument of {tool.name}")
                arguments.model_validate(args)
            self._refuse_what_was_not_offered(args)
            checked: object = self.step.check(args) if self.step.check else args
        except ValidationError as error:
            # Only names that the tool has are repeated: any other is the model's own text.
            known = set(_arguments_of(tool.func).model_fields) if isinstance(tool, FunctionTool) else set()
            bad = sorted(known & {str(found["loc"][0]) for found in error.errors() if found["loc"]})
            raise ModelFailed(f"its call had a bad or missing {', '.join(bad) or 'extra argument'}") from None
        except Invalid as error:
            broken = "; ".join(f"its {name} {rule}" for name, rule in error.problems.items())
            raise ModelFailed(broken) from None
        except ValueError:
            raise ModelFailed("its call did not pass the step's check") from None
        if not isinstance(checked, dict):
            raise Miswired("The step's check must return the arguments")
        return checked

    def _refuse_what_was_not_offered(self, args: Json) -> None:
        for name, allowed in self.step.choices.items():
            value = args.get(name)
            if value is not None and any(
                one not in allowed for one in (value if isinstance(value, list) else [value])
            ):
                raise Invalid({name: "must be among those offered"})

    def finish(self, written: Json, result: Any) -> Json:
        """Take in what the tool wrote and returned, and return the state as it now is."""
        if isinstance(result, dict) and (result.get("error") or result.get("status") == "error"):
            raise EffectFailed(
                str(result.get("error") or result.get("error_message") or "The tool gave an error")
            )
        state, kind = self.state, type(self.state)
        if unknown := written.keys() - (kind.model_fields.keys() - {"ledger"}):
            raise EffectFailed(
                f"The tool wrote {min(unknown)}, which is no field of the state", permanent=True
            )
        if written:
            checked = kind.model_validate(state.model_dump(exclude=set(kind.model_computed_fields)) | written)
            for field in written:
                setattr(state, field, getattr(checked, field))
        agenda.finish(state, self.step)
        self.is_done = True
        if self.step.record:
            self.step.record(result)
        return self.workflow.dump(state)


@lru_cache(maxsize=256)
def _arguments_of(function: Callable[..., Any]) -> type[BaseModel]:
    """ADK answers a call with a missing argument by itself, and that must not pass for the tool's result."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "tool_context" and hints.get(name) is not ToolContext
    }
    return create_model("Arguments", __config__={"extra": "forbid"}, **fields)
