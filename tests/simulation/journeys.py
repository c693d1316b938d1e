"""The clock, and each hire's way to day one with its mishaps."""

import heapq
import itertools
import random
from collections import Counter
from datetime import date, timedelta

from tests.simulation.owners import Owners, in_english
from tests.simulation.post import Post
from tests.simulation.slips import Slips
from tests.simulation.verdict import judge
from tests.simulation.world import BEGINNING, OFFICES, TICK, Lack, Person, at, calendar
from tests.support.company import Company
from tests.support.people import People, propose_every_group

RECOVERY = timedelta(hours=12)  # From an outage's beginning until every back-off has run out.


class Simulation:
    def __init__(self, rig, gemini, hires, seed):
        self.rig, self.random = rig, random.Random(seed)
        self.events, self.order = [], itertools.count()
        self.hired, self.mishaps, self.outages = {}, Counter(), []
        rig.clock.now = BEGINNING
        gemini.reply = propose_every_group
        self.people = People(rig, Company().adopt_the_example_process())
        self.post, self.owners = Post(rig), Owners(self, seed)
        self.oracle, self.slips = self.people.oracle, Slips(self, seed)
        for number in range(hires):
            self.after(0, 45, self.hire, f"h{number}")
        for _ in range(4):
            self.after(10, 80, self.outage)

    def schedule(self, moment, act, *arguments):
        heapq.heappush(self.events, (moment, next(self.order), act, arguments))

    def after(self, least_days, most_days, act, *arguments):
        self.schedule(
            self.rig.clock() + timedelta(days=self.random.uniform(least_days, most_days)), act, *arguments
        )

    def befalls(self, mishap, chance):
        happens = self.random.random() < chance
        self.mishaps[mishap] += happens
        return happens

    def tell(self, person, webhook, **fields):
        self.rig.send(webhook, hire_id=person.id, **fields)

    def pick_start(self, person, least_days, most_days):
        day = self.rig.clock().date() + timedelta(days=self.random.randint(least_days, most_days))
        start = calendar(person.country).get_nth_working_day(day, 1)
        if start != person.start:  # The same day again is no news, and earlier warnings still count.
            person.start, person.last_mishap = start, self.rig.clock()
        self.schedule(at(person.country, person.start, 9), self.first_morning, person, person.start)

    def hire(self, hire_id):
        country, hardware = (
            self.random.choice(list(OFFICES)),
            self.random.choice(["ship"] * 6 + ["pickup", "none"]),
        )
        is_contractor = self.befalls("contractor", 0.15)
        terms = {"employment": "contractor"} if is_contractor else {"hardware": hardware}
        has_laptop = is_contractor or hardware != "ship"
        self.hired[hire_id] = person = Person(hire_id, country, date.min, has_laptop, self.rig.clock())
        self.pick_start(person, 2, 30)
        typo = self.befalls("refused address", 0.06)
        self.rig.mailbox.refused.add(f"typo-{hire_id}@example.com")
        email = f"{'typo-' * typo}{hire_id}@example.com"
        self.slips.hire(person, email=email, **terms)
        self.after(0, 4 * typo, self.correct if typo else self.read_packet, person)
        if self.befalls("moved start", 0.2):
            self.after(0, 14, self.move, person)
        if self.befalls("cancelled", 0.1):
            self.after(0, 35, self.cancel, person)

    def correct(self, person):
        self.tell(person, "hire_changed", email=f"{person.id}@example.com")
        self.read_packet(person)

    def read_packet(self, person):
        if self.befalls("declined or expired", 0.08):
            self.after(0, 6, self.refuse, person)
        elif not self.befalls("never signs", 0.03):
            self.after(0, 14 if self.befalls("slow to sign", 0.25) else 2, self.sign, person)

    def refuse(self, person):
        self.tell(person, "document_signed", status=self.random.choice(["declined", "expired"]))
        self.after(0, 5, self.resend, person)

    def resend(self, person):
        self.people.resend(person.id)
        self.read_packet(person)

    def sign(self, person):
        self.people.sign(person.id)
        self.slips.after_signing(person)
        if not person.has_laptop and not person.has_withdrawn:
            self.after(0, 2, self.ship, person)

    def ship(self, person):
        parcel = f"P{next(self.order)}"
        self.tell(person, "hardware_delivered", status="shipped", tracking_id=parcel)
        self.after(1, 20 if self.befalls("late laptop", 0.15) else 4, self.land, person, parcel)

    def land(self, person, parcel):
        if self.befalls("lost or returned parcel", 0.08):
            self.tell(
                person,
                "hardware_delivered",
                status=self.random.choice(["lost", "returned"]),
                tracking_id=parcel,
            )
            self.after(0, 4, self.ship, person)
        else:
            self.tell(person, "hardware_delivered", tracking_id=parcel)
            person.has_laptop = True

    def move(self, person):
        if person.was_ready is None:
            self.pick_start(person, 0, 24)
            self.people.move(person.id, person.start)

    def cancel(self, person):
        person.has_withdrawn = True
        self.slips.cancel(person)

    def outage(self):
        self.mishaps["directory outage"] += 1
        self.outages.append(self.rig.clock())
        self.rig.directory.fault = 503
        self.after(0.04, 0.15, setattr, self.rig.directory, "fault", None)

    def first_morning(self, person, day):
        if day == person.start:
            person.lacks = list(self.lacks(person))
            person.was_ready = not person.lacks

    def lacks(self, person):
        is_enabled, hire = self.is_enabled(person), self.oracle.hires[person.id]
        subjects = (mail.subject for mail in self.post.to[f"{person.id}@example.com"])
        has_plan = any(word in subject for subject in subjects for word in ("first day", "første dag"))
        if not (person.has_laptop and has_plan and (is_enabled or hire.is_held_by("account", "activation"))):
            yield Lack("step", "")
        for key in (hire.tasks.keys() | hire.failed) - hire.passed:
            task = self.people.company.tasks[key]
            if "blocks" in task and not hire.has_opened:
                yield Lack("gate", in_english(task), hire.tasks.get(key, BEGINNING))
            elif "blocks" not in task and task["due"] < 0:
                yield Lack("task", in_english(task), hire.tasks[key])
        for group in hire.privileged.keys() - hire.approved - hire.denied:
            yield Lack("approval", group, hire.privileged[group])

    def is_enabled(self, person):
        self.oracle.look(person.id)
        account = self.oracle.hires[person.id].account
        return bool(account and account.seen["active"])

    def is_calm(self):
        return not self.outages or self.rig.clock() > self.outages[-1] + RECOVERY

    def run(self):
        due = BEGINNING
        for tick in range(timedelta(days=90) // TICK):
            now = BEGINNING + tick * TICK
            while self.events and self.events[0][0] <= now:
                moment, _, act, arguments = heapq.heappop(self.events)
                self.rig.clock.now = max(moment, self.rig.clock.now)
                act(*arguments)
                self.owners.read_mail()
                due = now
            self.rig.clock.now = now
            if due <= now:  # Any other nudge would find nothing.
                assert self.rig.nudge()["failed"] == 0
                self.owners.read_mail()
                due = self.rig.next_due()
                self.oracle.look(is_settled=self.is_calm() and due > now)
        self.oracle.look(is_settled=True)
        return judge(self)
