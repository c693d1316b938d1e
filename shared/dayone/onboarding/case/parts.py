"""What each step keeps about a hire."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from pydantic import Field

from dayone.onboarding.company.when import Traits
from dayone.onboarding.hire import Hire, Stored


class Welcome(Stored):
    packets: int = Field(default=1, description="Rises when the packet is to be sent anew.")
    link_epoch: int = Field(default=0, description="Links from an earlier epoch are void.")
    link_wanted_at: datetime | None = None
    is_link_refused: bool = False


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
    disputed: datetime | None = Field(default=None, description="When a delivery that is in doubt was made.")
    tracker: str | None = None
    detail: str | None = None
    estimate: date | None = None

    def replace(self, new: str | None, at: datetime) -> None:
        if new != self.id:
            self.tracker = self.detail = self.estimate = None
        self.disputed = None
        super().replace(new, at)

    def dispute(self, at: datetime) -> None:
        """The laptop is awaited again, though no step goes backwards."""
        self.disputed = self.delivered_at or self.disputed or at
        self.delivered_at = self.detail = self.estimate = None


class Request(Stored):
    """A request to sign that a signing service may hold. It is noted before the call that makes it."""

    since: datetime
    envelope_id: str | None = None


class SignedFile(Stored):
    name: str
    sha256: str


class Signature(Stored):
    """Given in the portal. `sha256` is the hash of `text`, which is exactly what was shown."""

    typed_name: str
    sha256: str
    text: str
    language: str | None = None
    titles: list[str] = []
    files: list[SignedFile] = []


class Paper(Stored):
    """Enough of a document to know it again in an edited company file. `content` and `when` are digests."""

    key: str | None
    title: str
    content: str | None
    when: str
    template: str | None

    def is_called(self, name: str | None) -> bool:
        """No name means all."""
        return name is None or name.casefold() in {self.title.casefold(), (self.key or "").casefold()}


class Later(Stored):
    """Documents that were signed after the packet."""

    papers: list[Paper]
    signed_at: datetime
    signature: Signature | None = None


@dataclass(frozen=True)
class Copy:
    """The evidence of one signature in the portal. `suffix` tells the later ones from the packet's."""

    suffix: str
    titles: list[str]
    signed_at: datetime
    signature: Signature

    @property
    def name(self) -> str:
        return f"signed-documents{self.suffix}"


class Signing(Stored):
    """The first three are about the packet. One request is open at a time: for it, or else for `awaited`."""

    signed_at: datetime | None = None
    signature: Signature | None = None
    papers: list[Paper] | None = None
    awaited: list[Paper] = Field(default=[], description="What has come to apply since the signature.")
    later: list[Later] = []
    excused: list[Paper] = Field(default=[], description="Added to the file long after the hire started.")
    traits: Traits | None = Field(default=None, description="As they were last seen.")
    followed: str | None = Field(default=None, description="The company file that `papers` last followed.")
    is_outdated: bool = Field(default=False, description="What is awaited replaces something signed.")
    disputed_name: str | None = Field(default=None, description="The spelling that the hire says is wrong.")
    asks: int = Field(default=0, description="Rises when the hire is to be told what to sign.")
    revision: int = Field(default=0, description="Rises when the request is to be replaced.")
    envelope: Tracked = Tracked()
    finished: list[str] = Field(default=[], description="Envelopes whose news is about what is signed.")
    requests: dict[str, Request] = Field(default={}, description="By packet key, until void.")

    @property
    def outstanding(self) -> list[Paper]:
        return self.awaited if self.signed_at else self.papers or []

    @outstanding.setter
    def outstanding(self, papers: list[Paper]) -> None:
        if self.signed_at:
            self.awaited = papers
        else:
            self.papers = papers

    @property
    def signed(self) -> list[Paper]:
        first = self.papers if self.signed_at and self.papers else []
        return [*first, *(paper for one in self.later for paper in one.papers)]

    @property
    def has_signed(self) -> bool:
        """`signed_at` is also set for a hire to whom no document applied."""
        return self.signed_at is not None and (self.papers is None or bool(self.signed))

    @property
    def last_signed_at(self) -> datetime | None:
        return self.later[-1].signed_at if self.later else self.signed_at

    @property
    def copies(self) -> list[Copy]:
        rounds: list[Signing | Later] = [self, *self.later]
        return [
            Copy(
                f"-{number}" if number > 1 else "",
                [paper.title for paper in one.papers or ()],
                one.signed_at,
                one.signature,
            )
            for number, one in enumerate(rounds, 1)
            if one.signed_at and one.signature
        ]

    @property
    def is_all_in_copies(self) -> bool:
        """Whether the copies name all that is signed."""
        return sum(len(copy.signature.titles) for copy in self.copies) >= len(self.signed) > 0

    def finish(self, envelope_id: str | None) -> None:
        if envelope_id and envelope_id not in self.finished:
            self.finished.append(envelope_id)

    def start_over(self, at: datetime) -> None:
        """The open request, if there is one, no longer counts."""
        if self.signed_at and not self.revision:  # Release 0.1.0 did not list the packet's envelope.
            self.finish(self.envelope.id)
        self.revision += 1
        self.envelope.replace(None, at)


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
    tried: list[str] = Field(default=[], description="Logins that an unfinished call may have made it with.")
    offered_spelling: str | None = Field(default=None, description="The hire's, until staff confirm it.")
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
    needs_it_to_sign_in: bool = Field(default=False, description="Nothing else gives the hire a way in.")
    is_gone: bool = False
    is_handed_on: bool = False
    is_left_open: bool = False

    def aim(self, groups: list[str], hire: Hire, kept: Collection[str]) -> bool:
        """Note what differs from the last aim, before any call: it stays owed whatever happens in between."""
        details = hire.model_dump(include=set(kept))
        if "office" in kept:
            details["office"] = hire.office or hire.country
        if hire.given_name or hire.family_name:
            details["name"] += f" | {hire.given_name} | {hire.family_name}"
        regroup = {group: group in groups for group in sorted(set(groups) ^ set(self.groups))}
        known = details | self.details if self.details else {}  # A detail that is newly kept is no change.
        rewrite = [field for field, value in details.items() if known.get(field) != value]
        self.groups, self.details = groups, details
        self.regroup, self.rewrite = self.regroup | regroup, sorted({*self.rewrite, *rewrite})
        return bool(regroup or rewrite)

    def owed(self, hire: Hire) -> str:
        """In words."""
        parts = [
            part for part in ("given_name", "family_name") if "name" in self.rewrite and getattr(hire, part)
        ]
        fields = (
            f"{one.replace('_', ' ')} is {getattr(hire, one) or 'empty'}" for one in [*self.rewrite, *parts]
        )
        groups = (f"{'in' if joins else 'not in'} the group {group}" for group, joins in self.regroup.items())
        return "; ".join([*fields, *groups])

    def settle(self) -> None:
        self.regroup, self.rewrite, self.settled = {}, [], self.settled + 1
