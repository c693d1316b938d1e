"""Run a coroutine to its end on the calling thread, on an event loop that outlives the request.

The Gemini client and the HTTP pools belong to a loop and are slow to build, so loops are kept. An
idle loop does not run: no work goes on after a reply.
"""

import asyncio
import inspect
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")

_idle: list[asyncio.AbstractEventLoop] = []
# They start on demand. A loop's own pool has a handful, which calls that hang would take from all the others.
_threads = ThreadPoolExecutor(256, "dayone-call")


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


async def call(run: Callable[[str], Any], key: str) -> Any:
    """A job's `run`. A plain function gets a thread, so that the time limit holds and other cases go on."""
    if inspect.iscoroutinefunction(run):
        return await run(key)
    result = await asyncio.get_running_loop().run_in_executor(_threads, copy_context().run, run, key)
    return await result if inspect.isawaitable(result) else result
