"""The kinds of work that a workflow can ask for. Listing a job does nothing: the engine runs it when due."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from dayone.durable.ledger import Facts
from dayone.durable.storage.records import Json

if TYPE_CHECKING:
    from google.adk.agents import LlmAgent

TEMPLATES = "templates"  # Stands for the model in the timeline, where a step's fallback decided.


@dataclass(frozen=True)
class Job:
    """It is done once for its `key`, and again whenever one of its `facts` changes.

    Keys and the names of facts are stored. A new key repeats the job; an added or dropped fact does not.
    """

    key: str
    _: KW_ONLY
    label: str = ""  # For people. The key stands in for it.
    facts: Facts = field(default_factory=dict)
    due: datetime | None = None  # At once, if not given.
    window: Callable[[datetime], datetime] | None = None  # The first moment from then on at which it may run.
    urgent: bool = False  # Nudges do it, and what is listed ahead of it, before any case's other work.
    alias: str | None = None  # Another id that is to lead to the case, from before the job runs.

    def __post_init__(self) -> None:
        """Raised here, the error's place is the line that listed the job."""
        if self.due is not None and not getattr(self.due, "tzinfo", None):
            raise ValueError(f"The job {self.key} must be due at a datetime that has a time zone")

    @property
    def name(self) -> str:
        return self.label or self.key


@dataclass(frozen=True)
class Timer(Job):
    """A change of state at a time, such as a deadline. It calls nothing outside."""

    then: Callable[[], None] | None = None


@dataclass(frozen=True)
class Forget(Job):
    """Delete the case and all that it stored. Its id stays known, so a replayed message is ignored."""


@dataclass(frozen=True, kw_only=True)
class Effect(Job):
    """A job that can fail. It is retried with back-off, and `if_it_fails` says what a lasting failure does.

    "block" opens a task for `owner` and tries on slowly. "skip" passes over a job that was refused for good.
    "retry" just tries on.
    """

    if_it_fails: Literal["block", "skip", "retry"] = "block"
    owner: str | None = None
    by_hand: bool = False  # Closing its failure's task says that a person did it. Otherwise that retries it.
    otherwise: Callable[[], None] | None = None  # Stands in for `record`, if it is skipped or done by hand.


@dataclass(frozen=True)
class Call(Effect):
    """`run`, plain or async, acts outside and changes no state. Its idempotency key is the same on every try.

    `record` then gets its result, and commits together with the mark that the job is done.
    """

    run: Callable[[str], Any]
    record: Callable[[Any], None] | None = None


@dataclass(frozen=True)
class AgentStep(Effect):
    """One turn of an agent, which ends with one call of the tool named `effect`.

    That call is committed before the tool runs, and replayed after a crash. What the tool writes to
    `ToolContext.state` is checked against the state's fields, and its key is at "temp:idempotency_key".
    """

    agent: "LlmAgent | Callable[[], LlmAgent]"  # A function lets ADK load only when the step runs.
    effect: str
    _: KW_ONLY
    lookups: Sequence[str] = ()  # Read-only tools that it may use first. No other tool is offered.
    shown: Facts | None = None  # Added to the instruction as data. The decision lasts as long as these do.
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)  # All that these arguments may hold.
    check: Callable[[Json], Json] | None = None  # Returns the arguments to use, or raises `ValueError`.
    fallback: Json | Callable[[], Json] | None = None  # The arguments to use if the model fails.
    tries: int = 2  # For the model, before the fallback.
    record: Callable[[Any], None] | None = None  # Gets the tool's result.

    @property
    def grounds(self) -> Facts:
        return self.facts if self.shown is None else self.shown
