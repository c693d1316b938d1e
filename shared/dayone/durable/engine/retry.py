"""How an outside call fails, and when it is tried again."""

import random
from datetime import timedelta

MAX_ATTEMPTS = 10
AFTER_A_REFUSAL = timedelta(days=1)
_LONGEST_BACKOFF = timedelta(hours=1)
_LONGEST_RETRY_AFTER = timedelta(hours=6)


class EffectFailed(Exception):
    """An outside call did not succeed. `cause` is shown to staff, and is never logged.

    A `permanent` failure will not pass by itself. If it is `mendable`, the fault is ours and not the
    receiver's, so the work is never dropped.
    """

    def __init__(
        self, cause: str, *, permanent: bool = False, mendable: bool = False, retry_after: float = 0
    ) -> None:
        # The cause may quote a provider's reply: it is stored, so it is kept short and printable.
        self.cause = "".join(c if c.isprintable() else " " for c in cause[:300])
        self.permanent, self.mendable = permanent, mendable
        self.retry_after = retry_after
        super().__init__(self.cause)


def backoff(attempt: int, first_seconds: float, retry_after: float = 0) -> timedelta:
    """The wait after failed attempt number `attempt`: doubling, and never less than the provider asked.

    The jitter keeps cases that failed in one outage from all coming back in the same second.
    """
    doubled = min(first_seconds * 2 ** min(attempt - 1, 30), _LONGEST_BACKOFF.total_seconds())
    asked = min(retry_after, _LONGEST_RETRY_AFTER.total_seconds())
    return timedelta(seconds=max(doubled, asked) * random.uniform(1, 1.25))  # noqa: S311 - not a secret
