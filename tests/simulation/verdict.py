"""Which promises were broken, by the mails and accounts that really exist."""

from collections import Counter, defaultdict
from datetime import timedelta

from tests.simulation.world import TICK, at, calendar, in_working_hours
from tests.support.rig import IT, PEOPLE_OPS


def was_told_in_time(sim, person, warnings):
    two_days_before = at(person.country, calendar(person.country).get_nth_working_day(person.start, -2), 9)
    morning = at(person.country, person.start, 9)
    last_outage = [
        began + 3 * TICK for began in sim.outages if morning - timedelta(hours=8) < began < morning
    ]
    limit = max(
        two_days_before,
        person.last_mishap,
        person.hidden_until,
        *(max(one, morning - timedelta(hours=2)) for one in last_outage),
    )
    return any(person.last_mishap <= moment <= limit + TICK for moment in warnings)


def judge(sim):
    by_id = {person.id: person for person in sim.hired}
    warnings, reminders, broken = defaultdict(list), 0, Counter()
    unreported = dict(sim.slips.owed_mails)
    for moment, mail in zip(sim.rig.mailbox.times, sim.rig.mails(), strict=True):
        subject, to = str(mail["Subject"]), str(mail["To"])
        person = by_id.get(to.partition("@")[0])
        if subject.startswith("At risk") and to == PEOPLE_OPS:
            warnings[subject.split()[3]].append(moment)
        if to == PEOPLE_OPS and subject in unreported and moment <= unreported[subject]:
            del unreported[subject]
        if subject.startswith(("Reminder", "Påminnelse")):
            reminders += 1
            broken["reminders outside working hours"] += not in_working_hours(
                "US" if to in {PEOPLE_OPS, IT} else person.country, moment
            )
        if person and person.cancelled_at:
            broken["mails to cancelled hires"] += moment > person.cancelled_at
    staying = [person for person in sim.hired if not person.cancelled_at]
    unready = [person for person in staying if not person.was_ready]
    broken["unready and not escalated in time"] = sum(
        not was_told_in_time(sim, p, warnings[p.id]) for p in unready
    )
    broken["cancelled with an active account"] = sum(
        sim.is_enabled(person) for person in sim.hired if person.cancelled_at
    )
    broken["misaddressed cancellations not reported"] = len(unreported)
    broken.update({fault: len(cases) for fault, cases in sim.oracle.faults.items()})
    return {
        "hires": len(sim.hired),
        "cancelled": len(sim.hired) - len(staying),
        "ready": len(staying) - len(unready),
        "unready": len(unready),
        "reminders": reminders,
        "mishaps": dict(sim.mishaps),
        "broken": dict(broken),
        "access faults": sim.oracle.found(),
    }
