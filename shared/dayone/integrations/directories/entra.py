"""Accounts and groups in Microsoft Entra ID, over Graph."""

import asyncio
import re
import secrets
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, Any

from dayone.durable import EffectFailed, Json
from dayone.integrations.http import DIRECTORY_CALLS, Recent
from dayone.integrations.microsoft import Graph, error_of, user_path
from dayone.onboarding.ports import DETAILS, Account, Profile, external_id
from dayone.settings import Settings

if TYPE_CHECKING:
    import httpx

_NAME = "Entra ID"
# Each permission, and the wider ones that include it.
_PERMISSIONS = {
    "User.ReadWrite.All": ["Directory.ReadWrite.All"],
    "User-PasswordProfile.ReadWrite.All": [],
    "User.RevokeSessions.All": ["Directory.ReadWrite.All"],
    "GroupMember.ReadWrite.All": ["Group.ReadWrite.All", "Directory.ReadWrite.All"],
}
# Our id is kept here, since `employeeId` is HR's and holds only 16 characters.
_CUSTOM, _OURS = "onPremisesExtensionAttributes", "extensionAttribute15"
_USER = {"$select": f"id,userPrincipalName,accountEnabled,{_CUSTOM}"}
_GROUP = {"$select": "id,groupTypes,mailEnabled,onPremisesSyncEnabled,isAssignableToRole"}
_COUNTED, _FROM_THE_INDEX = {"$count": "true"}, {"ConsistencyLevel": "eventual"}  # Some filters need both.
PAUSES = (0.5, 1, 2)  # A new account is "not found" until it has reached the replica that answers.


