"""Mail over SMTP."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from email.header import Header
from email.mime.application import MIMEApplication
from email.mime.base import MIMEBase
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import formataddr, formatdate
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from dayone.durable import EffectFailed
from dayone.errors import Misconfigured
from dayone.onboarding.mail.letters import LOGO_ID, Attachment, Mail, PdfAttachment
from dayone.settings import is_loopback

if TYPE_CHECKING:
    import aiosmtplib

# Many servers save a complaint about the sender for RCPT. RFC 3463's codes tell: sender, system, policy.
_LOGIN_CODES = {530, 534, 535}
_NOT_THE_RECIPIENT = re.compile(r"^5\.(1\.[78]|3\.\d+|4\.5|7\.\d+)\b|sending (limit|quota)", re.IGNORECASE)


class SmtpMailer:
    def __init__(self, url: str) -> None:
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
            await client.sendmail(mail.sender, [mail.to], _mime(mail))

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


def _attached(file: Attachment | PdfAttachment) -> MIMEBase:
    if isinstance(file, PdfAttachment):
        part: MIMEBase = MIMEApplication(file.data, "pdf")
    elif file.subtype == "calendar":  # A second text/calendar part would be a second invitation.
        part = MIMEApplication(file.text.encode(), "ics")
    else:
        part = MIMEText(file.text, file.subtype, "utf-8")
    part.add_header("Content-Disposition", "attachment", filename=file.name)
    return part


def _alternatives(mail: Mail) -> Iterator[MIMEBase]:
    """Outlook and Gmail take a calendar for an invitation only where it is one of these, with its method."""
    yield MIMEText(mail.text, "plain", "utf-8")
    html: MIMEBase = MIMEText(mail.html, "html", "utf-8")
    if mail.logo:
        logo = MIMEImage(mail.logo.data, mail.logo.subtype)
        logo["Content-ID"], logo["Content-Disposition"] = f"<{LOGO_ID}>", "inline"
        html = MIMEMultipart("related", _subparts=[html, logo], type="text/html")
    yield html
    for file in mail.attachments:
        if isinstance(file, Attachment) and file.subtype == "calendar":
            calendar = MIMEText(file.text, "calendar", "utf-8")
            calendar.set_param("method", re.findall(r"^METHOD:(\w+)", file.text, re.MULTILINE)[0])
            yield calendar


def _mime(mail: Mail) -> bytes:
    message = MIMEMultipart("alternative", _subparts=list(_alternatives(mail)))
    if mail.attachments:
        message = MIMEMultipart("mixed", _subparts=[message, *map(_attached, mail.attachments)])
    message["From"] = formataddr((mail.sender_name, mail.sender))
    message["To"] = mail.to
    message["Reply-To"] = mail.reply_to
    # Text that looks like an encoded word is itself encoded, so that no reader decodes it.
    is_plain = re.fullmatch(r"[ -~]*", mail.subject) and "=?" not in mail.subject
    message["Subject"] = Header(
        mail.subject, "us-ascii" if is_plain else "utf-8", header_name="Subject"
    ).encode()
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = mail.message_id
    message["Auto-Submitted"] = "auto-generated"
    return message.as_bytes()
