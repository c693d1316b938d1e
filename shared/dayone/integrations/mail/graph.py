"""Mail from a Microsoft 365 mailbox, over Graph."""

import base64
import re
from typing import TYPE_CHECKING, Any

from dayone.durable import EffectFailed, Json
from dayone.integrations.mail import mime
from dayone.integrations.microsoft import Graph, error_of, user_path
from dayone.onboarding.mail.letters import LOGO_ID, Mail, TooLarge
from dayone.settings import Settings

if TYPE_CHECKING:
    import httpx

_NAME = "Microsoft 365"
_AS_MIME = {"Content-Type": "text/plain"}
_LARGEST_REQUEST = 4_000_000
_TOO_LARGE = f"The mail is too large for {_NAME}, which takes about 2 MB of attachments"


class Client:
    def __init__(self, settings: Settings) -> None:
        self._graph = Graph(_NAME, settings, at_once=4)  # Exchange allows no more for one mailbox.

    async def send(self, mail: Mail) -> None:
        if mail.is_secret and not mail.attachments:  # Graph keeps every MIME message in Sent Items.
            response = await self._post(mail.sender, json={"message": _json(mail), "saveToSentItems": False})
        else:
            content = base64.b64encode(re.sub(rb"\r?\n", b"\r\n", mime.as_bytes(mail)))
            if len(content) > _LARGEST_REQUEST:
                raise TooLarge(_TOO_LARGE)
            response = await self._post(mail.sender, content=content, headers=_AS_MIME)
        if response.status_code == 202:  # A 200 has been seen for mail that never left.
            return
        code = error_of(response).get("code")
        if code == "ErrorInvalidRecipients":
            raise EffectFailed(f"{_NAME} refused the address {mail.to}", permanent=True)
        if response.status_code == 413 or code == "ErrorMessageSizeExceeded":
            raise TooLarge(_TOO_LARGE)
        raise self._failure(response, mail.sender, is_secret=mail.is_secret)

    async def check(self, sender: str) -> None:
        """Offer what is no message. The token would not tell: a right given in Exchange is not in it."""
        response = await self._post(sender, content=b"!", headers=_AS_MIME)
        if response.status_code != 400:
            raise self._failure(response, sender)

    async def _post(self, sender: str, **options: Any) -> "httpx.Response":
        try:
            return await self._graph.ask("POST", f"{user_path(sender)}/sendMail", **options)
        except EffectFailed as error:
            raise _ours(error) from None

    def _failure(self, response: "httpx.Response", sender: str, *, is_secret: bool = False) -> EffectFailed:
        code = error_of(response).get("code") or response.status_code
        if response.status_code == 404:
            return EffectFailed(
                f"{_NAME} has no mailbox {sender} ({code}). `sender` in the company file must be"
                " the login of a shared or licensed mailbox in Exchange Online"
            )
        if code in {401, 403, "ErrorAccessDenied", "ErrorSendAsDenied", "Authorization_RequestDenied"}:
            return EffectFailed(
                f"Dayone's app lacks Mail.Send for the mailbox {sender} ({code})."
                " Give it the role Application Mail.Send in Exchange Online. That can take two hours"
            )
        return _ours(self._graph.failure(response, is_secret=is_secret))


def _ours(failure: EffectFailed) -> EffectFailed:
    """It says nothing against the recipient, so the mail waits."""
    return EffectFailed(failure.cause, retry_after=failure.retry_after)


def _json(mail: Mail) -> Json:
    message: Json = {
        "internetMessageId": mail.message_id,
        "from": {"emailAddress": {"address": mail.sender, "name": mail.sender_name}},
        "toRecipients": [{"emailAddress": {"address": mail.to}}],
        "replyTo": [{"emailAddress": {"address": mail.reply_to}}],
        "subject": mail.subject,
        "body": {"contentType": "HTML", "content": mail.html},
    }
    if mail.logo:
        logo = {
            "@odata.type": "#microsoft.graph.fileAttachment",
            "name": f"logo.{mail.logo.subtype}",
            "contentType": f"image/{mail.logo.subtype}",
            "contentBytes": base64.b64encode(mail.logo.data).decode(),
            "contentId": LOGO_ID,
            "isInline": True,
        }
        message["attachments"] = [logo]
    return message
