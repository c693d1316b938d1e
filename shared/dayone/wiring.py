"""The one place where settings become objects. Each part is built, and imported, on first use."""

import importlib
import os
import threading
import time
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from dayone.durable import Clock, Database, Runtime, system_clock
from dayone.errors import Misconfigured
from dayone.onboarding.archive import Archive
from dayone.onboarding.case import Case
from dayone.onboarding.commands import Commands
from dayone.onboarding.company import EXAMPLE, Company
from dayone.onboarding.mail.letters import Letters
from dayone.onboarding.mail.links import Links
from dayone.onboarding.ports import Directory, Mailer, World
from dayone.onboarding.views import Views
from dayone.onboarding.workflow import Onboarding
from dayone.settings import Settings

if TYPE_CHECKING:
    from google.adk.agents import LlmAgent

    from dayone.integrations.cloud_trace import CloudTrace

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
        return self.settings.database()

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
    def mailer(self) -> Mailer:
        return self._vendor(f"mail.{self.settings.mail}")  # type: ignore[no-any-return]

    @_once
    def directory(self) -> Directory | None:
        kind = self.settings.directory_kind()
        return self._vendor(f"directories.{kind}") if kind else None

    def _vendor(self, name: str) -> Any:
        """Each such module has a `Client`, made from the settings. An unused one is never loaded."""
        return importlib.import_module(f"dayone.integrations.{name}").Client(self.settings)

    @_once
    def world(self) -> World:
        settings, signing = self.settings, self.company().signing
        sends = signing not in {"portal", "external"}
        if sends and not all(document.template for document in self.company().documents):
            settings.require(f"{signing}_template_id")
        return World(
            company=self.company(),
            letters=self.letters(),
            links=Links(settings, self.clock),
            mailer=self.mailer(),
            archive=Archive(self.runtime),
            directory=self.directory(),
            model=settings.model,
            coordinator=self.coordinator,
            runtime=self.runtime,
            signer=self._vendor(signing) if sends else None,
            carrier=self._vendor("easypost") if settings.easypost_api_key else None,
            follower=self._vendor("outgoing") if settings.outgoing_url else None,
            alerts=self._vendor("chat_alerts") if settings.alerts_url else None,
        )

    @_once
    def tracing(self) -> "CloudTrace":
        from dayone.integrations.cloud_trace import CloudTrace

        return CloudTrace()

    @_once
    def coordinator(self) -> "LlmAgent":
        from dayone.onboarding.agents import coordinator, models

        return coordinator.build_coordinator(models.named(self.settings.model), self.world())

    @_once
    def runtime(self) -> Runtime[Case]:
        database = self.database()
        return Runtime(
            Onboarding(self.company(), self.world), self.settings, database=database, clock=self.clock
        )

    def commands(self) -> Commands:
        return Commands(self.runtime(), self.world())

    def views(self) -> Views:
        return Views(self.runtime().cases)

    def nudge(self) -> dict[str, int]:
        """The HR system's records come first, with a share of the time, so their news applies at once."""
        if not self.settings.bamboohr_webhook_secret:
            return self.commands().nudge()
        from dayone.integrations import bamboohr

        seconds, began = self.settings.nudge_seconds, time.monotonic()
        bamboohr.follow(self.world(), self.settings).nudge(seconds / 4)
        return self.runtime().nudge(max(seconds / 2, seconds - (time.monotonic() - began)))


@cache
def this_process() -> App:
    """Made by the first request and not at import, since functions-framework imports before it forks."""
    return App(os.environ)
