"""The steps in order, and what ends each: a webhook that it `awaits`, or a `tool` that an agent calls."""

from dataclasses import dataclass
from enum import StrEnum


class OnboardingStep(StrEnum):
    START = "START"
    WELCOME_SENT = "WELCOME_SENT"
    DOCUMENTS_SIGNED = "DOCUMENTS_SIGNED"
    IT_PROVISIONED = "IT_PROVISIONED"
    HARDWARE_DELIVERED = "HARDWARE_DELIVERED"
    COMPLETED = "COMPLETED"

    def reached(self, other: "OnboardingStep") -> bool:
        return _ORDER.index(self) >= _ORDER.index(other)

    @property
    def following(self) -> "OnboardingStep":
        return _ORDER[_ORDER.index(self) + 1]


_ORDER = list(OnboardingStep)


@dataclass(frozen=True)
class Milestone:
    """The three texts are for staff: the step's name, what comes next, and what is wrong if it does not."""

    name: str
    next_up: str | None = None
    missing: str | None = None
    awaits: str | None = None
    tool: str | None = None
    owner: str = "dayone"


FLOW = {
    OnboardingStep.START: Milestone(
        "Added", "Welcome packet", "The welcome packet has not gone out", tool="send_welcome_packet"
    ),
    OnboardingStep.WELCOME_SENT: Milestone(
        "Welcomed", "Signature", "The documents are not signed", awaits="document_signed", owner="hire"
    ),
    OnboardingStep.DOCUMENTS_SIGNED: Milestone(
        "Signed", "Account", "The account has not been made", tool="provision_software_accounts"
    ),
    OnboardingStep.IT_PROVISIONED: Milestone(
        "Account", "Laptop", "The laptop has not arrived", awaits="hardware_delivered", owner="it"
    ),
    OnboardingStep.HARDWARE_DELIVERED: Milestone(
        "Laptop", "Day-one plan", "The day-one plan has not gone out", tool="send_day_one_schedule"
    ),
    OnboardingStep.COMPLETED: Milestone("Plan sent"),
}
AWAITED_AT = {one.awaits: step for step, one in FLOW.items() if one.awaits}
