"""Mail over SMTP."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from dayone.durable import EffectFailed, take_turn
from dayone.errors import Misconfigured
from dayone.integrations.mail import mime
from dayone.onboarding.mail.letters import Mail
from dayone.settings import Settings, is_loopback

if TYPE_CHECKING:
    import aiosmtplib

# Many servers save a complaint about the sender for RCPT. RFC 3463's codes tell: sender, system, policy.
_LOGIN_CODES = {530, 534, 535}
_NOT_THE_RECIPIENT = re.compile(r"^5\.(1\.[78]|3\.\d+|4\.5|7\.\d+)\b|sending (limit|quota)", re.IGNORECASE)


# A password may hold anything, so the host is what follows the last "@".
_URL = re.compile(
    r"(?P<scheme>smtps?)://(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE,
)
_PORTS = {"smtp": 587, "smtps": 465}
_SLOW_DOWN = {421, 432, 454}  # Too many connections, mails or logins.
_KEPT_SECONDS, _KEPT_MAILS = 20, 20  # Servers close a connection that is idle for long, or has sent many.


@dataclass
class _Connection:
    client: "aiosmtplib.SMTP"
    mails: int = 0
    used_at: float = 0


class Client:
    def __init__(self, settings: Settings) -> None:
        self._idle = WeakKeyDictionary[asyncio.AbstractEventLoop, list[_Connection]]()
        if not (url := _URL.fullmatch(settings.require("smtp_url"))) or int(url["port"] or 0) > 65535:
            raise Misconfigured("DAYONE_SMTP_URL must be smtp://USER:PASSWORD@HOST:PORT, or smtps://")
        self._scheme, self._host = url["scheme"].lower(), url["host"].strip("[]").lower()
        self._port = int(url["port"] or _PORTS[self._scheme])
        self._user, self._password = (url[part] and unquote(url[part]) for part in ("user", "password"))
        if (
            fitting := {port: name for name, port in _PORTS.items()}.get(self._port, self._scheme)
        ) != self._scheme:
            how = "speaks TLS from the start" if fitting == "smtps" else "starts plain, and then turns to TLS"
            raise Misconfigured(
                f"DAYONE_SMTP_URL must begin with {fitting}://, since port {self._port} {how}"
            )

    def client(self, helo: str) -> "aiosmtplib.SMTP":
        """TLS with a verified certificate is required, except by `smtp://` on loopback."""
        import aiosmtplib

        return aiosmtplib.SMTP(
            hostname=self._host,
            port=self._port,
            local_hostname=helo,
            username=self._user,
            password=self._password,
            use_tls=self._scheme == "smtps",
            start_tls=self._scheme == "smtp" and not is_loopback(self._host),
        )

    async def send(self, mail: Mail) -> None:
        await take_turn("The mail server")
        async with self._session(mail.sender) as client:
            await client.sendmail(mail.sender, [mail.to], mime.as_bytes(mail))

    async def check(self, sender: str) -> None:
        """Log in and name the sender, but send nothing."""
        async with self._session(sender) as client:
            await client.mail(sender)
            client.close()

    async def _kept(self, idle: list[_Connection]) -> _Connection | None:
        """One that has just answered. A mail is never sent twice to find out whether one is dead."""
        import aiosmtplib

        while idle:
            kept, is_alive = idle.pop(), False
            try:
                if time.monotonic() - kept.used_at < _KEPT_SECONDS:
                    with suppress(aiosmtplib.SMTPException, OSError):
                        is_alive = bool(await kept.client.noop(timeout=1))
            finally:
                if not is_alive:
                    kept.client.close()
            if is_alive:
                return kept
        return None

    @asynccontextmanager
    async def _connection(self, sender: str) -> AsyncIterator["aiosmtplib.SMTP"]:
        idle, is_kept = self._idle.setdefault(asyncio.get_running_loop(), []), False
        connection = await self._kept(idle) or _Connection(self.client(sender.rpartition("@")[2]))
        try:
            if not connection.mails:
                await connection.client.connect()
            yield connection.client
            connection.mails, connection.used_at = connection.mails + 1, time.monotonic()
            is_kept = connection.mails < _KEPT_MAILS
        finally:
            # The message is taken or lost by now. Waiting for a reply to QUIT could only fail the call.
            idle.append(connection) if is_kept else connection.client.close()

    @asynccontextmanager
    async def _session(self, sender: str) -> AsyncIterator["aiosmtplib.SMTP"]:
        import aiosmtplib

        try:
            async with self._connection(sender) as client:
                yield client
        except aiosmtplib.SMTPRecipientsRefused as error:
            refused = error.recipients[0]
            cause = (
                f"The mail server refused the address {refused.recipient} ({refused.code} {refused.message})"
            )
            is_ours = refused.code in _LOGIN_CODES or _NOT_THE_RECIPIENT.search(refused.message)
            is_permanent = refused.code >= 500 and not is_ours
            raise EffectFailed(cause, permanent=is_permanent, retry_after=_pause(refused.code)) from None
        except aiosmtplib.SMTPResponseException as error:
            cause = f"The mail server answered ({error.code} {error.message})"
            if isinstance(error, aiosmtplib.SMTPAuthenticationError) and not _pause(error.code):
                cause = f"The mail server refused the login ({error.code} {error.message}). {self._hint}"
            raise EffectFailed(cause, retry_after=_pause(error.code)) from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise EffectFailed(f"The mail server could not be used: {error}") from None

    @property
    def _hint(self) -> str:
        if self._host.endswith(("office365.com", "outlook.com")):
            return "Microsoft 365 turns passwords for SMTP off: use DAYONE_MAIL=graph"
        return "In DAYONE_SMTP_URL, write a % in the password as %25"


def _pause(code: int) -> int:
    return 1 if code in _SLOW_DOWN else 0
