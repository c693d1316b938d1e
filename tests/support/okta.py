"""A loopback stand-in for an Okta org. docs/not-run-live.md says which of its ways are unconfirmed."""

import base64
import copy
import hashlib
import json
import re
import secrets
import time
from functools import cache
from urllib.parse import urlencode

from joserfc import jwk, jws, jwt
from joserfc.errors import JoseError
from werkzeug import Response

from dayone.local.serving import Server
from tests.support.replies import in_turn, reply

SCOPES = {f"okta.{what}.{how}" for what in ("users", "groups") for how in ("read", "manage")}
LONGEST = {"firstName": 50, "lastName": 50, "login": 100, "city": 128, "countryCode": 2}
# Each operation's statuses before, and its status after.
LIFECYCLE = {
    "activate": ({"STAGED", "DEPROVISIONED"}, "ACTIVE"),
    "suspend": ({"ACTIVE"}, "SUSPENDED"),
    "unsuspend": ({"SUSPENDED"}, "ACTIVE"),
    "unlock": ({"LOCKED_OUT"}, "ACTIVE"),
    "expire_password": ({"ACTIVE"}, "PASSWORD_EXPIRED"),
}
_TERM = r'profile\.(\w+) eq ("(?:[^"\\]|\\.)*")'


@cache
def app_key():
    return jwk.RSAKey.generate_key(2048, {"kid": "key-1"})


def error(status, code, *causes, headers=None):
    said = [{"errorSummary": cause} for cause in causes]
    return reply({"errorCode": code, "errorSummary": "Refused", "errorCauses": said}, status, headers)


def _refusal(code, headers=None):
    return reply({"error": code, "error_description": f"It is {code}."}, 400, headers)


