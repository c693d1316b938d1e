"""The owners of the company's tasks. They know of a task only by the mail that they get."""

import random
from datetime import timedelta

from tests.simulation.world import at

_ANSWERS = {"text": "Some words", "phone": "+47 22 00 00 00", "yes_no": "true", "date": "2031-05-01"}


def in_english(task):
    return task["title"]["en"] if isinstance(task["title"], dict) else task["title"]


def _answer(field, hire_id):
    if field["type"] == "person":
        return {"email": f"{hire_id}@buddy.example"}
    return field["options"][0] if field["type"] == "choice" else _ANSWERS[field["type"]]


class Owners:
    def __init__(self, sim, seed):
        self.sim, self.people, self.clock = sim, sim.people, sim.rig.clock
        self.random = random.Random(f"owners {seed}")
        self.by_title = {
            title: task
            for task in self.people.company.tasks.values()
            for title in (task["title"].values() if isinstance(task["title"], dict) else [task["title"]])
        }
        self.read, self.links, self.failures = 0, {}, set()
        # By hire and task: who was asked last, and who gave it a result.
        self.asked, self.ended = {}, {}

    def within(self, least_days, most_days):
        return timedelta(days=self.random.uniform(least_days, most_days))

    def draw(self, **weights):
        [drawn] = self.random.choices(list(weights), list(weights.values()))
        self.sim.mishaps[drawn.replace("_", " ")] += 1
        return drawn

    def read_mail(self):
        unread, self.read = self.sim.post.mails[self.read :], len(self.sim.post.mails)
        for mail in unread:
            self.links[mail.to] = mail.link or self.links.get(mail.to)
            for line in mail.lines:
                if line.kind in {"new", "moved", "reminder"}:
                    self.take_on(mail.to, self.sim.hired[line.hire_id], self.by_title[line.title])
            if (failure := mail.failure) and failure not in self.failures:
                self.failures.add(failure)
                if self.random.random() < 0.9:
                    self.sim.schedule(self.clock() + self.within(0, 3), self.decide, mail.to, *failure)

    def take_on(self, who, person, task):
        is_new = (person.id, task["key"]) not in self.asked
        self.asked[person.id, task["key"]] = who
        if not is_new:
            return
        now, due = self.clock(), at(person.country, person.day(task["due"]), 16)
        match self.draw(task_on_time=85, task_late=11, task_never_done=4):
            case "task_on_time":
                moment = now + max(due - now, timedelta(hours=4)) * self.random.random()
            case "task_late":
                moment = max(now, due) + self.within(1, 7)
            case _:
                return
        self.sim.schedule(moment, self.finish, person, task)

    def finish(self, person, task):
        key, is_the_hires = task["key"], task["owner"] == "hire"
        hire = self.sim.oracle.hires[person.id]
        if is_the_hires and person.cancelled_at:
            return
        if is_the_hires and (hire.is_on_hold or hire.failed):
            self.sim.schedule(self.clock() + self.within(1, 3), self.finish, person, task)
            return
        required = (field for field in task.get("fields", []) if field.get("required", True))
        answers = {field["key"]: _answer(field, person.id) for field in required}
        fails = not is_the_hires and self.random.random() < (0.15 if "blocks" in task else 0.02)
        who = self.asked[person.id, key]
        if self.draw(result_by_link=7, result_by_webhook=3) == "result_by_link":
            page = self.people.rig.follow(self.links[who]) + "/task" * is_the_hires
            is_taken = self.people.fill_in(page, person.id, key, answers, fails=fails)
        else:
            is_taken = self.people.report(person.id, key, answers, fails=fails)
        if is_taken:
            self.ended[person.id, key] = who
            self.sim.mishaps["failed gate" if "blocks" in task else "failed task"] += fails

    def decide(self, who, hire_id, task):
        is_gate = task.startswith("gate-failed")
        approves = not is_gate or self.random.random() < 0.6
        if self.people.answer_failure(who, hire_id, task, approves=approves) and is_gate:
            self.sim.mishaps["failed gate approved" if approves else "failed gate denied"] += 1
            if not approves:
                person = self.sim.hired[hire_id]
                person.has_withdrawn, person.cancelled_at = True, person.cancelled_at or self.clock()
