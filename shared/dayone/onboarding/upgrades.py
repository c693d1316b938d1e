"""From each stored version of a hire's state to the next. What is here about old formats never changes."""

import hashlib
import re
from datetime import datetime, timedelta

from anyascii import anyascii

from dayone.durable import Json, digest
from dayone.onboarding.case.notified import Expected
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire

# What version 1 digested for each job, by the first part of its key.
_FACTS = {
    "welcome": "email,packet",
    "link": "wanted_at",
    "laptop-request": "laptop,hardware,start_date,email,office",
    "late-laptop": "start_date",
    "activation": "active,told_date,cancelled_at",
    "escalate": "start_date,missing,to",
    "alert": "since,text",
    "remind": "since",
    "ask": "since,rung",
    "first-news": "tracker",
    "code": "alias",
}
_RENAMED = {"welcome": "send_welcome_packet", "plan": "send_day_one_schedule"}
_PLANNED = ("email", "start_date", "manager_name", "hardware")
_KEPT = (
    *("hire_id", "current_step", "step_since", "new_hire_details", "first_details", "changed_at"),
    *("earlier_ids", "cancelled_at", "erase_requested", "outbox"),
)


def _from_1(old: Json, company: Company) -> Json:
    """The ledger and each step get their own part, and the account knows what it is still owed."""
    hire, arrived = Hire.model_validate(old["new_hire_details"]), old["arrived"]
    place = company.place(hire)
    planned = digest(
        *(getattr(hire, one) for one in _PLANNED), (place.zone.key, place.office and place.office.name)
    )
    was_granted = hire.corporate_email or _is_open(old, "create-account")
    picked = old["access"]["optional_groups"] if old["access"] and was_granted else []
    verdicts = {key.removeprefix("approve:"): said for key, said in old["verdicts"].items() if ":" in key}
    signing = {key: old[key] for key in ("signature", "envelope", "requests")}
    state: Json = {key: old[key] for key in _KEPT} | {
        "asked_hardware": None if hire.hardware == "ship" else hire.hardware,
        "welcome": {key: old[key] for key in ("packets", "link_epoch", "link_wanted_at")},
        "signing": signing | {"signed_at": arrived.get("document_signed")},
        "parcel": old["parcel"] | {"delivered_at": arrived.get("hardware_delivered")},
        "access": (old["access"] or {}) | {"optional_groups": picked, "verdicts": verdicts},
        "notified": _notified(old, hire),
        "ledger:attempts": dict(_attempt(old, hire, key, planned) for key in old["attempts"]),
        **_account(old, hire, picked, company),
    }
    for key in old["done"]:
        state |= {f"done:{name}": entry for name, entry in _done(old, hire, key, planned).items()}
    if old["cancelled_at"] and not hire.corporate_email:
        state["done:activation"] = {"at": old["cancelled_at"], "facts": {}}
    if state["account"].get("belongs_to_it"):
        state["done:account-open"] = {"at": old["done"]["activation"]["at"], "facts": {}}
    if (
        "plan" in old["done"] and place.zone != place.meeting_zone
    ):  # It gave the office's times in another zone.
        state["done:send_day_one_schedule"]["is_doubtful"] = True
    for key, task in old["tasks"].items():
        kind, _, subject = _renamed(key).partition(":")
        state[f"tasks:{_renamed(key)}"] = task | {"kind": kind, "subject": subject or None}
    given_at = old["changed_at"].get("start_date") or old["step_since"]
    was_past = hire.start_date < datetime.fromisoformat(given_at).date() - timedelta(days=14)
    if was_past and not old["cancelled_at"] and not state["account"].get("belongs_to_it"):
        cause = f"The start date, {hire.start_date}, was long past when it was given"
        remedy = "If it is wrong, change the date. If it is right, close this task."
        state |= _task("start-date", None, "people_ops", cause, remedy, given_at)
    if decision := old["decision"]:
        state[f"decisions:{decision['tool']}"] = decision | {"facts": _shown(hire, "role", "department")}
    return state


def _notified(old: Json, hire: Hire) -> Json:
    """Version 1 told managers and hosts nothing. They hear of the next change, and not of what is old."""
    start = hire.start_date
    return {
        "hire_knows": start,
        "managers": {hire.manager_key: Expected.of(hire)}
        if hire.manager_key and not old["cancelled_at"]
        else {},
        "invited_by_hand_for": start if "plan" in old["done"] else None,
    }


def _renamed(key: str) -> str:
    *before, last = key.split(":")
    return ":".join([*before, _RENAMED.get(last, last)]) if not before or before[-1] == "failed" else key


def _shown(hire: Hire, *fields: str) -> dict[str, str]:
    return {field: digest(getattr(hire, field)) for field in fields}


