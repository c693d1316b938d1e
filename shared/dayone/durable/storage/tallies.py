"""Sums over all cases, kept by the commits that change them.

A writer takes out those rows of a group that nobody holds, and puts back one row with its difference added.
So it never waits for another case, even a frozen one, and rows that rivals left side by side merge again.
"""

from collections import Counter, defaultdict

import sqlalchemy as sa

from dayone.durable.storage.records import Json, Tally
from dayone.durable.storage.tables import tallies

_unheld = (
    sa.select(tallies.c.id)
    .where(*(tallies.c[name] == sa.bindparam(name) for name in ("workflow", "period", "section")))
    .with_for_update(skip_locked=True)
    .correlate(None)
)
_TAKE = sa.delete(tallies).where(tallies.c.id.in_(_unheld)).returning(tallies.c.counts)
_PUT = sa.insert(tallies)


def stored(tally: Tally | None, *, is_forgotten: bool = False) -> Json | None:
    """What the case's row keeps, to know its share of the sums."""
    if tally is None:
        return None
    counts = Counter(tally.lasting)
    counts.update({} if is_forgotten else tally.current)
    return {"period": tally.period, "section": tally.section, "counts": _without_zeros(counts)}


def replace(connection: sa.Connection, workflow: str, old: Json | None, new: Json | None) -> None:
    changes = defaultdict[tuple[str, str], Counter[str]](Counter)
    if old:
        changes[old["period"], old["section"]].subtract(old["counts"])
    if new:
        changes[new["period"], new["section"]].update(new["counts"])
    for (period, section), change in changes.items():
        if any(change.values()):
            group = {"workflow": workflow, "period": period, "section": section}
            for counts in connection.scalars(_TAKE, group).all():
                change.update(counts)
            if total := _without_zeros(change):
                connection.execute(_PUT, group | {"counts": total})


def _without_zeros(counts: Counter[str]) -> dict[str, int]:
    return {name: count for name, count in counts.items() if count}
