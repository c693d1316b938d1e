"""What each step keeps about a hire."""

from datetime import date, datetime

from pydantic import Field

from dayone.onboarding.hire import Hire, Stored


class Welcome(Stored):
    packets: int = Field(default=1, description="Rises when the packet is to be sent anew.")
    link_epoch: int = Field(default=0, description="Links from an earlier epoch are void.")
    link_wanted_at: datetime | None = None


class Tracked(Stored):
    """An envelope or a parcel, and the earlier ones that it replaces."""

    id: str | None = None
    since: datetime | None = None
    superseded: list[str] = []
    failed: list[str] = []

    def replace(self, new: str | None, at: datetime) -> None:
        if self.id and self.id != new:
            self.superseded.append(self.id)
        self.id, self.since = new, at


class Parcel(Tracked):
    delivered_at: datetime | None = None
    tracker: str | None = None
    detail: str | None = None
    estimate: date | None = None

    def replace(self, new: str | None, at: datetime) -> None:
        if new != self.id:
            self.tracker = self.detail = self.estimate = None
        super().replace(new, at)


class Request(Stored):
    """A request to sign that a signing service may hold. It is noted before the call that makes it."""

    since: datetime
    envelope_id: str | None = None


class Signature(Stored):
    """Given in the portal. `sha256` is the hash of `text`, which is exactly what was shown."""

    typed_name: str
    sha256: str
    text: str


class Signing(Stored):
    signed_at: datetime | None = None
    signature: Signature | None = None
    envelope: Tracked = Tracked()
    requests: dict[str, Request] = Field(default={}, description="By packet key, until void.")


class Access(Stored):
    """What `it_agent` picked. `proposed` has its reason for each group that no person has answered for."""

    proposed: dict[str, str] = {}
    optional_groups: list[str] = Field(default=[], description="Those that a person has granted.")
    verdicts: dict[str, bool] = Field(default={}, description="IT's answer for each privileged group.")
    laptop: str | None = None


class AccountRecord(Stored):
    """`groups` and `details` are as last wanted, and `regroup` and `rewrite` what is not yet written."""

    id: str | None = Field(default=None, description="In the directory; at first, a rehire's old one.")
    earlier_login: str | None = None
    reuse: bool | None = Field(default=None, description="IT's answer, if a rehire has an old account.")
    by_hand: bool = False
    groups: list[str] = []
    details: dict[str, str | None] = {}
    regroup: dict[str, bool] = Field(default={}, description="True to join, and false to leave.")
    rewrite: list[str] = []
    settled: int = Field(default=0, description="How often it has been brought up to date.")
    open_for: date | None = Field(default=None, description="The start date, while it is enabled for that.")
    belongs_to_it: bool = Field(default=False, description="It has opened: company edits pass it by.")
    has_password: bool = False
    is_gone: bool = False
    is_handed_on: bool = False
    is_left_open: bool = False

    def aim(self, groups: list[str], hire: Hire) -> bool:
        """Note what differs from the last aim, before any call: it stays owed whatever happens in between."""
        details = hire.model_dump(include={"name", "role", "department"})
        regroup = {group: group in groups for group in sorted(set(groups) ^ set(self.groups))}
        rewrite = [field for field, value in details.items() if self.details.get(field) != value]
        self.groups, self.details = groups, details
        self.regroup, self.rewrite = self.regroup | regroup, sorted({*self.rewrite, *rewrite})
        return bool(regroup or rewrite)

    def owed(self, hire: Hire) -> str:
        """In words."""
        fields = (f"{field} is {getattr(hire, field) or 'empty'}" for field in self.rewrite)
        groups = (f"{'in' if joins else 'not in'} the group {group}" for group, joins in self.regroup.items())
        return "; ".join([*fields, *groups])

    def settle(self) -> None:
        self.regroup, self.rewrite, self.settled = {}, [], self.settled + 1
