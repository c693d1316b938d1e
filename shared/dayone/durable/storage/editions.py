"""Timers are worked out from rules that a deploy can change. Each set of rules is a numbered edition.

A case carries the number that its timer came from, and a nudge wakes those with a lower one. So an
instance of the previous deploy that is still running never undoes the work of the next.
"""

import hashlib

import sqlalchemy as sa

from dayone.durable.storage.database import Database
from dayone.durable.storage.queries import Queries
from dayone.durable.storage.tables import editions


class Edition:
    def __init__(self, database: Database, queries: Queries, fingerprint: str) -> None:
        self._database, self._queries, self._fingerprint = (
            database,
            queries,
            hashlib.sha256(fingerprint.encode()).hexdigest(),
        )
        self._number: int | None = None
        self._has_led = False

    def number(self, *, lead: bool = False) -> int:
        """The first nudge of a process `lead`s: rules that were rolled back to become the newest again."""
        if self._number is None or (lead and not self._has_led):
            workflow = self._queries.workflow
            its, is_ours = editions.c.workflow == workflow, editions.c.fingerprint == self._fingerprint
            with self._database.transaction() as connection:
                number = connection.scalar(sa.select(editions.c.number).where(its, is_ours))
                others = (
                    connection.scalar(sa.select(sa.func.max(editions.c.number)).where(its, ~is_ours)) or 0
                )
                if number is None or (lead and number <= others):
                    number = others + 1
                    values = {"workflow": workflow, "fingerprint": self._fingerprint, "number": number}
                    connection.execute(self._queries.set_edition, values)
            self._number, self._has_led = number, self._has_led or lead
        return self._number
