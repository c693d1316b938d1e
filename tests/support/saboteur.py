"""Runs one request of a real function in a process that sends itself a signal at a chosen point.

The points are found, never listed: there is one before and one after every commit, and one before
and one after every exchange on a socket that is not the database's. A new effect is covered unasked.

Each process is forked from this program, which has the imports and models ready and nothing open.
"""

import gc
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress

import pydantic

from dayone.local.sender import signed_headers
from tests.support.rig import ROOT, body_of, soon


class Saboteur:
    def __enter__(self):
        command = [sys.executable, "-m", __name__]
        self._forker = subprocess.Popen(
            command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        return self

    def __exit__(self, *_):
        self._forker.communicate()

    def start(self, rig, name, *, at=None, strike=0, **fields):
        """Send the webhook `name`, or a nudge. Returns once the process has ended or stopped itself."""
        body = json.dumps(body_of(name, **soon(name) | fields))
        order = {
            "name": name,
            "body": body,
            "headers": rig.bearer if name == "nudge" else signed_headers(rig.secret, body.encode(), name),
            "environ": os.environ | rig.environ,
            "peers": {rig.mailbox.port: "smtp", rig.scim.port: "scim"},
            "at": at,
            "signal": int(strike),
        }
        return self._ask(order)

    def thaw(self, frozen):
        return self._ask({"thaw": frozen["pid"]})

    def _ask(self, order):
        print(json.dumps(order), file=self._forker.stdin, flush=True)
        result = {"points": [], "status": None}
        while "pid" not in (line := json.loads(self._forker.stdout.readline())):
            result["points"] += line.pop("points", [])
            result |= line
        return result | line


def _say(**line):
    print(json.dumps(line), flush=True)


def _instrument(order):
    import sqlalchemy as sa

    passed, awaiting_reply = [], {}
    database_port = sa.make_url(order["environ"]["DAYONE_DATABASE_URL"]).port

    def point(name):
        _say(points=[name])
        passed.append(name)
        if len(passed) - 1 == order["at"]:
            os.kill(os.getpid(), order["signal"])

    def peer(sock):
        port = sock.getpeername()[1] if sock.family == socket.AF_INET else database_port
        return port != database_port and order["peers"].get(str(port), "model")

    def commit(self, connection, real=sa.engine.default.DefaultDialect.do_commit):
        point("before commit")
        real(self, connection)
        point("after commit")

    def send(sock, data, *flags, real=socket.socket.send):
        if sock not in awaiting_reply and (name := peer(sock)):
            awaiting_reply[sock] = "mail" if name == "smtp" and b"Message-ID" in bytes(data) else name
            point(f"before {awaiting_reply[sock]}")
        return real(sock, data, *flags)

    def recv(sock, *size, real=socket.socket.recv):
        data = real(sock, *size)
        if sock in awaiting_reply:
            point(f"after {awaiting_reply.pop(sock)}")
        return data

    sa.engine.default.DefaultDialect.do_commit = commit
    socket.socket.send, socket.socket.recv = send, recv


def _serve_one(order):
    import functions_framework

    os.environ.update(order["environ"])
    function = functions_framework.create_app(
        order["name"], str(ROOT / "functions" / order["name"] / "main.py")
    )
    _instrument(order)
    response = function.test_client().post("/", data=order["body"], headers=order["headers"])
    _say(status=response.status_code, reply=response.json)


def _loaded():
    """Modules, and those of Google's models that have been built, which happens on their first use."""
    yield from list(sys.modules)
    models = [pydantic.BaseModel]
    for model in models:
        models += model.__subclasses__()
        if model.__module__.startswith("google.") and model.__pydantic_complete__:
            yield f"{model.__module__}:{model.__qualname__}"


def _main(modules):
    loaded = set()
    for line in sys.stdin:
        order = json.loads(line)
        if pid := order.get("thaw"):
            os.kill(pid, signal.SIGCONT)
        elif not (pid := os.fork()):
            try:
                _serve_one(order)
                os.pwrite(modules, " ".join(_loaded()).encode().ljust(500_000), 0)
            finally:
                os._exit(0)
        os.waitpid(pid, os.WUNTRACED)
        _say(pid=pid)
        # Load what that process had to, so that the next one starts at once.
        for name in os.pread(modules, 500_000, 0).decode().split():
            if name not in loaded and name != "main":
                loaded.add(name)
                module, _, model = name.partition(":")
                with suppress(ImportError):
                    found = importlib.import_module(module)
                    if hasattr(found, model):
                        getattr(found, model).model_rebuild()
        gc.freeze()  # A collection in a forked process would copy every page that it visits.


if __name__ == "__main__":
    with tempfile.TemporaryFile() as scratch:
        _main(scratch.fileno())
