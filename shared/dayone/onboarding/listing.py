"""What lists, searches and reports know about a hire without reading the case."""

import re

from dayone.durable import Listing
from dayone.onboarding.case import Case, Status
from dayone.onboarding.case.likeness import likeness
from dayone.onboarding.case.names import SPELT_OUT
from dayone.onboarding.checklist import desks
from dayone.onboarding.company import Company
from dayone.onboarding.fields import searchable
from dayone.onboarding.followup import risks
from dayone.onboarding.reports import counting
from dayone.onboarding.views import UNREADY

# Letters that Unicode does not see as a plain one with an accent, and marks that people leave out.
_PLAIN = str.maketrans(
    {
        "ø": "o",
        "æ": "ae",
        "œ": "oe",
        "ð": "d",
        "đ": "d",
        "þ": "th",
        "ł": "l",
        "\u0131": "i",
        "ħ": "h",
        ",": " ",
    }
    | dict.fromkeys("'\u2019\u02bc\"", "")
)


def search_words(text: str) -> list[str]:
    return searchable(" ".join(text.split())).translate(_PLAIN).split()


def _found_by(*texts: str | None) -> list[str]:
    """Bjørn is found as "bjorn" and as "bjoern", and an address by each of its parts too."""
    text = " ".join(filter(None, texts)).casefold()
    words = search_words(f"{text} {text.translate(SPELT_OUT)}")
    return [word[part.start() :] for word in words for part in re.finditer(r"^.|(?<![^\W_])[^\W_]", word)]


def of(case: Case, company: Company) -> Listing:
    hire = case.hire
    names = _found_by(hire.name, hire.preferred_name, hire.latin_name)
    others = _found_by(
        case.hire_id, hire.corporate_email, hire.role, hire.department, hire.manager_name, hire.manager_email
    )
    # A search finds beginnings. With its endings, any part of a name is one, in scripts without spaces too.
    known = dict.fromkeys([*names, *others, *(name[at:] for name in names for at in range(len(name) - 1))])
    return Listing(
        status=UNREADY if case.status is Status.COMPLETED and case.lacks else case.status,
        sort_key=hire.start_date.isoformat(),
        section=counting.office_of(case, company),
        flagged_at=risks.at_risk_from(case, company),
        stage_since=case.step_since,
        viewer=hire.manager_key,
        search=" ".join(known | dict.fromkeys(_found_by(hire.email))),
        viewer_search=" ".join(known),
        tags=desks.tags(case, company),
        likeness=likeness(hire.name),
        tally=counting.tally(case, company),
    )
