"""Asking IT for the laptop."""

from collections.abc import Iterator
from functools import partial

from dayone.onboarding import access
from dayone.onboarding.case import Case
from dayone.onboarding.jobs import Effect, Job, digest
from dayone.onboarding.ports import World

REQUEST = "laptop-request"


def request(case: Case, world: World) -> Iterator[Job]:
    """IT is asked once, and told of changes until the laptop has arrived or the hire has started."""
    hire, company = case.hire, world.company
    laptop, place = access.laptop(case, company), case.place(company)
    facts = digest(laptop, hire.hardware, hire.start_date, hire.email, place.office and place.office.name)
    effect = Effect(case, world, REQUEST, facts)
    is_settled = case.delivered_at or hire.start_date < place.hours.day_of(world.clock())
    is_wanted = not is_settled if effect.times_done else hire.hardware != "none"
    if hire.corporate_email and is_wanted and effect.is_stale and not place.is_unknown:
        values = {
            "laptop": laptop,
            "place": place,
            "is_update": effect.times_done > 0,
            "arrived": case.delivered_at,
        }
        send = partial(effect.mail, "laptop_request", to=company.it.email, **values)
        yield effect.job("Ask IT for the laptop", send, owner="it")
