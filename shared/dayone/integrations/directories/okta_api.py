"""Calls to Okta as a service app: its tokens, DPoP, paging, and what a refusal means."""

import base64
import hashlib
import json
import re
import secrets
import time
from collections.abc import Container
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from dayone.durable import EffectFailed, Json
from dayone.errors import Misconfigured
from dayone.integrations.http import Api, Tokens, body_of, checked_url
from dayone.settings import Settings

if TYPE_CHECKING:
    import httpx
    from joserfc.jwk import ECKey, RSAKey

_SCOPES = ("okta.users.read", "okta.users.manage", "okta.groups.read", "okta.groups.manage")
_TOKEN = "/oauth2/v1/token"  # noqa: S105 - a path
_AT_ONCE = 12  # The smallest plans allow 15 for the whole org.
_CURVES = {"P-256": "ES256", "P-384": "ES384", "P-521": "ES512"}


class Okta:
    def __init__(self, settings: Settings) -> None:
        self._url = checked_url(settings.require("okta_url"), "DAYONE_OKTA_URL")
        if urlsplit(self._url).path or "-admin.okta" in self._url:
            raise Misconfigured(
                "DAYONE_OKTA_URL must be like https://example.okta.com, without -admin and without a path"
            )
        self._client_id = settings.require("okta_client_id")
        self._key_text = settings.require("okta_private_key")
        self._sign_in = Api("Okta", self._url, explain=failure, at_once=_AT_ONCE)
        self._api = Api(
            "Okta", f"{self._url}/api/v1", tokens=Tokens(self._token), explain=failure, at_once=_AT_ONCE
        )
        self._proof_key: ECKey | None = None  # Made once Okta asks for DPoP.
        self._nonce: Json = {}
        self._is_bound = False

    async def call(
        self, method: str, path: str, *, accept: Container[int] = (), **options: Any
    ) -> "httpx.Response":
        headers = {"Accept": "application/json", "Content-Type": "application/json"}
        return await self._api.call(method, path, accept=accept, headers=headers, auth=self._bind, **options)

    async def every(self, path: str, **query: str) -> list[Json]:
        """Only the query is taken from a link, so the token goes to no other address."""
        found: list[Json] = []
        while True:
            response = await self.call("GET", path, params=query)
            found += response.json()
            if "next" not in response.links:
                return found
            query |= dict(parse_qsl(urlsplit(response.links["next"]["url"]).query))

    async def _token(self) -> Json:
        for _ in range(3):  # Okta may ask for a proof, and then for its nonce in the proof.
            headers = (
                {"DPoP": self._proof("POST", self._url + _TOKEN, self._nonce)} if self._proof_key else {}
            )
            response = await self._sign_in.call(
                "POST", _TOKEN, data=self._form(), headers=headers, accept={400, 401, 403}
            )
            reply = body_of(response)
            if reply.get("error") == "use_dpop_nonce":
                self._nonce = {"nonce": response.headers.get("DPoP-Nonce")}
            elif reply.get("error") == "invalid_dpop_proof":
                self._proof_key = self._proof_key or _new_proof_key()
            else:
                break
        if response.is_error and reply.get("error") != "consent_required":
            said = reply.get("error_description") or reply.get("errorSummary") or response.status_code
            remedy = (
                'Check the clock, or switch off "Require Demonstrating Proof of Possession" in the app'
                if "dpop" in reply.get("error", "")
                else "Check DAYONE_OKTA_CLIENT_ID, and that DAYONE_OKTA_PRIVATE_KEY is one of the app's keys."
                " If the app has several, give it as a JWK"
            )
            raise EffectFailed(f"Okta gave no token ({str(said)[:120]}). {remedy}", permanent=True)
        # Okta leaves out what is not granted. Such a token is not kept, so that a grant counts at once.
        if missing := [scope for scope in _SCOPES if scope not in reply.get("scope", "").split()]:
            cause = f"The Okta app lacks {', '.join(missing)}. Grant that on its tab Okta API Scopes"
            raise EffectFailed(cause, permanent=True)
        self._is_bound = reply["token_type"].lower() == "dpop"
        return reply

    def _form(self) -> dict[str, str]:
        from joserfc import jwt

        key, me = self._key, self._client_id
        header = {"alg": _CURVES.get(str(key.get("crv")), "RS256")} | ({"kid": key.kid} if key.kid else {})
        claims = {"iss": me, "sub": me, "aud": self._url + _TOKEN, "exp": int(time.time()) + 300}
        return {
            "grant_type": "client_credentials",
            "scope": " ".join(_SCOPES),
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": jwt.encode(
                header, claims | {"jti": secrets.token_hex(16)}, key, [header["alg"]]
            ),
        }

    @cached_property
    def _key(self) -> "RSAKey | ECKey":
        from joserfc import errors, jwk

        text = self._key_text
        for kind in (jwk.RSAKey, jwk.ECKey):
            try:
                key = kind.import_key(json.loads(text) if text[0] == "{" else text.replace("\\n", "\n"))
            except (ValueError, TypeError, KeyError, errors.JoseError):
                continue
            if key.is_private:
                return key
        cause = "DAYONE_OKTA_PRIVATE_KEY must be the app's private key, as a JWK or in PEM without a password"
        raise EffectFailed(cause, permanent=True)

    def _bind(self, request: "httpx.Request") -> "httpx.Request":
        """A bound token goes with a new proof each time, also when a request is repeated."""
        if self._is_bound:
            token = request.headers["Authorization"].removeprefix("Bearer ")
            digest = base64.urlsafe_b64encode(hashlib.sha256(token.encode()).digest()).rstrip(b"=").decode()
            address = str(request.url).partition("?")[0]
            request.headers["Authorization"] = f"DPoP {token}"
            request.headers["DPoP"] = self._proof(request.method, address, {"ath": digest})
        return request

    def _proof(self, method: str, address: str, more: Json) -> str:
        from joserfc import jwt

        key = self._proof_key = self._proof_key or _new_proof_key()
        claims = {"htm": method, "htu": address, "iat": int(time.time()), "jti": secrets.token_hex(16)}
        header = {"typ": "dpop+jwt", "alg": "ES256", "jwk": key.as_dict(private=False)}
        return jwt.encode(header, claims | more, key)


