"""Signed Standard Webhooks, so that any other system can follow."""

import json
from datetime import UTC, datetime

from standardwebhooks.webhooks import Webhook

from dayone.durable import Json
from dayone.integrations.http import Api, checked_url
from dayone.settings import Settings

_OF_THE_EVENT = {400, 410, 413, 422}  # Any other refusal, such as of an outdated secret, can be mended.


class Client:
    def __init__(self, settings: Settings) -> None:
        self._url = settings.require("outgoing_url")
        checked_url(self._url, "DAYONE_OUTGOING_URL")
        self._signers = [Webhook(secret) for secret in settings.webhook_secrets("outgoing_secret")]
        self._api = Api("The receiver of webhooks", self._url)

    async def tell(self, message_id: str, body: Json) -> None:
        text, now = json.dumps(body), datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signer.sign(message_id, now, text) for signer in self._signers),
        }
        response = await self._api.call("POST", "", content=text, headers=headers, accept=range(300, 500))
        if not response.is_success:
            failure = self._api.failure(response)
            failure.mendable = response.status_code not in _OF_THE_EVENT
            raise failure
