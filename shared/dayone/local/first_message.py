"""Reading who is to be onboarded from a sentence, for the playground. No model is needed."""

import re
from contextlib import suppress
from datetime import date, datetime

from dayone.durable import Json
from dayone.onboarding.messages import HireCreated

EXAMPLE = "Onboard Kari Nordmann, kari@example.com, starting 2031-04-07"
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|(\d\d?\w{0,2}\.? [^\W\d]+|[^\W\d]+ \d\d?\w{0,2})(,? \d{4})?\b")
_NO_NAME = """a address an and at begin called date e-mail email employee for he hello her hi hire his i is
    mail name named new on onboard onboarding our please she start starting starts the their they up we
    welcome who with set monday tuesday wednesday thursday friday""".split()  # noqa: SIM905 - it reads better as text
_PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "la", "van", "von"}


def hire_in(text: str, today: date) -> Json:
    """Empty if it gives no address. It raises `Invalid` if it gives one, and not the rest."""
    if not (address := _ADDRESS.search(text)):
        return {}
    text, start = text.replace(address[0], ","), None
    for word in re.finditer(r"\b\w", text):
        if (found := _DATE.match(text, word.start())) and (start := _day(found[0], today)):
            text = text.replace(found[0], ",")
            break
    given = {"name": _name(text), "email": address[0], "start_date": start and start.isoformat()}
    hire = HireCreated.parse({field: value for field, value in given.items() if value})
    return hire.model_dump(include=set(given))


def _day(text: str, today: date) -> date | None:
    """A date without a year is the next such day."""
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)|[.,]", "", text)
    for form in ("%Y-%m-%d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y"):
        for year in ("", f" {today.year}", f" {today.year + 1}"):
            with suppress(ValueError):
                day = datetime.strptime(plain + year, form).date()  # noqa: DTZ007 - only the date is used
                if not year or day >= today:
                    return day
    return None


def _name(text: str) -> str:
    """The first run of capitalised words, unless it is a single word and a longer run follows."""
    runs: list[list[str]] = [[]]
    for word in re.findall(r"[^\W\d][\w'\u2019-]*|\S", text):
        if (word[0].isupper() and word.lower() not in _NO_NAME) or (runs[-1] and word in _PARTICLES):
            runs[-1].append(word)
        else:
            runs.append([])
    return " ".join(max(runs, key=lambda run: min(len(run), 2)))