def _done(old: Json, hire: Hire, key: str, planned: str) -> Json:
    done, (kind, _, subject), name = old["done"][key], key.partition(":"), _renamed(key)
    entry = {
        "at": done["at"],
        "times": done["times"],
        "facts": {_FACTS[kind]: done["digest"]} if kind in _FACTS else {},
    }
    if kind == "remind":  # Each rung of the ladder is now a job of its own.
        return {f"{name}:{rung}": entry | {"times": 1} for rung in range(done["times"])}
    if kind == "plan":
        entry |= {"facts": _shown(hire, *_PLANNED), "is_doubtful": done["digest"] != planned}
    if kind == "notice":
        task = old["tasks"][subject]
        is_told = done["digest"] == digest(_time(task["opened_at"]), task["remedy"])
        entry |= {"facts": {"task": digest(_renamed(subject))}, "is_doubtful": not is_told}
    if kind == "password":
        entry["facts"] = {"number": digest(0)}
    return {} if kind == "account" else {name: entry}


def _attempt(old: Json, hire: Hire, key: str, planned: str) -> tuple[str, Json]:
    attempt, name = old["attempts"][key] | {"facts": {}}, _renamed(key)
    for mail, facts in (("welcome", digest(hire.email, old["packets"])), ("plan", planned)):
        if name == _RENAMED[mail]:  # It keeps its Message-ID.
            purpose = f"{old['hire_id']} {mail} {old['done'].get(mail, {}).get('times', 0)} {facts}"
            attempt["idempotency_key"] = hashlib.sha256(purpose.encode()).hexdigest()[:32]
    if key == "activation" and attempt["cause"]:
        attempt["facts"] = {"active": digest(attempt["cause"].startswith("Enable"))}
    if key.startswith("remind:"):
        name += f":{old['done'].get(key, {}).get('times', 0)}"
    if _is_open(old, f"failed:{key}"):
        # Blocked work may be long past its moment, so it waits for a person. Only shutting never is.
        attempt["is_halted"] = not (key == "activation" and attempt["cause"].startswith("Disable"))
    return name, attempt


def _first_login(name: str, company: Company) -> str:
    """The one that version 1 tried first."""
    unspaced = (
        re.sub("(?<=[a-z])(?=[A-Z])", " ", anyascii(w)) if w.lower() == w.upper() else w for w in name.split()
    )
    words = [
        re.sub("[^a-z0-9-]", "", word).strip("-") for word in anyascii(" ".join(unspaced)).lower().split()
    ]
    words = [word for word in words if word not in {"", "jr", "sr", "ii", "iii", "phd"}] or ["hire"]
    stem = ".".join(words if len(words) < 3 else [words[0], words[-1]])[:48].rstrip(".-")
    return f"{stem}@{company.domain}"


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
        "reuse": old["verdicts"].get("reuse-account"),
        "has_password": "password" in old["done"],
    }
    if "provision_software_accounts" in old["attempts"]:
        account["tried"] = [_first_login(hire.name, company)]

    switched = old["done"].get("activation")
    if switched and switched["digest"] == digest(True, hire.start_date if account["by_hand"] else None, None):
        account["belongs_to_it"] = True
        if not _changed_since(old, "start_date", switched):
            account["open_for"] = hire.start_date
    is_written = written and written["digest"] == digest(profile, groups) and "account" not in old["attempts"]
    if is_written or _is_open(old, "create-account"):
        return {"account": account}
    rewrite = [field for field in details if written and _changed_since(old, field, written)]
    if account.get("belongs_to_it") and ("role" in rewrite or "account" in old["attempts"]):
        # Nothing says which of its groups IT has changed since, so only IT can finish this.
        remedy = f"Dayone meant {hire.corporate_email} to have these groups: {', '.join(groups)}. Check them."
        at = old["changed_at"].get("role") or old["step_since"]
        task = _task("account", "groups", "it", "An update of the account was left unfinished", remedy, at)
        return {"account": account | {"rewrite": rewrite}, **task}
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
        "laptops": [(old["access"] or {}).get("laptop") or role.choices[0]],
    }
    return {"account": account | {"groups": old["granted"], "rewrite": rewrite}, "kept_role": kept}


def _task(kind: str, subject: str | None, owner: str, cause: str, remedy: str, at: str) -> Json:
    task = {
        "kind": kind,
        "subject": subject,
        "owner": owner,
        "cause": cause,
        "remedy": remedy,
        "opened_at": at,
    }
    return {f"tasks:{kind}{f':{subject}' if subject else ''}": task | {"blocks": subject is None}}


def _is_open(old: Json, task: str) -> bool:
    return task in old["tasks"] and old["tasks"][task]["closed_at"] is None


def _changed_since(old: Json, field: str, done: Json) -> bool:
    changed_at = old["changed_at"].get(field)
    return changed_at is not None and datetime.fromisoformat(changed_at) >= datetime.fromisoformat(done["at"])


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


ALL = [_from_1]
