"""What people, and their systems, call each kind of employment."""

import re

from dayone.onboarding.fields import searchable
from dayone.onboarding.hire import Employment

_WORDS: dict[Employment, str] = {
    "employee": "permanent perm regular fast",
    "contractor": "contractor consultant freelance freelancer 1099 konsulent frilans frilanser innleid",
    "intern": "intern internship praktikant praksis",
    "temporary": "temporary temp fixed seasonal midlertidig vikar vikariat engasjement sommervikar",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
# Alone, these mean an employee. Beside one of the words above, they add nothing.
_ORDINARY = (
    "employee staff full part fulltime parttime ft pt fte w2 salaried hourly ansatt heltid deltid fulltid "
    "vollzeit teilzeit"
)
_FILLERS = "time term worker independent summer contract stilling ansettelse"


def employment_named(text: str) -> Employment | None:
    """`None` for words that are unknown or that disagree, and for "Full-time contract", which is either."""
    words = set(re.findall(r"\w+", searchable(text)))
    kinds, ordinary = {_KINDS[word] for word in words & _KINDS.keys()}, words & set(_ORDINARY.split())
    if words - _KINDS.keys() - ordinary - set(_FILLERS.split()) or len(kinds) > 1:
        return None
    if kinds:
        return kinds.pop()
    if "contract" in words:
        return None if ordinary else "contractor"
    return "employee" if ordinary else None
