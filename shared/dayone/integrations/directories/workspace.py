"""Accounts and groups in Google Workspace, over the Admin SDK Directory API."""

import asyncio
import re
import secrets
import threading
from collections.abc import Collection
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from dayone.durable import EffectFailed
from dayone.integrations.http import DIRECTORY_CALLS, Api, checked_url
from dayone.onboarding.ports import DETAILS, Account, Profile
from dayone.settings import Settings

if TYPE_CHECKING:
    import httpx

_NAME = "Google Workspace"
_SCOPES = [
    f"https://www.googleapis.com/auth/admin.directory.{scope}"
    for scope in ("user", "user.security", "group.member", "group.readonly")
]
# Google sends these under statuses that otherwise mean "never". A new user may be "not found" at first.
_PASSING = ("ratelimitexceeded", "quotaexceeded", "user creation is not complete", "not found: userkey")
# The types of our external id. It is `_NEW` until a call after the insert has suspended the account.
_OURS, _NEW = "dayone", "dayone-new"
_JOB = {"role": "title", "department": "department"}
_LONGEST_NAME, _LONGEST_DISPLAY_NAME = 60, 256


class Client:
    details: Collection[str] = DETAILS

    def __init__(self, settings: Settings) -> None:
        self._api = Api(
            _NAME, checked_url(settings.workspace_url, "DAYONE_WORKSPACE_URL"), at_once=DIRECTORY_CALLS
        )
        self._customer = settings.require("workspace_customer")
        self._credentials: Any = None
        self._lock = threading.Lock()

    async def check(self) -> str:
        for what in ("users", "groups"):
            query = {"customer": self._customer, "maxResults": 1}
            if (await self._call("GET", f"/{what}", params=query, accept={403})).is_error:
                raise EffectFailed(f"The service account's admin role lacks the privilege to read {what}")
        return f"{_NAME} lists users and groups. The right to change them shows with the first hire"

    async def find(self, external_id: str, known: Account | None = None) -> Account | None:
        """The search can be hours behind, so neither this nor `create` relies on it."""
        if known:
            response = await self._call("GET", _user(known.id or known.login), accept={404})
            user = response.json()
            if response.is_success and _account(user).is_ours(_external_ids(user), external_id, known):
                return _account(user)
        escaped = external_id.replace("\\", "\\\\").replace("'", "\\'")
        query = {"customer": self._customer, "query": f"externalId='{escaped}'"}
        users = (await self._call("GET", "/users", params=query)).json().get("users", [])
        return next((_account(user) for user in users if external_id in _external_ids(user)), None)

    async def create(self, login: str, profile: Profile) -> Account | None:
        new = {"primaryEmail": login, "suspended": True, "password": secrets.token_urlsafe(32)}
        response = await self._call("POST", "/users", json=new | _fields(profile, {}, _NEW), accept={409})
        user = response.json() if response.is_success else await self._holder(login)
        if profile.external_id not in _external_ids(user):
            return None
        await self._update(user, profile)
        return _account(user)

    async def update(self, account: Account, profile: Profile, only: Collection[str] = ()) -> None:
        user = (await self._call("GET", _user(account.id))).json()
        if not only:
            return await self._update(user, profile)
        job = {_JOB[field]: getattr(profile, _JOB[field]) for field in only if field in _JOB}
        body = ({"name": _name(profile)} if "name" in only else {}) | (_with_job(user, job) if job else {})
        await self._call("PUT", _user(account.id), json=body)
        return None

    async def set_active(self, account: Account, active: bool) -> None:
        await self._call("PUT", _user(account.id), json={"suspended": not active})
        if not active:
            await self._call("POST", f"{_user(account.id)}/signOut")

    async def set_password(self, account: Account, password: str) -> None:
        body = {"password": password, "changePasswordAtNextLogin": True}
        await self._call("PUT", _user(account.id), json=body)

    async def join(self, account: Account, group: str) -> None:
        address, member = _address(group, account), {"email": account.login, "role": "MEMBER"}
        response = await self._call("POST", f"{_group(address)}/members", json=member, accept={404, 409})
        if response.status_code == 404:
            if "groupKey" in response.text:
                raise EffectFailed(f"{_NAME} has no group {address}. Make it there first", permanent=True)
            raise EffectFailed(f"{_NAME} does not show the account {account.login} yet")

    async def leave(self, account: Account, group: str) -> None:
        # Nobody is a member of a group that is gone, so either 404 is a success.
        path = f"{_group(_address(group, account))}/members/{quote(account.id, safe='')}"
        await self._call("DELETE", path, accept={404})

    async def _holder(self, login: str) -> dict[str, Any]:
        """The user or group that has this address, read directly and not from the search."""
        for path in (_user(login), _group(login)):
            if (response := await self._call("GET", path, accept={400, 404})).is_success:
                return dict(response.json())
        # It may be our own, made a moment ago: moving on to the next login could make a second account.
        raise EffectFailed(
            f"{_NAME} says that {login} is taken, but shows no such user or group."
            " If this lasts, look for an unmanaged account with that address"
        )

    async def _update(self, user: dict[str, Any], profile: Profile) -> None:
        """Also finishes a `create`, from whichever try: Google does not promise to suspend on insert."""
        body = _fields(profile, user, _OURS) | ({"suspended": True} if _is_new(user) else {})
        await self._call("PUT", _user(user["id"]), json=body)  # This PUT keeps the fields that are left out.

    async def _call(
        self, method: str, path: str, *, accept: Collection[int] = (), **options: Any
    ) -> "httpx.Response":
        headers = {"Authorization": f"Bearer {await asyncio.to_thread(self._token)}"}
        try:
            response = await self._api.call(
                method, path, accept={400, 403, 404, *accept}, headers=headers, **options
            )
        except EffectFailed as error:
            failure = error
        else:
            if response.is_success or response.status_code in accept:
                return response
            failure = EffectFailed(
                f"{_NAME} answered {response.status_code}: {' '.join(response.text.split())}",
                permanent=not any(sign in response.text.lower() for sign in _PASSING),
                retry_after=1 if re.search("(?i)ratelimit|quotaexceeded", response.text) else 0,
            )
        if "password" in options.get("json", {}):
            # The reply may quote the password, whole or cut short, so none of its text is kept.
            what = "a new account" if method == "POST" else "a new password"
            cause = f"{failure.cause.partition(': ')[0]} for {what}"
            failure = EffectFailed(cause, permanent=failure.permanent, retry_after=failure.retry_after)
        raise failure

    def _token(self) -> str:
        """It blocks, so it runs in a thread."""
        import google.auth
        from google.auth.exceptions import DefaultCredentialsError, GoogleAuthError
        from google.auth.transport.requests import Request

        try:
            with self._lock:
                self._credentials = self._credentials or google.auth.default(scopes=_SCOPES)[0]
                if not self._credentials.valid:
                    self._credentials.refresh(Request())
                return str(self._credentials.token)
        except GoogleAuthError as error:
            raise EffectFailed(
                f"Dayone got no Google credentials for {_NAME} ({type(error).__name__})",
                permanent=isinstance(error, DefaultCredentialsError),
            ) from None


