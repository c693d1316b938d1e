"""Does a hire with 100 tasks cost no more than ten times one with 10?"""

import time
from collections import Counter
from contextlib import ExitStack

import sqlalchemy as sa

from benchmarks.bench import Row, in_turn
from tests.support.process import FACILITIES, MANAGED, SAM, field, own_page, task, with_process
from tests.support.rig import PEOPLE_OPS

SIZES, HIRES = (10, 100, 200), 3
_OWNERS = ("facilities", "manager", "it", "people_ops", "hire")
_STORED = """
SELECT (SELECT coalesce(sum(octet_length(t::text)), 0) FROM cases t)
     + (SELECT coalesce(sum(octet_length(t::text)), 0) FROM sessions t)
     + (SELECT coalesce(sum(octet_length(t::text)), 0) FROM events t)
     + (SELECT coalesce(sum(octet_length(t::text)), 0) FROM signals t)
"""


class _Company:
    """Five owners share the tasks. Every other one has a form, and all open on the signature."""

    def __init__(self, site, size):
        self.site, self.statements = site, 0
        self.answers = {f"t{n}": {"note": "Some words"} if n % 2 else None for n in range(size)}
        tables = (
            task(key, _OWNERS[n % 5], after=["signature"], due=-2, fields=[field("note")] if answers else [])
            for n, (key, answers) in enumerate(self.answers.items())
        )
        site.configure(DAYONE_MODEL=None)
        with_process(site, FACILITIES, *tables)
        sa.event.listen(site.app.database().engine, "before_cursor_execute", self._count)

    def _count(self, *_):
        self.statements += 1

    def begin(self, hire_id):
        self.site.clock.advance(minutes=10)
        self.site.journey(
            2, hire_id=hire_id, name=f"Ada {hire_id}", email=f"{hire_id}@example.com", **MANAGED
        )

    def finish(self, hire_id, key, answers):
        reply = self.site.send("task_done", hire_id=hire_id, task=key, answers=answers)
        assert reply["outcome"] == "applied", reply

    def journey(self, hire_id):
        """What one hire costs, from being added to being ready."""
        before = self._meters()
        self.begin(hire_id)
        for key, answers in self.answers.items():
            self.finish(hire_id, key, answers)
        self.site.send("hardware_delivered", hire_id=hire_id)
        spent = self._meters() - before
        assert self.site.hire(hire_id)["ready"]
        return spent

    def _meters(self):
        with self.site.app.database().transaction() as connection:
            stored = int(connection.scalar(sa.text(_STORED)))
        self.statements -= 1
        return Counter(
            {
                "CPU time": time.process_time() * 1000,
                "database statements": self.statements,
                "bytes stored": stored,
                "mails": len(self.site.mailbox.times),
            }
        )

    def acts(self):
        """With every task open, but for the form whose answer is corrected."""
        self.begin("open")
        console, desk = self.site.visitor(PEOPLE_OPS), own_page(self.site, SAM)

        def shows(response):
            assert (response.status_code, "Ada open" in response.text) == (200, True)

        return {
            "One warm resume": lambda n: self.finish("open", "t1", {"note": f"Draft {n}"}),
            "The console's hire page": lambda _: shows(console.get("/hires/open")),
            "A person's own page": lambda _: shows(self.site.client.get(desk)),
        }


def _row(measure, figures, unit):
    few, many, most = figures
    listed = ", ".join(f"{one:,.{1 if unit and most < 1000 else 0}f}" for one in figures)
    said = f"{listed}{unit}: {many / few:.1f}x and {most / few:.1f}x"
    return Row(f"{measure}, with 10, 100 and 200 tasks", said, None, "100 within 10x", many <= 10 * few)


def tasks(bench):
    with ExitStack() as running:
        companies = [_Company(running.enter_context(bench.site()), size) for size in SIZES]
        _, *rounds = [[one.journey(f"h{n}") for one in companies] for n in range(1 + HIRES)]
        for meter in rounds[0][0]:
            medians = [sorted(spent[meter] for spent in one)[HIRES // 2] for one in zip(*rounds, strict=True)]
            yield _row(f"A whole journey's {meter}", medians, " ms" * (meter == "CPU time"))
        acts = [one.acts() for one in companies]
        for name in acts[0]:
            yield _row(name, [1000 * one for one in in_turn([each[name] for each in acts], 30, 3)], " ms")
