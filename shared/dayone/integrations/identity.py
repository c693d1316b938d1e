"""Staff's OpenID Connect provider: whom it really vouches for, which differs from one to the next."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from dayone.durable import EffectFailed
from dayone.errors import Misconfigured, NotAuthentic
from dayone.integrations.http import Api, checked_url
from dayone.settings import Settings

Claims = Mapping[str, Any]
DISCOVERY = "/.well-known/openid-configuration"
_GOOGLE, _GOOGLE_CLIENT = "accounts.google.com", ".apps.googleusercontent.com"
_EVERYONE_AT_MICROSOFT = {"common", "organizations", "consumers", "9188040d-6c67-4c5b-b112-36a304b66dad"}


def issuer(settings: Settings) -> str:
    url = checked_url(settings.oidc_issuer, "DAYONE_OIDC_ISSUER").removesuffix(DISCOVERY)
    parts = urlsplit(url)
    if (
        "microsoftonline" in parts.netloc
        and parts.path.lower().strip("/").split("/")[0] in _EVERYONE_AT_MICROSOFT
    ):
        raise Misconfigured(
            f"DAYONE_OIDC_ISSUER must name your own tenant: https://{parts.netloc}/TENANT_ID/v2.0"
        )
    return url


def address(claims: Claims, user_info: Callable[[], Claims], domain: str) -> str:
    """`claims` are those of an ID token whose signature, issuer and audience are checked."""
    if claims["iss"].removeprefix("https://") == _GOOGLE:
        found = _at_google(claims, domain)
    elif "email_verified" in claims:
        found = _verified(claims)
    elif "tid" in claims:
        found = _at_entra(claims)
    else:  # Okta's ID token is thin.
        more = user_info()
        found = _verified(more) if more.get("sub") == claims["sub"] else None
    if not isinstance(found, str) or "@" not in found or not found.isascii():
        raise NotAuthentic("The sign-in service has not verified your address. Please ask IT")
    return found


def _verified(claims: Claims) -> object:
    return claims.get("email") if claims.get("email_verified") is True else None


def _at_google(claims: Claims, domain: str) -> object:
    """A private Google account can carry a work address, and stays verified after its owner has left."""
    if claims.get("hd") not in {domain, str(claims.get("email")).rpartition("@")[2].lower()}:
        raise NotAuthentic("That is a private Google account. Please sign in with your work account")
    return _verified(claims)


def _at_entra(claims: Claims) -> object:
    """A member's sign-in name is in a domain that the tenant has proved. Their `email` can be anything."""
    home = f"/{claims['tid']}/"
    if home not in f"{claims['iss']}/" or home not in f"{claims.get('idp', home)}/" or claims.get("acct", 0):
        raise NotAuthentic("That account is a guest, or another organisation's. Please use your work account")
    if claims.get("xms_edov") is True and "email" in claims:
        return claims["email"]
    return claims.get("upn") or claims.get("preferred_username")


async def check(settings: Settings) -> str:
    """A client's id, secret and redirect address show only when someone signs in."""
    settings.require("oidc_client_secret")
    url = issuer(settings)
    if urlsplit(url).netloc == _GOOGLE and not settings.require("oidc_client_id").endswith(_GOOGLE_CLIENT):
        raise Misconfigured("DAYONE_OIDC_CLIENT_ID is not one of Google's, so set DAYONE_OIDC_ISSUER")
    found = (await Api("The sign-in service", url).call("GET", DISCOVERY)).json()
    if lacking := {"openid", "email"} - set(found.get("scopes_supported") or ["openid", "email"]):
        raise EffectFailed(f"The sign-in service lacks the scope {min(lacking)}")
    back = settings.require("console_url").rstrip("/") + "/sign-in/done"
    return f"{found['issuer']} answers. Its client needs the redirect address {back}"
