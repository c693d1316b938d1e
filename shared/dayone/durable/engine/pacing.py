"""Turns at outside systems: how many jobs call one at once, and how fast once it has asked for less.

A job holds a turn at one system at a time. One that gets none soon is put off, which is no failed try.
So a system that hangs takes up its own turns and no others.
"""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from dayone.durable.engine.retry import EffectFailed
from dayone.durable.storage.records import Clock

AT_ONCE = 8
_SILENT = 3  # Seconds without an answer, after which nobody queues for a system that is full.
_FORGOTTEN = 60  # Seconds without a call, after which an earlier silence says nothing.
_LONGEST_PAUSE = 60  # A limit may be that of one kind of call, so the other jobs soon try for themselves.
_LONGEST_GAP, _HALF_LIFE = 0.5, 30  # Seconds between calls, and until a slowed system is twice as fast again.


class Postponed(Exception):
    """A job got no turn at a system. Its call was not made."""

    def __init__(self, system: str, seconds: float = 0) -> None:
        self.system, self.seconds = system, seconds


class _Queues:
    """Those at one system, on one event loop."""

    def __init__(self, at_once: int) -> None:
        self.for_a_turn, self.for_a_call = asyncio.Semaphore(at_once), asyncio.Lock()
        # New jobs join the queue for a call one by one. Or a slowed system would begin many, and finish few.
        self.for_a_first_call = asyncio.Lock()


class System:
    """What this process has seen of one outside system."""

    def __init__(self, name: str, at_once: int, clock: Clock) -> None:
        self.name, self._at_once, self._clock = name, at_once, clock
        self._by_loop = WeakKeyDictionary[asyncio.AbstractEventLoop, _Queues]()
        self._silent_since: float | None = None
        self._starts = deque[float](maxlen=32)
        self._next = self._slowed_at = self._first_gap = 0.0
        self.slowings = 0

    @property
    def _now(self) -> float:
        return self._clock().timestamp()

    @property
    def _gap(self) -> float:
        return float(self._first_gap * 0.5 ** (max(0, self._now - self._slowed_at) / _HALF_LIFE))

    @property
    def _queues(self) -> _Queues:
        if (loop := asyncio.get_running_loop()) not in self._by_loop:
            self._by_loop[loop] = _Queues(self._at_once)
        return self._by_loop[loop]

    @property
    def is_busy(self) -> bool:
        """Whether a job that came now would have to wait."""
        return self._queues.for_a_turn.locked() or self._next > self._now

    async def enter(self, patience: float) -> None:
        """Take a turn, and wait until its first call may start."""
        queues, give_up = self._queues, time.monotonic() + patience
        is_silent = self._silent_since is not None and time.monotonic() - self._silent_since > _SILENT
        if is_silent and queues.for_a_turn.locked():
            raise Postponed(self.name)
        try:
            async with asyncio.timeout(patience):
                await queues.for_a_turn.acquire()
                try:
                    async with queues.for_a_first_call:
                        await self.pace(give_up - time.monotonic())
                except BaseException:
                    self.leave()
                    raise
        except TimeoutError:
            raise Postponed(self.name) from None

    async def pace(self, patience: float) -> None:
        """Wait until the next call may start."""
        give_up = time.monotonic() + patience
        async with self._queues.for_a_call:
            slept_until = 0.0
            while slept_until != self._next > self._now:  # A refusal may move it meanwhile.
                if (pause := self._next - self._now) > give_up - time.monotonic():
                    raise Postponed(self.name, pause)
                slept_until = self._next
                await asyncio.sleep(pause)
            self._next = self._now + self._gap if self._gap > 0.001 else 0
        is_after_a_lull = not self._starts or self._now - self._starts[-1] > _FORGOTTEN
        if is_after_a_lull or self._silent_since is None:
            self._silent_since = time.monotonic()
        self._starts.append(self._now)

    def has_answered(self) -> None:
        self._silent_since = None

    def leave(self) -> None:
        self._queues.for_a_turn.release()

    def slow_down(self, seconds: float, *, seen: int) -> None:
        """Pause, and go on at half the rate. Calls that were under way together halve it once."""
        now = self._now
        if seen == self.slowings:
            lately = (now - self._starts[0]) / len(self._starts)
            self._first_gap = min(_LONGEST_GAP, 2 * max(lately, self._gap))
            self._slowed_at, self.slowings = now, seen + 1
        self._next = max(self._next, now + min(seconds, _LONGEST_PAUSE))


@dataclass
class Systems:
    clock: Clock
    known: dict[str, System] = field(default_factory=dict)

    def named(self, name: str, at_once: int = AT_ONCE) -> System:
        return self.known.get(name) or self.known.setdefault(name, System(name, at_once, self.clock))

    @contextmanager
    def for_a_job(self, patience: float) -> Iterator["Turns"]:
        turns = Turns(self, patience)
        token, answered = _turns.set(turns), True
        try:
            yield turns
        except EffectFailed as error:
            turns.slow_down(0 if error.permanent else error.retry_after)
            raise
        except Exception as error:
            answered = not any(isinstance(one, TimeoutError | Postponed) for one in (error, error.__cause__))
            raise
        finally:
            turns.end(answered=answered)
            _turns.reset(token)


class Turns:
    """Those of one try of one job. Its tasks may ask for them side by side, or even outlive it."""

    def __init__(self, systems: Systems, patience: float) -> None:
        self._systems, self._patience = systems, patience
        self._loop, self._asking = asyncio.get_running_loop(), asyncio.Lock()
        self._held: System | None = None
        self._seen, self._has_ended = 0, False

    async def take(self, name: str, at_once: int) -> None:
        if asyncio.get_running_loop() is not self._loop:  # A plain function's own. Its job keeps its turn.
            return
        system = self._systems.named(name, at_once)
        async with self._asking:
            if system is self._held:
                system.has_answered()
                await system.pace(self._patience)
            else:
                self._leave(answered=True)
                await system.enter(self._patience)
                self._held = system
            self._seen = system.slowings
            if self._has_ended:
                self._leave(answered=False)

    def end(self, *, answered: bool) -> None:
        self._has_ended = True
        self._leave(answered=answered)

    def _leave(self, *, answered: bool) -> None:
        if system := self._held:
            self._held = None
            system.leave()
            if answered:
                system.has_answered()

    def slow_down(self, seconds: float) -> None:
        if self._held and seconds > 0:
            self._held.slow_down(seconds, seen=self._seen)


_turns = ContextVar[Turns | None]("turns", default=None)


async def take_turn(system: str, *, at_once: int = AT_ONCE) -> None:
    """Await it in a job before each call to `system`. The job keeps the turn until it ends or takes another.

    An `EffectFailed` with `retry_after` then slows every call to that system. Outside a job it does nothing.
    """
    if turns := _turns.get():
        await turns.take(system, at_once)