def _new_proof_key() -> "ECKey":
    from joserfc.jwk import ECKey

    return ECKey.generate_key("P-256")


def causes(response: "httpx.Response") -> list[str]:
    return [one.get("errorSummary", "") for one in body_of(response).get("errorCauses") or []]


def failure(response: "httpx.Response") -> EffectFailed:
    status, body = response.status_code, body_of(response)
    said = causes(response) or [body.get("errorSummary", "")]
    if status == 403 and body.get("errorCode") in {"E0000006", None}:
        what = "groups" if "/v1/groups" in response.request.url.path else "users"
        verb = "read" if response.request.method == "GET" else "change"
        return lacks_role(f"{verb} {what}")
    if b'"credentials"' in response.request.content:
        # A reply may quote the password, so only what it says of the other fields is kept.
        others = [one for one in said if re.match(r"(?!password|credentials)\w+: ", one)]
        said = others or ["Check the password policy" if status == 400 else ""]
    reset = response.headers.get("X-Rate-Limit-Reset", "")
    return EffectFailed(
        " ".join(f"Okta answered {status} {body.get('errorCode', '')}: {'; '.join(said)}".split()).strip(
            " :"
        ),
        permanent=status < 500 and status not in {408, 409, 429},
        retry_after=int(reset[:12]) - time.time() if status == 429 and reset.isdecimal() else 0,
    )


def lacks_role(to: str) -> EffectFailed:
    cause = (
        f"The Okta app lacks an admin role that may {to}. "
        "Give it Organization Administrator, or a custom role, on its tab Admin roles"
    )
    return EffectFailed(cause, permanent=True)
