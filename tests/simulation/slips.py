"""What staff do meanwhile: typos, company edits, grants and changes by hand in the directory.

They are drawn from a generator of their own, so a new kind leaves each seed's journeys as they were.
"""

import random
from datetime import timedelta

from tests.simulation.world import NEW_ZONE, REZONED_AT, REZONED_COUNTRY
from tests.support.company import GROUPS
from tests.support.people import misspelt


class Slips:
    def __init__(self, sim, seed):
        self.sim, self.people, self.clock = sim, sim.people, sim.rig.clock
        self.random = random.Random(f"slips {seed}")
        self.owed_mails = {}
        self.plan_edits()

    def after(self, least_days, most_days, act, *arguments):
        delay = timedelta(days=self.random.uniform(least_days, most_days))
        self.sim.schedule(self.clock() + delay, act, *arguments)

    def befalls(self, mishap, chance):
        happens = self.random.random() < chance
        self.sim.mishaps[mishap] += happens
        return happens

    def any_role(self):
        return self.random.choice(list(self.people.company.roles))

    def any_title(self):
        return self.people.company.roles[self.any_role()].titles[0]

    def plan_edits(self):
        people = self.people
        edits = [
            *((people.toggle_role_group, self.any_role(), self.random.choice(GROUPS)) for _ in range(4)),
            (people.rename_title, self.any_role()),
            (people.rename_office, "US", self.random.choice(["key", "name"])),
            (people.rename_office, "GB", "key", "name"),
            (people.move_office, "US"),
            (people.open_accounts_at, 5),
        ]
        for edit in edits:
            self.after(10, 60, *edit)
        self.sim.schedule(REZONED_AT, people.move_office, REZONED_COUNTRY, NEW_ZONE)
        self.sim.mishaps["company edit"] = len(edits) + 1

    def hire(self, person, **details):
        title, last_year = self.any_title(), self.befalls("last year's date", 0.05)
        if self.befalls("misspelt title", 0.1):
            self.after(0, 20, self.people.retitle, person.id, title)
            title = misspelt(title)
        self.people.hire(person.id, person.country, person.start, title, last_year=last_year, **details)
        if last_year:
            self.after(0, 1, self.correct_date, person)

    def after_signing(self, person):
        self.after(0, 3, self.answer_tasks, person)
        self.after(3, 15, self.answer_tasks, person)
        self.after(15, 40, self.answer_tasks, person)
        for act, chance in (
            (self.mistype_date, 0.15),
            (self.change_role, 0.2),
            (self.regroup, 0.3),
            (self.edit_account, 0.3),
            (self.delete_account, 0.2),
        ):
            if self.random.random() < chance:
                self.after(0, self.random.choice([5, 40]), act, person)

    def is_clear_of_the_start(self, person, days):
        return person.was_ready is not None or (person.start - self.clock().date()).days > days

    def mistype_date(self, person):
        if self.is_clear_of_the_start(person, 2):
            self.sim.mishaps["last year's date"] += 1
            self.people.move(person.id, person.start, last_year=True)
            self.after(0, 1, self.correct_date, person)

    def correct_date(self, person):
        self.people.move(person.id, person.start)
        if person.was_ready is None:
            person.hidden_until = max(person.hidden_until, self.clock())

    def change_role(self, person):
        self.sim.mishaps["changed role"] += 1
        self.people.retitle(person.id, self.any_title())

    def answer_tasks(self, person):
        people, mishaps = self.people, self.sim.mishaps
        mishaps["answered proposal"] += people.answer_proposal(
            person.id, lambda _: self.random.random() < 0.6
        )
        mishaps["answered approval"] += people.answer_approval(person.id, approves=self.random.random() < 0.7)

    def cancel(self, person):
        if self.befalls("cancelled under a wrong id", 0.25):
            subject = self.people.cancel_in_capitals(person.id)
            self.owed_mails[subject] = self.clock() + timedelta(minutes=30)
            self.after(0.05, 2, self.really_cancel, person, True)
        else:
            self.really_cancel(person, False)

    def really_cancel(self, person, in_console):
        person.cancelled_at = person.cancelled_at or self.clock()
        self.people.cancel(person.id, in_console=in_console)

    def by_hand(self, person, mishap):
        """Not while Dayone may owe the account a write: which of the two then wins is promised nowhere."""
        hire = self.sim.oracle.hires[person.id]
        happens = bool(hire.account) and not (hire.is_on_hold or hire.failed) and self.sim.is_calm()
        self.sim.mishaps[mishap] += happens
        return happens

    def regroup(self, person):
        if self.by_hand(person, "group changed by hand"):
            self.people.toggle_member(person.id, self.random.choice(GROUPS))

    def edit_account(self, person):
        attributes = ["displayName", "externalId", *(["active"] if person.was_ready else [])]
        if self.by_hand(person, "account edited by hand"):
            self.people.edit_account(person.id, self.random.choice(attributes))

    def delete_account(self, person):
        if self.is_clear_of_the_start(person, 7) and self.by_hand(person, "account deleted"):
            self.people.delete_account(person.id)
            self.after(0, 2, self.make_again, person)

    def make_again(self, person):
        if not self.people.have_account_made_again(person.id) and person.was_ready is None:
            self.after(0, 2, self.make_again, person)
