"""The one place where settings become objects. Each part is built, and imported, on first use."""

import importlib
import os
import threading
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from dayone.durable.database import Database
from dayone.durable.editions import Edition
from dayone.durable.records import Clock, system_clock
from dayone.durable.store import Store
from dayone.errors import Misconfigured
from dayone.onboarding.case import STATE_VERSION
from dayone.onboarding.commands import Commands
from dayone.onboarding.company import EXAMPLE, Company
from dayone.onboarding.letters import Letters
from dayone.onboarding.links import Links
from dayone.onboarding.ports import Agents, Directory, World
from dayone.onboarding.views import Views
from dayone.settings import LOCAL_DIRECTORY, Settings

if TYPE_CHECKING:
    from dayone.integrations.cloud_trace import CloudTrace
    from dayone.integrations.smtp import SmtpMailer

T = TypeVar("T")


def _once(build: Callable[["App"], T]) -> Callable[["App"], T]:
    """Simultaneous first requests share one part, and so one connection pool."""
    lock = threading.Lock()

    @wraps(build)
    def get(app: "App") -> T:
        if build not in app.parts:
            with lock:
                if build not in app.parts:
                    app.parts[build] = build(app)
        return app.parts[build]  # type: ignore[return-value]

    return get


class App:
    """It keeps pools and clients between requests, and nothing about any hire."""

    def __init__(self, environ: Mapping[str, str], clock: Clock = system_clock) -> None:
        self.settings = Settings.read(environ)
        self.clock = clock
        self.parts: dict[object, object] = {}

    @_once
    def database(self) -> Database:
        settings = self.settings
        if instance := settings.cloud_sql_instance:
            from dayone.integrations.cloud_sql import CloudSql

            cloud_sql = CloudSql(instance, settings.require("cloud_sql_user"), settings.cloud_sql_database)
            return Database("postgresql://", pool_size=settings.pool_size, connect=cloud_sql.connect)
        url = settings.database_url or f"sqlite:///{LOCAL_DIRECTORY / 'dayone.db'}"
        if settings.deployed and url.startswith("sqlite"):
            raise Misconfigured(
                "Without DAYONE_CLOUD_SQL_INSTANCE, DAYONE_DATABASE_URL must name Postgres: no disk lasts"
            )
        return Database(url, pool_size=settings.pool_size)

    @_once
    def store(self) -> Store:
        return Store(self.database(), self.clock, timedelta(seconds=self.settings.lease_seconds))

    @_once
    def company(self) -> Company:
        company = Company.load(self.settings.company or EXAMPLE)
        if self.settings.local and company.signing != "portal":  # No signing service is reached from here.
            return company.model_copy(update={"signing": "external"})
        if self.settings.deployed and company.domain.endswith(".example"):
            raise Misconfigured("DAYONE_COMPANY must name your own company file: this is the example company")
        return company

    @_once
    def letters(self) -> Letters:
        return Letters(self.company())

    @_once
    def mailer(self) -> "SmtpMailer":
        from dayone.integrations.smtp import SmtpMailer

        return SmtpMailer(self.settings.require("smtp_url"))

    @_once
    def directory(self) -> Directory | None:
        settings = self.settings
        if settings.workspace_customer and settings.scim_url:
            raise Misconfigured("Set DAYONE_WORKSPACE_CUSTOMER or DAYONE_SCIM_URL, not both")
        if settings.workspace_customer:
            return self._vendor("workspace")  # type: ignore[no-any-return]
        if settings.scim_url or settings.scim_token:
            from dayone.integrations.scim import ScimDirectory

            return ScimDirectory(settings.require("scim_url"), settings.require("scim_token"))
        return None

    def _vendor(self, name: str) -> Any:
        """Each such module has a `Client`, made from the settings. An unused one is never loaded."""
        return importlib.import_module(f"dayone.integrations.{name}").Client(self.settings)

    @_once
    def world(self) -> World:
        settings, signing = self.settings, self.company().signing
        return World(
            company=self.company(),
            letters=self.letters(),
            links=Links(settings, self.clock),
            mailer=self.mailer(),
            directory=self.directory(),
            clock=self.clock,
            signer=None if signing in {"portal", "external"} else self._vendor(signing),
            carrier=self._vendor("easypost") if settings.easypost_api_key else None,
            follower=self._vendor("outgoing") if settings.outgoing_url else None,
            alerts=self._vendor("chat_alerts") if settings.alerts_url else None,
        )

    @_once
    def tracing(self) -> "CloudTrace":
        from dayone.integrations.cloud_trace import CloudTrace

        return CloudTrace()

    @_once
    def agents(self) -> Agents:
        from dayone.agents.runner import AdkAgents

        return AdkAgents(self.settings.model, self.world())

    @_once
    def edition(self) -> Edition:
        return self.store().edition(f"{STATE_VERSION}-{self.company().fingerprint[:32]}")

    def commands(self) -> Commands:
        return Commands(self.store(), self.world(), self.agents, self.settings, self.edition())

    def views(self) -> Views:
        return Views(self.store(), self.company())


@cache
def this_process() -> App:
    """Made by the first request and not at import, since functions-framework imports before it forks."""
    return App(os.environ)
