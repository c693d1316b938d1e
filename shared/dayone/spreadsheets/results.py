"""What reading a spreadsheet gives."""

from dataclasses import dataclass, field
from typing import Literal

from dayone.onboarding.messages import HireCreated


@dataclass(frozen=True)
class RowError:
    """`row` is the number that a spreadsheet shows, or `None` for the whole file.

    `column` is the file's own header. With `is_question`, one of the cohort's questions asks the same.
    """

    row: int | None
    field: str | None
    cause: str
    column: str | None = None
    is_question: bool = False


@dataclass(frozen=True)
class Entry:
    """Only the fields that the row gave are in `hire.model_fields_set`. `doubts` are about its cells."""

    row: int
    hire: HireCreated
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skipped:
    row: int
    name: str
    cause: str


@dataclass(frozen=True)
class Column:
    letter: str
    header: str
    field: str | None
    samples: list[str]
    suggestion: str | None = None


@dataclass(frozen=True)
class Question:
    """The value of one of the `options`, which are (value, label), goes back to `read` as the answer.

    By `kind`, that is `date_order=value`, `columns={subject: value}` or `values={field: {subject: value}}`.
    """

    kind: Literal["date_order", "column", "value"]
    field: str | None
    subject: str
    text: str
    options: list[tuple[str, str]]
    suggestion: str | None
    rows: int
    must_be_answered: bool


@dataclass(frozen=True)
class Cohort:
    """`entries` are the rows without an error. Import none of them while there are `errors`."""

    entries: list[Entry] = field(default_factory=list)
    errors: list[RowError] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    @property
    def hires(self) -> list[HireCreated]:
        return [entry.hire for entry in self.entries]

    @property
    def doubts(self) -> dict[int, tuple[str, ...]]:
        return {entry.row: entry.doubts for entry in self.entries if entry.doubts}

    @property
    def ignored_columns(self) -> list[str]:
        return [column.header or f"column {column.letter}" for column in self.columns if not column.field]
