"""A mail as the bytes of a MIME message."""

import re
from collections.abc import Iterator
from email.header import Header
from email.mime.application import MIMEApplication
from email.mime.base import MIMEBase
from email.mime.image import MIMEImage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import formataddr, formatdate

from dayone.onboarding.mail.letters import LOGO_ID, Attachment, Mail, PdfAttachment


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


def as_bytes(mail: Mail) -> bytes:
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
