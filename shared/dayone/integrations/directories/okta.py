"""Accounts and groups in Okta. Its lifecycle calls cannot be repeated, so each follows from a fresh read."""

import asyncio
import json
import secrets
from collections.abc import Collection
from functools import partial
from urllib.parse import quote

from dayone.durable import EffectFailed, Json
from dayone.integrations.directories.okta_api import Okta, causes, failure, lacks_role
from dayone.integrations.http import Recent
from dayone.onboarding.ports import DETAILS, Account, Profile, is_external_id
from dayone.settings import Settings

_OUR_ID = "employeeNumber"  # The base profile has no field for another system's id.
_SHUT = {"STAGED", "SUSPENDED", "DEPROVISIONED"}
_WAITS = (0.2, 0.4, 0.8, 1.6)  # Seconds between reads of an account whose status is changing.
_LONGEST_NAME, _LONGEST_CITY = 50, 128


class Client:
    details: Collection[str] = (*DETAILS, "manager_email", "office")
    forgets_passwords = True

    def __init__(self, settings: Settings) -> None:
        self._okta = Okta(settings)
        self._groups = Recent(self._group)

    async def check(self) -> str:
        for what in ("users", "groups"):
            # Every org has some of both, so an empty list is a refusal too.
            if not (await self._okta.call("GET", f"/{what}", params={"limit": 1})).json():
                raise lacks_role(f"read {what}")
        return (
            "Okta grants the scopes and lists users and groups. The right to write shows with the first hire"
        )

    async def find(self, external_id: str, known: Account | None = None) -> Account | None:
        user = await self._user(known.id or known.login) if known else None
        if user and _account(user).is_ours([_our_id(user)], external_id, known):
            return _account(user)
        for hit in await self._okta.every("/users", search=_equals(_OUR_ID, external_id)):
            # The search lags and ignores case, so a hit is read again.
            if (user := await self._user(hit["id"])) and _our_id(user) == external_id:
                return _account(user)
        return None

    async def create(self, login: str, profile: Profile) -> Account | None:
        """With a password, Okta activates it without a link or a mail."""
        fields = {"login": login, "email": login, _OUR_ID: profile.external_id}
        fields |= {key: value for key, value in (await self._fields(profile, self.details)).items() if value}
        body = {"profile": fields} | _credentials(_unknown_password())
        response = await self._okta.call(
            "POST", "/users", params={"activate": False}, json=body, accept={400}
        )
        if response.is_success:
            return _account(response.json())
        if not any(cause.startswith("login:") and "already exists" in cause for cause in causes(response)):
            raise failure(response)
        user = await self._user(login)
        if user is None or _our_id(user) != profile.external_id:
            return None
        if not (account := _account(user)).is_active:  # Our own earlier try, perhaps with other details.
            await self.update(account, profile)
        return account

    async def update(self, account: Account, profile: Profile, only: Collection[str] = ()) -> None:
        user, wanted = await self._settled(account), await self._fields(profile, only or self.details)
        if not only:
            if not _our_id(user) or is_external_id(_our_id(user)):  # A real employee number stays.
                wanted[_OUR_ID] = profile.external_id
            if user["status"] == "DEPROVISIONED":  # A rehire's. It takes no changes until it is revived.
                await self._open(account, user)
                await self.set_active(account, False)
        changes = {key: value for key, value in wanted.items() if value != (user["profile"].get(key) or None)}
        if not changes:
            return
        body, refusals = {"profile": changes}, {403, 404} if user["status"] == "DEPROVISIONED" else ()
        if (await self._okta.call("POST", _path(account.id), json=body, accept=refusals)).is_error:
            raise EffectFailed(
                f"{account.login} is deactivated in Okta, and takes no changes", permanent=True
            )

    async def set_active(self, account: Account, active: bool) -> None:
        user = await self._settled(account)
        if active:
            await self._open(account, user)
        elif user["status"] not in {"STAGED", "DEPROVISIONED"}:
            is_shut = user["status"] == "SUSPENDED" or await self._suspend(account, user["status"])
            await self._okta.call("DELETE", f"{_path(account.id)}/sessions", params={"oauthTokens": True})
            if not is_shut:
                cause = f"Okta will not suspend {account.login}. Suspend or deactivate it there"
                raise EffectFailed(cause, permanent=True)

    async def set_password(self, account: Account, password: str) -> None:
        status = (await self._settled(account))["status"]
        if status in _SHUT:
            raise EffectFailed(f"{account.login} is {status} in Okta, so it gets no password", permanent=True)
        if status == "LOCKED_OUT":
            await self._lifecycle(account, "unlock")
        if (await self._give(account, password))["status"] != "PASSWORD_EXPIRED":
            await self._lifecycle(account, "expire_password")

    async def join(self, account: Account, group: str) -> None:
        if not _is_everyone(group):
            await self._groups.use(group, partial(self._join, account, group))

    async def _join(self, account: Account, group: str, found: Json | None) -> None:
        if not found:
            raise EffectFailed(f"Okta has no group {group}. Make it there first", permanent=True)
        if found["type"] == "OKTA_GROUP":
            await self._okta.call("PUT", _membership(found, account))
        elif not await self._is_in(found, account):
            cause = f"The Okta group {group} is imported or built in. Add {account.login} to it at its source"
            raise EffectFailed(cause, permanent=True)

    async def leave(self, account: Account, group: str) -> None:
        if _is_everyone(group) or not (found := await self._group(group)):
            return
        if found["type"] == "OKTA_GROUP":
            await self._okta.call("DELETE", _membership(found, account), accept={404})
        if await self._is_in(found, account):  # It may pass: a rule follows a new title after a while.
            raise EffectFailed(f"A rule or an app keeps {account.login} in the Okta group {group}")

    async def _open(self, account: Account, user: Json) -> None:
        if user["status"] == "SUSPENDED":
            await self._lifecycle(account, "unsuspend")
        elif user["status"] in _SHUT:
            await self._lifecycle(account, "activate", sendEmail=False)  # Any link in the reply is dropped.
            await self._settled(account)

    async def _suspend(self, account: Account, status: str) -> bool:
        """Okta promises it only for an ACTIVE account. Deactivating instead could destroy mail and files."""
        path = f"{_path(account.id)}/lifecycle/suspend"
        if (await self._okta.call("POST", path, accept={400})).is_success:
            return True
        if status == "LOCKED_OUT":
            await self._lifecycle(account, "unlock")
        if (await self._settled(account))["status"] not in _SHUT:
            await self._give(account, _unknown_password())
            await self._okta.call("POST", path, accept={400})
        return (await self._settled(account))["status"] in _SHUT

    async def _give(self, account: Account, password: str) -> Json:
        await self._okta.call("POST", _path(account.id), json=_credentials(password))
        return await self._settled(account)

    async def _lifecycle(self, account: Account, operation: str, **query: bool) -> None:
        await self._okta.call("POST", f"{_path(account.id)}/lifecycle/{operation}", params=query)

    async def _user(self, key: str) -> Json | None:
        response = await self._okta.call("GET", _path(key), accept={404})
        return response.json() if response.is_success else None

    async def _settled(self, account: Account) -> Json:
        for wait in (0, *_WAITS):
            await asyncio.sleep(wait)
            user: Json = (await self._okta.call("GET", _path(account.id))).json()
            if not user.get("transitioningToStatus"):
                return user
        raise EffectFailed(f"Okta is still changing the status of {account.login}")

    async def _group(self, name: str) -> Json | None:
        """An imported group can have the name of one of Okta's own, which is then the one meant."""
        found = await self._okta.every("/groups", search=_equals("name", name))
        named = (one for one in found if one["profile"]["name"].lower() == name.lower())
        return min(named, key=lambda one: one["type"] != "OKTA_GROUP", default=None)

    async def _is_in(self, group: Json, account: Account) -> bool:
        return any(one["id"] == group["id"] for one in await self._okta.every(f"{_path(account.id)}/groups"))

    async def _fields(self, profile: Profile, details: Collection[str]) -> Json:
        by_detail: dict[str, Json] = {
            "name": {
                # Both parts are required, so a single name is both.
                "firstName": (profile.given_name or profile.family_name)[:_LONGEST_NAME].strip(),
                "lastName": profile.family_name[:_LONGEST_NAME].strip(),
                "displayName": profile.name,
            },
            "role": {"title": profile.title},
            "department": {"department": profile.department},
            "office": {"city": (profile.office or "")[:_LONGEST_CITY], "countryCode": profile.country},
        }
        if "manager_email" in details:
            by_detail["manager_email"] = await self._manager(profile.manager_email)
        return {key: value or None for detail in details for key, value in by_detail[detail].items()}

    async def _manager(self, email: str | None) -> Json:
        """One whom Okta does not know for certain is shown by their address, and holds nothing up."""
        search = " or ".join(_equals(field, email or "") for field in ("login", "email"))
        found = await self._okta.every("/users", search=search) if email else []
        found = [one for one in found if one["status"] != "DEPROVISIONED"]
        if len(found) != 1:
            return {"manager": email, "managerId": None}
        known = found[0]["profile"]
        name = known.get("displayName") or " ".join(filter(None, map(known.get, ("firstName", "lastName"))))
        return {"manager": name, "managerId": found[0]["id"]}


def _path(key: str) -> str:
    return f"/users/{quote(key, safe='@')}"


def _membership(group: Json, account: Account) -> str:
    return f"/groups/{quote(group['id'], safe='')}{_path(account.id)}"


def _is_everyone(group: str) -> bool:
    """Okta keeps all its users in this one, and does not show it to every admin role."""
    return group.lower() == "everyone"


def _equals(field: str, value: str) -> str:
    return f"profile.{field} eq {json.dumps(value, ensure_ascii=False)}"


def _our_id(user: Json) -> str:
    return user["profile"].get(_OUR_ID) or ""


def _account(user: Json) -> Account:
    status = user.get("transitioningToStatus") or user["status"]
    return Account(user["id"], user["profile"]["login"], status not in _SHUT)


def _credentials(password: str) -> Json:
    return {"credentials": {"password": {"value": password}}}


def _unknown_password() -> str:
    return f"{secrets.token_urlsafe(32)}aA7!"  # It has each kind of character that a policy can ask for.
