"""Hires from Greenhouse Recruiting. Its events hold salaries, so only the fields named here are read."""

import hashlib
import hmac
import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, AliasPath, AwareDatetime, ConfigDict, Field

from dayone.durable import Input
from dayone.errors import Invalid
from dayone.integrations.inbound import Event, require_match, secret
from dayone.onboarding.company import EXAMPLE, Company
from dayone.onboarding.company.employment import employment_named
from dayone.onboarding.messages import FromRecruiting, HireChanged, HireIncomplete
from dayone.settings import Settings

REPLY = "ok"
IN_A_HURRY = False

_Text = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]


class _Part(Input):
    model_config = ConfigDict(extra="ignore")


class _Named(_Part):
    name: _Text | None = None


class _Job(_Named):
    departments: list[_Named] | None = None
    offices: list[_Named] | None = None
    employment: object = Field(None, validation_alias=AliasPath("custom_fields", "employment_type", "value"))


class _Address(_Part):
    type: str | None = None
    value: str | None = None


class _Candidate(_Part):
    first_name: _Text | None = None
    last_name: _Text | None = None
    email_addresses: list[_Address] | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.first_name, self.last_name]))


class _AnyEvent(_Part):
    action: str | None = None


class _Unhired(_Part):
    id: int = Field(validation_alias=AliasPath("payload", "application", "id"))


class _Hired(_Unhired):
    candidate: _Candidate = Field(validation_alias=AliasPath("payload", "application", "candidate"))
    jobs: list[_Job] | None = Field(None, validation_alias=AliasPath("payload", "application", "jobs"))
    starts_at: str | None = Field(
        None, validation_alias=AliasPath("payload", "application", "offer", "starts_at")
    )


class _Offer(_Part):
    application_id: int
    offer_status: str
    start_date: str | None = None
    updated_at: AwareDatetime | None = None


class _OfferEvent(_Part):
    # Greenhouse's reference has shown both shapes.
    offer: _Offer = Field(validation_alias=AliasChoices(AliasPath("payload", "offer"), "payload"))


async def receive(headers: Mapping[str, str], body: bytes, settings: Settings) -> Event | None:
    key = secret(settings, "greenhouse_webhook_secret").encode()
    expected = "sha256 " + hmac.digest(key, body, "sha256").hex()
    require_match(expected, [headers.get("signature", "")], "Signature")

    # The body alone would take a date that is changed back for a repeat.
    delivery_id = headers.get("greenhouse-event-id") or hashlib.sha256(body).hexdigest()
    match _AnyEvent.parse(body).action:
        case "hire_candidate":
            return Event(_news(_Hired.parse(body), Company.load(settings.company or EXAMPLE)), delivery_id)
        case "unhire_candidate":
            hire_id = _hire_id(_Unhired.parse(body).id)
            return Event(
                HireChanged.parse({"hire_id": hire_id, "cancelled": True, "reason": "Unhired"}), delivery_id
            )
        case "offer_created" | "offer_updated":  # A change may come as a new version of the offer.
            offer = _OfferEvent.parse(body).offer
            if offer.offer_status.casefold() == "accepted" and offer.start_date:
                fields = {
                    "hire_id": _hire_id(offer.application_id),
                    "start_date": _iso(offer.start_date),
                    "changed_at": offer.updated_at,
                }
                return Event(HireChanged.parse(fields), delivery_id, only_if_known=True)
    return None


def _news(hired: _Hired, company: Company) -> FromRecruiting | HireIncomplete:
    """Greenhouse would send a refused event again for hours, and then give up."""
    try:
        return _hire(hired, company)
    except Invalid as error:
        cause = f"{hired.candidate.name[:200]}, hired in Greenhouse ({error})"
        return HireIncomplete.parse({"hire_id": _hire_id(hired.id), "cause": cause})


def _hire(hired: _Hired, company: Company) -> FromRecruiting:
    candidate = hired.candidate
    personal = [one.value or "" for one in candidate.email_addresses or [] if one.type == "personal"]
    email = next((one for one in personal if one and not one.lower().endswith(f"@{company.domain}")), None)
    if not email:
        raise Invalid({"candidate": "has no personal address"})
    if not hired.starts_at:
        raise Invalid({"offer": "has no start date"})
    job = hired.jobs[0] if hired.jobs else _Job()
    # A job's offices are where it was open. Several, like an unknown one, are for People Ops to settle.
    office = " or ".join(filter(None, (one.name for one in job.offices or [])))[:200]
    terms = " ".join(str(job.employment or "").split())[:200]
    employment = employment_named(terms)
    return FromRecruiting.parse(
        {
            "hire_id": _hire_id(hired.id),
            "name": candidate.name,
            "given_name": candidate.first_name,
            "family_name": candidate.last_name,
            "email": email,
            "start_date": _iso(hired.starts_at),
            "role": job.name,
            "department": _only(job.departments),
            "office": office,
            "employment": employment,
            "unread_employment": None if employment else terms or None,
        }
    )


def _hire_id(application_id: int) -> str:
    return f"greenhouse-{application_id}"


def _only(choices: list[_Named] | None) -> str | None:
    return choices[0].name if choices and len(choices) == 1 else None


def _iso(day: str) -> str:
    """Greenhouse writes both YYYY-MM-DD and MM/DD/YYYY."""
    return re.sub(r"^(\d\d)/(\d\d)/(\d{4})$", r"\3-\1-\2", day)
