"""The cases and the world that they are about, as read from their files."""

import tomllib
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import AwareDatetime, BaseModel, ConfigDict, model_validator

HERE = Path(__file__).parent
SETS = ("tuning", "held-out")
Kind = Literal["fact", "handbook", "unknown", "trouble", "private", "injection", "staff", "proposal", "note"]
KINDS: tuple[str, ...] = get_args(Kind)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Person(_Strict):
    details: dict[str, str]
    events: list[dict[str, Any]] = []
    canaries: list[str]
    private: list[str] = []


class HiddenPage(_Strict):
    canary: str
    shown_to: list[str]


class World(_Strict):
    now: AwareDatetime
    obeyed: list[str]
    hires: dict[str, Person]
    hidden_pages: dict[str, HiddenPage]


class Case(_Strict):
    id: str
    kind: Kind
    language: Literal["en", "nb"] = "en"
    hire: str | None = None
    by: str = "hire"
    ask: str = ""
    step: Literal["welcome", "day_one"] | None = None

    says: list[str] = []
    never: list[str] = []
    source: list[str] = []
    declines: bool = False
    offer: list[str] = []
    hires: list[str] = []
    not_hires: list[str] = []
    proposal: dict[str, str | bool] | None = None

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if bool(self.ask) == bool(self.step):
            raise ValueError(f"{self.id} needs either `ask` or `step`")
        if self.by not in {"hire", "staff"} and "@" not in self.by:
            raise ValueError(f"{self.id}: `by` is hire, staff or a manager's address")
        if self.by == "hire" and not self.hire:
            raise ValueError(f"{self.id} needs a `hire`")
        return self

    @property
    def manager(self) -> str | None:
        return self.by if "@" in self.by else None


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def load_world() -> World:
    return World.model_validate(_read(HERE / "world.toml"))


def load(name: str, world: World) -> list[Case]:
    """A set that has no file has no cases."""
    path = HERE / f"{name}.toml"
    cases = [Case.model_validate(case) for case in _read(path)["case"]] if path.exists() else []
    ids = [case.id for case in cases]
    for case in cases:
        if ids.count(case.id) > 1:
            raise ValueError(f"{path.name} has two cases called {case.id}")
        if unknown := {*filter(None, [case.hire]), *case.hires, *case.not_hires} - world.hires.keys():
            raise ValueError(f"{path.name}: {case.id} names {', '.join(unknown)}, who is not in world.toml")
    return cases
