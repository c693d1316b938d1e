"""A loopback stand-in for EasyPost's trackers, and the events that they send."""

import hmac
import json
import unicodedata
import uuid

from werkzeug import Request, Response

from dayone.local.serving import Server
from tests.support.replies import reply

KEY, SECRET = "not-a-real-key", "blåbær"


def signed(body, secret=SECRET):
    key = unicodedata.normalize("NFKD", secret).encode()
    return {"X-Hmac-Signature": "hmac-sha256-hex=" + hmac.new(key, body, "sha256").hexdigest()}


class EasyPost:
    """`trackers` is by code. The next `replies_to_lose` creates take effect, and answer 504."""

    def __init__(self, rig):
        self.mode = "production"
        self.trackers = {}
        self.calls = []
        self.replies_to_lose = 0
        self._rig = rig
        self._server = Server(Request.application(self._answer))
        rig.configure(
            DAYONE_EASYPOST_URL=f"{self._server.url}/v2",
            DAYONE_EASYPOST_API_KEY=KEY,
            DAYONE_EASYPOST_WEBHOOK_SECRET=SECRET,
        )

    def create(self, code):
        """A new tracker, as buying a label makes."""
        self.trackers[code] = {
            "id": f"trk_{uuid.uuid4().hex}",
            "object": "Tracker",
            "mode": self.mode,
            "tracking_code": code,
            "status": "pre_transit",
            "status_detail": "label_created",
            "created_at": self._rig.clock().isoformat(),
            "est_delivery_date": None,
            "carrier_detail": None,
            "tracking_details": [],
        }
        return self.trackers[code]

    def scan(self, code, status, detail="unknown", **fields):
        """Update a tracker, and return the event without sending it."""
        tracker, scan = self.trackers[code], {"status": status, "status_detail": detail}
        tracker.update(scan, tracking_details=[*tracker["tracking_details"], scan], **fields)
        event = {"id": f"evt_{uuid.uuid4().hex}", "description": "tracker.updated", "status": "pending"}
        return event | {"mode": self.mode, "result": dict(tracker)}

    def post(self, event, secret=SECRET):
        body = event if isinstance(event, bytes) else json.dumps(event).encode()
        return self._rig.client.post("/webhooks/easypost", data=body, headers=signed(body, secret))

    def tell(self, *scan, **fields):
        """Send a scan's event, and let the nudge apply it."""
        response = self.post(self.scan(*scan, **fields))
        assert response.status_code == 200, response.text
        self._rig.nudge()

    def _answer(self, request):
        self.calls.append(request.method)
        if not request.authorization or request.authorization.username != KEY:
            return Response(status=401)
        if (request.method, request.path) == ("POST", "/v2/trackers"):
            code = request.json["tracker"]["tracking_code"].replace(" ", "").upper()
            tracker = self.trackers.get(code) or self.create(code)
            if self.replies_to_lose:
                self.replies_to_lose -= 1
                return Response(status=504)
            return reply(tracker, 201)
        for tracker in self.trackers.values():
            if request.path == f"/v2/trackers/{tracker['id']}":
                return reply(tracker)
        return Response(status=404)

    def stop(self):
        self._server.stop()
