"""Mail over SMTP."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from dayone.durable import EffectFailed
from dayone.errors import Misconfigured
from dayone.integrations.mail import mime
from dayone.onboarding.mail.letters import Mail
from dayone.settings import Settings, is_loopback

if TYPE_CHECKING:
    import aiosmtplib

# Many servers save a complaint about the sender for RCPT. RFC 3463's codes tell: sender, system, policy.
_LOGIN_CODES = {530, 534, 535}
_NOT_THE_RECIPIENT = re.compile(r"^5\.(1\.[78]|3\.\d+|4\.5|7\.\d+)\b|sending (limit|quota)", re.IGNORECASE)


class Client:
    def __init__(self, settings: Settings) -> None:
        url = settings.require("smtp_url")
        try:
            self._url = urlsplit(url)
            self._port = self._url.port or {"smtp": 587, "smtps": 465}[self._url.scheme]
            if self._url.scheme not in {"smtp", "smtps"} or not self._url.hostname:
                raise ValueError(url)
        except (KeyError, ValueError):
            raise Misconfigured(
                "DAYONE_SMTP_URL must be smtp://USER:PASSWORD@HOST:PORT, or smtps://"
            ) from None

    def client(self, helo: str) -> "aiosmtplib.SMTP":
        """TLS with a verified certificate is required, except by `smtp://` on loopback."""
        import aiosmtplib

        url = self._url
        return aiosmtplib.SMTP(
            hostname=url.hostname,
            port=self._port,
            local_hostname=helo,
            username=url.username and unquote(url.username),
            password=url.password and unquote(url.password),
            use_tls=url.scheme == "smtps",
            start_tls=url.scheme == "smtp" and not is_loopback(url.hostname),
        )

    async def send(self, mail: Mail) -> None:
        async with self._session(mail.sender) as client:
            await client.sendmail(mail.sender, [mail.to], mime.as_bytes(mail))

    async def check(self, sender: str) -> None:
        """Log in and name the sender, but send nothing."""
        async with self._session(sender) as client:
            await client.mail(sender)

    @asynccontextmanager
    async def _session(self, sender: str) -> AsyncIterator["aiosmtplib.SMTP"]:
        import aiosmtplib

        client = self.client(sender.rpartition("@")[2])
        try:
            await client.connect()
            yield client
        except aiosmtplib.SMTPRecipientsRefused as error:
            refused = error.recipients[0]
            cause = (
                f"The mail server refused the address {refused.recipient} ({refused.code} {refused.message})"
            )
            is_ours = refused.code in _LOGIN_CODES or _NOT_THE_RECIPIENT.search(refused.message)
            raise EffectFailed(cause, permanent=refused.code >= 500 and not is_ours) from None
        except aiosmtplib.SMTPResponseException as error:
            raise EffectFailed(f"The mail server answered ({error.code} {error.message})") from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise EffectFailed(f"The mail server could not be used: {error}") from None
        finally:
            # The message is taken or lost by now. Waiting for a reply to QUIT could only fail the call.
            client.close()
