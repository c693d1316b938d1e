"""Accounts and groups over SCIM 2.0 (RFC 7643, RFC 7644)."""

import asyncio
import json
from collections.abc import Collection
from typing import Any
from urllib.parse import quote

from dayone.durable import EffectFailed
from dayone.integrations.http import DIRECTORY_CALLS, Api, Recent, checked_url
from dayone.onboarding.ports import DETAILS, Account, Profile
from dayone.settings import Settings

_CORE = "urn:ietf:params:scim:schemas:core:2.0"
_ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"
_PATCH = "urn:ietf:params:scim:api:messages:2.0:PatchOp"
_ATTRIBUTES_OF = {"name": ["displayName", "name"], "role": ["title"], "department": [_ENTERPRISE]}


_NO_SUCH_FILTER = {400, 500, 501}


class Client:
    details: Collection[str] = DETAILS

    def __init__(self, settings: Settings) -> None:
        token, url = settings.require("scim_token"), settings.require("scim_url")
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/scim+json"}
        self._api = Api(
            "The directory", checked_url(url, "DAYONE_SCIM_URL"), headers, at_once=DIRECTORY_CALLS
        )
        self._groups = Recent(self._group_to_join)
        self._making: dict[str, object] = {}

    async def check(self) -> str:
        for path, attribute in (("/Users", "userName"), ("/Groups", "displayName")):
            if await self._search(path, attribute, "dayone-doctor", "id", unless={403}) is None:
                raise EffectFailed(f"The token lacks the permission to read {path}")
        by_ours = await self._search("/Users", "externalId", "dayone:", "id", unless=_NO_SUCH_FILTER)
        return "Answers searches" + (
            ", though not by externalId, so logins are used" if by_ours is None else ""
        )

    async def find(self, external_id: str, known: Account | None = None) -> Account | None:
        if known and known.id:
            response = await self._api.call("GET", f"/Users/{quote(known.id, safe='')}", accept={404})
            user = response.json() if response.is_success else None
            if user and _account(user).is_ours([user.get("externalId") or ""], external_id, known):
                return _account(user)
        users = await self._search(
            "/Users", "externalId", external_id, "userName,active", unless=_NO_SUCH_FILTER
        )
        # Some servers refuse that filter, and some find nothing by it. One that is down fails this one too.
        if users is None or (known and not _carrying(users, external_id)):
            users = await self._holders(known.login if known else external_id)
        return _carrying(users, external_id)

    async def create(self, login: str, profile: Profile) -> Account | None:
        """Some servers answer a taken login by overwriting its holder, so none is sent unseen."""
        while self._making.setdefault(login, us := object()) is not us:  # noqa: ASYNC110 - loops differ
            await asyncio.sleep(0.02)  # A namesake is being given it just now.
        try:
            holders = await self._holders(login)
            return _carrying(holders, profile.external_id) if holders else await self._post(login, profile)
        finally:
            del self._making[login]

    async def _holders(self, login: str) -> list[dict[str, Any]]:
        users = await self._search("/Users", "userName", login, "externalId,active") or []
        found = [user for user in users if user.get("userName", "").casefold() == login.casefold()]
        if users and not found:
            cause = (
                "The directory ignores the filter on userName, so Dayone cannot tell whether a login is free"
            )
            raise EffectFailed(cause, permanent=True)
        return found

    async def _post(self, login: str, profile: Profile) -> Account | None:
        user = {
            "schemas": [f"{_CORE}:User", *([_ENTERPRISE] if profile.department else [])],
            "userName": login,
            "active": False,
            "emails": [{"value": login, "type": "work", "primary": True}],
            **_attributes(profile),
        }
        response = await self._api.call("POST", "/Users", json=user, accept={409})
        return Account(response.json()["id"], response.json()["userName"]) if response.is_success else None

    async def update(self, account: Account, profile: Profile, only: Collection[str] = ()) -> None:
        value = {"title": "", _ENTERPRISE: {"department": ""}} | _attributes(profile)
        if only:
            value = {attribute: value[attribute] for field in only for attribute in _ATTRIBUTES_OF[field]}
        await self._patch("/Users", account.id, {"op": "replace", "value": value})

    async def set_active(self, account: Account, active: bool) -> None:
        await self._patch("/Users", account.id, {"op": "replace", "path": "active", "value": active})

    async def leave(self, account: Account, group: str) -> None:
        # RFC 7644 makes removing someone who is not a member a success.
        if group_id := await self._group(group):
            await self._patch(
                "/Groups", group_id, {"op": "remove", "path": f"members[value eq {json.dumps(account.id)}]"}
            )

    async def join(self, account: Account, group: str) -> None:
        member = {"op": "add", "path": "members", "value": [{"value": account.id}]}
        await self._groups.use(group, lambda group_id: self._patch("/Groups", group_id, member))

    async def _group_to_join(self, name: str) -> str:
        return await self._group(name) or await self._make_group(name)

    async def _group(self, name: str) -> str | None:
        """The oldest group of this name: SCIM lets two have the same one."""
        found = await self._search("/Groups", "displayName", name, "meta") or []
        found = [group for group in found if group.get("displayName", "").casefold() == name.casefold()]
        oldest = min(
            found, key=lambda group: (group.get("meta", {}).get("created", ""), group["id"]), default={}
        )
        return oldest.get("id")

    async def _make_group(self, name: str) -> str:
        group = {"schemas": [f"{_CORE}:Group"], "displayName": name}
        response = await self._api.call("POST", "/Groups", json=group, accept={409})
        made = response.json()["id"] if response.is_success else None
        # Two hires may make the group at once. Both then use the older, and the younger is removed.
        oldest = await self._group(name) or made
        if made and made != oldest:
            await self._api.call("DELETE", f"/Groups/{quote(made, safe='')}", accept={404})
        return str(oldest)

    async def _search(
        self, path: str, attribute: str, value: str, also: str, unless: Collection[int] = ()
    ) -> list[dict[str, Any]] | None:
        """`None` for a status in `unless`. Callers check the attribute again: some servers ignore filters."""
        query = {"filter": f"{attribute} eq {json.dumps(value)}", "attributes": f"{attribute},{also}"}
        response = await self._api.call("GET", path, params=query, accept=unless)
        return list(response.json().get("Resources") or []) if response.is_success else None

    async def _patch(self, path: str, resource_id: str, *operations: dict[str, Any]) -> None:
        body = {"schemas": [_PATCH], "Operations": operations}
        await self._api.call("PATCH", f"{path}/{quote(resource_id, safe='')}", json=body)


def _account(user: dict[str, Any]) -> Account:
    return Account(user["id"], user["userName"], user.get("active") is True)


def _carrying(users: list[dict[str, Any]], external_id: str) -> Account | None:
    return next((_account(user) for user in users if user.get("externalId") == external_id), None)


def _attributes(profile: Profile) -> dict[str, Any]:
    given = profile.given_name or profile.family_name  # Some servers demand both.
    name = {"formatted": profile.name, "givenName": given, "familyName": profile.family_name}
    attributes = {
        "externalId": profile.external_id,
        "displayName": profile.name,
        "name": {key: value for key, value in name.items() if value},
        "title": profile.title,
        _ENTERPRISE: profile.department and {"department": profile.department},
    }
    return {key: value for key, value in attributes.items() if value is not None}
