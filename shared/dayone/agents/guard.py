"""The model proposes, code decides: the callbacks around every model call."""

from dataclasses import dataclass

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.telemetry.context import ContentCapturingMode, TelemetryConfig
from google.genai import types
from pydantic import ValidationError

from dayone.agents import prompts
from dayone.agents.template_model import call
from dayone.onboarding.case import Case, Decision
from dayone.onboarding.company import Company
from dayone.onboarding.steps import agent_step

REJECTED = "REJECTED"
NO_CONTENT_IN_SPANS = TelemetryConfig(capture_message_content=ContentCapturingMode.NO_CONTENT)


@dataclass(frozen=True)
class Guard:
    company: Company
    model: str

    def instruction(self, context: ReadonlyContext) -> str:
        return prompts.instruction(Case.load(dict(context.state)), self.company)

    def before_model(self, callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse | None:
        """Replay a stored decision. Otherwise offer the step's own tool, and nothing else."""
        case = Case.load(callback_context.state.to_dict())
        if case.decision:
            return call(case.decision.tool, case.decision.args)
        step = agent_step(case, self.company)
        while_waiting = "check_hardware_delivery" if "hardware_delivered" in case.pending_signals else None
        offered = step.tool if step else while_waiting
        config = llm_request.config
        # This drops ADK's transfer tool and its part of the instruction: code does the handing over.
        config.system_instruction = prompts.instruction(case, self.company)
        llm_request.tools_dict = {
            name: tool for name, tool in llm_request.tools_dict.items() if name == offered
        }
        declarations = [d for tool in config.tools or [] for d in getattr(tool, "function_declarations", ())]
        config.tools = (
            [types.Tool(function_declarations=[d for d in declarations if d.name == offered])]
            if offered
            else None
        )
        if step:
            must_call = types.FunctionCallingConfig(mode=types.FunctionCallingConfigMode.ANY)
            config.tool_config = types.ToolConfig(function_calling_config=must_call)
        return None

    def after_model(self, callback_context: CallbackContext, llm_response: LlmResponse) -> LlmResponse | None:
        """Accept exactly one valid call of the step's tool, and put it in the state. Reject anything else."""
        case = Case.load(callback_context.state.to_dict())
        step = agent_step(case, self.company)
        if step is None or llm_response.partial or llm_response.error_code == REJECTED:
            return None
        parts = llm_response.content.parts or [] if llm_response.content else []
        calls = [part.function_call for part in parts if part.function_call]
        if llm_response.error_code:
            return _rejected(f"its reply ended with {llm_response.error_code}")
        if [made.name for made in calls] != [step.tool]:
            return _rejected(f"it did not make exactly one call, of {step.tool}")
        try:
            args = step.arguments.model_validate(calls[0].args or {}, context=case.role(self.company))
        except ValidationError as error:
            known = {found["loc"][0] for found in error.errors() if found["loc"]} & set(
                step.arguments.model_fields
            )
            return _rejected(f"its call had a bad {', '.join(sorted(map(str, known))) or 'extra argument'}")
        usage = llm_response.usage_metadata
        decision = Decision(
            tool=step.tool,
            args=args.model_dump(),
            agent=callback_context.agent_name,
            model=self.model,
            tokens=(usage and usage.total_token_count) or 0,
        )
        callback_context.state["decision"] = decision.model_dump()
        # Only the checked call is kept. No history is ever sent back, so no model sees it altered.
        return call(decision.tool, decision.args).model_copy(update={"usage_metadata": usage})


def reject_error(callback_context: CallbackContext, llm_request: LlmRequest, error: Exception) -> LlmResponse:
    """An error's own text can quote the prompt, so only its kind is kept."""
    code = getattr(error, "code", None)
    return _rejected(f"it answered {code}" if isinstance(code, int) else f"it raised {type(error).__name__}")


def _rejected(reason: str) -> LlmResponse:
    return LlmResponse(error_code=REJECTED, error_message=reason)
