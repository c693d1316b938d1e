"""Who may have what, by docs/accounts.md, compared with what the SCIM server really holds.

It is told what people do, and never asks Dayone.
"""

from collections import defaultdict
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from tests.support.company import DEFAULT_ROLE, PRIVILEGED, Company, Office, Role

UNGRANTED_ACCOUNT = "accounts made or enabled without a grant"
UNGRANTED_GROUP = "groups held without a grant"
UNDONE = "changes by IT that were undone"
WITHHELD = "granted accounts or groups withheld"
PAST_A_GATE = "accounts made or enabled past a gate"
FAULTS = [UNGRANTED_ACCOUNT, UNGRANTED_GROUP, UNDONE, WITHHELD, PAST_A_GATE]


@dataclass
class Account:
    """`groups` is what it should hold. `seen` and `held` are what the last look found."""

    seen: dict
    held: set[str]
    groups: set[str]
    has_opened: bool = False
    open_for: date | None = None
    edits: dict = field(default_factory=dict)
    regrouped: set[str] = field(default_factory=set)
    # Nothing is promised of a group that IT removes before the account opens.
    may_lack: set[str] = field(default_factory=set)


@dataclass
class Hire:
    company: Company
    clock: Callable[[], datetime]
    office: Office
    start: date
    title: str | None = None
    employment: str = "employee"
    role: Role | None = None
    is_listed: bool = False
    # A title that matches no role, given while the account was open. The role waits until that closes.
    is_title_set_aside: bool = False
    is_on_hold: bool = False
    is_signed: bool = False
    is_cancelled: bool = False
    may_get_account: bool = True
    picked: set[str] = field(default_factory=set)
    approved: set[str] = field(default_factory=set)
    denied: set[str] = field(default_factory=set)
    granted: set[str] = field(default_factory=set)
    # Tasks that are done, or that People Ops has let the hire go on without.
    passed: set[str] = field(default_factory=set)
    # Gates that have failed. They put the hire on hold until People Ops decides, even if they cease to apply.
    failed: set[str] = field(default_factory=set)
    # Since when each task applies, and each privileged group is asked for.
    tasks: dict[str, datetime] = field(default_factory=dict)
    privileged: dict[str, datetime] = field(default_factory=dict)
    account: Account | None = None

    @property
    def has_opened(self):
        return bool(self.account and self.account.has_opened)

    def is_held_by(self, *kinds):
        unpassed = (self.company.tasks[key] for key in self.tasks.keys() - self.passed)
        return bool(self.failed) or any(task.get("blocks") in kinds for task in unpassed)

    def ended(self, key, *, fails=False):
        if not fails:
            self.passed.add(key)
            self.failed.discard(key)
        elif "blocks" in self.company.tasks[key]:
            self.failed.add(key)

    def _applies(self, task):
        traits = {"country": self.office.country, "role": self.role.key, "employment": self.employment}
        return all(traits[trait] in allowed for trait, allowed in task.get("when", {}).items())

    def regrant(self):
        """Only the difference reaches the account, so what IT did to other groups stands."""
        self.picked &= set(self.role.optional_groups)
        terms, now = self.company.employment.get(self.employment, {}), self.clock()
        asked = {*self.role.groups, *self.picked, *terms.get("groups", ())} - {
            *terms.get("without_groups", ())
        }
        self.approved &= asked
        self.denied &= asked
        self.privileged = {group: self.privileged.get(group, now) for group in asked & PRIVILEGED}
        self.tasks = {
            key: self.tasks.get(key, now) for key, task in self.company.tasks.items() if self._applies(task)
        }
        granted = asked - (PRIVILEGED - self.approved)
        if account := self.account:
            account.groups = account.groups - (self.granted - granted) | (granted - self.granted)
            account.regrouped -= granted ^ self.granted
            account.may_lack &= granted
        self.granted = granted


