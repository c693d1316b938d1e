"""What a role, and a kind of employment, give a hire."""

from pydantic import Field

from dayone.durable import Input, Json
from dayone.onboarding.fields import Line
from dayone.onboarding.hire import Hardware


class Terms(Input):
    """What a kind of employment changes in any role."""

    groups: list[Line] = Field(default=[], description="Given on top of the role's.")
    without_groups: list[Line] = Field(default=[], description="Never given, whatever the role.")
    hardware: Hardware = Field(default="ship", description="For a hire who is added without any.")
    laptops: list[Line] | None = Field(default=None, description="In place of the role's.")


class Role(Input):
    titles: list[Line] = Field(default=[], description="The job titles that lead to it.")
    groups: list[Line] = []
    optional_groups: list[Line] = Field(default=[], description="The IT agent may propose these.")
    laptops: list[Line] = Field(default=[], description="The first is the default. Without any, no laptop.")

    def on(self, terms: Terms) -> Json:
        groups = dict.fromkeys([*self.groups, *terms.groups])
        return {
            "groups": [group for group in groups if group not in terms.without_groups],
            "optional_groups": [group for group in self.optional_groups if group not in terms.without_groups],
            "laptops": self.laptops and (self.laptops if terms.laptops is None else terms.laptops),
        }
