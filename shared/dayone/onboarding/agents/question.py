"""A turn of chat, as the agent gets it and answers it."""

from dataclasses import dataclass, field

from dayone.durable import Json


@dataclass(frozen=True)
class Question:
    """`facts` are all that the model may know, and `earlier` holds the recent turns."""

    text: str
    facts: Json
    earlier: list[Json]


@dataclass(frozen=True)
class Answer:
    """`proposal` is a message that would change a hire. Nothing happens until staff confirm it."""

    reply: str
    model: str
    proposal: Json | None = None
    kept: Json = field(default_factory=dict)  # Stored with the turn, such as its `sources`.
