"""The real SCIM server, behind a front that can have the quirks of others."""

import httpx
from werkzeug import Request, Response

from dayone.local.serving import Server
from tests.directories.kinds import Base, Seen

_ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"


class Directory(Base):
    filter_on_our_id = None  # A status, or "finds nothing".
    overwrites = False

    def __init__(self, rig, monkeypatch):
        super().__init__()
        self._rig, self._front = rig, Server(Request.application(self._answer))
        self.environ = {"DAYONE_SCIM_URL": f"{self._front.url}/v2", "DAYONE_SCIM_TOKEN": "scim-token"}

    def stop(self):
        self._front.stop()

    def _answer(self, request):
        if status := self.before(request.method):
            return Response("No.", status, {"Retry-After": "1"})
        if self.filter_on_our_id and request.args.get("filter", "").startswith("externalId"):
            if self.filter_on_our_id == "finds nothing":
                return Response('{"totalResults": 0}', mimetype="application/scim+json")
            return Response('{"scimType": "invalidFilter"}', self.filter_on_our_id)
        is_creation = (request.method, request.path) == ("POST", "/v2/Users")
        body = request.get_data()
        if is_creation and not request.json["name"].get("givenName"):
            return Response("givenName is required", 400)
        if is_creation and self.overwrites and (holder := self._named(request.json["userName"])):
            return Response(self._pass_on("PUT", f"/v2/Users/{holder['id']}", body).data, 201)
        response = self._pass_on(request.method, request.full_path, body)
        return Response("No.", 503) if self.after(is_creation=is_creation) else response

    def _pass_on(self, method, path, body):
        headers = {"Authorization": "Bearer scim-token", "Content-Type": "application/scim+json"}
        reply = httpx.request(method, self._rig.scim.url + path, content=body, headers=headers, verify=False)
        return Response(reply.content, reply.status_code, mimetype="application/scim+json")

    def _named(self, login):
        return next((one for one in self._rig.accounts() if one["userName"] == login), None)

    def users(self):
        return [
            Seen(
                one["userName"],
                one["active"],
                one["displayName"],
                *(one.get("name", {}).get(part) for part in ("givenName", "familyName")),
                one.get("title"),
                one.get(_ENTERPRISE, {}).get("department"),
                groups=self._rig.groups(one),
            )
            for one in self._rig.accounts()
        ]

    def add(self, login, name):
        user = {"userName": login, "displayName": name, "active": True}
        body = httpx.Request(
            "POST", "/", json=user | {"schemas": ["urn:ietf:params:scim:schemas:core:2.0:User"]}
        )
        assert self._pass_on("POST", "/v2/Users", body.content).status_code == 201

    def retitle(self, login, title):
        self._rig.edit_account(self._named(login), title=title)

    def delete(self, login):
        self._rig.by_hand("DELETE", f"/Users/{self._named(login)['id']}")
