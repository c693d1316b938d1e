"""Dayone on real local servers, with a clock that the test moves."""

import html
import json
import os
import re
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import httpx
import sqlalchemy as sa
from werkzeug.test import Client

from dayone.durable import Nobody
from dayone.durable.storage.store import Store
from dayone.durable.storage.tables import sessions
from dayone.durable.testing import Clock
from dayone.local.dev import application
from dayone.local.processes import FunctionProcess
from dayone.local.sender import send, signed_headers
from dayone.local.serving import Server
from dayone.settings import new_secrets
from dayone.web import console
from dayone.web.console.sign_in import SESSION_SECONDS
from dayone.wiring import App
from tests.support.faults import FaultyDirectory, FaultyMailbox

ROOT = Path(__file__).parents[2]
PLAIN = Path(__file__).with_name("plain_company.toml")
MONDAY = datetime(2031, 3, 3, 15, tzinfo=UTC)  # A working hour in Austin.
HIRE = {"hire_id": "ada", "name": "Ada Lovelace", "email": "ada@example.com", "start_date": "2031-04-07"}
PEOPLE_OPS, IT = "people@nordlys.example", "it@nordlys.example"
JOURNEY = ["hire_created", "document_signed", "hardware_delivered"]


class Rig:
    """Requests go through the same handlers as in a deployed function, in this process."""

    def __init__(self, folder, database_url):
        self.folder = folder
        self.clock = Clock(MONDAY)
        self.mailbox = FaultyMailbox(folder / "mail", self.clock)
        self.mailbox.start()
        self.directory = FaultyDirectory("scim-token")
        self.scim = Server(self.directory)
        self.app = None
        self.client = Client(None)  # One browser, which keeps its cookies through a redeployment.
        self.environ = {}
        self.configure(
            **new_secrets(),
            DAYONE_COMPANY=PLAIN,
            DAYONE_DATABASE_URL=database_url,
            DAYONE_SMTP_URL=self.mailbox.url,
            DAYONE_SCIM_URL=f"{self.scim.url}/v2",
            DAYONE_SCIM_TOKEN="scim-token",
            DAYONE_CONSOLE_URL="http://localhost",
            DAYONE_PORTAL_URL="http://localhost/portal",
        )

    def configure(self, **settings):
        """Redeploy with other settings. None unsets one."""
        self._close_pool()
        self.environ = {
            name: str(value) for name, value in (self.environ | settings).items() if value is not None
        }
        self.app = App(self.environ, self.clock)
        self.client.application = application(self.app)

    def edit_company(self, *replacements, before=""):
        """Redeploy with the company file edited: each old text, then its new one."""
        text = Path(self.environ["DAYONE_COMPANY"]).read_text()
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in text, old
            text = text.replace(old, new)
        (self.folder / "company.toml").write_text(before + text)
        self.configure(DAYONE_COMPANY=self.folder / "company.toml")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._close_pool()
        self.directory.stop_hanging()
        self.mailbox.stop()
        self.scim.stop()

    def _close_pool(self):
        for part in self.app.parts.values() if self.app else ():
            if hasattr(part, "engine"):
                part.engine.dispose()

    @property
    def secret(self):
        return self.environ["DAYONE_WEBHOOK_SECRET"]

    @property
    def bearer(self):
        return {"Authorization": f"Bearer {self.environ['DAYONE_API_TOKEN']}"}

    def post(self, name, body, delivery_id=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        return self.client.post(
            f"/webhooks/{name}", data=body, headers=signed_headers(self.secret, body, delivery_id)
        )

    def send(self, name, /, delivery_id=None, **fields):
        """Send a webhook about Ada, and return its 200 reply."""
        response = self.post(name, body_of(name, **fields), delivery_id)
        assert response.status_code == 200, response.text
        return response.json

    def journey(self, steps=3, **hire):
        about = {"hire_id": hire.get("hire_id", "ada")}
        return [self.send(name, **(hire if name == "hire_created" else about)) for name in JOURNEY[:steps]][
            -1
        ]

    def nudge(self, **later):
        self.clock.advance(**later)
        response = self.client.post("/nudge", headers=self.bearer)
        assert response.status_code == 200, response.text
        return response.json

    def settle(self):
        """Nudge past any lease and the first back-offs."""
        for _ in range(3):
            self.nudge(minutes=5)

    def run_until(self, moment):
        """Nudge at each moment that something falls due, as a nudge every minute would."""
        while True:
            self.nudge()
            due = self.next_due()
            if due > moment:
                self.clock.now = moment
                return
            self.clock.now = max(due, self.clock.now)

    def next_due(self):
        return self.app.runtime().next_due()

    def sent(self, subject=""):
        """When and to whom the mails that start with this subject went."""
        mails = zip(self.mailbox.times, self.mailbox.messages(), strict=True)
        return [(at, mail["To"]) for at, mail in mails if mail["Subject"].startswith(subject)]

    def mailed_link(self, to="ada@example.com"):
        """The portal link in the latest mail to this address."""
        return re.search(r"http://localhost/portal/[^\s#]*#[^\s/]+", text_of(self.mails(to)[-1]))[0]

    def link(self, to="ada@example.com"):
        """Opens that link, and returns the path of the page."""
        return self.follow(self.mailed_link(to))

    def follow(self, link):
        """Does what the script of the link's page does, and returns the path that it leads to."""
        address = urlsplit(link)
        response = self.client.post(address.path, data={"link": address.fragment})
        assert response.status_code == 303, response.text
        return response.location

    @contextmanager
    def deadline(self, seconds):
        """Fails a call that waited for a hanging server. Those hang for a minute, so the bound is loose."""
        started = time.monotonic()
        yield
        assert time.monotonic() - started < seconds

    def visitor(self, email=None, **session):
        """A browser that is signed in with this address, if any. Its posts carry the CSRF token."""
        return Visitor(self, email, session)

    def get(self, path):
        return self.client.get(path, headers=self.bearer)

    def hire(self, hire_id="ada"):
        return self.app.views().show(hire_id)

    def was_erased(self, hire_id):
        return self.app.runtime().cases.owner(hire_id) is Nobody.ANY_MORE

    def step(self, hire_id="ada"):
        return self.hire(hire_id)["current_step"]

    def tasks(self, hire_id="ada"):
        return [task["task"] for task in self.hire(hire_id)["tasks"]]

    def timeline(self, hire_id="ada"):
        return "\n".join(entry["what"] for entry in self.hire(hire_id)["timeline"])

    def mails(self, to=None):
        """All but the invitations."""
        return [mail for mail in self.mailbox.messages() if to in {None, mail["To"]} and not _invites(mail)]

    def invitations(self, to=None):
        """The mails that are only about one calendar entry."""
        return [mail for mail in self.mailbox.messages() if to in {None, mail["To"]} and _invites(mail)]

    def subjects(self, to=None):
        return [str(mail["Subject"]) for mail in self.mails(to)]

    def accounts(self):
        return self.directory.resources("User")

    def groups(self, account):
        groups = self.directory.resources("Group")
        return {
            g["displayName"] for g in groups if account["id"] in {m["value"] for m in g.get("members", [])}
        }

    def by_hand(self, method, path, /, **operation):
        """What IT does in the directory's own console."""
        body = {"schemas": ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], "Operations": [operation]}
        headers = {"Authorization": "Bearer scim-token"}
        url = f"{self.scim.url}/v2{path}"
        httpx.request(
            method, url, json=body if operation else None, headers=headers, verify=False
        ).raise_for_status()

    def edit_account(self, account, **attributes):
        self.by_hand("PATCH", f"/Users/{account['id']}", op="replace", value=attributes)

    def remove_from(self, group, account):
        [found] = [one for one in self.directory.resources("Group") if one["displayName"] == group]
        self.by_hand(
            "PATCH", f"/Groups/{found['id']}", op="remove", path=f'members[value eq "{account["id"]}"]'
        )

    def rows(self):
        """Everything in the database, by table."""
        with self.app.database().engine.begin() as connection:
            tables = sa.MetaData()
            tables.reflect(connection)
            return {
                name: sorted((dict(row) for row in connection.execute(table.select()).mappings()), key=str)
                for name, table in tables.tables.items()
            }

    def store_state(self, hire_id, state):
        with self.app.database().transaction() as connection:
            connection.execute(sa.update(sessions).where(sessions.c.id == hire_id).values(state=state))

    @property
    def store(self):
        """Past the runtime, to the hires' inbox and leases."""
        return Store(self.app.database(), "dayone", self.clock, timedelta(seconds=60))

    def process(self, name, source=None, **settings):
        """The function in a process of its own, on the real clock."""
        source = source or ROOT / "functions" / name / "main.py"
        return FunctionProcess(
            name, os.environ | self.environ | settings, self.folder / "functions.log", source
        )

    def send_to(self, function, name, /, delivery_id=None, **fields):
        body = json.dumps(body_of(name, **soon(name) | fields)).encode()
        return send(function.url, self.secret, body, delivery_id)


