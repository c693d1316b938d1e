"""A loopback stand-in for BambooHR: its employee records, and the events that name them."""

import hmac
import json
import time

from werkzeug import Request, Response

from dayone.local.serving import Server
from tests.support.replies import reply

SECRET = "the-private-key"
ADA = {
    "firstName": "Ada",
    "lastName": "King Lovelace",
    "homeEmail": "ada@example.com",
    "hireDate": "2031-04-07",
    "terminationDate": "0000-00-00",
    "status": "Inactive",
    "employmentHistoryStatus": "Full-Time",
    "department": "Platform",
    "location": "Austin",
    "supervisorEId": "1",
    "payRate": "123456 USD",
}
GRACE = {"firstName": "Grace", "lastName": "Hopper", "workEmail": "grace@nordlys.example"}
_DATED = {"jobTitle", "department", "location", "supervisorEId", "employmentHistoryStatus"}


class BambooHR:
    def __init__(self, rig):
        self.rig, self.records, self.history = rig, {"1": GRACE | {"hireDate": "2020-01-06"}}, []
        self.forbidden, self.failure = set(), None
        self._server = Server(Request.application(self._answer))
        self.settings = {
            "DAYONE_BAMBOOHR_URL": self._server.url,
            "DAYONE_BAMBOOHR_API_KEY": "key",
            "DAYONE_BAMBOOHR_WEBHOOK_SECRET": SECRET,
        }

    def stop(self):
        self._server.stop()

    def create(self, record="7", **fields):
        self.records[record] = ADA | fields
        self.tell("created", record)

    def update(self, record="7", **fields):
        self.records[record] |= fields
        self.tell("updated", record)

    def delete(self, record="7"):
        del self.records[record]
        self.tell("deleted", record)

    def tell(self, what, record="7"):
        """The event, and the nudge after it."""
        response = self.post(event(what, record))
        assert response.status_code == 200, response.text
        self.rig.nudge()

    def post(self, body, secret=SECRET, stamp=None):
        stamp = str(int(time.time())) if stamp is None else stamp
        signature = hmac.digest(secret.encode(), body + stamp.encode(), "sha256").hex()
        headers = {"X-BambooHR-Timestamp": stamp, "X-BambooHR-Signature": signature}
        return self.rig.client.post("/webhooks/bamboohr", data=body, headers=headers)

    def _answer(self, request):
        assert (request.method, request.headers["Accept"]) == ("GET", "application/json")
        if self.failure or request.authorization.username != "key":
            return Response(status=self.failure or 401)
        match request.path.removeprefix("/api/v1/").split("/"):
            case ["meta", "fields"]:
                found = []
            case ["employees", "changed"]:
                found = {"employees": {key: {"id": key, "action": "Updated"} for key in self.records}}
            case ["employees", _, "tables", "employmentStatus"]:
                found = [{"date": day, "employmentStatus": status} for day, status in self.history]
            case ["employees", key] if key in self.records:
                fields = set(request.args["fields"].split(",")) - self.forbidden
                ahead = set() if request.args.get("onlyCurrent") == "false" else _DATED
                found = {field: None if field in ahead else self.records[key].get(field) for field in fields}
            case _:
                return Response(status=404)
        return reply(found)


def event(what, record="7"):
    data = {"companyId": "12345", "employeeId": record}
    return json.dumps(
        {"type": f"employee.{what}", "timestamp": "2031-03-03T15:00:00+0000", "data": data}
    ).encode()
