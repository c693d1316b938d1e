"""Each sign-in service is believed in what it vouches for, and in nothing else."""

import asyncio

import httpx
import oidc_provider_mock
import pytest

from dayone.errors import Misconfigured, NotAuthentic
from dayone.integrations import identity
from dayone.local.serving import Server
from dayone.settings import Settings
from tests.support.rig import PEOPLE_OPS

GOOGLE = {"iss": "https://accounts.google.com", "email": PEOPLE_OPS, "email_verified": True}
ENTRA = {"iss": "https://login.microsoftonline.com/t-1/v2.0", "tid": "t-1"}
MEMBER = ENTRA | {"preferred_username": PEOPLE_OPS}
OKTA = {"iss": "https://nordlys.okta.com", "email": PEOPLE_OPS}
VERIFIED = {"sub": "1", "email": PEOPLE_OPS, "email_verified": True}


def address(claims, user_info):
    return identity.address({"sub": "1"} | claims, lambda: user_info, "nordlys.example")


@pytest.mark.parametrize(
    ("claims", "user_info"),
    [
        (GOOGLE | {"hd": "nordlys.example"}, None),
        (MEMBER, None),
        (MEMBER | {"email": "it@nordlys.example", "idp": "https://sts.windows.net/t-1/"}, None),
        (
            ENTRA
            | {"preferred_username": "p1@nordlys.onmicrosoft.com", "email": PEOPLE_OPS, "xms_edov": True},
            None,
        ),
        (OKTA, VERIFIED),
        (OKTA | {"email": "it@nordlys.example"}, VERIFIED),
    ],
)
def test_what_is_vouched_for_is_taken(claims, user_info):
    assert address(claims, user_info) == PEOPLE_OPS


@pytest.mark.parametrize(
    ("claims", "user_info"),
    [
        (GOOGLE, None),
        (GOOGLE | {"iss": "accounts.google.com"}, None),
        (GOOGLE | {"hd": "other.example"}, None),
        (GOOGLE | {"hd": "nordlys.example", "email_verified": False}, None),
        (ENTRA | {"email": PEOPLE_OPS}, None),
        (ENTRA | {"preferred_username": "+4722123456", "email": PEOPLE_OPS, "xms_edov": False}, None),
        (MEMBER | {"tid": "t-2"}, None),
        (MEMBER | {"idp": "https://sts.windows.net/t-2/"}, None),
        (MEMBER | {"idp": "live.com"}, None),
        (MEMBER | {"acct": 1}, None),
        (OKTA, VERIFIED | {"email_verified": False}),
        (OKTA, VERIFIED | {"sub": "2"}),
        (OKTA | {"email_verified": False}, VERIFIED),
        (OKTA | {"preferred_username": PEOPLE_OPS}, {"sub": "1"}),
    ],
)
def test_an_unverified_address_a_guest_and_another_tenant_are_refused(claims, user_info):
    with pytest.raises(NotAuthentic):
        address(claims, user_info)


@pytest.mark.parametrize("tenant", ["common", "Organizations", "consumers"])
def test_an_issuer_for_every_tenant_is_refused(tenant):
    with pytest.raises(Misconfigured, match="your own tenant"):
        identity.issuer(Settings(oidc_issuer=f"https://login.microsoftonline.com/{tenant}/v2.0"))


def test_the_check_notices_another_providers_client_without_its_issuer():
    with pytest.raises(Misconfigured, match="set DAYONE_OIDC_ISSUER"):
        asyncio.run(identity.check(Settings(oidc_client_id="0oa1b2c3", oidc_client_secret="s")))


@pytest.mark.parametrize(("is_verified", "status"), [(True, 302), (False, 403)])
def test_a_thin_token_is_filled_in_from_the_provider(rig, monkeypatch, is_verified, status):
    from authlib.integrations.flask_client import FlaskOAuth2App

    def thin(*arguments, parse=FlaskOAuth2App.parse_id_token, **options):
        return {key: one for key, one in parse(*arguments, **options).items() if key != "email_verified"}

    user = oidc_provider_mock.User(sub="1", claims={"email": PEOPLE_OPS, "email_verified": is_verified})
    server = Server(oidc_provider_mock.app(user_claims=[user]))
    monkeypatch.setattr(FlaskOAuth2App, "parse_id_token", thin)
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    rig.configure(
        DAYONE_OIDC_ISSUER=server.url, DAYONE_OIDC_CLIENT_ID="dayone", DAYONE_OIDC_CLIENT_SECRET="s"
    )
    browser = rig.visitor()
    back = httpx.post(browser.get("/sign-in/start").location, data={"sub": "1"}).headers["location"]
    assert browser.get(back).status_code == status
    assert (browser.get("/").status_code == 200) == is_verified
    server.stop()
