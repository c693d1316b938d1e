"""Microsoft Graph, as the company's app registration. The directory and mail share it."""

import base64
import json
from collections.abc import Container
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from dayone.durable import EffectFailed, Json
from dayone.integrations.http import Api, Tokens, body_of, checked_url
from dayone.settings import Settings

if TYPE_CHECKING:
    import httpx

_NO_TENANT = "Microsoft knows no such tenant. Set DAYONE_MICROSOFT_TENANT_ID to the Directory (tenant) ID"
_NO_TOKEN = {
    90002: _NO_TENANT,
    900023: _NO_TENANT,
    700016: "The Microsoft tenant has no such app. Check DAYONE_MICROSOFT_CLIENT_ID and the tenant",
    7000112: "Dayone's app is disabled in Entra ID. Enable it under Enterprise applications",
    7000215: "Microsoft refuses DAYONE_MICROSOFT_CLIENT_SECRET. It must be the secret's value, not its ID",
    7000222: "DAYONE_MICROSOFT_CLIENT_SECRET has expired. Make a new secret in the app registration",
}


class Graph:
    """`name` is how the service is called in a cause."""

    def __init__(self, name: str, settings: Settings, *, at_once: int) -> None:
        root = checked_url(settings.microsoft_graph_url, "DAYONE_MICROSOFT_GRAPH_URL")
        login = checked_url(settings.microsoft_login_url, "DAYONE_MICROSOFT_LOGIN_URL")
        tenant = quote(settings.require("microsoft_tenant_id"), safe="")
        grant = {
            "grant_type": "client_credentials",
            "client_id": settings.require("microsoft_client_id"),
            "client_secret": settings.require("microsoft_client_secret"),
            "scope": f"{root}/.default",
        }
        sign_in = Api("Microsoft's sign-in", f"{login}/{tenant}", explain=_no_token)

        async def fetch() -> Json:
            return dict((await sign_in.call("POST", "/oauth2/v2.0/token", data=grant)).json())

        self.url, self._name, self._tokens = f"{root}/v1.0", name, Tokens(fetch)
        self._api = Api(name, self.url, tokens=self._tokens, at_once=at_once)

    async def ask(self, method: str, path: str, **options: Any) -> "httpx.Response":
        """Graph's reply, whatever its status: the same one can mean many things."""
        response = await self._api.call(method, path, accept=range(600), **options)
        if response.status_code == 403:  # A permission that IT has just granted is only in a new token.
            await self._tokens.get(refused=await self._tokens.get())
            response = await self._api.call(method, path, accept=range(600), **options)
        return response

    async def call(
        self, method: str, path: str, *, accept: Container[int] = (), **options: Any
    ) -> "httpx.Response":
        response = await self.ask(method, path, **options)
        if response.is_success or response.status_code in accept:
            return response
        raise self.failure(response)

    def failure(self, response: "httpx.Response", *, is_secret: bool = False) -> EffectFailed:
        """If the request `is_secret`, the reply's own words are left out, since they may quote it."""
        plain, error = self._api.failure(response), error_of(response)
        about = [one.get("target") for one in error.get("details") or []]
        said = " ".join(filter(None, [error.get("code"), *(about if is_secret else [error.get("message")])]))
        if response.status_code == 403:
            said = f"Dayone's app lacks a permission, which `dayone doctor` names. {said}"
        cause = f"{self._name} answered {response.status_code}" + (f": {said}" if said else "")
        return EffectFailed(cause, permanent=plain.permanent, retry_after=plain.retry_after)

    async def search(self, path: str, query: Json, headers: Json | None = None) -> list[Json]:
        """Every page. One can be empty, and still not the last."""
        page = (await self.call("GET", path, params=query, headers=headers or {})).json()
        found = list(page["value"])
        while link := page.get("@odata.nextLink"):
            if not link.startswith(f"{self.url}/"):
                raise EffectFailed(f"{self._name} gave a next page outside DAYONE_MICROSOFT_GRAPH_URL")
            page = (await self.call("GET", link.removeprefix(self.url), headers=headers or {})).json()
            found += page["value"]
        return found

    async def roles(self) -> set[str] | None:
        """The permissions that the token lists. Microsoft does not promise that it can be read."""
        token = await self._tokens.get()
        try:
            return set(json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "==")).get("roles", []))
        except (IndexError, ValueError):
            return None


def user_path(key: str) -> str:
    return f"/users/{quote(key, safe='')}"


def error_of(response: "httpx.Response") -> Json:
    error = body_of(response).get("error")
    return error if isinstance(error, dict) else {}


def _no_token(response: "httpx.Response") -> EffectFailed | None:
    """Only the number is kept of a refusal, whose words quote the settings."""
    if response.status_code not in {400, 401, 403, 404}:
        return None
    number = next(iter(body_of(response).get("error_codes") or []), 0)
    cause = _NO_TOKEN.get(number, "Microsoft gave Dayone no token. Check the DAYONE_MICROSOFT settings")
    return EffectFailed(cause + (f" (AADSTS{number})" if number else ""), permanent=True, mendable=True)