class Client:
    details: Collection[str] = (*DETAILS, "manager_email", "office")

    def __init__(self, settings: Settings) -> None:
        self._graph = Graph(_NAME, settings, at_once=DIRECTORY_CALLS)
        self._groups = Recent(self._group)

    async def check(self) -> str:
        roles = await self._graph.roles()
        missing = [
            one for one, wider in _PERMISSIONS.items() if roles is not None and not roles & {one, *wider}
        ]
        for path, needs in (("/users", "User.ReadWrite.All"), ("/groups", "GroupMember.ReadWrite.All")):
            response = await self._graph.call("GET", path, params={"$top": 1, "$select": "id"}, accept={403})
            missing += [needs] if response.is_error and needs not in missing else []
        if missing:
            raise EffectFailed(
                f"Dayone's app lacks {', '.join(missing)}."
                " Add each as an application permission of Microsoft Graph, and grant admin consent"
            )
        rights = (
            "The app has every permission" if roles else "The right to change them shows with the first hire"
        )
        return f"{_NAME} lists users and groups. {rights}"

    async def find(self, external_id: str, known: Account | None = None) -> Account | None:
        if known:
            # To miss an account that is on record would report it gone.
            ask = self._patiently if known.id and known.login else self._graph.ask
            user = self._found(await ask("GET", user_path(known.id or known.login), params=_USER))
            if user and _account(user).is_ours([_carried(user)], external_id, known):
                return _account(user)
        query = {"$filter": f"{_CUSTOM}/{_OURS} eq {_text(external_id)}", **_USER, **_COUNTED}
        for listed in await self._graph.search("/users", query, _FROM_THE_INDEX):
            # The index can be stale, and its comparison ignores case.
            if (user := await self._read(listed["id"])) and _carried(user) == external_id:
                return _account(user)
        return None

    async def create(self, login: str, profile: Profile) -> Account | None:
        user = await self._read(login)
        if user is None and not await self._is_anothers_address(login):
            user = await self._insert(login, profile)
        if user is None or _carried(user) != profile.external_id:
            return None
        account = _account(user)
        await self._on(account, "GET", params=_USER)  # Whatever follows will look for it.
        if profile.manager_email:
            await self._set_manager(account, profile.manager_email)
        return account

    async def update(self, account: Account, profile: Profile, only: Collection[str] = ()) -> None:
        if not only:
            await self._mark(account, profile.external_id)
        if fields := _fields(profile, only or self.details):
            await self._on(account, "PATCH", json=fields)
        if "manager_email" in (only or self.details):
            await self._set_manager(account, profile.manager_email)

    async def set_active(self, account: Account, active: bool) -> None:
        await self._on(account, "PATCH", json={"accountEnabled": active})
        if not active:
            await self._on(account, "POST", "/revokeSignInSessions")

    async def set_password(self, account: Account, password: str) -> None:
        await self._on(account, "PATCH", json=_password(password))

    async def knows(self, email: str) -> bool:
        return await self._person(email) is not None

    async def join(self, account: Account, group: str) -> None:
        await self._groups.use(group, partial(self._join, account, group))

    async def _join(self, account: Account, group: str, found: Json | None) -> None:
        if found is None:
            raise EffectFailed(f"{_NAME} has no group {group}. Make it there first", permanent=True)
        if await self._may_change(account, group, found, joins=True):
            member = {"@odata.id": f"{self._graph.url}/directoryObjects/{account.id}"}
            response = await self._patiently("POST", f"/groups/{found['id']}/members/$ref", json=member)
            if "references already exist" not in response.text:
                self._require(response, account)

    async def leave(self, account: Account, group: str) -> None:
        if (found := await self._group(group)) and await self._may_change(account, group, found, joins=False):
            # Without `/$ref`, this would delete the user.
            response = await self._graph.ask("DELETE", f"/groups/{found['id']}/members/{account.id}/$ref")
            if response.status_code != 404 and "references do not exist" not in response.text:
                self._require(response, account)

    async def _insert(self, login: str, profile: Profile) -> Json | None:
        """The new user, or whoever has the login. `None` if it is an address of something else."""
        new = {key: value for key, value in _fields(profile, self.details).items() if value}
        new |= {"userPrincipalName": login, "mailNickname": login.partition("@")[0], "accountEnabled": False}
        new |= {_CUSTOM: {_OURS: profile.external_id}, **_password(f"{secrets.token_urlsafe(32)}aZ7")}
        response = await self._graph.ask("POST", "/users", json=new)
        if response.is_success:
            return new | {"id": response.json()["id"]}
        said, domain = str(error_of(response)), login.rpartition("@")[2]
        if "SourceAnchor" in said:
            cause = f"{domain} is federated, so its accounts must be made at your identity provider"
            raise EffectFailed(f"{cause}, and not in {_NAME}", permanent=True)
        if "verified domain" in said:
            raise EffectFailed(f"{domain} is not a verified domain in {_NAME}", permanent=True)
        if "ObjectConflict" not in said and "already exists" not in said:
            raise self._graph.failure(response, is_secret=True)
        if holder := self._found(await self._patiently("GET", user_path(login), params=_USER)):
            return holder
        if "proxyAddresses" in said:
            return None
        # It may be our own, made a moment ago: moving on to the next login could make a second account.
        raise EffectFailed(f"{_NAME} says that {login} is taken, but does not show by whom yet")

    async def _mark(self, account: Account, wanted: str) -> None:
        """Give a rehire's old account the new id."""
        carried = _carried((await self._on(account, "GET", params=_USER)).json())
        if carried == wanted:
            return
        if not carried or carried.startswith(external_id("")):
            response = await self._patiently("PATCH", user_path(account.id), json={_CUSTOM: {_OURS: wanted}})
            if response.status_code != 400:
                self._require(response, account)
                return
        raise EffectFailed(
            f"Dayone may not change custom attribute 15 of {account.login}. Set it to {wanted} in Exchange",
            permanent=True,
        )

    async def _set_manager(self, account: Account, email: str | None) -> None:
        """One who is not in the directory is left out, and IT is told by way of `knows`."""
        if email and (manager := await self._person(email)) and manager != account.id:
            link = {"@odata.id": self._graph.url + user_path(manager)}
            await self._on(account, "PUT", "/manager/$ref", json=link)
        else:
            await self._graph.call("DELETE", f"{user_path(account.id)}/manager/$ref", accept={404})

    async def _person(self, email: str) -> str | None:
        """The id of the one user who has this login or address."""
        user = await self._read(email)
        users = [user] if user else await self._graph.search("/users", _with_address(email) | _USER)
        return str(users[0]["id"]) if len(users) == 1 else None

    async def _is_anothers_address(self, login: str) -> bool:
        """Such a login can be made, but its mail would go to that user or group."""
        users = await self._graph.search("/users", _with_address(login) | _USER)
        if any(user["userPrincipalName"].lower() != login.lower() for user in users):
            return True
        return bool(await self._graph.search("/groups", _with_address(login) | _GROUP))

    async def _group(self, name: str) -> Json | None:
        is_id = re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", name.lower())
        key = "id" if is_id else "mail" if "@" in name else "displayName"
        found = await self._graph.search("/groups", {"$filter": f"{key} eq {_text(name)}", **_GROUP})
        if len(found) > 1:
            cause = f"{_NAME} has {len(found)} groups called {name}"
            raise EffectFailed(
                f"{cause}. Rename one, or give its object ID in the company file", permanent=True
            )
        return found[0] if found else None

    async def _may_change(self, account: Account, name: str, group: Json, *, joins: bool) -> bool:
        """A group that is managed elsewhere is fine once it is as wanted, and until then a failure."""
        if (where := _managed_elsewhere(group)) is None:
            return True
        query = {"$filter": f"id eq {_text(account.id)}", "$select": "id", **_COUNTED}
        if bool(await self._graph.search(f"/groups/{group['id']}/members", query, _FROM_THE_INDEX)) == joins:
            return False
        remedy = (
            f"Add {account.login} there, or take the group out of the company file"
            if joins
            else f"Remove {account.login} there"
        )
        raise EffectFailed(
            f"Dayone cannot change the group {name}, which {where}. {remedy}",
            permanent=True,
        )

    async def _read(self, key: str) -> Json | None:
        return self._found(await self._graph.ask("GET", user_path(key), params=_USER))

    def _found(self, response: "httpx.Response") -> Json | None:
        if response.is_error and response.status_code != 404:
            raise self._graph.failure(response)
        return dict(response.json()) if response.is_success else None

    async def _on(self, account: Account, method: str, part: str = "", **options: Any) -> "httpx.Response":
        response = await self._patiently(method, user_path(account.id) + part, **options)
        self._require(response, account)
        return response

    async def _patiently(self, method: str, path: str, **options: Any) -> "httpx.Response":
        for pause in PAUSES:
            if (response := await self._graph.ask(method, path, **options)).status_code != 404:
                return response
            await asyncio.sleep(pause)
        return await self._graph.ask(method, path, **options)

    def _require(self, response: "httpx.Response", account: Account) -> None:
        if response.status_code == 404:
            raise EffectFailed(f"{_NAME} does not show the account {account.login} yet")
        if not response.is_success:
            raise self._graph.failure(response, is_secret=b"passwordProfile" in response.request.content)


