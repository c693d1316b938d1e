"""A company's own tasks: who does what, when, and what waits for it."""

from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dayone.errors import Invalid
from dayone.onboarding.company.forms import FormField
from dayone.onboarding.company.teams import BUDDY, HIRE, IT
from dayone.onboarding.company.texts import Key, LongText, Translated
from dayone.onboarding.company.when import Conditional, When

MOST_TASKS = 200
MILESTONES = ("signature", "account", "laptop")
# The kinds of task that Dayone opens by itself. A test holds this equal to them.
RESERVED = frozenset(
    """account account-gone activation address-taken approve blank-field create-account details failed
    gate-failed laptop laptop-trouble late-laptop missed-start no-documents not-done not-started old-account
    optional-groups parcel rehire replaced reset-password return-laptop reuse-account send-documents
    question sent-again set-aside shared-address signature
    start-date unknown-office login-taken spelling unknown-role unsigned who-signed wrong-name""".split()  # noqa: SIM905
)
Days = Annotated[int, Field(ge=-260, le=520)]
Held = Literal["account", "activation"]


class Duty(Conditional):
    """One entry of `tasks`."""

    key: Key = Field(description="It is stored: a task under a new key is asked for again.")
    title: Translated
    text: LongText | None = Field(default=None, description="What to do, in more words.")
    owner: str = Field(description='A team\'s key, "manager", "buddy" or "hire".')
    after: list[str] = Field(default=[], description='"signature", "account", "laptop" or tasks\' keys.')
    opens: Days | None = Field(default=None, description="Not before this many working days from the start.")
    due: Days | None = Field(default=None, description="In working days from the start date, which is 0.")
    blocks: Held | None = Field(default=None, description="The account is not made, or enabled, before it.")
    share_with: list[str] = Field(default=[], description="Who else sees the answers.")
    fields: list[FormField] = Field(default=[], max_length=30)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.key in RESERVED:
            raise ValueError(f"the key {self.key} is one of Dayone's own: choose another")
        if self.key == "delivery" and (self.owner != HIRE or self.blocks):
            raise ValueError("the key delivery is for the form that asks the hire where to ship")
        if self.opens is not None and self.due_day < self.opens:
            raise ValueError("due must not be before opens")
        if self.blocks and self.due_day > 0:
            raise ValueError("a task that blocks must open and be due by the start date, which is 0")
        if len({field.key for field in self.fields}) < len(self.fields):
            raise ValueError("two fields have the same key")
        return self

    @property
    def due_day(self) -> int:
        """Without `due`: the start date, or a week after a later opening."""
        if self.due is not None:
            return self.due
        return self.opens + 5 if self.opens and self.opens > 0 else 0

    @property
    def buddy_field(self) -> str | None:
        """The field whose answer becomes the hire's buddy."""
        people = (field.key for field in self.fields if field.type == "person")
        is_a_pick = BUDDY in self.key and self.owner != BUDDY
        return next((key for key in people if BUDDY in key or is_a_pick), None)

    @property
    def asks_where_to_ship(self) -> bool:
        has_address = any(field.type == "address" for field in self.fields)
        return has_address and self.owner == HIRE and IT in self.share_with


@cache
def delivery() -> Duty:
    """The form that a hire gets unless the company has its own. Nobody is mailed or chased about it."""
    return Duty(
        key="delivery",
        title={"en": "Where shall we send your laptop?", "nb": "Hvor skal vi sende PC-en?"},
        owner=HIRE,
        when=When(hardware=["ship"]),
        share_with=[IT],
        fields=[
            FormField(
                key="address", label={"en": "Delivery address", "nb": "Leveringsadresse"}, type="address"
            ),
            FormField(
                key="phone", label={"en": "Phone, for the courier", "nb": "Telefon, til budet"}, type="phone"
            ),
        ],
    )


def in_order(duties: list[Duty]) -> list[Duty]:
    """Each task behind those that it waits for. It refuses a task that could never open."""
    by_key: dict[str, Duty] = {}
    for duty in duties:
        if by_key.setdefault(duty.key, duty) is not duty:
            raise Invalid({f"tasks.{duty.key}.key": "is used twice"})
    gates = [duty.key for duty in duties if duty.blocks == "account"]
    waits = {duty.key: duty.after for duty in duties} | {"account": gates, "laptop": ["account"]}
    try:
        order = [by_key[key] for key in TopologicalSorter(waits).static_order() if key in by_key]
    except CycleError as error:
        cycle = error.args[1][::-1]
        key = next(key for key in cycle if key in by_key)
        raise Invalid({f"tasks.{key}.after": f"is a cycle: {' waits for '.join(cycle)}"}) from None
    for key, cause in _never_in_time(order):
        raise Invalid({f"tasks.{key}.after": cause})
    return order


def _never_in_time(order: list[Duty]) -> Iterator[tuple[str, str]]:
    """A gate that waits for something after day one would keep every hire out on day one."""
    too_late: set[str] = set()
    for duty in order:
        late = next((key for key in duty.after if key in too_late), None)
        if late and duty.blocks:
            yield duty.key, f"names {late}, which opens after the start date, though this task blocks"
        if late or (duty.opens or 0) > 0:
            too_late.add(duty.key)
