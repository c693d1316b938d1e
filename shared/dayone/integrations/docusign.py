"""DocuSign: envelopes over the eSignature API, and their news from Connect in its JSON SIM format."""

import base64
import hmac
import re
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from pydantic import AliasPath, ConfigDict, Field

from dayone.durable import EffectFailed, Input, Json
from dayone.integrations.http import Api, Tokens, checked_url
from dayone.integrations.inbound import Event, require_match, secret
from dayone.onboarding.messages import SignatureNews
from dayone.onboarding.ports import EnvelopeStatus, Packet
from dayone.settings import Settings

if TYPE_CHECKING:
    import httpx

REPLY = "OK"
IN_A_HURRY = True  # Connect waits five seconds.

_HIRE, _PACKET = "hire_id", "dayone_packet"
# An envelope that expires is voided.
_FINISHED: dict[str, EnvelopeStatus] = {"completed": "signed", "declined": "declined", "voided": "expired"}
_EVENTS: dict[str, EnvelopeStatus] = {
    "envelope-sent": "sent",
    "recipient-autoresponded": "bounced",
    **{f"envelope-{theirs}": ours for theirs, ours in _FINISHED.items()},
}
# Such as Hourly_Envelope_Polling_Limit_Exceeded. DocuSign writes the codes in either case.
_LIMIT = re.compile(r'"errorCode"\s*:\s*"((HOURLY|BURST)_\w+_LIMIT_EXCEEDED)"', re.IGNORECASE)
_HOUR, _BURST_SECONDS = 3600, 30


class _AnyEvent(Input):
    model_config = ConfigDict(extra="ignore")

    event: str


class _EnvelopeEvent(_AnyEvent):
    envelope_id: str = Field(validation_alias=AliasPath("data", "envelopeId"))
    custom_fields: list[dict[str, Any]] | None = Field(
        default=None,
        validation_alias=AliasPath("data", "envelopeSummary", "customFields", "textCustomFields"),
    )


async def receive(headers: Mapping[str, str], body: bytes, settings: Settings) -> Event | None:
    digest = hmac.digest(secret(settings, "docusign_webhook_secret").encode(), body, "sha256")
    # There is one numbered header for each key that the account has.
    given = [value for name, value in headers.items() if name.startswith("x-docusign-signature-")]
    require_match(base64.b64encode(digest).decode(), given, "X-DocuSign-Signature-1")

    if _AnyEvent.parse(body).event not in _EVENTS:
        return None
    news = _EnvelopeEvent.parse(body)
    fields = {str(field.get("name")): field.get("value") or None for field in news.custom_fields or ()}
    if not fields.get(_HIRE):
        return None
    message = SignatureNews.parse(
        {
            "hire_id": fields[_HIRE],
            "status": _EVENTS[news.event],
            "envelope_id": news.envelope_id,
            "packet": fields.get(_PACKET),
        }
    )
    # If Dayone sent the envelope and does not know the hire, the hire was erased.
    return Event(message, f"{news.envelope_id}:{news.event}", only_if_known=bool(message.packet))


def _rate_limit(response: "httpx.Response") -> EffectFailed | None:
    """These come as 400, like a refusal. Only the account's hourly limit says when it ends."""
    if (found := _LIMIT.search(response.text)) is None:
        return None
    code, reset = found[1].upper(), response.headers.get("X-RateLimit-Reset", "")
    wait: float = _BURST_SECONDS if code.startswith("BURST") else _HOUR
    if code == "HOURLY_APIINVOCATION_LIMIT_EXCEEDED":
        left = int(reset[:12]) - time.time() if reset.isdecimal() else 0
        wait = left if 0 < left <= _HOUR else _HOUR - time.time() % _HOUR
    return EffectFailed(f"DocuSign's rate limit is reached ({code})", retry_after=wait)


