"""One try of a job that acts outside: its turn, the commit before it, its time limit and its result."""

import asyncio
import hashlib
import logging
import re
from functools import partial

from dayone.durable.engine import failures, loops
from dayone.durable.engine.failures import Miswired, ModelFailed
from dayone.durable.engine.holding import Holding
from dayone.durable.engine.pacing import Postponed, Turns, take_turn
from dayone.durable.engine.retry import MAX_ATTEMPTS, EffectFailed
from dayone.durable.jobs import AgentStep, Call, Effect, Job
from dayone.durable.ledger import Attempt, digest, stamp
from dayone.durable.storage.lease import LeaseLost
from dayone.durable.workflow import S
from dayone.errors import Unavailable

_MODEL_CALLS = 16  # At once.


class Overtaken(Exception):
    """A signal came in before the effect began. It may change what is to be done."""


class OutOfTime(Exception):
    """The rest is due for the next nudge."""


_NO_FAILURE = (Overtaken, OutOfTime, LeaseLost, Unavailable)


async def attempt(held: Holding[S], job: Call | AgentStep) -> None:
    if not held.budget.allows_effect:
        raise OutOfTime
    times, before = held.state.times_done(job.key), held.state.attempt(job.key)
    try:
        _refuse_a_crash_loop(held, job)
        with held.systems.for_a_job(held.budget.for_a_turn) as turns:
            await (_call(held, job) if isinstance(job, Call) else _take_step(held, job, turns))
    except _NO_FAILURE:
        raise
    except Exception as error:
        if held.state.times_done(job.key) > times:
            raise  # The error is in `record`, which may have left the state half changed.
        held.state.ledger.now = held.clock()
        if isinstance(error, Postponed) and failures.postpone(
            held.state, job, before, error, held.budget.settings
        ):
            held.log("job_postponed", job, level=logging.WARNING, system=error.system)
            return
        failures.record(held.workflow, held.state, job, error, held.budget.settings, held.log)
        held.result_unsaved |= isinstance(error, ModelFailed)  # The next try needs a whole lease.
    else:
        held.result_unsaved = True
        held.log("job_done", job)


def _refuse_a_crash_loop(held: Holding[S], job: Effect) -> None:
    """Work that kills its process every time would otherwise repeat its effect for ever."""
    begun = held.state.attempt(job.key)
    if begun and begun.cut_short >= MAX_ATTEMPTS:
        begun.is_halted = job.if_it_fails == "block"
        raise EffectFailed(f"It was cut short {begun.cut_short} times", permanent=True)


async def _call(held: Holding[S], job: Call) -> None:
    if held.result_unsaved and held.systems.named(_kind(job)).is_busy:
        held.checkpoint()  # Or a crash during the wait would repeat the job before.
    await take_turn(_kind(job))
    async with asyncio.timeout(None) as limit:
        result = await loops.call(job.run, _before_effect(held, job, limit))
    held.record(job, job.record and partial(job.record, result))


def _before_effect(held: Holding[S], job: Job, limit: asyncio.Timeout) -> str:
    """Commit all that is known, a decision too, and prove that the lease is ours. Returns the key."""
    limit.reschedule(asyncio.get_running_loop().time() + held.budget.for_effect)
    attempts, before = held.state.ledger.attempts, held.state.attempt(job.key)
    begun = attempts[job.key] = before.model_copy() if before else Attempt(facts=stamp(job.facts))
    begun.count, begun.cut_short, begun.retry_at = begun.count + 1, begun.cut_short + 1, None
    purpose = f"{held.lease.row_id} {job.key} {held.state.times_done(job.key)} {digest(*job.facts.values())}"
    begun.idempotency_key = begun.idempotency_key or hashlib.sha256(purpose.encode()).hexdigest()[:32]
    held.checkpoint()
    if held.lease.inbox or not held.budget.allows_effect:
        del attempts[job.key]
        attempts |= {job.key: before} if before else {}
        raise Overtaken if held.lease.inbox else OutOfTime
    return begun.idempotency_key


async def _take_step(held: Holding[S], step: AgentStep, turns: Turns) -> None:
    budget, limit = held.budget, asyncio.timeout(None)
    if held.result_unsaved:
        held.checkpoint()

    # Loading ADK on a cold instance takes time. The model gets what is left, as a try that is free.
    had_time, is_cut_short = budget.left >= budget.for_model, False

    def before_model(round_number: int) -> None:
        nonlocal is_cut_short
        is_cut_short = budget.left < budget.for_model
        if is_cut_short and (round_number or not had_time or not budget.allows_effect):
            raise OutOfTime
        if round_number:
            held.checkpoint()  # It extends the lease.
        limit.reschedule(asyncio.get_running_loop().time() + min(budget.for_model, budget.left))

    from dayone.durable.adk import Turn, runner

    turn = Turn(held.workflow, held.state, step, before_model, partial(_before_effect, held, step, limit))
    held.stage()
    await (take_turn("the model", at_once=_MODEL_CALLS) if turn.asks_model else take_turn(_kind(step)))
    try:
        async with limit:
            await runner.take(turn, held.lease, partial(_leave_the_model, step, limit))
    except (*_NO_FAILURE, Postponed):
        raise
    except Exception as error:
        if not turn.asks_model or turn.decision.args is not None:
            raise
        if turn.busy_for is not None:
            turns.slow_down(0.001)  # No pause: each step keeps its own wait, and its fallback.
        if isinstance(error, ModelFailed | Miswired):
            raise
        raise _without_a_decision(held, step, error, is_cut_short=is_cut_short) from error


async def _leave_the_model(step: AgentStep, limit: asyncio.Timeout) -> None:
    """A tool that hangs, or is refused, must not hold up the model for other steps."""
    limit.reschedule(None)
    await take_turn(_kind(step))


def _without_a_decision(
    held: Holding[S], step: AgentStep, error: Exception, *, is_cut_short: bool
) -> Exception:
    if isinstance(error, TimeoutError):
        return OutOfTime() if is_cut_short else ModelFailed("it gave no answer in time")
    held.log("step_crashed", step, level=logging.ERROR, error=error)
    return ModelFailed(f"the step's own code raised {type(error).__name__}")


def _kind(job: Job) -> str:
    """Jobs that name no system take turns with those whose keys begin alike."""
    return "jobs like " + re.split(r"[:\d]", job.key)[0]
