"""The company's own tasks, in a preview."""

from collections.abc import Iterator

from dayone.onboarding.case import Case
from dayone.onboarding.checklist import plan
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.forms import FormField
from dayone.onboarding.company.process import MILESTONES
from dayone.onboarding.company.teams import HIRE, PEOPLE_OPS
from dayone.onboarding.preview.parts import Block, block, day, who

_BLOCKED = {None: None, "account": "Making the account", "activation": "Enabling the account"}


def tasks(case: Case, company: Company) -> Iterator[Block]:
    entries = plan.entries(case, company)
    waits = _waits(company, {one.duty.key for one in entries})
    for entry in sorted(entries, key=lambda entry: entry.due):
        duty, awaited = entry.duty, waits.get(entry.duty.key)
        language = case.place(company).language if entry.owner == HIRE else "en"
        readers = dict.fromkeys([entry.owner, PEOPLE_OPS, *duty.share_with] if duty.fields else [])
        facts = {
            "Key": duty.key,
            "Owner": who(case, company, entry.owner),
            "Waits for": awaited,
            "Opens": _opens(entry, waits=bool(awaited)),
            "Due": "It is optional, and nobody is chased" if entry.is_quiet else day(entry.due),
            "Blocks": _BLOCKED[duty.blocks],
            "Asks": "\n".join(_asked(field, language) for field in duty.fields),
            "Answers go to": ", ".join(who(case, company, one) for one in readers),
        }
        yield block(translate(duty.title, language), facts)


def _waits(company: Company, applying: set[str]) -> dict[str, str]:
    """What each task waits for. One that is for others is passed over, but not what that waits for."""
    stands_for, found = {key: [f"The {key}"] for key in MILESTONES}, {}
    for key, duty in company.duties.items():
        awaited = list(dict.fromkeys(name for one in duty.after for name in stands_for[one]))
        stands_for[key] = [translate(duty.title, "en")] if key in applying else awaited
        found[key] = "; ".join(awaited)
    return found


def _opens(entry: plan.Entry, *, waits: bool) -> str:
    if entry.opens:
        return day(entry.opens) + (", at the earliest" if waits else "")
    return "When that is done" if waits else "When the hire is added"


def _asked(field: FormField, language: str) -> str:
    kind = " / ".join(field.options) or field.type.replace("yes_no", "yes or no").replace("_", " ")
    return f"{translate(field.label, language)} ({kind}{'' if field.required else ', optional'})"
