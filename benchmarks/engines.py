"""The expenses example from approval to paid, beside the same agent on DBOS's and Temporal's ADK plugins.

All sides call the example's own `office`, and the real Gemini client. The peers' programs in `sides/` say how
each is tuned. DBOS shares our Postgres, and Temporal's development server has a SQLite file.
"""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from types import SimpleNamespace

import psutil

from benchmarks.bench import Row, faster, request
from dayone.local.processes import FunctionProcess, free_port
from dayone.local.sender import signed_headers
from dayone.settings import new_secrets
from tests.support.gemini import Gemini, call, candidate
from tests.support.rig import ROOT

PARKED, REPEATS, WARM_UP = 200, 50, 15
TOOLS = ROOT / ".tools"
SECRETS = new_secrets()


class Office(ThreadingHTTPServer):
    """Notes when each request comes, and counts those that repeat a key too."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            arrived = time.perf_counter()
            self.wfile.write(b"HTTP/1.1 204 No Content\r\n\r\n")
            with self.server.news:
                self.server.arrivals.setdefault((self.path[1:], body["claim"]), []).append(arrived)
                self.server.news.notify_all()

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.arrivals, self.news = {}, threading.Condition()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def arrival(self, action, claim):
        with self.news:
            if not self.news.wait_for(lambda: (action, claim) in self.arrivals, 30):
                raise RuntimeError(f"No request to {action} came for {claim}")
            return self.arrivals[action, claim][0]


@dataclass
class Side:
    """`server` takes the next webhook. `database` is the URL of one in Postgres."""

    name: str
    server: object
    processes: list
    database: str | None = None
    paid: list = field(default_factory=list)

    def post(self, webhook, number, **fields):
        """Returns the claim's id, and when the request was sent."""
        claim = f"{self.name}{number}"
        body = json.dumps({"case_id": claim, **fields}).encode()
        headers = signed_headers(SECRETS["DAYONE_WEBHOOK_SECRET"], body)
        sent = time.perf_counter()
        status, reply = request(self.server, "POST", f"/{webhook}", body, headers)
        if status != 200:
            raise RuntimeError(f"{webhook} for {claim} answered {status}: {reply[:200]}")
        return claim, sent

    def park(self, office):
        for number in range(PARKED):
            office.arrival("ask", self.post("claim_submitted", number, amount=42, purpose="Taxi")[0])

    def approve(self, office, webhook="claim_decided"):
        """The seconds from sending the next claim's approval to its payment reaching the office."""
        claim, sent = self.post(webhook, len(self.paid), approved=True)
        seconds = office.arrival("pay", claim) - sent
        self.paid.append(claim)
        time.sleep(0.05)  # What a side does after paying must not slow the next.
        return seconds

    def footprint(self, postgres):
        """Postgres's own processes are left out."""
        roots = [psutil.Process(process.pid) for process in self.processes if process.poll() is None]
        running = [process for root in roots for process in (root, *root.children(recursive=True))]
        megabytes = sum(process.memory_info().rss for process in running) / 2**20
        threads = sum(process.num_threads() for process in running)
        database = "a SQLite file in place of a database server"
        if self.database:
            name = self.database.rpartition("/")[2]
            [[count]] = postgres.sql(
                f"SELECT count(*) FROM pg_stat_activity WHERE datname = '{name}' AND backend_type = 'client backend'"
            )
            database = f"{count} database connection{'s' * (count != 1)}"
        return f"{len(running)} process{'es' * (len(running) != 1)}, {megabytes:.0f} MB, {threads} threads, {database}"


def _temporal_cli():
    folder = TOOLS / "temporal"
    if found := shutil.which("temporal") or shutil.which("temporal", path=folder / "bin"):
        return found
    if not shutil.which("micromamba"):
        raise RuntimeError("Install Temporal's CLI, or micromamba, which fetches it.")
    command = ["micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge", "temporalio-cli=1.7.0"]
    subprocess.run(command, check=True, stdout=sys.stderr)
    return folder / "bin" / "temporal"


def _temporal_python():
    """The plugin needs an older google-genai than ours, so it gets an environment of its own, with our ADK."""
    folder = TOOLS / "temporal-worker"
    subprocess.run(["uv", "venv", "-q", "--allow-existing", "--python", sys.executable, folder], check=True)
    packages = [
        "temporalio>=1.38,<2",
        "temporalio-google-adk>=0.0.1,<0.1",
        f"google-adk=={version('google-adk')}",
    ]
    subprocess.run(
        ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", folder, "-e", ROOT, *packages],
        check=True,
    )
    return folder / "bin" / "python"


