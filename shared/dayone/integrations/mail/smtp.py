"""Mail over SMTP."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING
from urllib.parse import unquote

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


# A password may hold anything, so the host is what follows the last "@".
_URL = re.compile(
    r"(?P<scheme>smtps?)://(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w.-]+|\[[0-9a-f:.]+\])(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE,
)
_PORTS = {"smtp": 587, "smtps": 465}


class Client:
    def __init__(self, settings: Settings) -> None:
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
        except aiosmtplib.SMTPAuthenticationError as error:
            hint = "In DAYONE_SMTP_URL, write a % in the password as %25"
            if self._host.endswith(("office365.com", "outlook.com")):
                hint = "Microsoft 365 turns passwords for SMTP off: use DAYONE_MAIL=graph"
            raise EffectFailed(
                f"The mail server refused the login ({error.code} {error.message}). {hint}"
            ) from None
        except aiosmtplib.SMTPResponseException as error:
            raise EffectFailed(f"The mail server answered ({error.code} {error.message})") from None
        except (aiosmtplib.SMTPException, OSError) as error:
            raise EffectFailed(f"The mail server could not be used: {error}") from None
        finally:
            # The message is taken or lost by now. Waiting for a reply to QUIT could only fail the call.
            client.close()
