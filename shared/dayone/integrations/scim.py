"""Accounts and groups over SCIM 2.0 (RFC 7643, RFC 7644)."""

import json
from collections.abc import Collection
from typing import Any
from urllib.parse import quote

from dayone.integrations.http import Api, checked_url
from dayone.onboarding.ports import Account, Profile

_CORE = "urn:ietf:params:scim:schemas:core:2.0"
_ENTERPRISE = "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User"
_PATCH = "urn:ietf:params:scim:api:messages:2.0:PatchOp"
_ATTRIBUTES_OF = {"name": ["displayName", "name"], "role": ["title"], "department": [_ENTERPRISE]}


class ScimDirectory:
    def __init__(self, url: str, token: str) -> None:
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/scim+json"}
        self._api = Api("The directory", checked_url(url, "DAYONE_SCIM_URL"), headers)

    async def find(self, external_id: str, known: Account | None = None) -> Account | None:
        if known and known.id:
            response = await self._api.call("GET", f"/Users/{quote(known.id, safe='')}", accept={404})
            user = response.json() if response.is_success else None
            if user and _account(user).is_ours([user.get("externalId") or ""], external_id, known):
                return _account(user)
        users = await self._search("/Users", "externalId", external_id, "userName,active")
        return next((_account(user) for user in users if user.get("externalId") == external_id), None)

    async def create(self, login: str, profile: Profile) -> Account | None:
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
        group_id = await self._group(group) or await self._make_group(group)
        await self._patch(
            "/Groups", group_id, {"op": "add", "path": "members", "value": [{"value": account.id}]}
        )

    async def _group(self, name: str) -> str | None:
        """The oldest group of this name: SCIM lets two have the same one."""
        found = await self._search("/Groups", "displayName", name, "meta")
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

    async def _search(self, path: str, attribute: str, value: str, also: str) -> list[dict[str, Any]]:
        """Callers check the attribute again, since a server that ignores filters returns everyone."""
        query = {"filter": f"{attribute} eq {json.dumps(value)}", "attributes": f"{attribute},{also}"}
        found: list[dict[str, Any]] = (await self._api.call("GET", path, params=query)).json().get(
            "Resources"
        ) or []
        return found

    async def _patch(self, path: str, resource_id: str, *operations: dict[str, Any]) -> None:
        body = {"schemas": [_PATCH], "Operations": operations}
        await self._api.call("PATCH", f"{path}/{quote(resource_id, safe='')}", json=body)


def _account(user: dict[str, Any]) -> Account:
    return Account(user["id"], user["userName"], user.get("active") is True)


def _attributes(profile: Profile) -> dict[str, Any]:
    name = {"formatted": profile.name, "givenName": profile.given_name, "familyName": profile.family_name}
    attributes = {
        "externalId": profile.external_id,
        "displayName": profile.name,
        "name": {key: value for key, value in name.items() if value},
        "title": profile.title,
        _ENTERPRISE: profile.department and {"department": profile.department},
    }
    return {key: value for key, value in attributes.items() if value is not None}
