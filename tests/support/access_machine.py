"""Company edits, typos, grants and changes by hand, in any order, and some while the directory fails."""

from datetime import timedelta

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.support.company import GROUPS, Company
from tests.support.people import People, misspelt
from tests.support.rig import PEOPLE_OPS

# One has started, one starts tomorrow and one next week, so that a short history meets each kind of account.
HIRES = {"ada": ("US", 0, "sre"), "bob": ("NO", 1, "engineer"), "cyd": ("US", 7, "engineer")}
hires = st.sampled_from(list(HIRES))
roles = st.sampled_from(list(Company().roles))
groups = st.sampled_from(GROUPS)
countries = st.sampled_from(["US", "NO"])
faults = st.sampled_from([None, None, 503, "lost reply"])


class Access(RuleBasedStateMachine):
    def __init__(self, rig):
        super().__init__()
        self.rig, self.people = rig, People(rig)
        self.oracle = self.people.oracle

    def _day(self, days):
        return self.rig.clock().date() + timedelta(days=days)

    def _title(self, role):
        return self.people.company.roles[role].titles[0]

    def _role(self, hire):
        return self.oracle.hires[hire].role.key

    @initialize()
    def hire(self):
        for hire, (country, days, role) in HIRES.items():
            self.people.hire(hire, country, self._day(days), self._title(role), hardware="none")
            self.people.sign(hire)

    @rule(hours=st.sampled_from([3, 13, 26, 170]), fault=faults)
    def wait(self, hours, fault):
        self.rig.directory.fault = fault
        assert self.rig.nudge(hours=hours)["failed"] == 0

    @rule(hire=hires, group=groups, fault=faults)
    def add_or_remove_a_group_of_their_role(self, hire, group, fault):
        self.rig.directory.fault = fault
        self.people.toggle_role_group(self._role(hire), group)

    @rule(hire=hires)
    def rename_their_title(self, hire):
        self.people.rename_title(self._role(hire))

    @rule(country=countries, parts=st.sampled_from([["key"], ["name"], ["key", "name"]]))
    def rename_an_office(self, country, parts):
        self.people.rename_office(country, *parts)

    @rule(country=countries, zone=st.sampled_from([None, "Pacific/Honolulu", "Asia/Tokyo"]))
    def move_an_office(self, country, zone):
        self.people.move_office(country, zone)

    @rule(hour=st.sampled_from([0, 6, 23]))
    def change_the_opening_time(self, hour):
        self.people.open_accounts_at(hour)

    @rule(hire=hires, days=st.sampled_from([4, 1, 0, -3]), last_year=st.booleans(), fault=faults)
    def move_the_start(self, hire, days, last_year, fault):
        self.rig.directory.fault = fault
        self.people.move(hire, self._day(days), last_year=last_year)

    @rule(hire=hires, role=roles, is_misspelt=st.booleans(), fault=faults)
    def change_the_title(self, hire, role, is_misspelt, fault):
        self.rig.directory.fault = fault
        self.people.retitle(hire, misspelt(self._title(role)) if is_misspelt else self._title(role))

    @rule(hire=hires, unticked=st.sampled_from([None, "firmware", "cloud-platform"]), approves=st.booleans())
    def answer_tasks(self, hire, unticked, approves):
        self.people.answer_proposal(hire, lambda group: group != unticked)
        self.people.answer_approval(hire, approves=approves)
        self.people.have_account_made_again(hire)

    @rule(hire=hires, in_capitals=st.booleans(), fault=faults)
    def cancel(self, hire, in_capitals, fault):
        if any(one.is_cancelled for one in self.oracle.hires.values()):
            return  # The rest of the history needs hires.
        if in_capitals:
            subject = self.people.cancel_in_capitals(hire)
            self.rig.nudge(minutes=5)
            assert subject in self.rig.subjects(PEOPLE_OPS)
        self.rig.directory.fault = fault
        self.people.cancel(hire, in_console=in_capitals)

    @rule(hire=hires, group=groups)
    def add_or_remove_a_group_by_hand(self, hire, group):
        if self.oracle.hires[hire].account and not self.oracle.hires[hire].is_on_hold:
            self.people.toggle_member(hire, group)

    @rule(hire=hires, attribute=st.sampled_from(["displayName", "active", "externalId", None]))
    def edit_or_delete_an_account_by_hand(self, hire, attribute):
        if self.oracle.hires[hire].account:
            self.people.edit_account(hire, attribute) if attribute else self.people.delete_account(hire)

    @invariant()
    def access_is_as_granted_and_what_it_did_stands(self):
        if self.rig.directory.fault:
            self.oracle.look()
            self.rig.directory.fault = None
            self.rig.settle()
        self.oracle.look(is_settled=True)
        assert not self.oracle.found(), self.oracle.found()

    def teardown(self):
        with self.rig:
            pass
