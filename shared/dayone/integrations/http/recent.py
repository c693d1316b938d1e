"""What a lookup found a moment ago, such as a group's id, so that a cohort looks it up once."""

import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from dayone.durable import EffectFailed

T = TypeVar("T")
_SECONDS = 60


class Recent(Generic[T]):
    def __init__(self, find: Callable[[str], Awaitable[T]]) -> None:
        self._find = find
        self._found: dict[str, tuple[float, T]] = {}

    async def use(self, name: str, act: Callable[[T], Awaitable[None]]) -> None:
        """Only what has worked is kept. After a refusal it is looked up again, in case it is stale."""
        if (kept := self._found.get(name)) and time.monotonic() < kept[0]:
            try:
                await act(kept[1])
            except EffectFailed as error:
                self._found.pop(name, None)
                if not error.permanent:
                    raise
            else:
                return
        until, found = time.monotonic() + _SECONDS, await self._find(name)
        await act(found)
        self._found[name] = until, found