def _managed_elsewhere(group: Json) -> str | None:
    types = group.get("groupTypes") or []
    if "DynamicMembership" in types:
        return "is filled by its rule"
    if group.get("onPremisesSyncEnabled"):
        return "is synced from Active Directory"
    if group.get("mailEnabled") and "Unified" not in types:
        return "is managed in Exchange"
    return "can hold admin roles in Entra ID" if group.get("isAssignableToRole") else None


def _text(value: str) -> str:
    """An OData string."""
    return "'" + value.replace("'", "''") + "'"


def _with_address(address: str) -> Json:
    return {"$filter": f"mail eq {_text(address)} or proxyAddresses/any(p:p eq {_text(f'smtp:{address}')})"}


def _account(user: Json) -> Account:
    return Account(user["id"], user["userPrincipalName"], bool(user.get("accountEnabled")))


def _carried(user: Json) -> str:
    return (user.get(_CUSTOM) or {}).get(_OURS) or ""


def _password(password: str) -> Json:
    return {"passwordProfile": {"password": password, "forceChangePasswordNextSignIn": True}}


def _fields(profile: Profile, details: Collection[str]) -> Json:
    by_detail: dict[str, Json] = {
        "name": {
            "displayName": _cut(profile.name, 256),
            "givenName": _cut(profile.given_name or profile.family_name, 64),
            "surname": _cut(profile.family_name, 64) if profile.given_name else None,
        },
        "role": {"jobTitle": _cut(profile.title, 128)},
        "department": {"department": _cut(profile.department, 64)},
        # A licence needs a usage location, which can never be emptied.
        "office": {"officeLocation": _cut(profile.office, 128)}
        | ({"usageLocation": profile.country} if profile.country else {}),
    }
    return {key: value for detail in details for key, value in by_detail.get(detail, {}).items()}


def _cut(text: str | None, longest: int) -> str | None:
    """Counted in UTF-16. Graph takes null for nothing, and refuses an empty string."""
    return (text or "").encode("utf-16-le")[: longest * 2].decode("utf-16-le", "ignore").strip() or None
