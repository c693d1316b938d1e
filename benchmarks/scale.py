"""A million hires against a thousand: the same twelve months and three offices, with more in each."""

import json
from contextlib import ExitStack

from benchmarks.bench import in_turn, request, within
from benchmarks.copies import copy
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.reports.counting import BANDS
from tests.support.process import FACILITIES, LEE, task, with_process

_TALLIES = """
INSERT INTO tallies SELECT md5(month || section), 'dayone', month, section, '{counts}'
  FROM (SELECT DISTINCT left(sort_key, 7) AS month, section FROM cases WHERE id LIKE 'p%') groups
"""
_PAGES = {
    "The console's first page": "/",
    "Reports": "/reports",
    "One office's hires": "/?office=oslo",
    "A search that finds nobody": "/?q=nobody",
    "A search that finds 20": "/?q=rare+engineer",
    "A search that finds a third of all": "/?q=engineer",
    "The same within one tab": "/?q=engineer&show=Not+ready",
}


def _fill(bench, site, count):
    """Copies of a hire who waits for the signature. Twenty have a task for Facilities, and a rare word."""
    with_process(site, FACILITIES, task("badge", "facilities"))
    site.park("ours", 1)
    is_one_of_20 = f"n % {count // 20} = 7"
    name = "substr(md5((n % 2003)::text), 1, 5) || ' ' || substr(md5((n % 20011)::text), 1, 8)"
    copy(
        *(bench.postgres, site.database, "ours0", count, "p"),
        sort_key="to_char(date '2031-04-07' + n % 365, 'YYYY-MM-DD')",
        section="(ARRAY['austin', 'oslo', 'singapore'])[1 + n % 3]",
        search=f"'p' || n || ' ' || {name} || ' nordlys example' || CASE WHEN {is_one_of_20} THEN ' rare engineer' WHEN n % 3 = 0 THEN ' engineer' ELSE '' END",
        tags=f"CASE WHEN {is_one_of_20} THEN tags ELSE 'open:' || left(md5((n % 500)::text), 16) END",
    )
    names = [
        "ready",
        "not_ready",
        *(f"{kind} {team}" for kind in ("overdue", "late") for team in ("it", "manager")),
    ]
    names += [f"wait {step} {band}" for step in OnboardingStep for band in BANDS]
    bench.postgres.sql(_TALLIES.format(counts=json.dumps(dict.fromkeys(names, count // 100))), site.database)
    bench.postgres.sql("VACUUM ANALYZE cases, tallies", site.database)
    bench.postgres.sql("ANALYZE", site.database)


def _acts(bench, running, count):
    site, apart = running.enter_context(bench.site()), count // 100
    _fill(bench, site, count)
    signed, nudge, console = (
        running.enter_context(site.side("ours", name)) for name in ("document_signed", "nudge", "console")
    )

    def hundred_due(_):
        ids = ", ".join(f"'p{1 + n * apart}'" for n in range(100))
        bench.postgres.sql(f"UPDATE cases SET due_at = '2020-01-01' WHERE id IN ({ids})", site.database)
        assert b'"finished": 100' in request(nudge, "POST", headers=site.bearer)[1]

    acts = {name: site.page(console, path) for name, path in _PAGES.items()}
    acts["A person's 20 tasks"] = site.page(console, "/mine", site.cookie(LEE))
    assert acts["A person's 20 tasks"](0).count(b"Badge") >= 20
    assert acts["A search that finds 20"](0).count(b'href="/hires/p') == 20
    return acts | {
        "A webhook": lambda n: site.deliver(signed, "document_signed", f"p{2 + n * apart}"),
        "A nudge with 100 due": hundred_due,
    }


def scale(bench, most=1_000_000):
    with ExitStack() as running:
        large, small = (_acts(bench, running, count) for count in (most, 1_000))
        bench.postgres.sql("CHECKPOINT")
        for name in large:
            times = in_turn([large[name], small[name]], 5 if "nudge" in name else 20, 8)
            yield within(f"{name}, {most:,} hires against 1,000", *times, 2)
