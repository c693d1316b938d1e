"""The people who own tasks."""

from pydantic import Field

from dayone.durable import Input
from dayone.onboarding.fields import Email, Line

PEOPLE_OPS, IT, MANAGER, BUDDY, HIRE = "people_ops", "it", "manager", "buddy", "hire"
PERSONAL = (MANAGER, BUDDY, HIRE)
_CALLED = {PEOPLE_OPS: "People Ops", IT: "IT", HIRE: "The hire"}


class Contact(Input):
    """A team, or one person."""

    name: Line
    email: Email = Field(description="It gets the mail.")
    phone: Line | None = Field(default=None, description="For a hire who cannot sign in.")
    office: str | None = Field(default=None, description="Whose working hours it keeps.")
    members: list[Email] = Field(default=[], max_length=500, description="Who else may do its tasks.")

    def includes(self, email: str) -> bool:
        return email.casefold() in map(str.casefold, (self.email, *self.members))

    def introduced_as(self, owner: str) -> str:
        """Such as "Sam Ortiz, Facilities". A team that is named for its part is not said twice."""
        part = called(owner)
        return self.name if self.name.casefold() == part.casefold() else f"{self.name}, {part}"


def called(owner: str) -> str:
    """What people call a team or a part, such as the manager's."""
    return _CALLED.get(owner) or (owner if "@" in owner else owner.replace("_", " ").capitalize())
