"""Try everything that Dayone depends on, without sending a mail or changing anything."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from dayone.durable import TEMPLATES, EffectFailed, Filter, run_sync
from dayone.errors import DayoneError, Misconfigured
from dayone.integrations import bamboohr, identity
from dayone.onboarding import handbook
from dayone.onboarding.case.moments import PATIENCE
from dayone.onboarding.lifecycle import doubts
from dayone.onboarding.views import SetAside
from dayone.settings import Settings
from dayone.wiring import App

SECONDS_EACH = 15
MOST_NAMED = 50


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    detail: str
    remedy: str | None = None


class _Attention(DayoneError):
    """Dayone works, and someone should look."""


async def _company(app: App) -> str:
    app.letters().check()
    handbook.of(app.company()).check()
    return f"{app.company().name}, with {len(app.company().offices)} offices"


async def _database(app: App) -> str:
    app.database().ping()
    return "Connected"


async def _migrations(app: App) -> str:
    app.views().page(limit=1)
    return "Up to date, and readable"


async def _hires(app: App) -> str:
    """Hires are named by id, since a build's log keeps this."""
    found, recently = [], (app.clock() - PATIENCE).date()
    for case in app.views().each(Filter(), starting=recently):
        if isinstance(case, SetAside):
            found.append(f"{case.hire_id} (cannot be read)")
            continue
        accepted = {task.kind for task in case.ledger.tasks.values() if task.answered}
        lacking = [kind for kind in doubts.unlisted(case, app.company()) if kind.name not in accepted]
        found += [f"{case.hire_id} ({kind.name.replace('-', ' ')})" for kind in lacking]
    if found:
        more = f", and {len(found) - MOST_NAMED} more" if len(found) > MOST_NAMED else ""
        raise _Attention(", ".join(found[:MOST_NAMED]) + more)
    return "The company file has the office and role of each"


async def _secrets(app: App) -> str:
    app.settings.webhook_secrets()
    app.settings.webhook_tokens()
    app.settings.signing_keys()
    app.settings.require("portal_url")
    app.settings.require("console_url")
    return "Set"


async def _mail(app: App) -> str:
    await app.mailer().check(app.company().sender)
    return f"The login and the sender {app.company().sender} are accepted"


async def _directory(app: App) -> str:
    if (directory := app.directory()) is None:
        return "None is set, so accounts are tasks for IT"
    return await directory.check()


async def _sign_in(app: App) -> str:
    if app.settings.oidc_client_id is None:
        raise _Attention("None is set, so nobody can sign in to the console")
    return await identity.check(app.settings)


async def _bamboohr(app: App) -> str:
    return await bamboohr.check(app.settings)


async def _model(app: App) -> str:
    if app.settings.model == TEMPLATES:
        return "None is set, so templates write the notes"
    from dayone.onboarding.agents.models import ping

    await ping(app.settings.model, app.settings.for_model)
    return f"{app.settings.model} answers"


_CHECKS: dict[str, tuple[Callable[[App], Awaitable[str]], str]] = {
    "company": (_company, "Correct the file that DAYONE_COMPANY names, or write one with `dayone init`."),
    "database": (
        _database,
        "Check DAYONE_DATABASE_URL, or DAYONE_CLOUD_SQL_INSTANCE and DAYONE_CLOUD_SQL_USER.",
    ),
    "migrations": (_migrations, "Run `dayone migrate`, with `--grant` if the functions have their own role."),
    "hires": (_hires, "List the office or title in the company file, or change these hires."),
    "settings": (_secrets, "Set the variable. `dayone init` makes the secrets."),
    "mail": (_mail, "Check {mail}, and `sender` in the company file."),
    "directory": (_directory, "Check {directory}."),
    "sign-in": (_sign_in, "Check DAYONE_OIDC_CLIENT_ID, its secret and DAYONE_OIDC_ISSUER."),
    "bamboohr": (
        _bamboohr,
        "Check the DAYONE_BAMBOOHR_... settings, and the access level of the key's user.",
    ),
    "model": (_model, "Check DAYONE_MODEL, and {model}."),
}
_MICROSOFT = "the DAYONE_MICROSOFT_... settings, and the app's permissions and their admin consent"
_SETTINGS_OF = {
    "smtp": "the host, port and login in DAYONE_SMTP_URL",
    "graph": _MICROSOFT,
    "scim": "DAYONE_SCIM_URL and DAYONE_SCIM_TOKEN",
    "workspace": "DAYONE_WORKSPACE_CUSTOMER, and the service account's admin role",
    "entra": _MICROSOFT,
    "okta": "the DAYONE_OKTA_... settings, and the service app's scopes and admin role",
}


def _for_these(remedy: str, settings: Settings) -> str:
    directory = "DAYONE_DIRECTORY"
    with suppress(Misconfigured):
        directory = _SETTINGS_OF.get(settings.directory_kind() or "", directory)
    model = "GOOGLE_API_KEY or the Vertex AI settings and role"
    model = model if "gemini-" in settings.model else "its provider's key and address: see docs/models.md"
    return remedy.format(model=model, mail=_SETTINGS_OF[settings.mail], directory=directory)


def examine(app: App) -> list[Finding]:
    findings = []
    has_bamboohr = any(value for name, value in app.settings if name.startswith("bamboohr"))
    for part, (check, remedy) in _CHECKS.items():
        if part == "bamboohr" and not has_bamboohr:
            continue
        try:
            seconds = None if part == "model" else SECONDS_EACH  # It has a limit of its own.
            findings.append(Finding(part, True, run_sync(asyncio.wait_for(check(app), seconds))))
        except Exception as error:  # noqa: BLE001 - whatever went wrong is the finding
            is_plain = isinstance(error, DayoneError | EffectFailed)
            findings.append(
                Finding(
                    part,
                    isinstance(error, _Attention),
                    str(error) if is_plain else " ".join(f"{type(error).__name__}: {error}".split())[:300],
                    _for_these(remedy, app.settings),
                )
            )
    return findings
