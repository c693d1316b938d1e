"""How a request shares out its time."""

import time
from dataclasses import dataclass

from dayone.durable.settings import Settings

LONGEST_EFFECT_SECONDS = 20


@dataclass(frozen=True)
class Budget:
    """The time that one request may spend. Each outside call ends before the lease or the request does."""

    settings: Settings
    seconds: float
    started: float

    @property
    def left(self) -> float:
        return self.started + self.seconds - time.monotonic()

    @property
    def for_model(self) -> float:
        return self.settings.for_model

    @property
    def for_effect(self) -> float:
        return min(LONGEST_EFFECT_SECONDS, self.settings.lease_seconds * 0.75, self.left)

    @property
    def for_a_turn(self) -> float:
        """The longest wait for a turn at an outside system. With a model's call, it still fits the lease."""
        return self.for_effect / 4

    @property
    def allows_effect(self) -> bool:
        """A call that would probably be cut short is better left to the next nudge."""
        return self.left > min(2, self.seconds / 4)
