"""What `dayone init` asks, and the settings that each answer needs."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Answer:
    """`fixed` has its values, and `settings` and `secrets` a hint for whoever fills them in."""

    page: str | None = None
    fixed: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    secrets: dict[str, str] = field(default_factory=dict)


def _microsoft(fixed: dict[str, str]) -> Answer:
    settings = {
        "DAYONE_MICROSOFT_TENANT_ID": "The directory (tenant) id",
        "DAYONE_MICROSOFT_CLIENT_ID": "The application (client) id",
    }
    secrets = {"DAYONE_MICROSOFT_CLIENT_SECRET": "The secret's value, and not its id"}
    return Answer("docs/microsoft.md", fixed, settings, secrets)


def _sign_in(issuer: str | None) -> Answer:
    settings = {"DAYONE_OIDC_CLIENT_ID": "Of the web client for staff sign-in"}
    settings |= {"DAYONE_OIDC_ISSUER": issuer} if issuer else {}
    return Answer("docs/sign-in.md", {}, settings, {"DAYONE_OIDC_CLIENT_SECRET": "Of the same client"})


QUESTIONS = {
    "directory": "Where are your work accounts?",
    "mail": "How is mail sent? Microsoft 365 needs graph.",
    "sign_in": "What do staff sign in with?",
}
# The first of each is the default.
ANSWERS = {
    "directory": {
        "scim": Answer(
            "docs/directories.md",
            settings={"DAYONE_SCIM_URL": "Such as https://directory.example.com/scim/v2"},
            secrets={"DAYONE_SCIM_TOKEN": "The directory's bearer token"},
        ),
        "workspace": Answer(
            "docs/directories.md",
            {"DAYONE_DIRECTORY": "workspace"},
            {"DAYONE_WORKSPACE_CUSTOMER": "The customer id, such as C01abcdef"},
        ),
        "entra": _microsoft({"DAYONE_DIRECTORY": "entra"}),
        "okta": Answer(
            "docs/okta.md",
            {"DAYONE_DIRECTORY": "okta"},
            {
                "DAYONE_OKTA_URL": "Such as https://example.okta.com",
                "DAYONE_OKTA_CLIENT_ID": "Of the service app",
            },
            {"DAYONE_OKTA_PRIVATE_KEY": "The service app's private key, on one line"},
        ),
        "none": Answer(),
    },
    "mail": {
        "smtp": Answer(
            secrets={"DAYONE_SMTP_URL": "smtp://USER:PASSWORD@HOST:587, with any % written as %25"}
        ),
        "graph": _microsoft({"DAYONE_MAIL": "graph"}),
    },
    "sign_in": {
        "google": _sign_in(None),
        "entra": _sign_in("https://login.microsoftonline.com/TENANT_ID/v2.0"),
        "okta": _sign_in("Such as https://example.okta.com"),
        "other": _sign_in("The OpenID Connect issuer's address"),
    },
}


def together(chosen: dict[str, str]) -> Answer:
    whole = Answer()
    for answer in (ANSWERS[question][name] for question, name in chosen.items()):
        whole.fixed.update(answer.fixed)
        whole.settings.update(answer.settings)
        whole.secrets.update(answer.secrets)
    return whole


def likely(question: str, chosen: dict[str, str]) -> str:
    """What usually goes with the directory."""
    usual = {"entra": ("graph", "entra"), "okta": ("okta",)}.get(chosen.get("directory", ""), ())
    return next((name for name in usual if name in ANSWERS[question]), next(iter(ANSWERS[question])))
