"""A stand-in for Microsoft's token endpoint and Graph, with their quirks. Mail goes to the rig's mailbox."""

import base64
import binascii
import json
import re
import uuid
from email.message import EmailMessage
from urllib.parse import urlencode

from werkzeug import Response

from dayone.local.mailbox import parse
from dayone.local.serving import Server
from tests.support import replies

TENANT, CLIENT, SECRET = "the-tenant", "the-client", "s3cret~value"
DOMAIN, CUSTOM, OURS = "nordlys.example", "onPremisesExtensionAttributes", "extensionAttribute15"
ROLES = ("User.ReadWrite.All", "User-PasswordProfile.ReadWrite.All", "User.RevokeSessions.All")
ROLES += ("GroupMember.ReadWrite.All",)
_LONGEST = {"displayName": 256, "givenName": 64, "surname": 64, "jobTitle": 128, "department": 64}
_LONGEST |= {"officeLocation": 128, "mailNickname": 64, "employeeId": 16, "usageLocation": 2}
_TEXT = r"'((?:[^']|'')*)'"
_CLAUSE = rf"(?:([\w/]+) eq {_TEXT}|(proxyAddresses)/any\(p:p eq {_TEXT}\))"


def reply(body=None, status=200):
    return Response(status=204) if body is None else replies.reply(body, status)


def error(status, code="Request_BadRequest", message="No.", **more):
    response = reply({"error": {"code": code, "message": message, **more}}, status)
    if status == 429:
        response.headers["Retry-After"] = "120"
    return response


def _missing():
    return error(404, "Request_ResourceNotFound", "Resource does not exist.")


def _denied():
    return error(403, "Authorization_RequestDenied", "Insufficient privileges to complete the operation.")


def _conflict(name):
    message = f"Another object with the same value for property {name} already exists."
    return error(400, message=message, details=[{"code": "ObjectConflict", "target": name}])


