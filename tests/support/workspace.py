"""A loopback stand-in for the Admin SDK Directory API, and for the credentials that call it."""

import json
import re
import threading

from werkzeug import Response

from dayone.local.serving import Server
from tests.support.replies import in_turn

ROOT = "/admin/directory/v1"
GROUPS = ["everyone", "engineering", "firmware", "design", "sales"]


def reply(body, status=200):
    return Response(json.dumps(body, indent=2), status, mimetype="application/json")


def error(status, reason, message):
    errors = [{"message": message, "domain": "global", "reason": reason}]
    return reply({"error": {"code": status, "message": message, "errors": errors}}, status)


def not_found(key):
    return error(404, "notFound", f"Resource Not Found: {key}")


class Credentials:
    def __init__(self):
        self.token, self.scopes, self.refreshed_in = None, [], []

    def default(self, scopes):
        """Takes the place of `google.auth.default`."""
        self.scopes = [scope.rpartition("/admin.directory.")[2] for scope in scopes]
        return self, "a-project"

    @property
    def valid(self):
        return self.token is not None

    def refresh(self, _request):
        self.refreshed_in.append(threading.current_thread())
        self.token = f"token-{len(self.refreshed_in)}"


class Workspace:
    """`refuse` may answer a request before it is carried out, and `lose` may replace the answer after."""

    def __init__(self):
        self.credentials = Credentials()
        self.users, self.passwords, self.signed_out = [], {}, []
        self.members = {f"{name}@nordlys.example": set() for name in GROUPS}
        self.search_lags = self.ignores_suspended_on_insert = False
        self.refuse = self.lose = lambda request: None
        self._server = Server(in_turn(self._answer))
        self.environ = {
            "DAYONE_WORKSPACE_CUSTOMER": "C01nordlys",
            "DAYONE_WORKSPACE_URL": self._server.url + ROOT,
        }

    def stop(self):
        self._server.stop()

    def add(self, login, **fields):
        self.users.append({"id": str(1000 + len(self.users)), "primaryEmail": login, **fields})
        return self.users[-1]

    def groups(self, user):
        return {
            group.removesuffix("@nordlys.example") for group, ids in self.members.items() if user["id"] in ids
        }

    def _user(self, key):
        return next(
            (u for u in self.users if key in {u["id"], u["primaryEmail"], *u.get("aliases", [])}), None
        )

    def _answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.credentials.token}":
            return error(401, "authError", "Invalid Credentials")
        return self.refuse(request) or self._carry_out(request)

    def _carry_out(self, request):
        body = request.get_json(silent=True) or {}
        match request.method, request.path.removeprefix(f"{ROOT}/").split("/"):
            case "GET", ["users" | "groups" as what] if "query" not in request.args:
                scope, act = "user" if what == "users" else "group.readonly", lambda: reply({})
            case "GET", ["users"]:
                scope, act = "user", lambda: self._search(request.args)
            case "POST", ["users"]:
                scope, act = "user", lambda: self._insert(body)
            case "GET" | "PUT", ["users", key]:
                scope, act = "user", lambda: self._update(key, body)
            case "POST", ["users", key, "signOut"]:
                scope, act = "user.security", lambda: self.signed_out.append(key) or Response(status=204)
            case "GET", ["groups", key]:
                found = reply({"email": key}) if key in self.members else not_found("groupKey")
                scope, act = "group.readonly", lambda: found
            case "POST", ["groups", key, "members"]:
                scope, act = "group.member", lambda: self._join(key, body["email"])
            case "DELETE", ["groups", key, "members", member]:
                scope, act = "group.member", lambda: self._leave(key, member)
            case _:
                return Response(status=405)
        if scope not in self.credentials.scopes:
            return error(403, "insufficientPermissions", "Insufficient Permission")
        response = act()
        return self.lose(request) or response

    def _search(self, args):
        query = re.fullmatch(r"externalId='((?:[^'\\]|\\.)*)'", args["query"])
        if not query or args["customer"] != self.environ["DAYONE_WORKSPACE_CUSTOMER"]:
            return error(400, "invalid", "Invalid Input")
        value = re.sub(r"\\(.)", r"\1", query[1]).lower()
        users = [u for u in self.users if value in {one["value"].lower() for one in u.get("externalIds", [])}]
        return reply({"users": users} if users and not self.search_lags else {})

    def _insert(self, body):
        login = body.pop("primaryEmail")
        if self._user(login) or login in self.members:
            return error(409, "duplicate", "Entity already exists.")
        if not (_is_name(body["name"]) and 8 <= len(body.get("password", "")) <= 100):
            return error(400, "invalid", "Invalid Input")
        body["suspended"] = body.get("suspended", False) and not self.ignores_suspended_on_insert
        return self._update(self.add(login)["id"], body)

    def _update(self, key, body):
        if not (user := self._user(key)):
            return not_found("userKey")
        if "name" in body and not _is_name(body["name"]):
            return error(400, "invalid", "Invalid Input")
        if "password" in body:
            self.passwords.setdefault(user["id"], []).append(body.pop("password"))
        user.update(body)
        return reply(user)

    def _join(self, group, login):
        if group not in self.members:
            return not_found("groupKey")
        if not (user := self._user(login)):
            return not_found(login)
        if user["id"] in self.members[group]:
            return error(409, "duplicate", "Member already exists.")
        self.members[group].add(user["id"])
        return reply({"id": user["id"], "email": login})

    def _leave(self, group, member):
        if member not in self.members.get(group, ()):
            return not_found("memberKey" if group in self.members else "groupKey")
        self.members[group].remove(member)
        return Response(status=204)


def _is_name(name):
    return all(0 < len(name.get(part) or "") <= 60 for part in ("givenName", "familyName"))
