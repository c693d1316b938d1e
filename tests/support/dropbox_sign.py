"""A loopback stand-in for Dropbox Sign: its signature requests, and the callbacks that it posts."""

import hmac
import json
import math
import secrets
from dataclasses import dataclass
from datetime import datetime

from werkzeug import Request, Response

from dayone.local.serving import Server
from tests.support.replies import reply

KEY = "dropbox-sign-key"
_EVENTS = {
    "partly signed": "signed",
    "signed": "all_signed",
    "voided": "canceled",
    "bounced": "email_bounce",
}
_CODES = {"sent": "awaiting_signature", "partly signed": "signed", "bounced": "error_invalid_email"}


def _error(name, status):
    return reply({"error": {"error_name": name, "error_msg": "No."}}, status)


@dataclass
class Envelope:
    id: str
    fields: dict
    made_at: datetime
    to: tuple = ()
    state: str = "sent"
    test_mode: bool = False
    templates: tuple = ()

    def shown(self):
        second = "signed" if self.state == "signed" else "awaiting_signature"
        return {
            "signature_request_id": self.id,
            "metadata": self.fields,
            "created_at": int(self.made_at.timestamp()),
            "test_mode": self.test_mode,
            "is_complete": self.state == "signed",
            "is_declined": self.state == "declined",
            "signatures": [{"status_code": _CODES.get(self.state, self.state)}, {"status_code": second}],
        }


class DropboxSign:
    name, reply, secret_setting = "dropbox_sign", "Hello API Event Received", "DAYONE_DROPBOX_SIGN_API_KEY"

    def __init__(self, rig):
        self.rig = rig
        self.envelopes, self.asked, self.asked_to_void, self.pages_read = [], [], [], []
        self.loses_replies = self.refuses_to_void = self.search_lags = self.is_down = False
        self._server = Server(Request.application(self._answer))
        self.receiving = {self.secret_setting: KEY, "DAYONE_DROPBOX_SIGN_URL": f"{self._server.url}/v3"}
        self.sending = {"DAYONE_DROPBOX_SIGN_TEMPLATE_ID": "packet"}

    def stop(self):
        self._server.stop()

    def make(self, **fields):
        self.envelopes.append(Envelope(secrets.token_hex(20), fields, self.rig.clock()))
        return self.envelopes[-1]

    def event(self, envelope, kind=None):
        kind = kind or "signature_request_" + _EVENTS.get(envelope.state, envelope.state)
        event = {"event_time": str(int(self.rig.clock().timestamp())), "event_type": kind}
        return {"event": event, "signature_request": envelope.shown()}

    def post(self, event, secret=KEY):
        if not isinstance(event, bytes):
            covered = event["event"]["event_time"] + event["event"]["event_type"]
            proof = {"event_hash": hmac.digest(secret.encode(), covered.encode(), "sha256").hex()}
            event = json.dumps(event | {"event": event["event"] | proof}).encode()
        body = b'--edge\r\nContent-Disposition: form-data; name="json"\r\n\r\n%b\r\n--edge--\r\n' % event
        return self.rig.client.post(
            "/webhooks/dropbox_sign", data=body, content_type="multipart/form-data; boundary=edge"
        )

    def _answer(self, request):
        if self.is_down:
            return _error("unavailable", 503)
        if not request.authorization or request.authorization.parameters != {"username": KEY, "password": ""}:
            return _error("unauthorized", 401)
        match request.method, *request.path.removeprefix("/v3/signature_request/").split("/"):
            case "POST", "send_with_template":
                return self._create(request.json)
            case "GET", "list":
                return self._list(request.args)
            case "POST", "cancel", request_id:
                return self._about(request_id, self.asked_to_void, self._cancel)
            case "GET", request_id:
                return self._about(request_id, self.asked, lambda e: reply({"signature_request": e.shown()}))
        return _error("not_found", 404)

    def _about(self, request_id, calls, answer):
        envelope = next((one for one in self.envelopes if one.id == request_id), None)
        if envelope is None:
            return _error("not_found", 404)
        calls.append(envelope)
        return _error("deleted", 410) if envelope.state == "voided" else answer(envelope)

    def _create(self, body):
        assert body["allow_decline"] is True
        assert all(body["template_ids"] or [None])
        (signer,) = body["signers"]
        envelope = self.make(**body["metadata"])
        envelope.to = (signer["role"], signer["name"], signer["email_address"])
        envelope.templates = tuple(body["template_ids"])
        envelope.test_mode = body.get("test_mode", False)
        return reply({}, 504) if self.loses_replies else reply({"signature_request": envelope.shown()})

    def _list(self, query):
        found = [one for one in reversed(self.envelopes) if one.state != "voided"]
        if "query" in query:
            field, value = query["query"].split(":")
            assert field == "metadata"
            found = [one for one in found if value in one.fields.values() and not self.search_lags]
        page, size = int(query["page"]), min(int(query["page_size"]), 100)
        self.pages_read.append(page)
        shown = [one.shown() for one in found[(page - 1) * size : page * size]]
        return reply({"signature_requests": shown, "list_info": {"num_pages": math.ceil(len(found) / size)}})

    def _cancel(self, envelope):
        if self.refuses_to_void or envelope.state in {"signed", "declined", "expired"}:
            return _error("bad_request", 400)
        envelope.state = "voided"
        return Response()
