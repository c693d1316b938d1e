import gc
import importlib
import os
import runpy
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import oidc_provider_mock
import pytest
from click.testing import CliRunner
from hypothesis import settings
from playwright.sync_api import sync_playwright

from dayone.cli.main import main
from dayone.durable.engine import loops
from dayone.durable.storage.database import Database
from dayone.durable.storage.migrate import migrate
from dayone.local.serving import Server
from tests.support import thrift
from tests.support.browser import Site, launch
from tests.support.gemini import Gemini
from tests.support.postgres import Postgres, binaries
from tests.support.rig import PEOPLE_OPS, Rig

OFFLINE = Path(__file__).parent / "support" / "offline"
LONG = (
    "tests/acceptance/",
    "tests/faults/test_crashes.py",
    "tests/faults/test_state_machine.py",
    "tests/faults/test_upgrades.py",
    "tests/browser/",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_configure():
    runpy.run_path(str(OFFLINE / "sitecustomize.py"))
    os.environ["PYTHONPATH"] = str(OFFLINE)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each child process compiles all that it imports.
    for name in list(os.environ):
        if name.upper().startswith(("DAYONE_", "GOOGLE_", "GEMINI_")) or name.upper().endswith("_PROXY"):
            del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def _thrift(tmp_path_factory):
    thrift.begin(tmp_path_factory.mktemp("certificates"))


def pytest_collection_modifyitems(items):
    """The long tests go first, so that the short ones can be shared out evenly at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith(LONG))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """What outlives a test is hidden from the collector.

    A search of all that takes seconds, and Postgres ends a transaction that is idle for three.
    """
    gc.collect()
    gc.freeze()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("no_skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")
    parser.addoption(
        "--functions-python", default=sys.executable, help="the Python that runs unpacked archives"
    )


@pytest.fixture(scope="session")
def postgres():
    if not binaries():
        pytest.skip("needs Postgres: initdb was not found")
    with Postgres(fsync=False) as server:
        yield server


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    file = tmp_path_factory.mktemp("sqlite") / "migrated.db"
    migrate(Database(f"sqlite:///{file}"))
    return file


@pytest.fixture
def database_url(request, tmp_path, migrated_sqlite):
    """Postgres where there is one. `on_both_databases` runs a test on each."""
    if getattr(request, "param", "postgres" if binaries() else "sqlite") == "postgres":
        with request.getfixturevalue("postgres").lend() as url:
            yield url
    else:
        yield f"sqlite:///{shutil.copy(migrated_sqlite, tmp_path / 'dayone.db')}"


@pytest.fixture
def rig(tmp_path, database_url):
    # On a busy machine, loading ADK would use up the time that the first request has.
    importlib.import_module("dayone.onboarding.agents.coordinator")
    importlib.import_module("dayone.durable.adk")
    with Rig(tmp_path, database_url) as rig:
        yield rig


@pytest.fixture
def staff(rig):
    """People Ops, signed in to the console."""
    return rig.visitor(PEOPLE_OPS)


@pytest.fixture
def empty(rig, request, database_url, tmp_path):
    """Points the rig at a database that has no tables."""
    url = f"sqlite:///{tmp_path / 'empty.db'}"
    if not database_url.startswith("sqlite"):
        url = request.getfixturevalue("postgres").new_database("template0")
    rig.configure(DAYONE_DATABASE_URL=url)


@pytest.fixture
def gemini(rig, monkeypatch):
    """Switches the rig from templates to the real Gemini client."""
    stand_in = Gemini()
    for name, value in stand_in.environ.items():
        monkeypatch.setenv(name, value)
    rig.configure(DAYONE_MODEL=stand_in.environ["DAYONE_MODEL"])
    yield stand_in
    stand_in.stop()


@pytest.fixture
def provider(rig, monkeypatch):
    """An OpenID provider that the console trusts. Each user's `sub` is the part before the @."""
    people = {"people": True, "grace": True, "stranger": True, "it": False}
    users = [
        oidc_provider_mock.User(
            sub=name, claims={"email": f"{name}@nordlys.example", "email_verified": verified}
        )
        for name, verified in people.items()
    ]
    server = Server(oidc_provider_mock.app(require_nonce=True, user_claims=users))
    rig.configure(
        DAYONE_OIDC_ISSUER=server.url, DAYONE_OIDC_CLIENT_ID="dayone", DAYONE_OIDC_CLIENT_SECRET="secret"
    )
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # The mock serves plain HTTP.
    yield server
    server.stop()


@pytest.fixture
def cli(rig, monkeypatch):
    """Runs a `dayone` command on the rig, and returns what it printed."""
    monkeypatch.setattr("dayone.wiring.App", lambda *_: rig.app)
    monkeypatch.setattr("dayone.logs.configure", lambda level: None)

    def run(*arguments, fails=False, typed=None):
        result = CliRunner().invoke(
            main, [str(one) for one in arguments], input=typed, catch_exceptions=False
        )
        assert bool(result.exit_code) == fails, result.output
        return result.output

    return run


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, its thread can start no other event loop."""
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def site(rig, browser, monkeypatch):
    def aside(work, run=loops.run_sync):
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(run, work).result()

    monkeypatch.setattr(loops, "run_sync", aside)  # Playwright has this thread's event loop.
    served = Site(rig, browser)
    yield served
    served.stop()
