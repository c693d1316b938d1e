"""Which groups and laptop a hire gets. The role grants, `it_agent` proposes, and people approve."""

from dayone.durable import digest
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.company import Company


def _requested(case: Case, company: Company) -> list[str]:
    role = case.role(company)
    return [*role.groups, *(group for group in role.optional_groups if group in case.access.optional_groups)]


def groups(case: Case, company: Company) -> list[str]:
    """A privileged group counts only once IT has approved it."""
    privileged = case.role(company).privileged_groups
    return [
        group
        for group in _requested(case, company)
        if group not in privileged or case.access.verdicts.get(group)
    ]


def laptop(case: Case, company: Company) -> str:
    allowed = case.role(company).choices
    return case.access.laptop if case.access.laptop in allowed else allowed[0]


def settle(case: Case, company: Company) -> None:
    """Forget what the role no longer allows, and once the account exists, ask for what needs a person."""
    case.kept_role = role = case.role(company)
    picks, allowed = case.access, role.optional_groups
    picks.optional_groups = [group for group in picks.optional_groups if group in allowed]
    picks.proposed = {group: reason for group, reason in picks.proposed.items() if group in allowed}
    if case.hire.corporate_email:
        _ask_about_proposals(case)
        _ask_about_privileges(case, company)


def _ask_about_proposals(case: Case) -> None:
    if not (proposed := case.access.proposed):
        return case.close_task(tasks.OPTIONAL_GROUPS, "No longer needed")
    has_manager = case.hire.manager_address is not None
    reasons = (f"- {group}: {reason}" for group, reason in proposed.items())
    return case.open_task(
        tasks.OPTIONAL_GROUPS,
        "More groups are proposed for the account",
        "\n".join(["The IT agent proposes these. Grant those that the job needs. Nothing waits.", *reasons]),
        about=digest(list(proposed), has_manager),
        owner=tasks.MANAGER if has_manager else tasks.IT,
    )


def _ask_about_privileges(case: Case, company: Company) -> None:
    privileged = case.role(company).privileged_groups
    wanted = [group for group in _requested(case, company) if group in privileged]
    for task in case.open_tasks.values():
        if task.is_a(tasks.APPROVE) and task.subject not in wanted:
            case.close_task(task, "No longer needed")
    case.access.verdicts = {group: said for group, said in case.access.verdicts.items() if group in wanted}
    for group in wanted:
        if group not in case.access.verdicts:
            cause = f"The privileged group {group} needs an approval"
            case.open_task(tasks.APPROVE, cause, "Approve or deny it.", subject=group)
