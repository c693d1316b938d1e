"""What onboarding needs from the outside. A failed call raises `EffectFailed`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING, Literal, Protocol, runtime_checkable

from dayone.durable import TEMPLATES, Json, Runtime
from dayone.onboarding.archive import Archive
from dayone.onboarding.case import Case
from dayone.onboarding.company import Company
from dayone.onboarding.mail.letters import Letters, Mail
from dayone.onboarding.mail.links import Links

if TYPE_CHECKING:
    from google.adk.agents import LlmAgent


class Mailer(Protocol):
    async def send(self, mail: Mail) -> None:
        """Return once the mail server has taken the message."""

    async def check(self, sender: str) -> None:
        """For `doctor`. It sends nothing, and its failure names what is missing."""


# It keeps a hire id such as "1001" from matching an account that another system made.
_OURS = "dayone:"


def external_id(hire_id: str) -> str:
    return _OURS + hire_id


def is_external_id(value: str) -> bool:
    return value.startswith(_OURS)


@dataclass(frozen=True)
class Profile:
    """An account as it should be."""

    external_id: str
    name: str
    given_name: str | None
    family_name: str
    title: str | None
    department: str | None
    manager_email: str | None = None
    office: str | None = None
    country: str | None = None


@dataclass(frozen=True)
class Account:
    id: str
    login: str
    is_active: bool = field(default=False, compare=False)

    def is_ours(self, carried: Collection[str], wanted: str, known: "Account | None" = None) -> bool:
        """It carries our external id. Or it has lost that, but is the one we made, and no other hire's."""
        if wanted in carried:
            return True
        is_the_same = known is not None and (known.id, known.login.lower()) == (self.id, self.login.lower())
        return is_the_same and not any(map(is_external_id, carried))


DETAILS = ("name", "role", "department")  # Of a hire. Every directory keeps these.


class Directory(Protocol):
    details: Collection[str]  # Those that it keeps: `DETAILS`, and perhaps "manager_email" and "office".

    async def check(self) -> str:
        """For `doctor`. It changes nothing, and its failure names the permission that is missing."""

    async def find(self, external_id: str, known: Account | None = None) -> Account | None:
        """`known` is the account as it was made. It is read directly, since a search can lag or miss.

        Without an id, it is a login under which the account may have been made.
        """

    async def create(self, login: str, profile: Profile) -> Account | None:
        """Make the account, disabled, or return `None` if the login is taken."""

    async def update(self, account: Account, profile: Profile, only: Collection[str] = ()) -> None:
        """Write the whole profile, or `only` some of its `details`."""

    async def set_active(self, account: Account, active: bool) -> None: ...

    async def join(self, account: Account, group: str) -> None: ...

    async def leave(self, account: Account, group: str) -> None: ...


@runtime_checkable
class SetsPasswords(Protocol):
    """A directory in which Dayone, and no identity provider, gives the first password."""

    async def set_password(self, account: Account, password: str) -> None:
        """The hire must change it at first sign-in. It appears in no error."""


@runtime_checkable
class ForgetsPasswords(Protocol):
    """Disabling an account may cost its password, so the hire gets a first one each time that it opens."""

    forgets_passwords: bool


@runtime_checkable
class LinksManagers(Protocol):
    """A directory in which the manager is a link to a user, and is left empty if there is none."""

    async def knows(self, email: str) -> bool: ...


EnvelopeStatus = Literal["sent", "signed", "declined", "expired", "bounced"]


@dataclass(frozen=True)
class Packet:
    """One request to sign. `key` is 32 hex digits, the same on every try, and new for each new request."""

    hire_id: str
    key: str
    since: datetime  # The request cannot have been made before this.
    templates: Sequence[str | None] = (None,)  # What it is made of. `None` is the one in the settings.


class Signer(Protocol):
    async def find(self, packet: Packet) -> str | None:
        """The envelope that an earlier try made, however long ago."""

    async def send(self, packet: Packet, name: str, email: str) -> str:
        """Make and send an envelope that carries the hire's id and the packet's key. Returns its id."""

    async def status(self, envelope_id: str) -> EnvelopeStatus:
        """It is "signed" only once everyone has signed."""

    async def void(self, envelope_id: str) -> None:
        """An envelope that is void or finished already is a success."""


@dataclass(frozen=True)
class ParcelStatus:
    status: Literal["shipped", "delivered", "lost", "returned"]
    detail: str  # The carrier's own status, such as "out for delivery".
    estimate: date | None


class Carrier(Protocol):
    async def track(self, tracking_id: str) -> str:
        """Follow a parcel, and return the tracker's id. Repeating it gives the same tracker."""

    async def status(self, tracker_id: str) -> ParcelStatus | None:
        """`None` for a test-mode tracker."""


class Follower(Protocol):
    async def tell(self, message_id: str, body: Json) -> None: ...


class Alerts(Protocol):
    async def alert(self, text: str, link: str) -> None: ...


@dataclass(frozen=True)
class World:
    """Without a directory, accounts are tasks for IT."""

    company: Company
    letters: Letters
    links: Links
    mailer: Mailer
    archive: Archive
    directory: Directory | None
    model: str
    coordinator: Callable[[], "LlmAgent"]  # It loads ADK.
    runtime: Callable[[], Runtime[Case]]
    signer: Signer | None = None
    carrier: Carrier | None = None
    follower: Follower | None = None
    alerts: Alerts | None = None

    @property
    def model_tries(self) -> int:
        return 0 if self.model == TEMPLATES else 2
