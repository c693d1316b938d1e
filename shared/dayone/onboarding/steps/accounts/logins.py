"""Which login a hire gets."""

from dayone.onboarding import naming
from dayone.onboarding.company import Company
from dayone.onboarding.company.logins import fill
from dayone.onboarding.fields import RESERVED_LOGINS
from dayone.onboarding.hire import Hire

MAX_CANDIDATES = 50


def candidates(hire: Hire, company: Company) -> list[str]:
    """`owen.tanner@domain`, then `owen.tanner2@domain`, and so on. There is none without a spelling."""
    if hire.login:
        return [f"{hire.login}@{company.domain}"]
    if hire.needs_spelling:
        return []
    if not any(spelt := naming.for_a_login(*hire.login_parts)):
        spelt = ("", naming.slug(hire.latin_name or hire.name) or "hire")
    stem = fill(company.login_pattern, *spelt)
    numbers = range(2 if stem in RESERVED_LOGINS else 1, MAX_CANDIDATES + 1)
    return [f"{stem}{number if number > 1 else ''}@{company.domain}" for number in numbers]


def planned(hire: Hire, company: Company) -> str:
    """In words, for a hire who has no account yet."""
    if not (found := candidates(hire, company)):
        return "Not known until the name is given in Latin letters"
    return found[0] if hire.login else f"{found[0]}, with a number if that is taken"