class Microsoft:
    """`refuse` may answer a Graph request first, and `lose` may replace the reply once it is carried out.

    A user made while `lags` is unseen until that ends. One made with `unseen_for` for that many requests.
    """

    def __init__(self, mailbox):
        self.users, self.groups, self.tokens, self.requests = [], [], {}, []
        self.roles, self.secret_has_expired = set(ROLES), False
        self.mailboxes = {f"welcome@{DOMAIN}": True}  # And whether Exchange lets the app send from it.
        self.domains, self.contacts = {DOMAIN: "managed"}, set()
        self.signed_out, self.sent_items, self.refused = set(), [], set()
        self.lags, self.unseen_for, self._late, self._unseen = False, 0, set(), {}
        self.refuse = self.lose = lambda request: None
        for name in ("everyone", "engineering", "design", "sales"):
            self.add_group(name)
        self._mailbox, self._server = mailbox, Server(replies.in_turn(self._answer))
        self.url, self.stop = self._server.url, self._server.stop
        settings = {"TENANT_ID": TENANT, "CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET}
        settings |= {"LOGIN_URL": self.url, "GRAPH_URL": self.url}
        self.environ = {f"DAYONE_MICROSOFT_{name}": value for name, value in settings.items()}

    def add(self, login, **fields):
        self.users.append(
            {"id": str(uuid.uuid4()), "userPrincipalName": login, "accountEnabled": True} | fields
        )
        return self.users[-1]

    def add_group(self, name, **fields):
        self.groups.append({"id": str(uuid.uuid4()), "displayName": name, "members": set()} | fields)
        return self.groups[-1]

    def user(self, key):
        keys = ("id", "userPrincipalName")
        return next((one for one in self.users if key.lower() in {one[k].lower() for k in keys}), None)

    def group(self, name):
        return next(one for one in self.groups if one["displayName"] == name)

    def groups_of(self, user):
        return {group["displayName"] for group in self.groups if user["id"] in group["members"]}

    def _answer(self, request):
        request.get_data()
        if request.path.endswith("/oauth2/v2.0/token"):
            return self._token(request)
        roles = self.tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if roles is None:
            return error(401, "InvalidAuthenticationToken")
        self.requests.append((request.method, request.path, request.get_json(silent=True)))
        self._unseen = {key: left - 1 for key, left in self._unseen.items() if left}
        if refusal := self.refuse(request):
            return refusal
        response = self._route(request, roles, *request.path.removeprefix("/v1.0/").split("/"))
        return self.lose(request) or response

    def _token(self, request):
        form = request.form
        assert (form["grant_type"], form["scope"]) == ("client_credentials", f"{self.url}/.default")
        faults = {90002: not request.path.startswith(f"/{TENANT}/"), 700016: form["client_id"] != CLIENT}
        faults |= {7000215: form["client_secret"] != SECRET, 7000222: self.secret_has_expired}
        for number in (number for number, is_so in faults.items() if is_so):
            refusal = {"error": "invalid_client", "error_description": str(form), "error_codes": [number]}
            return reply(refusal, 401 if number > 10**6 else 400)
        claims = {"uti": str(uuid.uuid4())} | ({"roles": sorted(self.roles)} if self.roles else {})
        token = f"e30.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.signed"
        self.tokens[token] = set(self.roles)
        return reply({"token_type": "Bearer", "expires_in": 3599, "access_token": token})

    def _route(self, request, roles, kind, key=None, *rest):
        if rest == ("sendMail",):
            return self._send(request, key)
        if ROLES[0 if kind == "users" else 3] not in roles:
            return _denied()
        if key is None and request.method == "POST":
            return self._create(request.json)
        if key is None:
            return self._list(request, list(filter(self._is_seen, getattr(self, kind))))
        if kind == "groups":
            return self._members(request, next(one for one in self.groups if one["id"] == key), rest)
        user = self.user(key)
        return self._on_user(request, roles, user, "/".join(rest)) if self._is_seen(user) else _missing()

    def _is_seen(self, one):
        return one and one["id"] not in self._unseen and not (self.lags and one["id"] in self._late)

    def _list(self, request, things):
        """The first page is empty, and each later one has a single entry."""
        if wanted := request.args.get("$filter"):
            is_advanced = request.headers.get("ConsistencyLevel") == "eventual" and "$count" in request.args
            if not re.fullmatch(rf"{_CLAUSE}( or {_CLAUSE})*", wanted):
                return error(400, "BadRequest", "Invalid filter clause.")
            if not is_advanced and (wanted.startswith(CUSTOM) or request.path.endswith("/members")):
                return error(400, "Request_UnsupportedQuery")
            clauses = [(a or c, (b or d).replace("''", "'")) for a, b, c, d in re.findall(_CLAUSE, wanted)]
            things = [one for one in things if any(_has(one, *clause) for clause in clauses)]
        page = int(request.args.get("$skiptoken", 0))
        body = {"value": [_selected(request, one) for one in things[max(page - 1, 0) : page]]}
        if page < len(things):
            query = urlencode(request.args.to_dict() | {"$skiptoken": page + 1})
            body["@odata.nextLink"] = f"{self.url}{request.path}?{query}"
        return reply(body)

    def _create(self, new):
        assert {"accountEnabled", "displayName", "mailNickname", "passwordProfile"} <= set(new)
        login = new["userPrincipalName"]
        if (domain := self.domains.get(login.partition("@")[2])) is None:
            return error(400, message="The domain portion is invalid. Use one of the verified domain names.")
        if domain == "federated":
            return error(400, message="SourceAnchor is a required property for creation of a federated user.")
        if self.user(login) or login in self.contacts:
            return _conflict("userPrincipalName" if self.user(login) else "proxyAddresses")
        if refusal := _invalid(new):
            return refusal
        made = self.add(login, **new)
        self._unseen[made["id"]] = self.unseen_for
        self._late |= {made["id"]} if self.lags else set()
        return reply({"id": made["id"], "userPrincipalName": login}, 201)

    def _on_user(self, request, roles, user, part):
        match request.method, part:
            case "GET", "":
                return reply(_selected(request, user))
            case "PATCH", "" if "passwordProfile" not in request.json or ROLES[1] in roles:
                return _invalid(request.json) or reply(user.update(request.json))
            case "POST", "revokeSignInSessions" if ROLES[2] in roles:
                self.signed_out.add(user["id"])
                return reply({"value": True})
            case "PUT", "manager/$ref":
                manager = self.user(request.json["@odata.id"].rpartition("/")[2])
                return reply(user.update(manager=manager["userPrincipalName"]))
            case "DELETE", "manager/$ref":
                return reply() if user.pop("manager", None) else _missing()
        return _denied()

    def _members(self, request, group, rest):
        members = group["members"]
        if request.method == "GET":
            return self._list(request, [one for one in self.users if one["id"] in members])
        assert rest[-1] == "$ref", "Graph would delete the user"
        types = group.get("groupTypes", [])
        is_of_exchange = group.get("mailEnabled") and "Unified" not in types
        if is_of_exchange or "DynamicMembership" in types or group.get("onPremisesSyncEnabled"):
            return error(
                400, message="Unable to update objects that have originated within an external service."
            )
        if request.method == "DELETE":
            return reply(members.remove(rest[1])) if rest[1] in members else _missing()
        key = request.json["@odata.id"].rpartition("/")[2]
        if key in members:
            return error(400, message="One or more added object references already exist: 'members'.")
        return reply(members.add(key)) if self._is_seen(self.user(key)) else _missing()

    def _send(self, request, sender):
        if not self.mailboxes.get(sender):
            return (
                error(403, "ErrorAccessDenied")
                if sender in self.mailboxes
                else error(404, "ErrorInvalidUser")
            )
        if len(request.data) > 4 * 2**20:
            return error(413, "RequestEntityTooLarge")
        try:
            raw = (
                _as_mime(request.json["message"])
                if request.is_json
                else base64.b64decode(request.data, validate=True)
            )
        except binascii.Error:
            return error(400, "ErrorMimeContentInvalidBase64String")
        if parse(raw)["To"] in self.refused:
            return error(400, "ErrorInvalidRecipients")
        if not request.is_json or request.json.get("saveToSentItems", True):
            self.sent_items.append(raw)
        self._mailbox._keep(raw)
        self._mailbox.times.append(self._mailbox.clock())
        return Response(status=202)


def _has(thing, name, value):
    for part in name.split("/"):
        thing = (thing or {}).get(part)
    return value.lower() in [one.lower() for one in (thing if isinstance(thing, list) else [thing or ""])]


def _selected(request, thing):
    return {name: thing.get(name) for name in request.args.get("$select", "id,userPrincipalName").split(",")}


def _invalid(fields):
    for name, longest in _LONGEST.items():
        value = fields.get(name, "ok")
        is_emptied = value is None and name in {"usageLocation", "displayName"}
        if is_emptied or (value is not None and not 0 < len(value.encode("utf-16-le")) <= longest * 2):
            return error(400, message=f"Invalid value specified for property '{name}' of resource 'User'.")
    password = fields.get("passwordProfile", {}).get("password", "Fine-123")
    if sum(bool(re.search(kind, password)) for kind in ("[a-z]", "[A-Z]", r"\d", r"[\W_]")) < 3:
        return error(
            400, message="The specified password does not comply with password complexity requirements."
        )
    return None


def _as_mime(message):
    """Exchange writes the plain part itself."""
    mail, html = EmailMessage(), message["body"]["content"]
    mail["Subject"], mail["Message-ID"] = message["subject"], message["internetMessageId"]
    for header, name in (("To", "toRecipients"), ("Reply-To", "replyTo")):
        mail[header] = message[name][0]["emailAddress"]["address"]
    mail.set_content(re.sub("<[^>]*>", "", html))
    mail.add_alternative(html, "html")
    return mail.as_bytes()
