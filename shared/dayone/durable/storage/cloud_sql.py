"""Connections to Cloud SQL through its connector, with IAM login."""

import socket
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from dayone.durable.storage.database import WAIT_SECONDS
from dayone.errors import Unavailable

# One attempt at a time in the process, since each borrows the default timeout of sockets.
_DIALLER = ThreadPoolExecutor(1, "cloud-sql")


class CloudSql:
    def __init__(self, instance: str, user: str, database: str) -> None:
        self._instance, self._login = instance, {"user": user, "db": database}
        self._connector: Any = None

    def connect(self, *, timeout: float | None = None, **options: Any) -> Any:
        """`timeout` limits connecting as a whole, and then each wait for the server."""
        from google.cloud.sql import connector

        # The first connection also makes a key and has it signed.
        patience = timeout and timeout * (1 if self._connector else 2)
        attempt = _DIALLER.submit(self._dial, connector.Connector, timeout, options)
        try:
            return attempt.result(patience)
        except Exception as error:
            attempt.cancel()
            attempt.add_done_callback(_discard)
            cause = "no answer in time" if isinstance(error, TimeoutError) else error
            raise Unavailable(f"The database is unavailable: Cloud SQL: {cause}") from error

    def _dial(self, new_connector: Any, timeout: float | None, options: dict[str, Any]) -> Any:
        # The connector has a thread, so it is made on first use, after the server has forked.
        # It is lazy, because a function has no CPU between requests to refresh a certificate with.
        self._connector = self._connector or new_connector(
            refresh_strategy="lazy", enable_iam_auth=True, timeout=WAIT_SECONDS
        )
        # The connector opens its socket with no timeout of its own, and pg8000 sets none on a socket that
        # it is handed. Only the default reaches that socket before the handshake, and it stays with it.
        usual = socket.getdefaulttimeout()
        socket.setdefaulttimeout(timeout)
        try:
            return self._connector.connect(
                self._instance, "pg8000", timeout=timeout, **self._login, **options
            )
        finally:
            socket.setdefaulttimeout(usual)


def _discard(attempt: Future[Any]) -> None:
    """Close a connection that came too late for its caller."""
    with suppress(Exception):
        attempt.result().close()
