"""Made-up hires in every kind of situation, to look at in the console."""

from datetime import timedelta
from typing import Any

from dayone.durable import Nobody
from dayone.onboarding.commands import Commands
from dayone.onboarding.messages import BY_KIND

_Event = tuple[str, dict[str, Any]]
_SIGNED: _Event = ("document_signed", {})
_DELIVERED: _Event = ("hardware_delivered", {})

# Name, role, country, days until the start, and what has happened so far.
_HIRES: list[tuple[str, str, str, int, list[_Event]]] = [
    (
        "Seán O'Brien-Müller",
        "Robotics Engineer",
        "US",
        9,
        [_SIGNED, ("hardware_delivered", {"status": "lost"})],
    ),
    ("Ingrid Solheim", "Product Designer", "NO", 10, []),
    ("李伟", "Site Reliability Engineer", "SG", 16, [_SIGNED]),
    ("Nguyễn Thị Minh Khai", "Account Executive", "SG", 17, [("document_signed", {"status": "expired"})]),
    ("Amara Okafor", "Software Engineer", "US", 18, [_SIGNED, _DELIVERED]),
    ("Mateo Álvarez", "Sales Engineer", "US", 23, [_SIGNED]),
    ("Priya Nair", "Senior Software Engineer", "US", 30, []),
    ("Jonas Bakken", "Industrial Designer", "NO", 37, []),
]


def add(commands: Commands) -> int:
    """Returns how many were new. One that is there, or was erased, is left as it is."""
    world, added = commands.world, 0
    hours = world.company.hours("people_ops")
    for number, (name, role, country, days, history) in enumerate(_HIRES, 1):
        if commands.runtime.cases.owner(f"sample-{number}") is not Nobody.YET:
            continue
        added += 1
        offices = {office.country for office in world.company.offices.values()}
        details: dict[str, Any] = {
            "name": name,
            "latin_name": "Wei Li" if name == "李伟" else None,
            "email": f"sample{number}@example.com",
            "start_date": hours.shift(hours.day_of(commands.runtime.cases.now) + timedelta(days=days), 1),
            "role": role,
            "country": country if country in offices else None,
            "manager_name": "Grace Tan",
            "manager_email": f"grace.tan@{world.company.domain}",
        }
        for kind, fields in [("hire_created", details), *history]:
            message = BY_KIND[kind].parse({"hire_id": f"sample-{number}", **fields})
            commands.submit(message, sender="sample", delivery_id="sample")
    return added
