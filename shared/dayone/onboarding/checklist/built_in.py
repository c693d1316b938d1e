"""Tasks that Dayone adds to the company's own. One of the company's with the same key takes their place."""

from functools import cache

from dayone.onboarding.case import Case
from dayone.onboarding.company import Duty
from dayone.onboarding.company.teams import IT, PEOPLE_OPS

SIGN_IN, LINK = "first_sign_in", "first_day_link"


@cache
def _all() -> dict[str, Duty]:
    texts = {
        SIGN_IN: (
            IT,
            "Arrange the first sign-in",
            "Dayone cannot issue a password in your directory, and tells the hire that you will. Have a "
            "first password or an invitation ready, and give it to them on their first morning.",
        ),
        LINK: (
            PEOPLE_OPS,
            "Send the link for the first day",
            "The hire starts online, and the plan has no link to join. Send them one. With online_link in "
            "the company file, every plan has it.",
        ),
    }
    return {
        key: Duty.parse({"key": key, "owner": owner, "title": title, "text": text, "opens": -5, "due": -1})
        for key, (owner, title, text) in texts.items()
    }


def needed(case: Case) -> set[str]:
    flags = {SIGN_IN: case.account.needs_it_to_sign_in, LINK: case.notified.lacks_link}
    return {key for key, is_needed in flags.items() if is_needed}


def duties(case: Case) -> dict[str, Duty]:
    """Those that the hire needs or has had."""
    return {key: _all()[key] for key in (SIGN_IN, LINK) if key in case.checklist or key in needed(case)}


def is_one(duty: Duty) -> bool:
    return duty.key in {SIGN_IN, LINK} and duty is _all()[duty.key]
