"""The agenda."""

from datetime import time

from pydantic import Field

from dayone.onboarding.company.texts import Translated
from dayone.onboarding.company.when import Conditional


class Meeting(Conditional):
    at: time
    minutes: int = Field(ge=5, le=480)
    title: Translated
    host: str | None = Field(default=None, description='A team\'s key, "manager" or "buddy".')
