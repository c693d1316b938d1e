"""BambooHR: events that name an employee, and the few fields of the record that Dayone needs."""

import hmac
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from pydantic import AliasChoices, AliasPath, ConfigDict, Field

from dayone.durable import EffectFailed, Input, Json, Runtime
from dayone.errors import Invalid, Misconfigured, NotAuthentic
from dayone.integrations.http import Api, basic_auth, checked_url
from dayone.integrations.inbound import require_match, secret
from dayone.onboarding.company.employment import employment_named
from dayone.onboarding.lifecycle.records import Employee, Record, Records, Touched
from dayone.onboarding.ports import World
from dayone.settings import Settings

if TYPE_CHECKING:
    import httpx

# BambooHR tries for some 75 minutes, and may keep the first timestamp. A replay only has a record read again.
_FRESH_SECONDS = 2 * 3600
_EVENTS = {"employee.created", "employee.updated", "employee.deleted"}
_TERMINATED = "Terminated"
_DETAILS = {
    "firstName": "given_name",
    "lastName": "family_name",
    "preferredName": "preferred_name",
    "homeEmail": "email",
    "hireDate": "start_date",
    "jobTitle": "role",
    "department": "department",
    "location": "office",
}
_FIELDS = [*_DETAILS, "employmentHistoryStatus", "terminationDate", "status", "supervisorEId", "workEmail"]


class _AnyEvent(Input):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    type: str | None = None


class _EmployeeEvent(_AnyEvent):
    id: str = Field(
        pattern=r"^[1-9][0-9]{0,17}$",  # 0 is whoever owns the API key.
        validation_alias=AliasChoices(AliasPath("data", "employeeId"), "data[employeeId]"),
    )


def receive(headers: Mapping[str, str], body: bytes, settings: Settings) -> Touched | None:
    """Header names are in lower case. `None` is an authentic event that is about no employee."""
    key, stamp = secret(settings, "bamboohr_webhook_secret"), headers.get("x-bamboohr-timestamp", "")
    expected = hmac.digest(key.encode(), body + stamp.encode(errors="replace"), "sha256").hex()
    require_match(expected, [headers.get("x-bamboohr-signature", "").lower()], "X-BambooHR-Signature")
    if abs(time.time() - _seconds(stamp)) > _FRESH_SECONDS:
        raise NotAuthentic("X-BambooHR-Timestamp: must be a time within two hours of now")

    event = body if body.lstrip().startswith(b"{") else dict(parse_qsl(body.decode(errors="replace")))
    if (kind := _AnyEvent.parse(event).type) is None:
        raise Invalid({"type": "is required: in BambooHR, make the webhook event-based and not field-based"})
    return (
        Touched(case_id=_EmployeeEvent.parse(event).id, is_made=kind.endswith("created"))
        if kind in _EVENTS
        else None
    )


def _seconds(stamp: str) -> float:
    """BambooHR does not say how it writes the time."""
    if re.fullmatch(r"[0-9]{10}([0-9]{3}|\.[0-9]+)?", stamp):
        return int(stamp[:10])
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            moment = read(stamp)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return 0


def follow(world: World, settings: Settings) -> Runtime[Record]:
    """The records that events have named, in the hires' database and on their clock."""

    async def read(employee_id: str) -> Employee | None:
        try:
            return await _client(settings).employee(employee_id)
        except Misconfigured as error:  # The record waits for the setting, as it would for an outage.
            raise EffectFailed(str(error)) from None

    hires, workflow = world.runtime(), Records("BambooHR", read, world)
    return Runtime(workflow, settings, database=hires.database, clock=lambda: hires.cases.now)


async def check(settings: Settings) -> str:
    settings.require("bamboohr_webhook_secret")
    return await _client(settings).check()


