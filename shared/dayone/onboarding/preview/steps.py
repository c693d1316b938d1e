"""Dayone's own steps and mails, in a preview."""

from collections.abc import Iterator
from functools import partial

from dayone.onboarding.case import Case, moments
from dayone.onboarding.checklist import plan
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.teams import HIRE, IT, MANAGER, PEOPLE_OPS, called
from dayone.onboarding.preview.parts import Block, block, day, moment, who
from dayone.onboarding.steps import agenda

_SIGNED = {
    "portal": "On the hire's own page. People Ops is mailed a copy",
    "external": "In your own signing service",
    "docusign": "In DocuSign",
    "dropbox_sign": "In Dropbox Sign",
}


def steps(case: Case, company: Company) -> Iterator[Block]:
    to, at = partial(who, case, company), partial(moment, case, company)
    rules, is_shipped = company.reminders, case.hire.hardware == "ship"
    last_call = at(moments.last_call(case, company))
    added = f"{day(case.today(company))}, when the hire is added"
    yield block("Welcome packet", {"When": added, "From": company.sender, "To": to(HIRE)})
    yield block("News of the hire", {"When": "With the welcome packet", "To": to(MANAGER)})
    reminders = _reminders(company, rules.every_working_days)
    yield block("Signature", {"Where": _SIGNED[company.signing], "Reminders": reminders})
    gates = partial(_gates, case, company)
    yield block("Account made, disabled", {"When": "After the signature", "Waits for": gates("account")})
    if case.hire.hardware != "none":
        yield block("Laptop request", {"When": "Once the account is made", "To": to(IT)})
    if is_shipped:
        reminders = _reminders(company, rules.laptop_working_days)
        loan = f"{last_call}: IT is asked for a loan"
        yield block("Laptop delivery", {"Reminders": reminders, "If it is late": loan})
    planned = f"On delivery, or {last_call} if that is late" if is_shipped else "Once the account is made"
    yield block("Day-one plan and calendar file", {"When": planned, "From": company.sender, "To": to(HIRE)})
    hosts = dict.fromkeys(one.host for one in agenda.meetings(case, company) if one.host and one.invite)
    if hosts:
        yield block("Calendar invitations", {"When": "With the plan", "To": ", ".join(map(to, hosts))})
    warning = {"When": at(moments.warning(case, company)), "To": f"{to(PEOPLE_OPS)}, {to(MANAGER)}"}
    yield block("Warning, if the hire is not ready", warning)
    opening = {"When": at(moments.opening(case, company)), "Waits for": gates("activation")}
    yield block("Account enabled", opening)
    how = "Dayone mails it where the directory lets it. Otherwise "
    how += "as sign_in_help says" if company.sign_in_help else "IT has a task for it"
    yield block(
        "How to sign in", {"When": "Once the account is enabled", "To": to(HIRE), "First password": how}
    )


def _reminders(company: Company, first_after: int) -> str:
    rules = company.reminders
    ladder = ", ".join(map(called, rules.ladder))
    timing = f"After {first_after} working days, then every {rules.every_working_days}"
    return ladder and f"{timing}\nIn turn: {ladder}"


def _gates(case: Case, company: Company, held: str) -> str:
    duties = (entry.duty for entry in plan.entries(case, company))
    return "; ".join(translate(duty.title, "en") for duty in duties if duty.blocks == held)
