"""What is made from the secret key for people: signed links, and a first password."""

import base64
import hashlib
import hmac
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from itsdangerous import BadData, URLSafeSerializer

from dayone.durable import Clock, digest
from dayone.errors import NotFound
from dayone.onboarding.case import Case
from dayone.settings import Settings

LIFETIME = timedelta(days=30)


@dataclass(frozen=True)
class Pass:
    """What an authentic link says."""

    hire_id: str
    epoch: int
    has_expired: bool

    def opens(self, case: Case) -> bool:
        """A corrected address and a cancellation each void every earlier link."""
        return self.epoch == case.welcome.link_epoch and not case.cancelled_at


class Links:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._signer = URLSafeSerializer(
            settings.signing_keys(), salt="portal", signer_kwargs={"digest_method": hashlib.sha256}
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
        return f"{self._portal}/{self._token('portal', case.hire_id, case.welcome.link_epoch)}"

    def desk(self, desk: str) -> str:
        """To the page of one person's tasks."""
        return f"{self._portal}/tasks/{self._token('desk', desk)}"

    def note(self, case: Case, email: str) -> str | None:
        """To the page from which the hire's manager or buddy writes to them. Nobody else gets one."""
        if case.cancelled_at or case.hire.part_of(email) is None:
            return None
        return f"{self._portal}/write/{self._token('note', case.hire_id, digest(email.casefold()))}"

    def read_note(self, token: str) -> tuple[str, str, bool]:
        """The hire's id, a digest of the writer's address, and whether the link has expired."""
        hire_id, writer, expires = self._loads(token, "note")
        return hire_id, writer, self._clock().timestamp() > expires

    def _token(self, salt: str, *values: object) -> str:
        return self._signer.dumps([*values, int((self._clock() + LIFETIME).timestamp())], salt=salt)

    def read(self, token: str) -> Pass:
        hire_id, epoch, expires = self._loads(token, "portal")
        return Pass(hire_id, epoch, self._clock().timestamp() > expires)

    def read_desk(self, token: str) -> tuple[str, bool]:
        """The desk, and whether the link has expired."""
        desk, expires = self._loads(token, "desk")
        return desk, self._clock().timestamp() > expires

    def _loads(self, token: str, salt: str) -> Any:
        try:
            return self._signer.loads(token, salt=salt)
        except BadData:
            raise NotFound("This link does not work") from None
