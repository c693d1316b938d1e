"""A company that a test edits as data. The oracle reads the data, and Dayone the file that is made of it."""

import json
from dataclasses import asdict, dataclass

DEFAULT_ROLE = "staff"
PRIVILEGED = {"production", "cloud-platform"}
GROUPS = ["everyone", "engineering", "sales", "pager", "firmware", "production"]
_REST = """
name = "Nordlys Robotics"
domain = "nordlys.example"
sender = "welcome@nordlys.example"
people_ops = { name = "Maren Holt", email = "people@nordlys.example" }
it = { name = "Dev Raman", email = "it@nordlys.example" }
documents = [{ title = "Employment agreement", text = "You work here." }]
agenda = [{ at = "09:00", minutes = 45, title = "Welcome and tour" }]
"""


@dataclass
class Office:
    key: str
    name: str
    country: str
    timezone: str
    address: str = "1 Harbour Street"
    language: str = "en"
    opens: str = "09:00"
    closes: str = "17:00"


@dataclass
class Role:
    key: str
    titles: list[str]
    groups: list[str]
    optional_groups: list[str]
    laptops: tuple[str, ...] = ("ThinkPad T14",)


class Company:
    def __init__(self):
        self.opening_hour = 6
        offices = [
            Office("austin", "Austin", "US", "America/Chicago"),
            Office("oslo", "Oslo", "NO", "Europe/Oslo", language="nb", opens="08:00", closes="16:00"),
            Office("singapore", "Singapore", "SG", "Asia/Singapore"),
        ]
        roles = [
            Role(DEFAULT_ROLE, ["Office Manager"], ["everyone"], []),
            Role("engineer", ["Developer"], ["everyone", "engineering"], ["firmware", "cloud-platform"]),
            Role("sre", ["Operator"], ["everyone", "engineering", "production"], ["firmware"]),
            Role("sales", ["Account Executive"], ["everyone", "sales"], ["demo-lab"]),
        ]
        self.offices = {office.country: office for office in offices}
        self.roles = {role.key: role for role in roles}

    def role_of(self, title):
        return next((role for role in self.roles.values() if title in role.titles), None)

    def text(self):
        named = {group for role in self.roles.values() for group in role.groups + role.optional_groups}
        top = {
            "default_office": self.offices["US"].key,
            "default_role": DEFAULT_ROLE,
            "privileged_groups": sorted(PRIVILEGED & named),
            "accounts_open_at": f"{self.opening_hour:02}:00",
        }
        lines = [_REST, *_pairs(top)]
        for table, entries in (("offices", self.offices), ("roles", self.roles)):
            for entry in map(asdict, entries.values()):
                lines += [f"[{table}.{entry.pop('key')}]", *_pairs(entry)]
        return "\n".join(lines)


def _pairs(values):
    return [f"{key} = {json.dumps(value)}" for key, value in values.items()]
