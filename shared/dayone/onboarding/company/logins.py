"""The company's pattern for logins."""

import re
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from dayone.onboarding.fields import LOGIN

_LONGEST = 48


def _pattern(pattern: str) -> str:
    sample, fields = re.subn(r"\{(given|family)(_initial)?\}", "a", pattern)
    if not fields or {"{", "}"} & set(sample):
        raise ValueError(
            "must use {given}, {family}, {given_initial} or {family_initial}, and no other field"
        )
    if not LOGIN.fullmatch(sample):
        raise ValueError("may have only a-z and 0-9 beside its fields, with a single '.', '_' or '-' between")
    return pattern


LoginPattern = Annotated[str, StringConstraints(max_length=60), AfterValidator(_pattern)]


def fill(pattern: str, given: str, family: str) -> str:
    """A single name stands for all the fields, since one initial is no login."""
    if given and family:
        login = pattern.format(given=given, family=family, given_initial=given[0], family_initial=family[0])
    else:
        login = re.sub(r"\{.*\}", given or family, pattern)
    return re.sub("-+", "-", login)[:_LONGEST].rstrip("._-")