class Visitor:
    def __init__(self, rig, email, session):
        self.client = Client(application(rig.app))
        if email:
            session = {"email": email, "until": time.time() + SESSION_SECONDS} | session
            self.client.set_cookie("dayone", _cookie_signer(rig.app).dumps(session))

    def get(self, path):
        return self.client.get(path)

    def post(self, path, /, **fields):
        fields.pop("csrf_token", None)
        token = hidden(self.get("/").text).get("csrf_token", "")
        return self.client.post(path, data={"csrf_token": token, **fields})


@lru_cache(1)
def _cookie_signer(app):
    pages = console.create(app)
    return pages.session_interface.get_signing_serializer(pages)


def _invites(mail):
    return re.match("(Invita|Updated invit|Oppdatert invit|Cancelled:|Avlyst:)", mail["Subject"])


def hidden(page):
    """The hidden fields of a page."""
    return {
        name: html.unescape(value)
        for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    }


def body_of(name, /, **fields):
    body = (HIRE if name == "hire_created" else {"hire_id": "ada"}) | fields
    return {field: value for field, value in body.items() if value is not None}


def soon(name="hire_created"):
    """For a process on the real clock, to which the usual start date may be doubtful."""
    return (
        {"start_date": str(datetime.now(UTC).date() + timedelta(days=35))} if name == "hire_created" else {}
    )


def local(text, zone="America/Chicago"):
    """A time in 2031, such as "04-07 06:00"."""
    return datetime.fromisoformat(f"2031-{text}").replace(tzinfo=ZoneInfo(zone))


def text_of(mail, kind="plain"):
    return mail.get_body((kind,)).get_content()
