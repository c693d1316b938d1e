"""The one way from a stored state, of whatever version, to a case."""

from collections.abc import Callable
from datetime import datetime, timedelta

from dayone.durable.records import Json
from dayone.errors import Unreadable
from dayone.onboarding.case import STATE_VERSION, Case
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from dayone.onboarding.jobs import digest


def load(hire_id: str, state: Json, company: Company) -> Case:
    try:
        if (version := state["version"]) > STATE_VERSION:
            raise Unreadable(f"Hire {hire_id} was stored by a newer release: upgrade Dayone")
        for upgrade in _UPGRADES[version - 1 :]:
            state = upgrade(state, company)
        case = Case.load(state | {"version": STATE_VERSION})
        case.place(company)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unreadable(f"What is stored about hire {hire_id} cannot be read") from error
    return case


def _from_1(old: Json, company: Company) -> Json:
    """Tasks get an identity, proposals need a person, and the account knows what it is still owed."""
    from dayone.onboarding.hire_mail import plan_facts
    from dayone.onboarding.schedule import notice_facts

    hire, state = Hire.model_validate(old["new_hire_details"]), dict(old)
    done = state["done"] = {key: dict(entry) for key, entry in old["done"].items()}
    state["tasks"] = {}
    for key, task in old["tasks"].items():
        kind, _, subject = key.partition(":")
        state["tasks"][key] = task | {"kind": kind, "subject": subject or None}
        told = done.get(f"notice:{key}")
        if told and told["digest"] == digest(_time(task["opened_at"]), task["remedy"]):
            told["digest"] = notice_facts(key, task["owner"], "")
    state["attempts"] = {key: _attempt(old, key) for key in old["attempts"]}

    picks = old["access"] or {"optional_groups": []}
    if not hire.corporate_email and not _is_open(old, "create-account"):  # Nothing was granted yet.
        picks = picks | {"optional_groups": []}
    state |= {"access": picks, **_account(old, hire, picks["optional_groups"], company)}

    place = company.place(hire)
    where = (place.zone.key, place.office and place.office.name)
    planned = digest(hire.email, hire.start_date, hire.manager_name, hire.hardware, where)
    if done.get("plan", {}).get("digest") == planned:
        done["plan"]["digest"] = plan_facts(hire, place, company)
    if sending := state["attempts"].get("plan") or state["attempts"].get("send_day_one_schedule"):
        sending["sent_as"] = planned
    if old["cancelled_at"] and not hire.corporate_email:
        cancelled = digest(False, None, _time(old["cancelled_at"]))
        done["activation"] = {"at": old["cancelled_at"], "digest": cancelled}
    return state


def _attempt(old: Json, key: str) -> Json:
    """Blocked work on an account is now tried on. Other blocked work may be past its moment, and waits."""
    attempt = dict(old["attempts"][key])
    if key == "activation":
        active = (attempt["cause"] or "").startswith("Enable")
        attempt["facts"] = digest(active, None, _time(old["cancelled_at"]))
    if _is_open(old, f"failed:{key}"):
        attempt["is_halted"] = key not in {"activation", "account", "provision_software_accounts"}
        attempt["retry_at"] = datetime.fromisoformat(attempt["retry_at"]) + timedelta(days=1)
    return attempt


def _account(old: Json, hire: Hire, picked: list[str], company: Company) -> Json:
    role, written = company.role(hire), old["done"].get("account")
    groups = [
        group
        for group in [*role.groups, *(group for group in role.optional_groups if group in picked)]
        if group not in company.privileged_groups or old["verdicts"].get(f"approve:{group}")
    ]
    given_name, _, family_name = hire.name.rpartition(" ")
    profile = (
        f"dayone:{old['hire_id']}",
        hire.name,
        given_name or None,
        family_name,
        hire.role,
        hire.department,
    )
    details = {field: getattr(hire, field) for field in ("name", "role", "department")}
    account = {
        "id": old["account_id"],
        "by_hand": old["account_by_hand"],
        "groups": groups,
        "details": details,
    }

    switched = old["done"].get("activation")
    if switched and switched["digest"] == digest(True, hire.start_date if account["by_hand"] else None, None):
        account["belongs_to_it"] = True
        if not _changed_since(old, "start_date", switched):
            account["open_for"] = hire.start_date
    is_written = written and written["digest"] == digest(profile, groups) and "account" not in old["attempts"]
    if is_written or _is_open(old, "create-account"):
        return {"account": account}
    rewrite = [field for field in details if written and _changed_since(old, field, written)]
    if not written or "role" in rewrite or "account" in old["attempts"]:
        regroup = {group: group in groups for group in [*old["granted"], *groups]}
        return {"account": account | {"regroup": regroup, "rewrite": rewrite}}

    # The company file has changed since the account was written, so its groups say what the role was.
    asked = [key.removeprefix("approve:") for key in old["tasks"] if key.startswith("approve:")]
    privileged = [
        one for one in asked if f"approve:{one}" in old["verdicts"] or _is_open(old, f"approve:{one}")
    ]
    kept = {
        "key": company.role_named(hire.role) or "",
        "title": hire.role,
        "groups": [group for group in dict.fromkeys([*old["granted"], *privileged]) if group not in picked],
        "optional_groups": picked,
        "privileged_groups": privileged,
        "laptops": [(old["access"] or {}).get("laptop") or role.laptops[0]],
    }
    return {"account": account | {"groups": old["granted"], "rewrite": rewrite}, "kept_role": kept}


def _is_open(old: Json, task: str) -> bool:
    return task in old["tasks"] and old["tasks"][task]["closed_at"] is None


def _changed_since(old: Json, field: str, done: Json) -> bool:
    changed_at = old["changed_at"].get(field)
    return changed_at is not None and datetime.fromisoformat(changed_at) >= datetime.fromisoformat(done["at"])


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


_UPGRADES: list[Callable[[Json, Company], Json]] = [_from_1]