@contextmanager
def _listening(command, port, environ, log):
    with log.open("ab") as output:
        process = subprocess.Popen(command, cwd=ROOT, env=environ, stdout=output, stderr=output)
    try:
        give_up = time.monotonic() + 60
        while True:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            if process.poll() is not None or time.monotonic() > give_up:
                raise RuntimeError(f"{command} did not start: {log.read_text()[-2000:]}")
            time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def _peer(python, program, environ, log):
    port = free_port()
    with _listening(
        [python, "-m", f"benchmarks.sides.{program}"], port, environ | {"PORT": str(port)}, log
    ) as process:
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", process=process)


@contextmanager
def _dbos(bench, environ):
    database = bench.postgres.new_database("template0")
    environ = environ | {"DBOS_DATABASE_URL": database}
    with _peer(sys.executable, "expenses_dbos", environ, bench.folder / "dbos.log") as app:
        yield Side("DBOS", app, [app.process], database)


@contextmanager
def _temporal(bench, environ):
    port, log = free_port(), bench.folder / "temporal.log"
    command = [
        *(_temporal_cli(), "server", "start-dev", "--headless", "--ip=127.0.0.1", f"--port={port}"),
        f"--db-filename={bench.folder / 'temporal.db'}",
        # One sync to disk for each commit, as in Postgres.
        *("--sqlite-pragma=journal_mode=wal", "--sqlite-pragma=synchronous=full"),
        "--dynamic-config-value=frontend.enableServerVersionCheck=false",
    ]
    environ = environ | {"TEMPORAL_VERSION_CHECK_DISABLED": "1", "TEMPORAL_ADDRESS": f"127.0.0.1:{port}"}
    with (
        _listening(command, port, environ, log) as service,
        _peer(_temporal_python(), "expenses_temporal", environ, log) as worker,
    ):
        yield Side("Temporal", worker, [service, worker.process])


def engines(bench):
    with ExitStack() as running:
        office, gemini = running.enter_context(Office()), Gemini()
        running.callback(gemini.stop)
        gemini.reply = lambda _: candidate(call("ask_manager", review="A usual fare."))
        environ = os.environ | gemini.environ | {"OFFICE_URL": f"http://127.0.0.1:{office.server_port}"}
        ours = Side("Dayone", None, [], bench.postgres.new_database())

        def start(name):
            settings = environ | SECRETS | {"DAYONE_DATABASE_URL": ours.database}
            source = ROOT / "examples" / "expenses" / "main.py"
            ours.server = running.enter_context(
                FunctionProcess(name, settings, bench.folder / "expenses.log", source)
            )
            ours.processes.append(ours.server.process)

        start("claim_submitted")
        dbos, temporal = (running.enter_context(peer(bench, environ)) for peer in (_dbos, _temporal))
        sides = [dbos, temporal, ours]
        for side in sides:
            side.park(office)
        ours.server.kill()
        time.sleep(2)  # The last claims reach their wait.
        waiting = {side.name: side.footprint(bench.postgres) for side in sides}

        started = time.perf_counter()
        start("claim_decided")
        cold = time.perf_counter() - started + ours.approve(office)
        times = [
            [*(side.approve(office) for side in sides), temporal.approve(office, "claim_updated")]
            for _ in range(WARM_UP + REPEATS)
        ]
        on_dbos, by_signal, on_ours, by_update = map(statistics.median, zip(*times[WARM_UP:], strict=True))
        warm = ours.footprint(bench.postgres)

    expected = [("ask", f"{side.name}{number}") for side in sides for number in range(PARKED)]
    expected += [("pay", claim) for side in sides for claim in side.paid]
    assert {sent: len(arrivals) for sent, arrivals in office.arrivals.items()} == Counter(expected)
    assert len(gemini.bodies) == len(sides) * PARKED

    yield faster("An expense from approval to paid, against DBOS", on_dbos, on_ours, 2)
    yield faster("The same against Temporal, by a signal", by_signal, on_ours, 2)
    yield faster("The same by an update, which pays before it is stored", by_update, on_ours, 2)
    for peer in (dbos, temporal):
        yield Row(f"Running while {PARKED} claims wait, on {peer.name}", waiting[peer.name])
    yield Row("The same on Dayone, between nudges, with its function killed", waiting[ours.name])
    yield Row("Starting a fresh function, to the payment of its first approval", f"{cold * 1000:.0f} ms")
    yield Row("That function while it is warm", warm)
