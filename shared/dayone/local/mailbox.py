"""A real SMTP server on loopback that keeps what it receives in a folder."""

import asyncio
import base64
import email
import email.policy
import os
import re
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from functools import cached_property, lru_cache
from pathlib import Path

from aiosmtpd.smtp import SMTP, Envelope, Session

from dayone.durable import Clock, system_clock

# Left to itself, a message parses a header anew each time that it is asked for it.
_POLICY = email.policy.default.clone(header_factory=lru_cache(4096)(email.policy.default.header_factory))


@dataclass(frozen=True)
class Kept:
    """A mail's file. Each part of it is read when it is first asked for."""

    path: Path

    @cached_property
    def to(self) -> list[str]:
        headers = BytesHeaderParser().parsebytes(self.path.read_bytes().partition(b"\r\n\r\n")[0])
        return [address.lower() for _, address in getaddresses(headers.get_all("To", []))]

    @property
    def received_at(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime, UTC)

    @cached_property
    def outline(self) -> tuple[str, dict[int, str]]:
        """The subject, and the names of the parts beside its HTML, by their place in `parts`."""
        message = parse(self.path.read_bytes())
        html = message.get_body(("html",))
        names = {
            n: name_of(part)
            for n, part in enumerate(parts(message))
            if part is not html and not _is_inline(part)
        }
        return str(message["Subject"]), names


class Mailbox:
    """Each mail is an `.eml` file, dated by `clock`, with its HTML beside it to open in a browser."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._count = len(self.files())
        self._kept: dict[str, Kept] = {}
        self.clock: Clock = system_clock
        self.port = 0

    @property
    def url(self) -> str:
        return f"smtp://127.0.0.1:{self.port}"

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.eml"))

    def kept(self) -> dict[str, Kept]:
        """Newest first, by the file's name without its ending."""
        self._kept = {path.stem: self._kept.get(path.stem) or Kept(path) for path in reversed(self.files())}
        return self._kept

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
            path.write_text(_with_images(html.get_content(), message), encoding="utf-8")
        path.with_suffix(".part").write_bytes(raw)
        os.utime(path.with_suffix(".part"), (self.clock().timestamp(),) * 2)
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


def parts(message: EmailMessage) -> list[EmailMessage]:
    return [part for part in message.walk() if not part.is_multipart()]


def name_of(part: EmailMessage) -> str:
    unnamed = {"text/plain": "Plain text", "text/calendar": "invitation.ics"}
    return part.get_filename() or unnamed.get(part.get_content_type(), part.get_content_type())


def _is_inline(part: EmailMessage) -> bool:
    return part.get_content_maintype() == "image" and "Content-ID" in part


def _with_images(html: str, message: EmailMessage) -> str:
    """A browser cannot follow `cid:`."""
    for image in filter(_is_inline, parts(message)):
        data = f"data:{image.get_content_type()};base64,{base64.b64encode(image.get_content()).decode()}"
        html = html.replace(f"cid:{image['Content-ID'].strip('<>')}", data)
    return html
