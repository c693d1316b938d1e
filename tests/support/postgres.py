"""A throwaway Postgres server on loopback."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pg8000.native

from dayone.durable.storage.database import Database
from dayone.durable.storage.migrate import migrate
from dayone.local.processes import free_port

# Whatever a test could alter but rows: each change of a table, column, constraint or grant renews an `xmin`.
_SHAPE = """
SELECT (SELECT array_agg(oid || ' ' || xmin ORDER BY oid) FROM pg_class WHERE oid >= 16384),
       (SELECT array_agg(xmin::text ORDER BY attrelid, attnum) FROM pg_attribute WHERE attrelid >= 16384),
       (SELECT array_agg(oid || ' ' || xmin ORDER BY oid) FROM pg_constraint WHERE oid >= 16384),
       (SELECT array_agg(oid || ' ' || xmin ORDER BY oid) FROM pg_namespace),
       (SELECT array_agg(xmin::text) FROM dayone_version),
       (SELECT array_agg(xmin::text) FROM adk_internal_metadata)
"""
_DISCONNECT = """
SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
WHERE datname = current_database() AND pid != pg_backend_pid()
"""
_FILLED = """
SELECT tablename FROM pg_tables
WHERE schemaname = 'public' AND tablename NOT IN ('dayone_version', 'adk_internal_metadata')
"""


def binaries():
    """The folder that holds initdb and pg_ctl, or None."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


def _name(url):
    return url.rpartition("/")[2]


class Postgres:
    def __init__(self, *, fsync=True):
        """Without `fsync` it still survives its own crashes, though not the machine's."""
        self.port = free_port()
        self._options = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={fsync}"
        self._numbers = itertools.count()
        self._spares = []

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="dayone-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root.
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()
        with ExitStack() as on_failure:
            on_failure.push(self)
            self.sql("CREATE DATABASE migrated")
            migrate(Database(self.url("migrated")))
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={self._options}")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def restart(self):
        self.crash()
        self.start()

    def url(self, name, user="postgres"):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{name}"

    def new_database(self, template="migrated"):
        """The URL of a fresh copy of `template`. Copy `template0` for an empty database."""
        name = f"test{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    @contextmanager
    def lend(self):
        """The URL of a database that is as good as new. Emptying one costs far less than making one."""
        if self._spares:
            url, shape = self._spares.pop()
        else:
            url = self.new_database()
            shape = self.sql(_SHAPE, _name(url))
        try:
            yield url
        finally:
            if self._empty(url, shape):
                self._spares.append((url, shape))
            else:
                self.drop(url)

    def _empty(self, url, shape):
        """False if more than its rows has changed."""
        with suppress(pg8000.native.DatabaseError), closing(self.connect(_name(url))) as connection:
            connection.run(_DISCONNECT)
            if connection.run(_SHAPE) == shape:
                connection.run(";".join(f"DELETE FROM {table}" for [table] in connection.run(_FILLED)))
                return True
        return False

    def drop(self, url):
        """Its files go now, while they are still only in memory."""
        self.sql(f"DROP DATABASE {_name(url)} WITH (FORCE)")

    def connect(self, database="postgres", user="postgres"):
        return pg8000.native.Connection(user, "127.0.0.1", database, self.port, ssl_context=False)

    def sql(self, statement, database="postgres"):
        with closing(self.connect(database)) as connection:
            return connection.run(statement)

    def _run(self, program, *arguments, check=True):
        command = [binaries() / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=check, stdout=subprocess.DEVNULL)
