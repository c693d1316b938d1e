"""The real SMTP and SCIM servers, able to misbehave. Set `fault`, and set it to None to heal them."""

import asyncio
import socket
import threading
from functools import cache

from werkzeug import Response

from dayone.local.directory import LocalDirectory
from dayone.local.mailbox import Mailbox, parse


class FaultyMailbox(Mailbox):
    """`fault` is "busy", "slow" or "lost reply". `refused` holds addresses that do not exist.

    `replies` has what to answer to a command, such as "MAIL".
    """

    def __init__(self, folder, clock):
        super().__init__(folder)
        self.clock, self.times = clock, []
        self.fault = None
        self.refused, self.replies = set(), {}
        self.on_mail = lambda: None
        self._read = cache(lambda path: parse(path.read_bytes()))

    def messages(self):
        return [self._read(path) for path in self.files()]

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.fault == "slow":
            await asyncio.sleep(60)
        if self.fault == "busy":
            return "451 Try again later"
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return self.replies.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if "DATA" in self.replies:
            return self.replies["DATA"]
        reply = await super().handle_DATA(server, session, envelope)
        self.times.append(self.clock())
        self.on_mail()
        if self.fault == "lost reply":
            server.transport.abort()
        return reply


class FaultyDirectory(LocalDirectory):
    """`fault` is an HTTP status, "slow", or "lost reply", which strikes after a write has been made."""

    def __init__(self, token):
        super().__init__(token)
        self.fault = None
        self.retry_after = "1"
        self.calls = 0
        self.on_call = lambda environ: None
        self._released = threading.Event()

    def stop_hanging(self):
        self._released.set()

    def __call__(self, environ, start_response):
        self.calls += 1
        self.on_call(environ)
        fault = self.fault
        if fault == "slow":
            self._released.wait(60)
            fault = 504
        if isinstance(fault, int):
            return Response("No.", fault, {"Retry-After": self.retry_after})(environ, start_response)
        body = super().__call__(environ, start_response)
        if fault == "lost reply" and environ["REQUEST_METHOD"] != "GET":
            environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        return body
