"""A model's proposal, held to what staff typed."""

import re
from datetime import date

from dayone.durable import Json
from dayone.errors import Invalid
from dayone.onboarding.case import Case
from dayone.onboarding.chat.staff import days, reading
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from dayone.onboarding.messages import HireChanged, HireCreated, Message

_NEEDED = ("name", "email", "start_date")
_HARDWARE = {
    "ship": r"ship|send|post",
    "pickup": r"pick|collect|hent",
    "none": r"\b(no|none|own|without|ingen)\b",
}


def _is_typed(field: str, value: str, typed: str, dates: set[date], company: Company) -> bool:
    typed, value = typed.casefold(), value.casefold()
    said = f" {' '.join(reading.words(typed))} "
    if not value:
        return (
            re.search(r"\b(remove|clear|no longer|fjern)\b", typed) is not None
            and field.split("_")[0] in said
        )
    if field.endswith("email"):
        return value in re.findall(r"\w[\w.+'-]*@[\w.-]*\w", typed)
    if field == "start_date":
        return value in map(date.isoformat, dates)
    if field == "hardware":
        return value in _HARDWARE and re.search(_HARDWARE[value], typed) is not None
    if field == "country":
        from babel import Locale

        names = [office.name for office in company.offices.values() if office.country == value.upper()]
        names += [Locale(language).territories.get(value.upper(), value) for language in ("en", "nb")]
        if any(f" {name.casefold()} " in said for name in names):
            return True
    return bool(reading.words(value)) and all(f" {word} " in said for word in reading.words(value))


def checked(tool: str, args: Json, typed: str, case: Case | None, company: Company, today: date) -> Json:
    """It raises `Invalid`. An optional detail of a new hire that nobody typed is left out."""
    dates = days.meant(typed, today, case.hire.start_date if case and tool == "propose_change" else None)
    kind: type[Message] = HireChanged
    fields: Json

    def grounded(field: str, value: object) -> bool:
        return (
            field in Hire.model_fields
            and isinstance(value, str)
            and _is_typed(field, value, typed, dates, company)
        )

    if case is None or tool == "propose_new_hire":
        kind = HireCreated
        fields = {field: value for field, value in args.items() if value and grounded(field, value)}
        untyped = [field for field in _NEEDED if field not in fields]
    elif tool == "propose_cancelling":
        if not reading.wants_cancelling(typed):
            raise Invalid({"cancelled": "must be what you asked for"})
        fields, untyped = {"hire_id": case.hire_id, "cancelled": True}, []
    else:
        field, value = str(args.get("field")), args.get("value")
        if field not in Hire.model_fields:
            raise Invalid({"field": "must be one of the hire's details"})
        if str(getattr(case.hire, field) or "") == value:
            raise Invalid({field: "is that already"})
        fields, untyped = {field: value, "hire_id": case.hire_id}, [] if grounded(field, value) else [field]
    if untyped:
        raise Invalid(
            {
                one: f"must be {'an address' if one.endswith('email') else 'one'} that you typed"
                for one in untyped
            }
        )
    sent = kind.parse(fields).model_dump(mode="json", exclude_unset=True)
    return {"kind": kind.kind, "fields": {k: v or "" for k, v in sent.items() if v or kind is HireChanged}}
