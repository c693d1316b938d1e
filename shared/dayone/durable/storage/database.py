"""Engines and transactions. The differences between Postgres and SQLite end here."""

import re
import sqlite3
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pydantic_core
import sqlalchemy as sa

from dayone.durable.storage.tables import SCHEMA_REVISION
from dayone.errors import Misconfigured, Unavailable

# The longest wait for a connection, a lock or a statement. It keeps a reply inside its deadline.
WAIT_SECONDS = 3

# The server ends the transaction of a worker that froze inside one, which frees the rows it locked.
POSTGRES_OPTIONS: dict[str, Any] = {
    "timeout": WAIT_SECONDS + 1,
    "application_name": "dayone",
    "startup_params": {
        "statement_timeout": f"{WAIT_SECONDS}s",
        "idle_in_transaction_session_timeout": f"{WAIT_SECONDS}s",
    },
}

_OPTIONS = ("sslmode", "sslrootcert", "unix_sock")
_BAD_URL = (
    "DAYONE_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE. "
    "Write an @ in NAME as %40"
)


class Database:
    """A small pool that opens nothing until its first transaction."""

    def __init__(self, url: str, *, pool_size: int = 4, connect: Callable[..., Any] | None = None) -> None:
        """`connect`, if given, opens each Postgres connection from pg8000's keyword arguments."""
        self._url = _parse(url)
        self._connect = connect
        self.engine = self.make_engine(
            POSTGRES_OPTIONS,
            pool_size=pool_size,
            max_overflow=0,
            pool_use_lifo=True,
            pool_timeout=WAIT_SECONDS,
        )
        self._schema_checked = False

    def make_engine(self, postgres_options: dict[str, Any], **pool: Any) -> sa.Engine:
        if self._url.get_backend_name() == "sqlite":
            engine = sa.create_engine(self._url, hide_parameters=True, creator=self._open_sqlite, **pool)
            # SQLite has no row locks: taking its write lock at once gives the same order of writers.
            sa.event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
            return engine
        import pg8000.dbapi

        from dayone.durable.storage.prepared import PreparingConnection

        address = self._url.translate_connect_args(username="user") | {
            "unix_sock": self._url.query.get("unix_sock")
        }
        connect = self._connect or partial(
            pg8000.dbapi.connect, **{"user": "postgres", **address}, ssl_context=_tls(self._url)
        )
        engine = sa.create_engine(
            "postgresql+pg8000://",
            hide_parameters=True,
            paramstyle="named",
            json_serializer=_to_json,
            creator=lambda: PreparingConnection(connect(**postgres_options)),
            **pool,
        )
        engine.dialect.supports_sane_rowcount = False  # A prepared statement gives no count of rows.

        @sa.event.listens_for(engine, "checkout")
        def replace_if_dead(connection: PreparingConnection, entry: Any, _: object) -> None:
            try:
                connection.begin()
            except (pg8000.dbapi.Error, OSError) as error:
                if "has_worked" not in entry.info:  # It is new, and another would only fail as slowly.
                    raise
                raise sa.exc.DisconnectionError from error
            entry.info["has_worked"] = True

        return engine

    def _open_sqlite(self) -> sqlite3.Connection:
        path = Path(self._url.database or "")
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(
            path, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        return connection

    def migrate(self, *, grant: str | None = None) -> tuple[str | None, str]:
        """Create or update the tables. Returns the schema's revision before and after."""
        from dayone.durable.storage.migrate import migrate

        return migrate(self, grant=grant), SCHEMA_REVISION

    @property
    def exists(self) -> bool:
        """False for a SQLite file that the first transaction would create."""
        return self._url.get_backend_name() != "sqlite" or Path(self._url.database or "").exists()

    def ping(self) -> None:
        with explained():
            self.engine.connect().close()

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        """Commit on leaving, or roll back on an error."""
        with explained(), self.engine.begin() as connection:
            if not self._schema_checked:
                if stored_revision(connection) != SCHEMA_REVISION:
                    raise Misconfigured("The database is not migrated for this release: run `dayone migrate`")
                self._schema_checked = True
            yield connection


def stored_revision(connection: sa.Connection) -> str | None:
    """The schema's revision, if this release can open or migrate it."""
    if not sa.inspect(connection).has_table("dayone_version"):
        return None
    revision: str | None = connection.scalar(sa.text("SELECT version_num FROM dayone_version"))
    if revision and revision > SCHEMA_REVISION:
        raise Misconfigured(
            f"The database has schema {revision}, newer than this release's {SCHEMA_REVISION}: upgrade Dayone"
        )
    return revision


@contextmanager
def explained() -> Iterator[None]:
    """Turn a driver's errors into `Unavailable`, without the row values that their details can quote."""
    try:
        yield
    except sa.exc.TimeoutError as error:
        raise Unavailable("The database is unavailable: no connection is free") from error
    except (sa.exc.DBAPIError, OSError) as error:
        cause = getattr(error, "orig", error)
        reply = cause.args[0] if cause.args else None
        raise Unavailable(
            f"The database is unavailable: {reply['M'] if isinstance(reply, dict) else cause}"
        ) from error


def _to_json(value: object) -> str:
    return pydantic_core.to_json(value).decode()


def _parse(text: str) -> sa.URL:
    try:
        url = sa.make_url(_with_whole_password(text))
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("unknown")
    if url.get_backend_name() == "sqlite" and url.database not in {None, "", ":memory:"}:
        return url.set(drivername="sqlite")
    if url.get_backend_name() in {"postgresql", "postgres"}:
        if unknown := set(url.query) - set(_OPTIONS):
            raise Misconfigured(f"DAYONE_DATABASE_URL has an unknown option: {', '.join(sorted(unknown))}")
        return url.set(drivername="postgresql+pg8000")
    raise Misconfigured(_BAD_URL)


def _with_whole_password(text: str) -> str:
    """The password ends at the last @ before the options. SQLAlchemy would end it at the first."""
    address = re.split(rf"\?(?:{'|'.join(_OPTIONS)})=", text)[0]
    found = re.fullmatch(r"[\w+]+://[^:/]*:(.*)@([^@]*)", address, re.DOTALL)
    if not found:
        return text
    password, place = found.groups()
    if "/" not in place and re.search(r"@.*/|/.*\?.*=", password):  # That @ may be in the name or an option.
        raise Misconfigured(_BAD_URL)
    return text[: found.start(1)] + password.replace("@", "%40") + text[found.end(1) :]


def _tls(url: sa.URL) -> ssl.SSLContext | bool | None:
    """pg8000's `ssl_context` for libpq's `sslmode`."""
    mode = str(url.query.get("sslmode", "prefer"))
    if mode == "verify-full":
        return ssl.create_default_context(cafile=str(url.query.get("sslrootcert", "")) or None)
    modes = {"disable": False, "prefer": None, "require": True}
    if mode not in modes:
        raise Misconfigured("DAYONE_DATABASE_URL: sslmode must be disable, prefer, require or verify-full")
    return modes[mode]
