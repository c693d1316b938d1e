"""Asking the model in chat. Whatever it does, there is an answer."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from dayone.durable import TEMPLATES, run_sync
from dayone.logs import log
from dayone.onboarding.agents.question import Answer
from dayone.onboarding.ports import World

MAX_CHARACTERS = 1000


def of_the_model(world: World, ask: Callable[[], Awaitable[Answer]]) -> Answer | None:
    """`None` without a model, or if it fails. `ask` imports its agent, and so ADK, before it returns."""
    if world.model == TEMPLATES:
        return None
    try:
        from dayone.onboarding.agents import models

        model = world.coordinator().canonical_model
        answer = run_sync(models.within(world.runtime().settings.for_model, model, ask()))
    except Exception as error:  # noqa: BLE001 - code answers instead
        log("chat_fallback", level=logging.WARNING, error=error)
        return None
    text = "".join(c for c in answer.reply if c.isprintable() or c == "\n").strip()[:MAX_CHARACTERS]
    return replace(answer, reply=text) if text else None
