"""Connections to Cloud SQL through its connector, with IAM login."""

import threading
from typing import Any

from dayone.errors import Unavailable


class CloudSql:
    def __init__(self, instance: str, user: str, database: str) -> None:
        self._instance, self._login = instance, {"user": user, "db": database}
        self._connector: Any = None
        self._lock = threading.Lock()

    def connect(self, **options: Any) -> Any:
        """The connector has a thread, so it is made on first use, after the server has forked."""
        from google.cloud.sql import connector

        try:
            with self._lock:
                # Lazy, because a function has no CPU between requests to refresh a certificate with.
                self._connector = self._connector or connector.Connector(
                    refresh_strategy="lazy", enable_iam_auth=True
                )
            return self._connector.connect(self._instance, "pg8000", **self._login, **options)
        except Exception as error:
            raise Unavailable(f"The database is unavailable: Cloud SQL: {error}") from error
