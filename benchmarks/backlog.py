"""A cohort whose accounts are all due at 06:00, and what else may be in the nudge's way."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import httpx

from benchmarks.bench import SIDES, Row, request
from benchmarks.copies import copy
from dayone.local.processes import free_port
from dayone.onboarding.messages import HireChanged, HireCreated
from tests.support.rig import HIRE, local

SIX = local("04-07 06:00")


class Morning:
    """`count` hires, copies of one who is ready. It is a minute to six on their first day."""

    def __init__(self, bench, site, count):
        self._bench, self.site = bench, site
        site.configure(DAYONE_MODEL=None)
        site.journey(hire_id="model")
        site.run_until(SIX - timedelta(minutes=1))
        copy(bench.postgres, site.database, "model", count, "p", also=site.accounts()[0]["id"])

    def sql(self, text):
        return self._bench.postgres.sql(text, self.site.database)

    def nudge(self, instances=1, early=0, **told):
        """One nudge of each fresh instance, from `early` seconds before six. Returns what the systems saw."""
        self.sql("DELETE FROM cases WHERE id = 'model'")
        self.sql("VACUUM ANALYZE")
        site, ports = self.site, (free_port(), free_port())
        with self._bench.program("slow_systems", *ports), ExitStack() as running:
            url = f"http://127.0.0.1:{ports[0]}"
            httpx.post(f"{url}/tell", json=told)
            six = time.time() + early
            settings = {
                "DAYONE_SCIM_URL": f"{url}/v2",
                "DAYONE_SMTP_URL": f"smtp://127.0.0.1:{ports[1]}",
                "DAYONE_POOL_SIZE": "2",
                "AHEAD": str(SIX.timestamp() - six),
            }
            nudges = [site.process("nudge", SIDES / "on_the_day.py", **settings) for _ in range(instances)]
            with ThreadPoolExecutor(instances) as scheduler:
                asked = (running.enter_context(one) for one in nudges)
                replies = list(
                    scheduler.map(lambda one: request(one, "POST", headers=site.bearer), list(asked))
                )
            assert all(status == 200 and b'"failed": 0' in body for status, body in replies), replies
            seen = httpx.post(f"{url}/tell", json={}).json()
        assert all(len(times) == 1 for times in seen["switched"].values())
        return seen | {"switched": {key: at - six for key, [at] in seen["switched"].items()}}


@contextmanager
def _morning(bench, count):
    with bench.site() as site:
        yield Morning(bench, site, count)


def opening(bench):
    with _morning(bench, 2500) as morning:
        opened = len(morning.nudge(seconds=0.5)["switched"])
    yield Row(
        "Accounts opened by one nudge, 0.5 s a directory call", f"{opened:,}", None, "1,500", opened >= 1500
    )
    with _morning(bench, 1000) as morning:
        seen = morning.nudge(seconds=0.5, per_second=20)
    figures = f"{len(seen['switched'])} opened; {seen['refused']} of {seen['calls']} calls got 429"
    yield Row("The same, if the directory allows 20 calls a second", figures)


def behind_mail(bench):
    with _morning(bench, 100) as morning:
        runtime = morning.site.app.runtime()
        hires = (
            HIRE | {"hire_id": f"n{n}", "name": f"Ada N{n}", "email": f"n{n}@example.com"}
            for n in range(2000)
        )
        runtime.enqueue_many([HireCreated.parse(hire | {"start_date": "2031-05-05"}) for hire in hires])
        morning.site.clock.advance(seconds=30)
        runtime.enqueue_many(
            [HireChanged.parse({"hire_id": f"p{n}", "cancelled": True}) for n in range(1, 21)]
        )
        switched = morning.nudge(early=10, seconds=0.5, mail_hangs=True)["switched"]
    figures = f"{len(switched)} of 100, the last at {max(switched.values()):.0f} s past six"
    measure = "80 accounts to open and 20 to disable, behind 2,000 mails that hang"
    yield Row(measure, figures, None, "in the first nudge", len(switched) == 100)


def instances(bench):
    opened = {}
    for count in (1, 2, 4):
        with _morning(bench, 3000) as morning:
            opened[count] = len(morning.nudge(count, seconds=2)["switched"])
    ratio = opened[4] / opened[1]
    figures = ", ".join(f"{one:,}" for one in opened.values()) + " accounts"
    yield Row("A backlog on 1, 2 and 4 instances, 2 s a call", figures, ratio, "3.5x at 4", ratio >= 3.5)


def waking(bench):
    """The nudge is already at work on the hires that an edit has outdated when it turns six."""
    delays, woken = [], 0
    for outdated in (100_000, 0):
        with _morning(bench, 100) as morning:
            morning.site.journey(
                1, hire_id="later", name="Bo Later", email="bo@example.com", start_date="2031-05-05"
            )
            morning.sql("UPDATE cases SET edition = 0 WHERE id = 'later'")
            copy(bench.postgres, morning.site.database, "later", outdated, "q")
            morning.site.configure(DAYONE_NUDGE_SECONDS=25)
            switched = morning.nudge(early=6 if outdated else 0, seconds=0.5)["switched"]
            assert sum(key.startswith("p") for key in switched) == 100
            delays.append(statistics.median(switched.values()))
            woken += morning.sql("SELECT count(*) FROM cases WHERE id LIKE 'q%' AND edition > 0")[0][0]
    figures = f"{delays[0]:.1f} s past six, against {delays[1]:.1f} s with no edit; {woken:,} were woken"
    yield Row(
        "100 accounts, while an edit wakes 100,000 hires",
        figures,
        None,
        "no delay",
        delays[0] < 1.2 * delays[1],
    )
