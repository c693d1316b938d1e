"""The `DAYONE_...` environment variables of onboarding, beside those that every workflow has."""

import base64
import ipaddress
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field

from dayone import durable
from dayone.errors import Misconfigured

LOCAL_DIRECTORY = Path(".dayone")
LOCAL_SETTINGS = "settings.json"


class Settings(durable.Settings):
    company: Path | None = None
    model: str = durable.TEMPLATES
    mail: Literal["smtp", "graph"] = "smtp"
    directory: Literal["scim", "workspace", "entra", "okta"] | None = None
    smtp_url: str | None = Field(default=None, repr=False)
    scim_url: str | None = None
    scim_token: str | None = Field(default=None, repr=False)
    secret_key: str | None = Field(default=None, repr=False)
    portal_url: str | None = None
    console_url: str | None = None
    docusign_webhook_secret: str | None = Field(default=None, repr=False)
    docusign_integration_key: str | None = None
    docusign_user_id: str | None = None
    docusign_account_id: str | None = None
    docusign_private_key: str | None = Field(default=None, repr=False)
    docusign_template_id: str | None = None
    docusign_auth_url: str = "https://account.docusign.com"
    dropbox_sign_api_key: str | None = Field(default=None, repr=False)
    dropbox_sign_template_id: str | None = None
    dropbox_sign_url: str = "https://api.hellosign.com/v3"
    signer_role: str = "Employee"
    easypost_webhook_secret: str | None = Field(default=None, repr=False)
    easypost_api_key: str | None = Field(default=None, repr=False)
    easypost_url: str = "https://api.easypost.com/v2"
    greenhouse_webhook_secret: str | None = Field(default=None, repr=False)
    workspace_customer: str | None = None
    workspace_url: str = "https://admin.googleapis.com/admin/directory/v1"
    microsoft_tenant_id: str | None = None
    microsoft_client_id: str | None = None
    microsoft_client_secret: str | None = Field(default=None, repr=False)
    microsoft_login_url: str = "https://login.microsoftonline.com"
    microsoft_graph_url: str = "https://graph.microsoft.com"
    okta_url: str | None = None
    okta_client_id: str | None = None
    okta_private_key: str | None = Field(default=None, repr=False)
    bamboohr_company: str | None = None
    bamboohr_api_key: str | None = Field(default=None, repr=False)
    bamboohr_webhook_secret: str | None = Field(default=None, repr=False)
    bamboohr_url: str | None = None
    outgoing_url: str | None = None
    outgoing_secret: str | None = Field(default=None, repr=False)
    alerts_url: str | None = Field(default=None, repr=False)
    oidc_issuer: str = "https://accounts.google.com"
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(default=None, repr=False)
    trace: bool = False
    local: bool = False  # Set by `demo` and `dev`.

    def directory_kind(self) -> str | None:
        """Entra ID must be named, since its settings may be there only for mail."""
        signs = {
            "scim": self.scim_url,
            "workspace": self.workspace_customer,
            "okta": self.okta_url,
        }
        found = [kind for kind, sign in signs.items() if sign]
        if len(found) > 1 and not self.directory:
            raise Misconfigured(
                f"There are settings for both {' and '.join(found)}: name one in DAYONE_DIRECTORY"
            )
        return self.directory or next(iter(found), "scim" if self.scim_token else None)

    def signing_keys(self) -> list[str]:
        """Oldest first. The last one signs, and any of them verifies."""
        keys = self.require("secret_key").split()
        if min(map(len, keys)) < 16:
            raise Misconfigured("DAYONE_SECRET_KEY must be at least 16 characters long")
        return keys


def is_loopback(host: str | None) -> bool:
    """Whether traffic to `host` stays on this machine, and so may go without TLS."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def new_secrets() -> dict[str, str]:
    return {
        "DAYONE_WEBHOOK_SECRET": "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
        "DAYONE_API_TOKEN": secrets.token_urlsafe(),
        "DAYONE_SECRET_KEY": secrets.token_urlsafe(),
    }


def without_connections(environ: Mapping[str, str]) -> dict[str, str]:
    """Drop every setting that could lead to a real system. The company, the model and timings stay."""
    return {
        name: value
        for name, value in environ.items()
        if name in {"DAYONE_COMPANY", "DAYONE_MODEL"}
        or name.endswith("_SECONDS")
        or not name.startswith(("DAYONE_", "K_SERVICE"))
    }
