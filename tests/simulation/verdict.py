"""Which promises were broken, by the mails and accounts that really exist."""

import re
from collections import Counter, defaultdict
from datetime import timedelta
from statistics import mean

from tests.simulation.world import IDA, OFFICES, RECEPTION, TICK, at, in_working_hours
from tests.support.rig import PEOPLE_OPS


def deadline(sim, person, lack):
    """When People Ops must have been told of it."""
    if lack.kind == "task":
        usual = at(person.country, person.day(-1), OFFICES[person.country][1])
    else:
        usual = at(person.country, person.day(-2), 9)
    morning = at(person.country, person.start, 9)
    outages = [began for began in sim.outages if morning - timedelta(hours=8) < began < morning]
    noticed = [
        max(began + 3 * TICK, morning - timedelta(hours=2)) for began in outages if lack.kind == "step"
    ]
    return max(usual, person.last_mishap, person.hidden_until, lack.since, *noticed)


def warnings(sim):
    """By hire: when their own People Ops was told, in what words, and whether that they are at risk."""
    found = defaultdict(list)
    for mail in sim.post.to[PEOPLE_OPS] + sim.post.to[IDA]:
        said = [(line.hire_id, line.title) for line in mail.lines if line.kind == "escalated"]
        if is_at_risk := mail.subject.startswith("At risk"):
            said.append((mail.subject.split()[3], mail.text))
        elif mail.failure:
            said.append((mail.failure[0], mail.text))
        elif mail.subject.startswith("Onboarding digest"):
            said += re.findall(r"^- Person (h\d+) (.+)", mail.text, re.MULTILINE)
        for hire_id, words in said:
            if mail.to == sim.hired[hire_id].people_ops:
                # A failed gate puts the hire on hold, and word of that stands in for the usual warning.
                found[hire_id].append((mail.at, words, is_at_risk or ": failed" in words))
    return found


def untold(sim, unready):
    """What people lacked without a timely warning, and what no timely warning named."""
    told, unwarned, unnamed = warnings(sim), [], []
    for person in unready:
        for lack in person.lacks:
            limit = deadline(sim, person, lack) + TICK
            timely = [one[1:] for one in told[person.id] if person.last_mishap <= one[0] <= limit]
            is_named = lack.kind != "step" and any(lack.name in words for words, _ in timely)
            what = f"{person.id}: {lack.kind} {lack.name}, by {limit}"
            if not is_named and not any(is_at_risk for _, is_at_risk in timely):
                unwarned.append(what)
            elif not is_named and lack.kind != "step":
                unnamed.append(what)
    return unwarned, unnamed


def country_of(sim, address):
    """A hire's manager and buddy work at the hire's office, and the central teams in Austin."""
    person = sim.hired.get(address.partition("@")[0])
    return person.country if person else "NO" if address in {IDA, RECEPTION} else "US"


def asked_of_cancelled_hires(sim):
    """Each task that staff were asked to do and gave no result, and the last that they heard of it."""
    last = {}
    for mail in sim.post.mails:
        for line in mail.lines:
            key = sim.owners.by_title[line.title]["key"]
            is_left = (
                sim.hired[line.hire_id].cancelled_at and sim.owners.ended.get((line.hire_id, key)) != mail.to
            )
            if is_left and line.kind != "escalated" and not mail.to.endswith("@example.com"):
                last[f"{line.hire_id}: {key} of {mail.to}"] = line.kind
    return last


def judge(sim):
    mails, people = sim.post.mails, sim.hired.values()
    cancelled = [person for person in people if person.cancelled_at]
    unready = [person for person in people if not person.cancelled_at and not person.was_ready]
    of_tasks = [mail for mail in mails if any(line.kind == "reminder" for line in mail.lines)]
    others = [
        mail for mail in mails if mail.subject.startswith(("Reminder", "Påminnelse")) and not mail.lines
    ]
    listed = [len(mail.lines) for mail in mails if mail.lines]
    (unwarned, unnamed), asked = untold(sim, unready), asked_of_cancelled_hires(sim)

    def out_of_hours(reminders):
        return [
            f"{mail.to}: {mail.at}"
            for mail in reminders
            if not in_working_hours(country_of(sim, mail.to), mail.at)
        ]

    faults = {
        "unready and not warned of in time": unwarned,
        "task reminders outside working hours": out_of_hours(of_tasks),
        "other reminders outside working hours": out_of_hours(others),
        "tasks of cancelled hires not withdrawn": [one for one, kind in asked.items() if kind != "withdrawn"],
        "mails to cancelled hires": [
            f"{mail.to}: {mail.at}"
            for person in cancelled
            for mail in sim.post.to[f"{person.id}@example.com"]
            if mail.at > person.cancelled_at
        ],
        "cancelled with an active account": [person.id for person in cancelled if sim.is_enabled(person)],
        "misaddressed cancellations not reported": [
            subject
            for subject, limit in sim.slips.owed_mails.items()
            if not any(mail.subject == subject and mail.at <= limit for mail in sim.post.to[PEOPLE_OPS])
        ],
        **sim.oracle.faults,
    }
    return {
        "hires": len(people),
        "by country": Counter(person.country for person in people),
        "with a task": Counter(key for _, key in sim.owners.asked),
        "cancelled": len(cancelled),
        "ready": len(people) - len(cancelled) - len(unready),
        "unready": len(unready),
        "unready for": Counter(kind for person in unready for kind in {lack.kind for lack in person.lacks}),
        "warned of in time, but not by name": unnamed,
        "task reminders": len(of_tasks),
        "other reminders": len(others),
        "tasks open at a cancellation": len(asked),
        "mails about tasks": len(listed),
        "tasks in a mail": {"mean": round(mean(listed), 2), "most": max(listed)},
        "mishaps": dict(sim.mishaps),
        "broken": {fault: len(cases) for fault, cases in faults.items()},
        "faults": {fault: cases for fault, cases in faults.items() if cases},
    }
