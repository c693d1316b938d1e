"""What every measurement shares: one Postgres, one stand-in model, and the sides as real processes."""

import http.client
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from dayone.local.processes import free_port
from dayone.local.sender import signed_headers
from tests.support.gemini import MODEL
from tests.support.postgres import Postgres
from tests.support.rig import JOURNEY, PEOPLE_OPS, ROOT, Rig, soon

SIDES = Path(__file__).with_name("sides")
REACHES = dict(zip(JOURNEY, ["WELCOME_SENT", "IT_PROVISIONED", "COMPLETED"], strict=True))


@dataclass(frozen=True)
class Row:
    """`ratio` is None where a figure stands alone."""

    measure: str
    figures: str
    ratio: float | None = None
    target: str = ""
    met: bool | None = None


def faster(measure, theirs, ours, target=None):
    ratio = theirs / ours
    figures = f"{theirs * 1000:.1f} ms against {ours * 1000:.1f} ms"
    return Row(measure, figures, ratio, f"{target}x faster" if target else "", target and ratio >= target)


def within(measure, large, small, limit):
    figures = f"{large * 1000:.1f} ms against {small * 1000:.1f} ms"
    return Row(measure, f"{figures}: {large / small:.2f}x", None, f"within {limit}x", large / small <= limit)


def timed(act, *arguments):
    started = time.perf_counter()
    act(*arguments)
    return time.perf_counter() - started


def in_turn(acts, repeats, warm_up=0):
    """The median time of each act. They take turns, so that a noisy moment hits all alike."""
    times = [[timed(act, number) for act in acts] for number in range(warm_up + repeats)]
    return [statistics.median(column) for column in zip(*times[warm_up:], strict=True)]


def request(function, method, path="/", body=b"", headers=None):
    with closing(http.client.HTTPConnection(function.url.removeprefix("http://"), timeout=120)) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read()


class Bench(ExitStack):
    def __enter__(self):
        super().__enter__()
        self.postgres = self.enter_context(Postgres())
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        gemini_port, self.relay_port = free_port(), free_port()
        self.enter_context(self.program("stand_ins", gemini_port, self.relay_port, self.postgres.port))
        self.gemini_url = f"http://127.0.0.1:{gemini_port}"
        self._numbers = itertools.count()
        return self

    @contextmanager
    def program(self, name, *arguments):
        """A module of this package in a process of its own, once it says that it is ready."""
        command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
            try:
                process.stdout.readline()
                yield
            finally:
                process.kill()

    def model(self, delay=0):
        """Set the model's delay, and return its calls and bytes since the last time."""
        return httpx.post(f"{self.gemini_url}/reset", params={"delay": delay}).json()

    @contextmanager
    def site(self, *, delayed=False):
        """A new database, mail server and directory."""
        url = self.postgres.new_database()
        with Site(self.folder / str(next(self._numbers)), url) as site:
            site.database = url.rpartition("/")[2]
            site.configure(
                DAYONE_DATABASE_URL=url.replace(str(self.postgres.port), str(self.relay_port))
                if delayed
                else url,
                DAYONE_MODEL=MODEL,
                GOOGLE_API_KEY="not-a-real-key",
                GOOGLE_GEMINI_BASE_URL=self.gemini_url,
            )
            yield site


class Site(Rig):
    def side(self, side, webhook):
        """`side` is "recipe", "ours" (without effects) or "real" (with mail and SCIM)."""
        if side == "recipe":
            return self.process("recipe", SIDES / "recipe.py")
        return self.process(webhook, SIDES / "no_effects.py" if side == "ours" else None)

    def deliver(self, function, webhook, hire_id, *, reaches=True, **fields):
        body = {"hire_id": hire_id, **fields}
        if webhook == "hire_created":
            body |= {"name": f"Ada {hire_id}", "email": f"{hire_id}@example.com", **soon()}
        body = json.dumps(body).encode()
        status, reply = request(
            function, "POST", f"/{webhook}", body, signed_headers(self.secret, body, webhook)
        )
        if status != 200 or (
            reaches and webhook in REACHES and json.loads(reply)["current_step"] != REACHES[webhook]
        ):
            raise RuntimeError(f"{webhook} for {hire_id} answered {status}: {reply[:200]}")

    def park(self, side, count, prefix=""):
        """Hires that wait for their signature."""
        ids = [f"{side}{prefix}{number}" for number in range(count)]
        with self.side(side, "hire_created") as function:
            for hire_id in ids:
                self.deliver(function, "hire_created", hire_id)
        return ids

    def page(self, function, path, cookie=None):
        """An act that gets the page, as People Ops unless there is a cookie."""
        cookie = cookie or self.cookie(PEOPLE_OPS)

        def get(_):
            status, body = request(function, "GET", path, headers={"Cookie": f"{cookie.key}={cookie.value}"})
            assert status == 200, (path, status)
            return body

        return get

    def cookie(self, email):
        return self.visitor(email).client.get_cookie("dayone")

    def command(self, *arguments):
        """An act that runs `dayone`. In an argument, {} is the act's number."""
        return lambda number=0: subprocess.run(
            [sys.executable, "-m", "dayone", *(str(one).format(number) for one in arguments)],
            env=os.environ | self.environ,
            capture_output=True,
            check=True,
        )