class Okta:
    """`refuse` may answer a request before it is carried out, and `lose` may replace the answer after."""

    def __init__(self):
        self.users, self.groups, self.passwords, self.signed_out, self.mailed = [], [], {}, [], []
        self.key, self.keys, self.scopes, self.wants_dpop = app_key(), 1, set(SCOPES), True
        self.tokens, self.activation_reads, self.password_activates = {}, 0, True
        self.stale = None  # While the search lags, the users as it has them.
        self.refuse = self.lose = lambda request: None
        self._seen, self._left = set(), 0
        self._server = Server(in_turn(self._answer))
        self.stop = self._server.stop
        self.environ = {
            "DAYONE_OKTA_URL": self._server.url,
            "DAYONE_OKTA_CLIENT_ID": "0oa1",
            "DAYONE_OKTA_PRIVATE_KEY": json.dumps(self.key.as_dict(private=True)),
        }
        self.add_group("Everyone", "BUILT_IN")
        self.add_group("engineering", "APP_GROUP")
        for name in ("Engineering", "firmware", "design", "sales"):
            self.add_group(name)
        self.admin = self.add("ACTIVE", login="admin@nordlys.example")

    def add(self, status, **profile):
        self.users.append({"id": f"00u{secrets.token_hex(8)}", "status": status, "profile": profile})
        return self.users[-1]

    def add_group(self, name, kind="OKTA_GROUP"):
        group = {"id": f"00g{len(self.groups)}", "type": kind, "profile": {"name": name}}
        self.groups.append(group | {"members": [], "by_rule": []})
        return self.groups[-1]

    def user(self, key):
        return next((u for u in self.users if key.lower() in {u["id"], u["profile"]["login"].lower()}), None)

    def groups_of(self, user):
        return [
            g for g in self.groups if g["type"] == "BUILT_IN" or user["id"] in g["members"] + g["by_rule"]
        ]

    def _answer(self, request):
        if request.path == "/oauth2/v1/token":
            return self._token(request)
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        digest = base64.urlsafe_b64encode(hashlib.sha256(token.encode()).digest()).decode().rstrip("=")
        holder = self._prover(request, ath=digest) if scheme == "DPoP" else "anyone"
        if not holder or self.tokens.get(token) != holder:
            return Response(status=401)
        if refusal := self.refuse(request):
            return refusal
        response = self._route(request, request.method, *request.path.split("/")[3:])
        return self.lose(request) or response

    def _is_fresh(self, claims):
        is_fresh = claims["jti"] not in self._seen
        self._seen.add(claims["jti"])
        return is_fresh

    def _prover(self, request, **wanted):
        proof = request.headers["DPoP"]
        header = jws.extract_compact(proof.encode()).headers()
        claims = jwt.decode(proof, key := jwk.import_key(header["jwk"])).claims
        wanted |= {"htm": request.method, "htu": self._server.url + request.path}
        is_sound = (
            header["typ"] == "dpop+jwt" and not key.is_private and abs(claims["iat"] - time.time()) < 60
        )
        return is_sound and wanted.items() <= claims.items() and self._is_fresh(claims) and key.thumbprint()

    def _token(self, request):
        try:
            signed = jwt.decode(request.form["client_assertion"], self.key)
        except JoseError:
            return _refusal("invalid_client")
        if not (
            {"iss": "0oa1", "sub": "0oa1", "aud": request.url}.items() <= signed.claims.items()
            and 0 < signed.claims["exp"] - time.time() <= 3600
            and signed.header.get("kid") in {self.key.kid, None if self.keys == 1 else self.key.kid}
            and self._is_fresh(signed.claims)
        ):
            return _refusal("invalid_client")
        holder = "anyone"
        if self.wants_dpop and "DPoP" not in request.headers:
            return _refusal("invalid_dpop_proof")
        if self.wants_dpop and not (holder := self._prover(request, nonce="today")):
            return _refusal("use_dpop_nonce", {"DPoP-Nonce": "today"})
        if not (granted := self.scopes & set(request.form["scope"].split())):
            return _refusal("consent_required")
        self.tokens[token := secrets.token_hex()] = holder
        kind = "DPoP" if self.wants_dpop else "Bearer"
        return reply(
            {"access_token": token, "token_type": kind, "expires_in": 3600, "scope": " ".join(granted)}
        )

    def _route(self, request, method, *path):
        match method, *path:
            case "GET", "users":
                return self._list(request, self.users if self.stale is None else self.stale)
            case "GET", "groups":
                return self._list(request, self.groups)
            case "POST", "users":
                return self._create(request)
            case _, "groups", group_id, "users", user_id:
                return self._regroup(method, next(g for g in self.groups if g["id"] == group_id), user_id)
            case _, "users", key, *rest if user := self.user(key):
                return self._of_user(request, user, method, *rest)
        return error(404, "E0000007")

    def _of_user(self, request, user, *call):
        if call == ("GET",):
            if user.get("transitioningToStatus"):
                self._left -= 1
                if self._left < 0:
                    self._activate(user)
            return reply(user)
        if call == ("GET", "groups"):
            return self._list(request, self.groups_of(user))
        if user.get("transitioningToStatus"):
            return error(409, "E0000112")
        if call == ("POST",):
            return self._update(user, request.json)
        if call == ("DELETE", "sessions"):
            self.signed_out += [user["id"]] * (request.args.get("oauthTokens") == "true")
            return Response(status=204)
        before, after = LIFECYCLE[call[2]]
        if user["status"] not in before:
            return error(400, "E0000001", f"Cannot {call[2]} a user in this status")
        if call[2] != "activate":
            user["status"] = after
            return reply({})
        self.mailed += [user["id"]] * (request.args.get("sendEmail") != "false")
        if user["status"] == "DEPROVISIONED":
            self.passwords.pop(user["id"], None)
        user["transitioningToStatus"], self._left = after, self.activation_reads
        return reply({"activationUrl": "https://okta.example/welcome/one-time"})

    def _activate(self, user):
        del user["transitioningToStatus"]
        user["status"] = "ACTIVE" if user["id"] in self.passwords else "PROVISIONED"

    def _list(self, request, items):
        """One to a page."""
        if search := request.args.get("search"):
            if not re.fullmatch(f"{_TERM}( or {_TERM})*", search):
                return error(400, "E0000031")
            terms = [(field, json.loads(value).lower()) for field, value in re.findall(_TERM, search)]
            items = [one for one in items if any(one["profile"].get(f, "").lower() == v for f, v in terms)]
        at = int(request.args.get("after", 0))
        links = [("Link", f'<{request.url}>; rel="self"')]
        if items[at + 1 :]:
            query = urlencode(request.args.to_dict() | {"after": at + 1})
            links.append(("Link", f'<{request.base_url}?{query}>; rel="next"'))
        return reply(items[at : at + 1], headers=links)

    def _invalid(self, profile):
        causes = [
            f"{f}: The field cannot be left blank" for f in ("firstName", "lastName") if not profile.get(f)
        ]
        causes += [
            f"{f}: The field is too long" for f, most in LONGEST.items() if len(profile.get(f, "")) > most
        ]
        causes += [f"{f}: The field must not contain HTML tags" for f, v in profile.items() if "<" in v]
        return causes and error(400, "E0000001", *causes)

    def _create(self, request):
        profile = request.json["profile"]
        if self.user(profile["login"]):
            return error(400, "E0000001", "login: An object with this field already exists")
        if refusal := self._invalid(profile):
            return refusal
        user = self.add("STAGED" if request.args.get("activate") == "false" else "ACTIVE", **profile)
        return self._update(user, request.json)

    def _update(self, user, body):
        if user["status"] == "DEPROVISIONED":
            return error(404, "E0000007")
        profile = {f: v for f, v in (user["profile"] | body.get("profile", {})).items() if v is not None}
        if refusal := self._invalid(profile):
            return refusal
        if "credentials" in body:
            if user["status"] in {"SUSPENDED", "LOCKED_OUT"}:
                return error(403, "E0000038")
            self.passwords[user["id"]] = body["credentials"]["password"]["value"]
            if user["status"] != "STAGED" and self.password_activates:
                user["status"] = "ACTIVE"
        user["profile"] = profile
        return reply(user)

    def _regroup(self, method, group, user_id):
        if group["type"] != "OKTA_GROUP":
            return error(403, "E0000006")
        group["members"] = [one for one in group["members"] if one != user_id] + [user_id] * (method == "PUT")
        return Response(status=204)

    def lag(self, lags):
        self.stale = (self.stale or copy.deepcopy(self.users)) if lags else None