def _user(key: str) -> str:
    return f"/users/{quote(key, safe='')}"


def _group(address: str) -> str:
    return f"/groups/{quote(address, safe='')}"


def _address(group: str, account: Account) -> str:
    return group if "@" in group else f"{group}@{account.login.rpartition('@')[2]}"


def _account(user: dict[str, Any]) -> Account:
    return Account(user["id"], user["primaryEmail"], user.get("suspended") is False and not _is_new(user))


def _is_new(user: dict[str, Any]) -> bool:
    return any(one.get("customType") == _NEW for one in user.get("externalIds") or [])


def _external_ids(user: dict[str, Any]) -> list[str]:
    return [one.get("value") or "" for one in user.get("externalIds") or []]


def _fields(profile: Profile, user: dict[str, Any], id_type: str) -> dict[str, Any]:
    """Google replaces a list whole, so what other systems put in `user` is sent back with ours."""
    ids = [one for one in user.get("externalIds") or [] if one.get("customType") not in {_OURS, _NEW}]
    return {
        "name": _name(profile),
        "externalIds": [*ids, {"type": "custom", "customType": id_type, "value": profile.external_id}],
        **_with_job(user, {"title": profile.title, "department": profile.department}),
    }


def _name(profile: Profile) -> dict[str, str]:
    return {
        # Both parts are required, so a single name is both.
        "givenName": (profile.given_name or profile.family_name)[:_LONGEST_NAME].strip(),
        "familyName": profile.family_name[:_LONGEST_NAME],
        "displayName": profile.name[:_LONGEST_DISPLAY_NAME],
    }


def _with_job(user: dict[str, Any], values: dict[str, str | None]) -> dict[str, Any]:
    job, *other_jobs = sorted(user.get("organizations") or [{}], key=lambda one: not one.get("primary"))
    job = {key: value for key, value in (job | {"primary": True} | values).items() if value is not None}
    return {"organizations": [job, *other_jobs]}
