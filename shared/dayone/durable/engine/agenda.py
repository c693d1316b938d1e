"""From the jobs that a workflow lists to those that are left, by the ledger."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from dayone.durable.jobs import Effect, Job
from dayone.durable.ledger import Attempt, stamp
from dayone.durable.state import State
from dayone.durable.tasks import FAILED


def timed(state: State, jobs: Iterable[Job]) -> Iterator[tuple[datetime, Job]]:
    """The jobs left that wait for no person, each due no sooner than its back-off and window allow."""
    for job in jobs:
        attempt = state.attempt(job.key)
        if not state.is_done(job.key, job.facts) and not (attempt and attempt.is_halted):
            due = job.due or state.now
            due = max(due, (attempt and attempt.retry_at) or due, model_is_busy_until(state, job) or due)
            yield job.window(max(due, state.now)) if job.window else due, job


def model_is_busy_until(state: State, job: Job) -> datetime | None:
    decision = state.ledger.decisions.get(job.key)
    return decision.not_before if decision else None


def by_key(jobs: Iterable[Job]) -> dict[str, Job]:
    found: dict[str, Job] = {}
    for job in jobs:
        if found.setdefault(job.key, job) is not job:
            raise ValueError(f"Two jobs have the key {job.key}")
    return found


def reconcile(state: State, jobs: dict[str, Job]) -> bool:
    """Bring the ledger in line with what is wanted now. True if that may have changed what is wanted."""
    for key, job in jobs.items():
        for entry in (state.done(key), state.attempt(key)):
            if entry and entry.facts.keys() != job.facts.keys() and entry.fits(job.facts):
                entry.facts = stamp(job.facts)  # Facts that a deploy has added count from now on.
    changes = [
        _review(state, key, attempt, jobs.get(key)) for key, attempt in list(state.ledger.attempts.items())
    ]
    return any(changes)


def _review(state: State, key: str, attempt: Attempt, job: Job | None) -> bool:
    attempts = state.ledger.attempts
    if job is None:
        del attempts[key]
        if done := state.done(key):
            done.is_doubtful = True
    elif not attempt.fits(job.facts):
        # It stays on record as begun, since it may have acted on the earlier facts.
        attempts[key] = Attempt(facts=stamp(job.facts))
    elif attempt.is_answered and isinstance(job, Effect) and job.by_hand:
        pass_over(state, job)
    elif attempt.is_answered:
        attempts[key] = Attempt(facts=attempt.facts, idempotency_key=attempt.idempotency_key)
    else:
        return False
    state.close_task(state.open_task_of(FAILED, key), "No longer needed")
    return True


def finish(state: State, job: Job) -> None:
    state.mark_done(job.key, job.facts)
    state.ledger.attempts.pop(job.key, None)
    state.close_task(state.open_task_of(FAILED, job.key), "It worked")


def pass_over(state: State, job: Effect) -> None:
    finish(state, job)
    if job.otherwise:
        job.otherwise()
