"""The errors that Dayone explains to people. Each interface translates them in one place."""

from pydantic import ValidationError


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
        for found in error.errors(include_input=False, include_url=False)[:10]:
            field = ".".join(str(part)[:64] for part in found["loc"]) or whole
            problems[field] = _PLAINER.get(found["type"]) or found["msg"].removeprefix("Value error, ")
        return cls(problems)


_PLAINER = {"missing": "is required", "extra_forbidden": "is not a known field"}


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
