"""What is made from the secret key for people: signed links, and a first password."""

import base64
import hashlib
import hmac
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Literal
from urllib.parse import quote

from itsdangerous import BadData, URLSafeSerializer

from dayone.durable import Clock, digest
from dayone.onboarding.case import Case
from dayone.settings import Settings

LIFETIME = timedelta(days=30)
Kind = Literal["portal", "desk", "note"]
PREFIXES: dict[Kind, str] = {"portal": "", "desk": "/tasks", "note": "/write"}
TOKEN = re.compile(r"(?<![\w.-])\.?[\w-]+\.[\w-]{43}", re.ASCII)


@dataclass(frozen=True)
class Pass:
    """What an authentic link says. `about` is a hire's id and epoch, a desk, or a hire's id and a writer."""

    kind: Kind
    about: tuple[Any, ...]
    seconds_left: int
    token: str = field(repr=False)

    @property
    def has_expired(self) -> bool:
        return self.seconds_left <= 0

    @property
    def handle(self) -> str:
        """No secret, and the same for each link to the same page."""
        return digest(self.kind, *self.about)

    def opens(self, case: Case) -> bool:
        """A corrected address and a cancellation each void every earlier link."""
        return self.about == (case.hire_id, case.welcome.link_epoch) and not case.cancelled_at


class Links:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._signer = URLSafeSerializer(
            settings.signing_keys(), signer_kwargs={"digest_method": hashlib.sha256}
        )
        self._portal = settings.require("portal_url").rstrip("/")
        self._console = settings.require("console_url").rstrip("/")
        self._key = settings.signing_keys()[-1].encode()
        self._clock = clock

    def first_password(self, case: Case) -> str:
        """Derived and never stored, so that a retry sets and mails the very same one."""
        letters = base64.b32encode(
            hmac.digest(
                self._key,
                f"password {case.hire_id} {case.first_details} {case.welcome.link_epoch}".encode(),
                "sha256",
            )
        ).decode()
        return f"{letters[:6].lower()}-{letters[6:12]}-{letters[12:18].lower()}-7"

    def console(self, hire_id: str | None = None) -> str:
        return f"{self._console}/hires/{hire_id}" if hire_id else f"{self._console}/"

    def portal(self, case: Case) -> str:
        return self._link("portal", case.hire_id, case.welcome.link_epoch)

    def handbook(self, case: Case, key: str) -> str:
        return f"{self.portal(case)}/handbook/{quote(key)}"

    def desk(self, desk: str) -> str:
        """To the page of one person's tasks."""
        return self._link("desk", desk)

    def note(self, case: Case, email: str) -> str | None:
        """To the page from which the hire's manager or buddy writes to them. Nobody else gets one."""
        if case.cancelled_at or case.hire.part_of(email) is None:
            return None
        return self._link("note", case.hire_id, digest(email.casefold()))

    def _link(self, kind: Kind, *about: object) -> str:
        """The token is in the fragment, which reaches no server and so no log or trace."""
        token = self._signer.dumps([*about, int((self._clock() + LIFETIME).timestamp())], salt=kind)
        return f"{self._portal}{PREFIXES[kind]}/#{token}"

    def find(self, text: str) -> Pass | None:
        """The first authentic token in the text."""
        for token in TOKEN.findall(text):
            for kind in PREFIXES:
                with suppress(BadData):
                    *about, expires = self._signer.loads(token, salt=kind)
                    return Pass(kind, tuple(about), int(expires - self._clock().timestamp()), token)
        return None
