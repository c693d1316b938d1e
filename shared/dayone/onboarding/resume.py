"""One resume: under a hire's lease, apply its signals and do what is due, up to the next wait."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from dayone.durable.lease import Lease, LeaseLost
from dayone.durable.records import Signal, Summary
from dayone.durable.retry import AFTER_A_REFUSAL, MAX_ATTEMPTS, EffectFailed, backoff
from dayone.errors import Unavailable
from dayone.logs import log
from dayone.onboarding import identity, risks, schedule, signals, tasks
from dayone.onboarding.budget import Budget
from dayone.onboarding.case import Attempt, Case
from dayone.onboarding.jobs import Job
from dayone.onboarding.messages import HireChanged
from dayone.onboarding.outcomes import Outcome
from dayone.onboarding.ports import Agents, ModelFailed, World
from dayone.onboarding.steps import advance
from dayone.settings import TEMPLATES

MODEL_TRIES = 2


class _Overtaken(Exception):
    """A signal came in before the effect began. It may change what is to be done."""


class _OutOfTime(Exception):
    """The rest is due for the next nudge."""


class Resume:
    def __init__(
        self,
        lease: Lease,
        case: Case,
        world: World,
        agents: Callable[[], Agents],
        budget: Budget,
        people: identity.People,
        edition: int,
    ) -> None:
        self.case = case
        self.outcomes: dict[str, Outcome] = {}
        self.unfinished = self.erased = False
        self._lease, self._world, self._agents, self._budget = lease, world, agents, budget
        self._settings, self._people, self._edition = budget.settings, people, edition
        self._result_unsaved = False

    async def run(self, opened_by: Signal | None = None) -> bool:
        """Work, then release the lease. True if another signal came in at the last moment."""
        blocker = None if opened_by else self.case.blocker
        self.outcomes |= {opened_by.key: Outcome.APPLIED} if opened_by else {}
        advance(self.case, self._world)
        while True:
            self._apply_signals()
            jobs = self._jobs()
            due = next((job for job in jobs if job.due <= self._world.clock()), None)
            if due is None:
                break
            if due.key == schedule.ERASE:
                self.erased = self._lease.delete()
                if self.erased:
                    self._log("erased", due)
                    return False
                continue
            try:
                await self._attempt(due)
            except _Overtaken:
                continue
            except _OutOfTime:
                break
        if (new := self.case.blocker) and new != blocker:
            self._log("hire_blocked", level=logging.WARNING, task=new["task"], owner=new["owner"])
        is_failing = any(job.owner and job.key in self.case.attempts for job in self._unfinished)
        self.unfinished = due is not None or is_failing or self.case.erase_requested
        return self._lease.release(self._stage(), min((job.due for job in jobs), default=None))

    def _apply_signals(self) -> None:
        for signal in self._lease.consume():
            if signal.key in self.outcomes:
                continue
            before = self.case.model_copy(deep=True)
            try:
                self.outcomes[signal.key] = signals.apply(
                    self.case, self._with_a_free_address(signal), self._world
                )
            except (LeaseLost, Unavailable):
                raise
            except Exception as error:  # noqa: BLE001 - the signals behind it may be a cancellation
                self.case = before
                self.outcomes[signal.key] = signals.set_aside(before, signal, self._world)
                self._log("signal_set_aside", level=logging.ERROR, error=error)
            if {"email", "start_date"} & before.hire.differences(self.case.hire):
                identity.register_offer(self._lease, self.case)

    def _with_a_free_address(self, signal: Signal) -> Signal:
        """The address is claimed before others are looked at, so two hires cannot both get it at once."""
        email = signal.payload.get("email") if signal.kind == HireChanged.kind else None
        if email and email.casefold() != self.case.hire.email.casefold() and not self.case.cancelled_at:
            identity.register_address(self._lease, email)
            if holder := self._people.holder(email, besides=self.case):
                signals.refuse_address(self.case, email, holder, self._world)
                return replace(signal, payload={k: v for k, v in signal.payload.items() if k != "email"})
        return signal

    def _jobs(self) -> list[Job]:
        case, now = self.case, self._world.clock()
        advance(case, self._world)
        if self._world.follower is None:
            case.outbox.clear()
        self._unfinished = unfinished = schedule.jobs(case, self._world)
        facts = {job.key: job.facts for job in unfinished}
        outdated = [key for key, one in case.attempts.items() if key not in facts or one.facts != facts[key]]
        for key in outdated:
            if key not in facts:
                del case.attempts[key]
            elif case.attempts[key].facts is None:
                case.attempts[key].facts = facts[key]
                continue
            else:  # It stays on record as begun, since it may have acted on the earlier facts.
                case.attempts[key] = Attempt(facts=facts[key])
            case.close_task(case.open_task_of(tasks.FAILED, key), now, "No longer needed")
        return self._jobs() if outdated else schedule.runnable(case, unfinished, now)

    async def _attempt(self, job: Job) -> None:
        if not self._budget.allows_effect:
            raise _OutOfTime
        try:
            self._refuse_a_crash_loop(job)
            async with asyncio.timeout(None) as limit:
                if job.run is None:
                    await self._take_step(job, limit)
                else:
                    if job.alias:
                        self._lease.claim(identity.id_name(job.alias))
                    self._before_effect(job, limit)
                    await job.run()
        except (_Overtaken, _OutOfTime, LeaseLost, Unavailable):
            raise
        except Exception as error:  # noqa: BLE001 - one broken job must not stop the hire's others
            self._failed(job, error)
        else:
            self.case.attempts.pop(job.key, None)
            self.case.close_task(
                self.case.open_task_of(tasks.FAILED, job.key), self._world.clock(), "It worked"
            )
            self._result_unsaved = True
            self._log("job_done", job)

    def _refuse_a_crash_loop(self, job: Job) -> None:
        """Work that kills its process every time would otherwise repeat its effect for ever."""
        attempt = self.case.attempts.get(job.key)
        if attempt and attempt.cut_short >= MAX_ATTEMPTS:
            attempt.is_halted = job.owner is not None
            raise EffectFailed(f"It was cut short {attempt.cut_short} times", permanent=True)

    def _before_effect(self, job: Job, limit: asyncio.Timeout) -> None:
        """Commit all that is known, the model's decision too, and prove that the lease is still ours."""
        limit.reschedule(asyncio.get_running_loop().time() + self._budget.for_effect)
        before = self.case.attempts.get(job.key)
        begun = self.case.attempts[job.key] = (before or Attempt(facts=job.facts)).model_copy()
        begun.count, begun.cut_short, begun.retry_at = begun.count + 1, begun.cut_short + 1, None
        self._checkpoint()
        if self._lease.inbox or not self._budget.allows_effect:
            del self.case.attempts[job.key]
            if before:
                self.case.attempts[job.key] = before
            raise _Overtaken if self._lease.inbox else _OutOfTime

    async def _take_step(self, job: Job, limit: asyncio.Timeout) -> None:
        has_model = self._settings.model != TEMPLATES
        ask_model = has_model and self.case.decision is None and self.case.model_failures < MODEL_TRIES
        if self._result_unsaved:
            self._checkpoint()
        if ask_model and self._budget.left < self._budget.for_model:
            raise _OutOfTime
        agents = self._agents()  # On a cold instance this loads ADK, which is not the model's time.
        if ask_model:
            limit.reschedule(
                asyncio.get_running_loop().time() + min(self._budget.for_model, self._budget.left)
            )

        def before_effect() -> None:
            self.case = Case.load(self._lease.state)
            self._before_effect(job, limit)

        self._stage()
        await agents.take_step(self._lease, ask_model=ask_model, before_effect=before_effect)
        self.case = Case.load(self._lease.state)

    def _failed(self, job: Job, error: Exception) -> None:
        if job.run is None and self.case.decision is None and self._model_failed(job, error):
            return
        if isinstance(error, EffectFailed):
            failure = error
        elif isinstance(error, TimeoutError):
            failure = EffectFailed("There was no answer in time")
        else:
            failure = EffectFailed(
                f"Dayone met an unexpected {type(error).__name__}; the error log has its place"
            )
            self._log("job_crashed", job, level=logging.ERROR, error=error)
        now, attempt = self._world.clock(), self.case.attempts.setdefault(job.key, Attempt(facts=job.facts))
        if attempt.retry_at or not attempt.count:  # It failed before `_before_effect` could count it.
            attempt.count += 1
        attempt.cause, attempt.cut_short = f"{job.label} failed: {failure.cause}", 0
        attempt.retry_at = now + backoff(attempt.count, self._settings.retry_seconds, failure.retry_after)
        if job.owner and (failure.permanent or attempt.count >= MAX_ATTEMPTS):
            attempt.retry_at = now + AFTER_A_REFUSAL if failure.permanent else attempt.retry_at
            remedy = (
                f"Mend the cause, then retry: in the console, or with `dayone retry {self.case.hire_id}`."
                + ("" if attempt.is_halted else " Dayone also keeps trying now and then.")
            )
            self.case.open_task(tasks.FAILED, now, attempt.cause, remedy, subject=job.key, owner=job.owner)
            return
        if job.skip and failure.permanent and not failure.mendable:
            job.skip()
            del self.case.attempts[job.key]
            self.case.note(now, f"{attempt.cause}. It is skipped")
        elif attempt.count == 1:
            self.case.note(now, f"{attempt.cause}. It will be tried again")
        level = logging.ERROR if attempt.count == MAX_ATTEMPTS else logging.WARNING  # No task tells of it.
        self._log("job_failed", job, level=level, attempt=attempt.count)

    def _model_failed(self, job: Job, error: Exception) -> bool:
        """Count a failure against the model. False if it was not asked."""
        if self._settings.model == TEMPLATES or self.case.model_failures >= MODEL_TRIES:
            return False
        reasons = {ModelFailed: str(error), TimeoutError: "it gave no answer in time"}
        reason = reasons.get(type(error), type(error).__name__)
        self.case.model_failures += 1
        is_last = self.case.model_failures == MODEL_TRIES
        then = "Templates finish the step" if is_last else "It gets one more try"
        self.case.note(self._world.clock(), f"The model failed: {reason}. {then}", model=self._settings.model)
        action, level = ("template_fallback", logging.ERROR) if is_last else ("model_failed", logging.WARNING)
        self._log(action, job, level=level, reason=reason)
        return True

    def _stage(self) -> Summary:
        """Hand the case to the lease, for its next commit."""
        self._lease.update(self.case.dump(), self.case.notes)
        self.case.notes = []
        summary = self.case.summary(risks.at_risk_from(self.case, self._world.company))
        return replace(summary, edition=self._edition)

    def _checkpoint(self) -> None:
        self._lease.checkpoint(self._stage())
        self._result_unsaved = False

    def _log(self, action: str, job: Job | None = None, **fields: Any) -> None:
        log(action, hire_id=self.case.hire_id, step=self.case.current_step, job=job and job.key, **fields)