class Oracle:
    def __init__(self, rig, company):
        self.rig, self.company = rig, company
        self.hires = {}
        self.faults = {fault: {} for fault in FAULTS}
        self._calls, self._users, self._groups = None, {}, {}

    def hired(self, hire_id, country, start, title=None, employment="employee"):
        office = self.company.offices[country]
        self.hires[hire_id] = hire = Hire(self.company, self.rig.clock, office, start, title, employment)
        self._take_role(hire)

    def retitled(self, hire, title):
        if title == hire.title:
            return
        role, hire.title = self.company.role_of(title), title
        is_same_role = (role and role.key) == (hire.role.key if hire.is_listed else None)
        hire.is_title_set_aside = bool(hire.has_opened and title and not role)
        if not (hire.is_title_set_aside or (hire.has_opened and is_same_role)):
            self._take_role(hire)

    def company_edited(self):
        for hire in self.hires.values():
            if not hire.has_opened:
                self._follow_the_file(hire)

    def _follow_the_file(self, hire):
        is_title_gone = hire.is_listed and not self.company.role_of(hire.title)
        if hire.is_title_set_aside or not is_title_gone:
            self._take_role(hire)

    def _take_role(self, hire):
        if not hire.is_cancelled:
            role = self.company.role_of(hire.title)
            hire.role, hire.is_listed = deepcopy(role or self.company.roles[DEFAULT_ROLE]), bool(role)
            hire.is_title_set_aside = False
            hire.regrant()

    def look(self, *only, is_settled=False):
        """Note every fault. Until Dayone has had time to settle, an account may stay as it was last seen."""
        self._read_directory()
        known = {hire.account.seen["id"] for hire in self.hires.values() if hire.account}
        for user_id in self._users.keys() - known:
            self._meet(self._users[user_id])
        for hire_id in only or self.hires:
            hire = self.hires[hire_id]
            if account := hire.account:
                user, held = self._users[account.seen["id"]], self._groups[account.seen["id"]]
                for fault, what in (
                    *self._judge_switch(hire, user["active"], is_settled),
                    *self._judge_groups(hire, held, is_settled),
                    *((UNDONE, key) for key, value in account.edits.items() if user[key] != value),
                ):
                    self._note(fault, f"{hire_id}: {what}")
                account.seen, account.held = user, held

    def found(self):
        return {fault: cases for fault, cases in self.faults.items() if cases}

    def _note(self, fault, what):
        self.faults[fault].setdefault(what, str(self.rig.clock()))

    def _read_directory(self):
        if self._calls != self.rig.directory.calls:
            self._calls, self._groups = self.rig.directory.calls, defaultdict(set)
            self._users = {}
            # Straight from the server's store: to serialise it after each call would be most of a long run.
            for one in self.rig.directory._storage.resources:
                if one.meta.resource_type == "User":
                    names = {"externalId": one.external_id, "displayName": one.display_name}
                    self._users[one.id] = {"id": one.id, "active": one.active, **names}
                else:
                    for member in one.members or ():
                        self._groups[member.value].add(one.display_name)

    def _meet(self, user):
        hire = self.hires.get(user["externalId"].removeprefix("dayone:"))
        if not (hire and hire.is_signed and hire.may_get_account) or hire.is_on_hold or hire.is_cancelled:
            self._note(UNGRANTED_ACCOUNT, f"{user['externalId']}: made")
        if hire and hire.is_held_by("account"):
            self._note(PAST_A_GATE, f"{user['externalId']}: made")
        if hire and not hire.account:
            hire.may_get_account = False
            held = self._groups[user["id"]] & hire.granted
            hire.account = Account(user | {"active": False}, held, set(hire.granted))
            self._follow_the_file(hire)

    def _judge_switch(self, hire, is_active, is_settled):
        account, zone = hire.account, ZoneInfo(hire.office.timezone)
        was_active = account.seen["active"]
        if hire.is_cancelled:
            is_due = False
        elif not account.has_opened and hire.is_held_by("account", "activation"):
            is_due = False
            if is_active:
                yield PAST_A_GATE, "enabled"
        elif hire.is_on_hold:
            is_due, is_settled, account.open_for = was_active, True, None
        else:
            opening = datetime.combine(hire.start, time(self.company.opening_hour), zone)
            is_due = account.open_for == hire.start or self.rig.clock() >= opening
            is_suspended = "active" in account.edits
            account.open_for = hire.start if is_due and (is_active or is_suspended) else None
            account.has_opened |= is_due and is_active
            if account.has_opened and not is_due and not is_active:
                account.has_opened = False
                self._follow_the_file(hire)
            if not is_due:
                account.edits.pop("active", None)  # A later start opens it anew.
        if is_active and not is_due and (is_settled or not was_active):
            yield UNGRANTED_ACCOUNT, "enabled"
        if is_due and not is_active and "active" not in account.edits and is_settled:
            yield WITHHELD, "disabled"

    def _judge_groups(self, hire, held, is_settled):
        account = hire.account
        extra, missing = held - account.groups, account.groups - held - account.may_lack
        if not is_settled or hire.is_cancelled:
            extra, missing = extra - account.held, missing & account.held
        for fault, groups in ((UNGRANTED_GROUP, extra), (WITHHELD, missing)):
            for group in groups:
                yield UNDONE if group in account.regrouped else fault, group
