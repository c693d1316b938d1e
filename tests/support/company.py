"""A company that a test edits as data. The oracle reads the data, and Dayone the file that is made of it."""

import tomllib
from dataclasses import asdict, dataclass

from tests.support.process import toml
from tests.support.rig import ROOT

DEFAULT_ROLE = "staff"
PRIVILEGED = {"production", "cloud-platform"}
GROUPS = ["everyone", "engineering", "sales", "pager", "firmware", "production"]
_REST = """
name = "Nordlys Robotics"
domain = "nordlys.example"
sender = "welcome@nordlys.example"
people_ops = { name = "Maren Holt", email = "people@nordlys.example" }
it = { name = "Dev Raman", email = "it@nordlys.example" }
sign_in_help = "Choose Forgot password."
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
    subdivision: str | None = None
    teams: dict | None = None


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
        self.tasks, self.teams, self.employment = {}, {}, {}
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

    def adopt_the_example_process(self):
        """Its tasks, teams and terms of employment, with the London office and Oslo's own people."""
        example = tomllib.loads((ROOT / "shared/dayone/onboarding/example_company.toml").read_text())
        self.teams, self.employment = example["teams"], example["employment"]
        self.offices["NO"].teams = example["offices"]["oslo"]["teams"]
        self.offices["GB"] = Office("london", "London", "GB", "Europe/London", subdivision="ENG")
        self.tasks = {task["key"]: task for task in example["tasks"]}
        for task in self.tasks.values():
            # Offices are renamed here, and such a condition names them all.
            assert task.get("when", {}).pop("office", None) in (None, list(example["offices"]))
        return self

    def role_of(self, title):
        return next((role for role in self.roles.values() if title in role.titles), None)

    def text(self):
        named = {group for role in self.roles.values() for group in role.groups + role.optional_groups}
        top = {
            "default_office": self.offices["US"].key,
            "default_role": DEFAULT_ROLE,
            "privileged_groups": sorted(PRIVILEGED & named),
            "accounts_open_at": f"{self.opening_hour:02}:00",
            "teams": self.teams,
            "employment": self.employment,
            "tasks": list(self.tasks.values()),
        }
        lines = [_REST, *_pairs(top)]
        for table, entries in (("offices", self.offices), ("roles", self.roles)):
            for entry in map(asdict, entries.values()):
                lines += [f"[{table}.{entry.pop('key')}]", *_pairs(entry)]
        return "\n".join(lines)


def _pairs(values):
    return [f"{key} = {toml(value)}" for key, value in values.items() if value is not None]
