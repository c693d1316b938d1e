"""Parcels through EasyPost: its trackers, and the events that they send."""

import hmac
import unicodedata
from collections.abc import Mapping
from datetime import date, datetime
from typing import Literal
from urllib.parse import quote

from pydantic import AwareDatetime, ConfigDict

from dayone.durable import EffectFailed, Input
from dayone.errors import Invalid
from dayone.integrations.http import Api, basic_auth, checked_url
from dayone.integrations.inbound import Event, require_match, secret
from dayone.onboarding.fields import Line
from dayone.onboarding.messages import ParcelNews, code_alias, plain_code, tracker_alias
from dayone.onboarding.ports import ParcelStatus
from dayone.settings import Settings

REPLY = "ok"
IN_A_HURRY = True

_SAYS_NOTHING = {None, "", "unknown", "status_update"}


class _Part(Input):
    model_config = ConfigDict(extra="ignore")


class _Scan(_Part):
    status: str | None = None
    status_detail: str | None = None


class _CarrierDetail(_Part):
    est_delivery_date_local: date | None = None


class _Tracker(_Scan):
    id: Line
    mode: Literal["production", "test"]
    tracking_code: Line
    created_at: AwareDatetime
    est_delivery_date: datetime | None = None
    carrier_detail: _CarrierDetail | None = None
    tracking_details: list[_Scan] | None = None

    def news(self) -> ParcelStatus | None:
        if self.mode == "test":
            return None
        words = [word for word in (self.status, self.status_detail) if word not in _SAYS_NOTHING]
        detail = ", ".join(dict.fromkeys(map(str, words))).replace("_", " ") or "not yet scanned"
        # A parcel that has turned back ends as "delivered" too: to its sender.
        scans = [self, *(self.tracking_details or [])]
        if any(scan.status == "return_to_sender" or scan.status_detail == "return" for scan in scans):
            return ParcelStatus("returned", "returned to the sender", None)
        if self.status == "delivered":
            return ParcelStatus("delivered", "delivered", None)
        if self.status_detail == "lost":
            return ParcelStatus("lost", "lost", None)
        local = self.carrier_detail.est_delivery_date_local if self.carrier_detail else None
        stated = self.est_delivery_date.date() if self.est_delivery_date else None
        return ParcelStatus("shipped", detail, local or stated)


class _AnyEvent(_Part):
    description: str | None = None
    mode: str | None = None


class _TrackerEvent(_Part):
    id: Line
    result: _Tracker


async def receive(headers: Mapping[str, str], body: bytes, settings: Settings) -> Event | None:
    key = unicodedata.normalize("NFKD", secret(settings, "easypost_webhook_secret")).encode()
    expected = "hmac-sha256-hex=" + hmac.digest(key, body, "sha256").hex()
    require_match(expected, [headers.get("x-hmac-signature", "")], "X-Hmac-Signature")

    outline = _AnyEvent.parse(body)
    if outline.mode == "test" or outline.description not in {"tracker.created", "tracker.updated"}:
        return None
    event = _TrackerEvent.parse(body)
    tracker = event.result
    if (news := tracker.news()) is None:
        return None
    # Without an API key Dayone registers no tracker, and knows a parcel only by its code.
    by_code = code_alias(tracker.tracking_code, tracker.created_at)
    fields = {
        "hire_id": tracker_alias(tracker.id) if settings.easypost_api_key else by_code,
        "status": news.status,
        "tracking_id": plain_code(tracker.tracking_code),
        "detail": news.detail,
        "estimate": news.estimate,
    }
    return Event(ParcelNews.parse(fields), event.id, only_if_known=True)


class Client:
    def __init__(self, settings: Settings) -> None:
        url = checked_url(settings.easypost_url, "DAYONE_EASYPOST_URL")
        self._api = Api("EasyPost", url, basic_auth(str(settings.easypost_api_key)))

    async def track(self, tracking_id: str) -> str:
        """For three months, EasyPost answers a repeat with the first tracker."""
        tracker = {"tracking_code": plain_code(tracking_id)}
        response = await self._api.call("POST", "/trackers", json={"tracker": tracker})
        return str(response.json()["id"])

    async def status(self, tracker_id: str) -> ParcelStatus | None:
        response = await self._api.call("GET", f"/trackers/{quote(tracker_id, safe='')}")
        try:
            return _Tracker.parse(response.content).news()
        except Invalid as error:
            raise EffectFailed(f"EasyPost's answer is not a tracker ({error})") from None
