"""Puts back what a release stored in `tests/stored`: its database, and the outside world of that moment."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime

import sqlalchemy as sa

from dayone.durable.storage.migrate import migrate
from tests.support.docusign import DocuSign, Envelope
from tests.support.easypost import EasyPost
from tests.support.receiver import Receiver
from tests.support.rig import ROOT
from tests.support.workspace import Workspace

STORED = ROOT / "tests" / "stored"


def restore(dump, database):
    """Fill an empty database, at the dump's own schema revision, with the dump's rows."""
    with closing(sqlite3.connect(":memory:")) as source:
        source.executescript(dump.read_text(encoding="utf-8"))
        migrate(database, source.execute("SELECT version_num FROM dayone_version").fetchone()[0])
        with database.engine.begin() as connection:
            found = sa.MetaData()
            found.reflect(connection)
            for table in found.sorted_tables:
                connection.execute(table.delete())
                rows = source.execute(f"SELECT * FROM {table.name}")
                names = [column[0] for column in rows.description]
                insert = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES (:{', :'.join(names)})"
                for row in rows:
                    connection.execute(sa.text(insert), dict(zip(names, row, strict=True)))


class Release:
    """`outside` is the folder's outside.json, and `writes` lists the calls that change the directory."""

    def __init__(self, folder, rig, patch):
        self.outside = outside = json.loads((folder / "outside.json").read_bytes())
        self.receiver, self.docusign, self.google, self.writes = Receiver(), DocuSign(rig), Workspace(), []
        self.easypost = EasyPost(rig)
        rig.clock.now = datetime.fromisoformat(outside["now"])
        rig.mailbox.refused = set(outside["refused"])
        rig.directory.load(outside["directory"])
        rig.directory.on_call = lambda environ: self._note(environ["REQUEST_METHOD"], environ["PATH_INFO"])
        self.google.refuse = lambda request: self._note(request.method, request.path)
        self.google.users = json.loads(json.dumps(outside["workspace"]["users"]))
        self.google.members = {name: set(ids) for name, ids in outside["workspace"]["members"].items()}
        self.easypost.trackers = outside["trackers"]
        self.docusign.envelopes = [
            Envelope(**one | {"made_at": datetime.fromisoformat(one["made_at"])})
            for one in outside["envelopes"]
        ]
        patch.setattr("google.auth.default", self.google.credentials.default)
        rig.configure(
            DAYONE_COMPANY=folder / "company.toml",
            DAYONE_SECRET_KEY=outside["secret_key"],
            **self.receiver.environ,
            **self.docusign.sending,
            **({} if outside["trackers"] else {"DAYONE_EASYPOST_API_KEY": None}),
            **(self.google.environ if self.google.users else {}),
            **({} if outside["directory"] else {"DAYONE_SCIM_URL": None, "DAYONE_SCIM_TOKEN": None}),
        )
        restore(folder / "database.sql", rig.app.database())
        migrate(rig.app.database())

    def _note(self, method, path):
        if method != "GET":
            self.writes.append((method, path))

    def stop(self):
        for server in (self.receiver.server, self.docusign, self.google, self.easypost):
            server.stop()
