"""Dropbox Sign: signature requests over its API, and its callbacks.

A callback's hash covers only its time and type, so whoever has seen one can put it on any body.
A callback therefore only says which request to ask the API about.
"""

import hmac
from collections.abc import Mapping
from functools import lru_cache
from io import BytesIO
from itertools import count
from typing import Any
from urllib.parse import quote

from pydantic import AliasPath, ConfigDict, Field
from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_options_header

from dayone.durable import EffectFailed, Input, Json
from dayone.errors import Invalid
from dayone.integrations.http import Api, basic_auth, checked_url
from dayone.integrations.inbound import Event, require_match, secret
from dayone.onboarding.messages import SignatureNews
from dayone.onboarding.ports import EnvelopeStatus, Packet
from dayone.settings import Settings

REPLY = "Hello API Event Received"
IN_A_HURRY = False

_HIRE, _PACKET = "hire_id", "dayone_packet"
_SENT = "signature_request_sent"
_EVENTS = {
    _SENT,
    "signature_request_all_signed",
    "signature_request_declined",
    "signature_request_expired",
    "signature_request_email_bounce",
}
_GONE = 410  # What is left of a cancelled request: not even its metadata.
_CLOCK_SKEW_SECONDS = 600


class _AnyEvent(Input):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    time: str = Field(validation_alias=AliasPath("event", "event_time"))
    type: str = Field(validation_alias=AliasPath("event", "event_type"))
    hash: str = Field(default="", validation_alias=AliasPath("event", "event_hash"))


class _RequestEvent(_AnyEvent):
    request_id: str = Field(
        default="",
        pattern="^[A-Za-z0-9]{1,64}$",
        validation_alias=AliasPath("signature_request", "signature_request_id"),
    )


async def receive(headers: Mapping[str, str], body: bytes, settings: Settings) -> Event | None:
    key = secret(settings, "dropbox_sign_api_key")
    posted = _json_field(headers, body)
    event = _AnyEvent.parse(posted)
    expected = hmac.digest(key.encode(), (event.time + event.type).encode(), "sha256").hex()
    require_match(expected, [event.hash], "event.event_hash")
    if event.type not in _EVENTS or not (request_id := _RequestEvent.parse(posted).request_id):
        return None

    request = await _get(_api(settings.dropbox_sign_url, key), request_id, absent={403, 404, _GONE})
    if request is None or request.get("test_mode"):
        return None
    status, metadata = _status(request), request.get("metadata") or {}
    if not metadata.get(_HIRE) or (status == "sent" and event.type != _SENT):
        return None
    try:
        message = SignatureNews.parse(
            {
                "hire_id": str(metadata[_HIRE]),
                "status": status,
                "envelope_id": request_id,
                "packet": metadata.get(_PACKET),
            }
        )
    except Invalid:
        return None  # It can name no hire, and refusing it again and again would get the callback disabled.
    # If Dayone sent the request and does not know the hire, the hire was erased.
    return Event(message, f"{request_id}:{status}", only_if_known=bool(message.packet))


class Client:
    def __init__(self, settings: Settings) -> None:
        self._api = _api(settings.dropbox_sign_url, settings.require("dropbox_sign_api_key"))
        self._template_id, self._role = settings.dropbox_sign_template_id, settings.signer_role

    async def find(self, packet: Packet) -> str | None:
        """Search lags behind creation, so what it does not find is looked for among the newest requests."""
        return await self._look(packet, query=f"metadata:{packet.key}") or await self._look(packet)

    async def send(self, packet: Packet, name: str, email: str) -> str:
        request = {
            "template_ids": list(dict.fromkeys(one or self._template_id for one in packet.templates)),
            "signers": [{"role": self._role, "name": name, "email_address": email}],
            "metadata": {_HIRE: packet.hire_id, _PACKET: packet.key},
            "allow_decline": True,
        }
        response = await self._api.call("POST", "/send_with_template", json=request)
        return str(response.json()["signature_request"]["signature_request_id"])

    async def status(self, envelope_id: str) -> EnvelopeStatus:
        request = await _get(self._api, envelope_id, absent={_GONE})
        if request is None:
            return "expired"
        return "sent" if request.get("test_mode") else _status(request)

    async def void(self, envelope_id: str) -> None:
        try:
            await self._api.call("POST", f"/cancel/{quote(envelope_id, safe='')}", accept={_GONE})
        except EffectFailed:
            if await self.status(envelope_id) in {"sent", "bounced"}:
                raise

    async def _look(self, packet: Packet, **query: Any) -> str | None:
        """Page back, newest first, to the time before which the request cannot have been made."""
        earliest = packet.since.timestamp() - _CLOCK_SKEW_SECONDS
        for page in count(1):
            params = {**query, "page": page, "page_size": 100}
            listed = (await self._api.call("GET", "/list", params=params)).json()
            requests = listed["signature_requests"]
            for request in requests:
                if (request.get("metadata") or {}).get(_PACKET) == packet.key:
                    return str(request["signature_request_id"])
            if not requests or page >= listed["list_info"]["num_pages"]:
                break
            if requests[-1]["created_at"] < earliest:
                break
        return None


@lru_cache(maxsize=1)
def _api(url: str, key: str) -> Api:
    address = checked_url(url, "DAYONE_DROPBOX_SIGN_URL") + "/signature_request"
    return Api("Dropbox Sign", address, basic_auth(key))


async def _get(api: Api, request_id: str, absent: set[int]) -> Json | None:
    response = await api.call("GET", f"/{quote(request_id, safe='')}", accept=absent)
    return response.json()["signature_request"] if response.is_success else None


def _status(request: Json) -> EnvelopeStatus:
    codes = {signature.get("status_code") for signature in request.get("signatures") or ()}
    if request.get("is_declined"):
        return "declined"
    if "expired" in codes:
        return "expired"
    if request.get("is_complete"):
        return "signed"
    return "bounced" if "error_invalid_email" in codes else "sent"


def _json_field(headers: Mapping[str, str], body: bytes) -> bytes:
    mimetype, options = parse_options_header(headers.get("content-type"))
    parser = FormDataParser(stream_factory=lambda *_, **__: BytesIO())
    _, form, _ = parser.parse(BytesIO(body), mimetype, len(body), options)
    if "json" not in form:
        raise Invalid({"json": "is required, as a field of a form"})
    return form["json"].encode()
