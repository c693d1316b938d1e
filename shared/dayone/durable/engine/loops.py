"""Run a coroutine to its end on the calling thread, on an event loop that outlives the request.

The Gemini client and the HTTP pools belong to a loop and are slow to build, so loops are kept. An
idle loop does not run: no work goes on after a reply.
"""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_idle: list[asyncio.AbstractEventLoop] = []


def run_sync(work: Coroutine[Any, Any, T]) -> T:
    try:
        loop = _idle.pop()
    except IndexError:
        loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(work)
    finally:
        # What failed work left running would otherwise go on during someone else's request.
        if left := asyncio.all_tasks(loop):
            for task in left:
                task.cancel()
            loop.run_until_complete(asyncio.wait(left))
        _idle.append(loop)