class Client:
    def __init__(self, settings: Settings) -> None:
        url = checked_url(settings.docusign_auth_url, "DAYONE_DOCUSIGN_AUTH_URL")
        self._tokens = Tokens(self._sign_in)
        self._auth = Api("DocuSign's sign-in", url, explain=_rate_limit)
        self._user = Api("DocuSign's sign-in", url, tokens=self._tokens, explain=_rate_limit)
        self._claims = {
            "iss": settings.require("docusign_integration_key"),
            "sub": settings.require("docusign_user_id"),
            "aud": urlsplit(url).netloc,
            "scope": "signature impersonation",
        }
        self._private_key = settings.require("docusign_private_key").replace("\\n", "\n")
        self._account_id = settings.require("docusign_account_id")
        self._template_id, self._role = settings.docusign_template_id, settings.signer_role
        self._envelopes: Api | None = None

    async def find(self, packet: Packet) -> str | None:
        """DocuSign forgets a transaction id after seven days. The custom field stays."""
        since = (packet.since - timedelta(days=1)).date().isoformat()
        for query in (
            {"transaction_ids": packet.key},
            {"custom_field": f"{_PACKET}={packet.key}", "from_date": since},
        ):
            for envelope in (await self._call("GET", "", params=query)).json().get("envelopes") or ():
                if envelope.get("envelopeId"):
                    return str(envelope["envelopeId"])
        return None

    async def send(self, packet: Packet, name: str, email: str) -> str:
        envelope = self._contents(packet, name, email) | {"transactionId": packet.key, "status": "sent"}
        return str((await self._call("POST", "", json=envelope)).json()["envelopeId"])

    def _contents(self, packet: Packet, name: str, email: str) -> Json:
        ids = {_HIRE: packet.hire_id, _PACKET: packet.key}
        fields = {"textCustomFields": [{"name": k, "value": v, "show": "false"} for k, v in ids.items()]}
        signer = {"roleName": self._role, "name": name, "email": email}
        if not any(packet.templates):
            return {"templateId": self._template_id, "templateRoles": [signer], "customFields": fields}
        # Beside composite templates, DocuSign reads the signer and the custom fields from the inline ones.
        signers = [signer | {"recipientId": "1"}]
        inline = {"sequence": "2", "recipients": {"signers": signers}, "customFields": fields}
        return {
            "compositeTemplates": [
                {"serverTemplates": [{"sequence": "1", "templateId": template}], "inlineTemplates": [inline]}
                for template in dict.fromkeys(one or self._template_id for one in packet.templates)
            ]
        }

    async def status(self, envelope_id: str) -> EnvelopeStatus:
        path = f"/{quote(envelope_id, safe='')}"
        envelope = (await self._call("GET", path, params={"include": "recipients"})).json()
        signers = (envelope.get("recipients") or {}).get("signers") or ()
        has_bounced = any(signer.get("status") == "autoresponded" for signer in signers)
        return _FINISHED.get(envelope["status"], "bounced" if has_bounced else "sent")

    async def void(self, envelope_id: str) -> None:
        change = {"status": "voided", "voidedReason": "This request to sign is withdrawn."}
        try:
            await self._call("PUT", f"/{quote(envelope_id, safe='')}", json=change)
        except EffectFailed as refusal:
            if not refusal.permanent or await self.status(envelope_id) not in _FINISHED.values():
                raise

    async def _call(self, method: str, path: str, **options: Any) -> "httpx.Response":
        self._envelopes = self._envelopes or await self._locate_account()
        return await self._envelopes.call(method, path, **options)

    async def _sign_in(self) -> Json:
        form = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": self._assertion()}
        return dict((await self._auth.call("POST", "/oauth/token", data=form)).json())

    def _assertion(self) -> str:
        from joserfc import errors, jwk, jwt

        now = int(time.time())
        claims = {**self._claims, "iat": now, "exp": now + 3600}
        try:
            return jwt.encode({"alg": "RS256"}, claims, jwk.RSAKey.import_key(self._private_key))
        except (ValueError, TypeError, errors.JoseError):
            cause = "DAYONE_DOCUSIGN_PRIVATE_KEY must be an RSA private key in PEM, without a password"
            raise EffectFailed(cause, permanent=True) from None

    async def _locate_account(self) -> Api:
        """Each account lives on one of DocuSign's hosts."""
        user = (await self._user.call("GET", "/oauth/userinfo")).json()
        for account in user.get("accounts") or ():
            if account["account_id"] == self._account_id.lower():
                host = checked_url(account["base_uri"], "The address of the DocuSign account")
                url = f"{host}/restapi/v2.1/accounts/{account['account_id']}/envelopes"
                return Api("DocuSign", url, tokens=self._tokens, explain=_rate_limit)
        raise EffectFailed("DAYONE_DOCUSIGN_ACCOUNT_ID is not one of this user's accounts", permanent=True)
