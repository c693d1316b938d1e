"""The errors that Dayone explains to people. Each interface translates them in one place."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails


class DayoneError(Exception):
    """An error whose message names its cause and is fit to show."""


class Invalid(DayoneError):
    """Input that was refused. `problems` maps each field to its cause."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__("; ".join(f"{field}: {cause}" for field, cause in problems.items()))
        self.problems = problems

    @classmethod
    def from_validation(cls, error: ValidationError, *, whole: str = "body") -> "Invalid":
        """Name the first few fields at fault, without repeating their values."""
        problems = {}
        for found in error.errors(include_url=False)[:10]:
            field = ".".join(str(part)[:64] for part in found["loc"]) or whole
            problems[field] = _in_plain_words(found)
        return cls(problems)


class Taken(Invalid):
    """An id or an address that is another case's. `holder` is that case's id."""

    def __init__(self, problems: dict[str, str], holder: str) -> None:
        super().__init__(problems)
        self.holder = holder


_PLAINER = {
    "missing": "is required",
    "extra_forbidden": "is not a known field",
    "string_type": "must be text",
    "string_too_short": "must have at least {min_length} characters",
    "string_too_long": "must have at most {max_length} characters",
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "must be a whole number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "must be true or false"),
}


def _in_plain_words(found: ErrorDetails) -> str:
    kind, limits = found["type"], found.get("ctx", {})
    is_null = kind == "string_type" and found["input"] is None
    if is_null or (kind == "string_too_short" and limits["min_length"] == 1):
        return "is required"
    if kind in _PLAINER:
        return _PLAINER[kind].format_map(limits)
    return found["msg"].removeprefix("Value error, ").replace("Input should ", "must ", 1)


class NotAuthentic(DayoneError):
    """A vendor's event did not prove its sender."""


class NotFound(DayoneError):
    """There is no such case."""


class TooFast(DayoneError):
    """A stated rate was passed. Trying later will work."""


class Misconfigured(DayoneError):
    """A setting, the company file or the database's schema needs an operator."""


class Unreadable(Misconfigured):
    """What is stored about one case cannot be read. No other is held up by it."""


class Unavailable(DayoneError):
    """The database could not be used just now."""
