"""A real SMTP server on loopback that keeps what it receives in a folder."""

import asyncio
import email
import email.policy
import re
import threading
from email.message import EmailMessage
from functools import lru_cache
from pathlib import Path

from aiosmtpd.smtp import SMTP, Envelope, Session

# Left to itself, a message parses a header anew each time that it is asked for it.
_POLICY = email.policy.default.clone(header_factory=lru_cache(4096)(email.policy.default.header_factory))


class Mailbox:
    """Each mail is an `.eml` file, with its HTML beside it to open in a browser."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._count = len(self.files())
        self.port = 0

    @property
    def url(self) -> str:
        return f"smtp://127.0.0.1:{self.port}"

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.eml"))

    def messages(self) -> list[EmailMessage]:
        return [parse(path.read_bytes()) for path in self.files()]

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:  # noqa: N802 - aiosmtpd's name
        self._keep(envelope.original_content or b"")
        return "250 OK"

    def _keep(self, raw: bytes) -> None:
        message = parse(raw)
        self._count += 1
        slug = re.sub(r"[^a-z0-9]+", "-", str(message["Subject"]).lower())[:50].strip("-")
        path = self.folder / f"{self._count:06}-{slug}.html"
        if html := message.get_body(("html",)):
            path.write_text(html.get_content(), encoding="utf-8")
        path.with_suffix(".part").write_bytes(raw)
        path.with_suffix(".part").rename(path.with_suffix(".eml"))

    def start(self) -> None:
        self._loop = loop = asyncio.new_event_loop()
        listen = loop.create_server(
            lambda: SMTP(self, hostname="localhost", loop=loop), "127.0.0.1", self.port
        )
        self._thread = threading.Thread(target=loop.run_forever, daemon=True)
        self._thread.start()
        self._server = asyncio.run_coroutine_threadsafe(listen, loop).result()
        self.port = self._server.sockets[0].getsockname()[1]

    def stop(self) -> None:
        async def close() -> None:
            self._server.close()
            sessions = asyncio.all_tasks() - {asyncio.current_task()}
            for session in sessions:
                session.cancel()
            await asyncio.gather(*sessions, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def parse(raw: bytes) -> EmailMessage:
    return email.message_from_bytes(raw, policy=_POLICY)
