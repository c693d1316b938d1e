"""What only the person can tell. One question stands for all its rows."""

import shlex
from dataclasses import replace

from dayone.spreadsheets.results import Question, RowError
from dayone.spreadsheets.table import printable


class Unanswered(Exception):
    """A cell that cannot be read until its question has an answer."""


class Questions:
    def __init__(self) -> None:
        self._asked: dict[object, tuple[Question, int, str]] = {}
        self._rows: dict[object, int] = {}

    def ask(self, question: Question, row: int, header: str) -> None:
        key = (question.kind, question.field, question.kind != "date_order" and question.subject.casefold())
        self._asked.setdefault(key, (question, row, header))
        self._rows[key] = self._rows.get(key, 0) + question.rows

    @property
    def asked(self) -> list[Question]:
        found = [replace(question, rows=self._rows[key]) for key, (question, *_) in self._asked.items()]
        return sorted(found, key=lambda question: not question.must_be_answered)

    @property
    def errors(self) -> list[RowError]:
        return [
            RowError(row, question.field, f"{question.text} {_how(question, header)}", header, True)
            for question, row, header in self._asked.values()
            if question.must_be_answered
        ]


def _how(question: Question, header: str) -> str:
    """The option that answers it, fit to paste in a shell."""
    answers = [answer for answer, _ in question.options]
    match question.kind:
        case "date_order":
            return f"Answer with {' or '.join(f'--date-order {answer}' for answer in answers)}."
        case "column":
            # A header that is in the file twice, or has "=" in it, cannot name its column.
            name = header if header and "=" not in header and question.text.count(repr(header)) < 2 else ""
            given = (_pasted(f"{name or question.subject}={answer}") for answer in answers)
            return "For yes, give --column {}. For no, give --column {}.".format(*given)
    example = _pasted(f"{question.field}:{question.subject}={question.suggestion or 'MEANING'}")
    return f"Answer with --value {example}. The meanings are: {', '.join(answers)}."


def _pasted(text: str) -> str:
    quoted = shlex.quote(printable(text))
    return quoted if quoted.startswith("'") else f"'{quoted}'"
