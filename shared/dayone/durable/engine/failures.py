"""What a failed try does to its job."""

import logging
from collections.abc import Callable

from dayone.durable.engine import agenda
from dayone.durable.engine.pacing import Postponed
from dayone.durable.engine.retry import AFTER_A_REFUSAL, MAX_ATTEMPTS, EffectFailed, backoff
from dayone.durable.jobs import AgentStep, Effect
from dayone.durable.ledger import Attempt, stamp
from dayone.durable.settings import Settings
from dayone.durable.state import State
from dayone.durable.tasks import FAILED
from dayone.durable.workflow import S, Workflow

Log = Callable[..., None]
LONGEST_WAIT_SECONDS = 120  # For a busy model. If it asks for more, the fallback does not wait.
MOST_PUT_OFF = 30  # Times, or about half an hour. From then on each is a failed try, so someone is told.


class ModelFailed(Exception):
    """The model gave no call that could be accepted. The message holds no personal data."""

    def __init__(self, cause: str, *, busy_for: float | None = None) -> None:
        super().__init__(cause)
        self.busy_for = busy_for


class Miswired(EffectFailed):
    """A step does not fit its agent. No model and no fallback can help."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, permanent=True, mendable=True)


def record(
    workflow: Workflow[S], state: S, job: Effect, error: Exception, settings: Settings, log: Log
) -> None:
    if (
        isinstance(error, ModelFailed)
        and isinstance(job, AgentStep)
        and _has_another_way(state, job, error, settings, log)
    ):
        return
    failure = _explained(job, error, log)
    attempt = state.ledger.attempts.setdefault(job.key, Attempt(facts=stamp(job.facts)))
    if attempt.retry_at or not attempt.count:  # It failed before the try could be counted.
        attempt.count += 1
    attempt.cause, attempt.cut_short = f"{job.name} failed: {failure.cause}", 0
    attempt.retry_at = state.now + backoff(attempt.count, settings.retry_seconds, failure.retry_after)
    if job.if_it_fails == "block" and (failure.permanent or attempt.count >= MAX_ATTEMPTS):
        attempt.retry_at = state.now + AFTER_A_REFUSAL if failure.permanent else attempt.retry_at
        remedy = workflow.remedy(state) + (
            "" if attempt.is_halted else " It is also tried again now and then."
        )
        state.open_task(FAILED, attempt.cause, remedy, subject=job.key, owner=job.owner or workflow.operator)
        return
    if job.if_it_fails == "skip" and failure.permanent and not failure.mendable:
        agenda.pass_over(state, job)
        state.note(f"{attempt.cause}. It is skipped")
    elif attempt.count == 1:
        state.note(f"{attempt.cause}. It will be tried again")
    level = logging.ERROR if attempt.count == MAX_ATTEMPTS else logging.WARNING  # No task tells of it.
    log("job_failed", job, level=level, attempt=attempt.count)


def postpone(state: State, job: Effect, before: Attempt | None, why: Postponed, settings: Settings) -> bool:
    """Put the counts back to what they were `before` this try. False if it has been put off too often."""
    attempt = state.ledger.attempts.setdefault(job.key, Attempt(facts=stamp(job.facts)))
    if attempt.put_off >= MOST_PUT_OFF:
        return False
    attempt.count, attempt.cut_short = (before.count, before.cut_short) if before else (0, 0)
    attempt.put_off += 1
    attempt.cause = attempt.cause or f"{job.name} waits its turn behind other calls"
    attempt.retry_at = state.now + backoff(1, settings.retry_seconds, why.seconds)
    return True


def _explained(job: Effect, error: Exception, log: Log) -> EffectFailed:
    if isinstance(error, EffectFailed):
        return error
    if isinstance(error, ModelFailed):
        return EffectFailed(f"The model failed: {error}", retry_after=error.busy_for or 0)
    if isinstance(error, Postponed):
        return EffectFailed(f"It gets no turn behind other calls ({error.system})", retry_after=error.seconds)
    if isinstance(error, TimeoutError):
        return EffectFailed("There was no answer in time")
    log("job_crashed", job, level=logging.ERROR, error=error)
    return EffectFailed(f"There was an unexpected {type(error).__name__}; the error log has its place")


def _has_another_way(state: State, step: AgentStep, error: ModelFailed, settings: Settings, log: Log) -> bool:
    """Count a failure against the model. False if its tries are spent and the step has no fallback."""
    decision = state.ledger.decisions[step.key]
    decision.failures += 1
    if (error.busy_for or 0) > LONGEST_WAIT_SECONDS:
        decision.failures = max(decision.failures, step.tries)
    is_last = decision.failures >= step.tries
    if is_last and step.fallback is None:
        decision.failures = 0
        return False
    then = "Templates finish the step" if is_last else "It is asked again"
    if error.busy_for is not None and not is_last:
        wait = backoff(decision.failures, min(settings.retry_seconds, LONGEST_WAIT_SECONDS), error.busy_for)
        decision.not_before, then = state.now + wait, f"{then} after {wait.total_seconds():.0f} seconds"
    state.note(f"The model failed: {error}. {then}", model=decision.model)
    action, level = ("template_fallback", logging.ERROR) if is_last else ("model_failed", logging.WARNING)
    log(action, step, level=level, reason=str(error))
    return True