class Client:
    def __init__(self, settings: Settings) -> None:
        headers = basic_auth(settings.require("bamboohr_api_key"), "x") | {"Accept": "application/json"}
        url = checked_url(settings.bamboohr_url or _address(settings), "DAYONE_BAMBOOHR_URL")
        self._api = Api("BambooHR", url.removesuffix("/api/v1") + "/api/v1", headers, explain=_refusal)

    async def employee(self, employee_id: str) -> Employee | None:
        if (found := await self._read(employee_id, _FIELDS)) is None:
            await self._api.call("GET", "/meta/fields")  # A wrong address gives 404 too, and is no deletion.
            return None
        if "hireDate" not in found:
            raise EffectFailed("The user of DAYONE_BAMBOOHR_API_KEY may not read hireDate")
        details: Json = {ours: found[theirs] for theirs, ours in _DETAILS.items() if theirs in found}
        details["start_date"] = _day(found["hireDate"])
        terms = found.get("employmentHistoryStatus") or ""
        ends = stated_end = _day(found.get("terminationDate"))
        if is_terminated := terms == _TERMINATED:  # A fixed term ends so too, and has its terms a row above.
            rows = await self._statuses(employee_id)
            terms = next((status for _, status in rows if status != _TERMINATED), "")
            days = [day for text, status in rows if status == _TERMINATED and (day := _day(text))]
            since_hired = (day for day in days if day >= (details["start_date"] or date.max))
            ends = min(since_hired, default=max(days, default=ends))
        if terms:  # Words that are not understood stay as they are, and so are reported as unfit.
            details["employment"] = employment_named(terms) or terms
        return Employee(
            details,
            manager_id=found.get("supervisorEId"),
            manager=lambda: self._manager(found),
            ends=ends,
            stated_end=stated_end,
            is_terminated=is_terminated,
            is_active=found.get("status") == "Active",
            has_work_address=bool(found.get("workEmail")),
        )

    async def _statuses(self, employee_id: str) -> list[tuple[str, str]]:
        """The dates and entries of the employment history, latest first."""
        path = f"/employees/{employee_id}/tables/employmentStatus"
        reply = await self._api.call("GET", path, accept={403, 404})
        rows = reply.json() if reply.is_success else []
        return sorted(
            ((row.get("date") or "", row.get("employmentStatus") or "") for row in rows), reverse=True
        )

    async def _manager(self, employee: Json) -> Json:
        if not (manager_id := employee.get("supervisorEId")):
            return {"manager_name": None, "manager_email": None} if "supervisorEId" in employee else {}
        fields = ["firstName", "lastName", "workEmail"]
        found = await self._read(manager_id, fields, absent=(403, 404), current=True) or {}
        name = " ".join(filter(None, map(found.get, fields[:2])))
        return {"manager_name": name or None, "manager_email": found.get("workEmail")}

    async def check(self) -> str:
        """It reads a lately changed record, since a user may see more of their own than of others'."""
        await self._api.call("GET", "/meta/fields")
        since = (datetime.now(UTC) - timedelta(days=90)).isoformat(timespec="seconds")
        reply = await self._api.call("GET", "/employees/changed", params={"since": since}, accept={403, 404})
        changed = (reply.json().get("employees") if reply.is_success else None) or {}
        ids = sorted((key for key, one in changed.items() if one.get("action") != "Deleted"), key=int)
        employee_id = ids[-1] if ids else "0"
        if (found := await self._read(employee_id, _FIELDS)) is None:
            return "The key is accepted. There is no record to try its permissions on"
        if lacking := [field for field in _FIELDS if field not in found]:
            raise Misconfigured(f"The user of DAYONE_BAMBOOHR_API_KEY may not read {', '.join(lacking)}")
        return f"The key reads every field that Dayone needs, of {'an employee' if ids else 'its own user'}"

    async def _read(
        self, employee_id: str, fields: list[str], *, absent: tuple[int, ...] = (404,), current: bool = False
    ) -> dict[str, str | None] | None:
        """A field that the key may not read is left out, and an empty one is `None`."""
        query = {"fields": ",".join(fields), "onlyCurrent": current}
        reply = await self._api.call("GET", f"/employees/{int(employee_id)}", params=query, accept=absent)
        if not reply.is_success:
            return None
        found = reply.json()
        return {key: " ".join(str(found[key] or "").split()) or None for key in fields if key in found}


_client = lru_cache(maxsize=1)(Client)


def _address(settings: Settings) -> str:
    company = settings.require("bamboohr_company")
    if not re.fullmatch("[A-Za-z0-9-]+", company):
        raise Misconfigured("DAYONE_BAMBOOHR_COMPANY must be only the part before .bamboohr.com")
    return f"https://{company}.bamboohr.com"


def _refusal(response: "httpx.Response") -> EffectFailed | None:
    """None is permanent: once the key is mended, the records are read within the hour or so."""
    causes = {
        401: "does not accept DAYONE_BAMBOOHR_API_KEY",
        403: "refuses: the user of DAYONE_BAMBOOHR_API_KEY must see all employees, inactive ones too",
    }
    cause = causes.get(response.status_code)
    if response.status_code == 404 or response.is_redirect:
        cause = "has no API at this address: check DAYONE_BAMBOOHR_COMPANY"
    return EffectFailed(f"BambooHR {cause}") if cause else None


def _day(text: str | None) -> date | None:
    """No date is written 0000-00-00."""
    with suppress(ValueError):
        return date.fromisoformat(text or "")
    return None
