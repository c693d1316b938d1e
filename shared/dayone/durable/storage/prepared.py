"""A DB-API connection over pg8000 that spends one round trip on a statement.

pg8000's own cursor spends three on each, the commit too, and parses the text every time. This one
uses its prepared statements, and its BEGIN doubles as the test of a pooled connection.
"""

import socket
from collections.abc import Mapping, Sequence
from typing import Any

from pg8000.native import PreparedStatement

_KEPT = 128


class PreparingConnection:
    """Statements take `:name` parameters."""

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._in_transaction = False
        self._statements: dict[str, PreparedStatement] = {}
        self.py_types = connection.py_types
        # pg8000 writes a statement of over 8 kB in parts. Nagle's algorithm would hold the last for 40 ms.
        if connection._usock.family in {socket.AF_INET, socket.AF_INET6}:
            connection._usock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def prepared(self, sql: str) -> PreparedStatement:
        if sql not in self._statements:
            if len(self._statements) >= _KEPT:
                self._statements.pop(next(iter(self._statements))).close()
            self._statements[sql] = PreparedStatement(self._connection, sql)
        return self._statements[sql]

    def begin(self) -> None:
        if not self._in_transaction:
            self._connection.execute_simple("BEGIN")
            self._in_transaction = True

    def commit(self) -> None:
        self._end("COMMIT")

    def rollback(self) -> None:
        self._end("ROLLBACK")

    def _end(self, how: str) -> None:
        if self._in_transaction:
            self._in_transaction = False
            self._connection.execute_simple(how)

    def cursor(self) -> "_Cursor":
        return _Cursor(self)

    def close(self) -> None:
        self._connection.close()


class _Cursor:
    rowcount = -1  # Unknown. A statement that needs it uses RETURNING.

    def __init__(self, connection: PreparingConnection) -> None:
        self._connection = connection
        self._rows: list[Any] = []
        self.description: Sequence[tuple[Any, ...]] | None = None

    def execute(self, sql: str, parameters: Mapping[str, Any] | None = None) -> None:
        self._connection.begin()
        statement = self._connection.prepared(sql)
        self._rows = statement.run(**(parameters or {})) or []
        columns = statement.columns
        self.description = columns and [(one["name"], one["type_oid"], *[None] * 5) for one in columns]

    def fetchone(self) -> Any:
        return self._rows.pop(0) if self._rows else None

    def fetchall(self) -> list[Any]:
        rows, self._rows = self._rows, []
        return rows

    def close(self) -> None:
        self._rows = []
