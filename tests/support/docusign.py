"""A loopback stand-in for DocuSign: its sign-in, its envelopes, and what Connect posts."""

import base64
import hmac
import json
import time
import uuid
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache

from joserfc import jwk, jwt
from joserfc.errors import JoseError
from werkzeug import Request, Response

from dayone.local.serving import Server
from tests.support.replies import reply

SECRET = "c2VjcmV0LXRoYXQtbG9va3MtZW5jb2RlZA=="
ACCOUNT = "0b7e5c1e-5d0a-4c53-9a41-6f2f7d1c0a11"
_ENVELOPES = f"/eu/restapi/v2.1/accounts/{ACCOUNT}/envelopes"
_EVENTS = {
    "sent": "envelope-sent",
    "partly signed": "recipient-completed",
    "signed": "envelope-completed",
    "declined": "envelope-declined",
    "expired": "envelope-voided",
    "voided": "envelope-voided",
    "bounced": "recipient-autoresponded",
}
_FINISHED = {"signed": "completed", "declined": "declined", "expired": "voided", "voided": "voided"}


@cache
def _key():
    return jwk.RSAKey.generate_key(2048)


def signature(body, secret=SECRET):
    return base64.b64encode(hmac.digest(secret.encode(), body, "sha256")).decode()


@dataclass
class Envelope:
    id: str
    fields: dict
    made_at: datetime
    to: tuple = ()
    transaction_id: str | None = None
    state: str = "sent"
    templates: tuple = ()


class DocuSign:
    name, reply, secret_setting = "docusign", "OK", "DAYONE_DOCUSIGN_WEBHOOK_SECRET"

    def __init__(self, rig):
        self.rig = rig
        self.envelopes, self.asked, self.asked_to_void, self.tokens = [], [], [], []
        self.loses_replies = self.refuses_to_void = False
        self.has_consent = True
        self.limits = {}  # By method: the error code and the headers of a rate limit that is reached.
        self._server = Server(Request.application(self._answer))
        self.receiving = {self.secret_setting: SECRET}
        self.sending = {
            "DAYONE_DOCUSIGN_AUTH_URL": self._server.url,
            "DAYONE_DOCUSIGN_INTEGRATION_KEY": "integration",
            "DAYONE_DOCUSIGN_USER_ID": "user",
            "DAYONE_DOCUSIGN_ACCOUNT_ID": ACCOUNT,
            "DAYONE_DOCUSIGN_TEMPLATE_ID": "packet",
            "DAYONE_DOCUSIGN_PRIVATE_KEY": _key().as_pem(private=True).decode().replace("\n", "\\n"),
        }

    def stop(self):
        self._server.stop()

    def make(self, **fields):
        self.envelopes.append(Envelope(str(uuid.uuid4()), fields, self.rig.clock()))
        return self.envelopes[-1]

    def event(self, envelope, kind=None):
        fields = [{"name": name, "value": value} for name, value in envelope.fields.items()]
        summary = {"customFields": {"textCustomFields": fields, "listCustomFields": []}}
        data = {"accountId": ACCOUNT, "envelopeId": envelope.id, "envelopeSummary": summary}
        return {"event": kind or _EVENTS[envelope.state], "apiVersion": "v2.1", "retryCount": 0, "data": data}

    def post(self, event, secret=SECRET):
        body = event if isinstance(event, bytes) else json.dumps(event).encode()
        headers = {"X-DocuSign-Signature-1": signature(body, secret)}
        return self.rig.client.post("/webhooks/docusign", data=body, headers=headers)

    def _answer(self, request):
        if request.path == "/oauth/token":
            return self._grant(request)
        if request.headers.get("Authorization") not in {f"Bearer {token}" for token in self.tokens}:
            return reply({"errorCode": "USER_AUTHENTICATION_FAILED"}, 401)
        if request.path == "/oauth/userinfo":
            homes = {"another": "na", ACCOUNT: "eu"}
            accounts = [{"account_id": k, "base_uri": f"{self._server.url}/{v}"} for k, v in homes.items()]
            return reply({"accounts": accounts})
        if request.method in self.limits:
            code, headers = self.limits[request.method]
            return Response(json.dumps({"errorCode": code}), 400, headers)
        if request.path == _ENVELOPES:
            return self._create(request.json) if request.method == "POST" else self._list(request.args)
        (envelope,) = (one for one in self.envelopes if request.path == f"{_ENVELOPES}/{one.id}")
        if request.method == "PUT":
            return self._void(envelope, request.json)
        self.asked.append(envelope)
        found = {"envelopeId": envelope.id, "status": _FINISHED.get(envelope.state, "sent")}
        if request.args.get("include") == "recipients":
            first = {"bounced": "autoresponded", "partly signed": "completed"}.get(envelope.state, "sent")
            found["recipients"] = {"signers": [{"status": first}, {"status": "created"}]}
        return reply(found)

    def _grant(self, request):
        try:
            claims = jwt.decode(request.form["assertion"], _key(), ["RS256"]).claims
        except JoseError:
            return reply({"error": "invalid_grant"}, 400)
        assert request.form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
        assert (claims["iss"], claims["sub"], claims["aud"]) == ("integration", "user", request.host)
        assert claims["iat"] <= time.time() < claims["exp"]
        assert set(claims["scope"].split()) == {"signature", "impersonation"}
        if not self.has_consent:
            return reply({"error": "consent_required"}, 400)
        self.tokens.append(uuid.uuid4().hex)
        return reply({"access_token": self.tokens[-1], "token_type": "Bearer", "expires_in": 3600})

    def _create(self, body):
        assert body["status"] == "sent"
        if parts := body.get("compositeTemplates"):
            assert not body.keys() & {"templateId", "templateRoles"}
            templates, signers = [], []
            for part in parts:
                [server], [inline] = part["serverTemplates"], part["inlineTemplates"]
                assert (server["sequence"], inline["sequence"]) == ("1", "2")
                templates.append(server["templateId"])
                signers += inline["recipients"]["signers"]
            role, fields = signers[0], inline["customFields"]  # The last inline template's fields count.
            assert role["recipientId"]
            assert all(signer == role for signer in signers), "the hire would be asked more than once"
        else:
            templates, [role], fields = [body["templateId"]], body["templateRoles"], body["customFields"]
        assert all(templates)
        envelope = self.make(**{f["name"]: f["value"] for f in fields["textCustomFields"]})
        envelope.templates = tuple(templates)
        envelope.to = (role["roleName"], role["name"], role["email"])
        envelope.transaction_id = body["transactionId"]
        return reply({}, 504) if self.loses_replies else reply({"envelopeId": envelope.id}, 201)

    def _list(self, query):
        if "transaction_ids" in query:
            oldest = self.rig.clock() - timedelta(days=7)
            recent = [one for one in self.envelopes if one.made_at > oldest]
            found = [one for one in recent if one.transaction_id == query["transaction_ids"]]
        else:
            name, value = query["custom_field"].split("=")
            since = date.fromisoformat(query["from_date"])
            found = [e for e in self.envelopes if e.fields.get(name) == value and e.made_at.date() >= since]
        listed = {"envelopes": [{"envelopeId": one.id} for one in found]} if found else {}
        return reply({"resultSetSize": str(len(found)), **listed})

    def _void(self, envelope, body):
        assert (body["status"], bool(body["voidedReason"])) == ("voided", True)
        self.asked_to_void.append(envelope)
        if self.refuses_to_void or envelope.state in _FINISHED:
            return reply({"errorCode": "ENVELOPE_CANNOT_VOID_INVALID_STATE"}, 400)
        envelope.state = "voided"
        return reply({"envelopeId": envelope.id})
