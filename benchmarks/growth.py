"""Does the cost stay flat: with a million hires, over many requests, and with a large file?"""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.bench import Row, in_turn, request, timed, within
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.reports.counting import BANDS
from tests.support.rig import JOURNEY, PEOPLE_OPS, soon

# Copies of one real hire that waits for its signature, with starts spread over a year.
_MULTIPLY = """
INSERT INTO cases (id, due_at, received, consumed, stage, status, sort_key, flagged_at, stage_since, open_tasks, search, edition)
SELECT 'p' || n, due_at, 0, 0, stage, status, to_char(date '2031-04-07' + n % 365, 'YYYY-MM-DD'), flagged_at,
  stage_since, open_tasks, 'p' || n, edition FROM cases, generate_series(1, {count}) n WHERE id = 'ours0';
INSERT INTO sessions SELECT app_name, 'p' || n, 'p' || n, replace(state::text, 'ours0', 'p' || n)::json, update_time,
  create_time FROM sessions, generate_series(1, {count}) n WHERE id = 'ours0';
INSERT INTO events SELECT id, app_name, user_id, id, 'e', update_time, '{{}}' FROM sessions WHERE id <> 'ours0';
INSERT INTO signals SELECT id, 0, id, 'hire_created', '{{}}', 'bench', now() FROM cases WHERE id <> 'ours0';
"""
_SPREAD = """
UPDATE cases SET section = CASE WHEN substr(id, 2)::int % 1000 = 0 THEN 'remote'
  ELSE (ARRAY['austin', 'oslo', 'singapore'])[1 + substr(id, 2)::int % 3] END WHERE id LIKE 'p%';
INSERT INTO tallies SELECT md5(month || section), 'dayone', month, section, '{counts}'
  FROM (SELECT DISTINCT left(sort_key, 7) AS month, section FROM cases WHERE id LIKE 'p%' AND section <> 'remote') groups;
"""


def _page(site, function, path, cookie=None):
    cookie = cookie or site.visitor(PEOPLE_OPS).client.get_cookie("dayone")

    def get(_):
        status, _ = request(function, "GET", path, headers={"Cookie": f"{cookie.key}={cookie.value}"})
        assert status == 200, (path, status)

    return get


def scale(bench):
    acts = {"A webhook": [], "A nudge with 100 due": [], "The console's first page": []}
    with ExitStack() as running:
        for count in (1_000_000, 1_000):
            site = running.enter_context(bench.site())
            site.park("ours", 1)
            bench.postgres.sql(_MULTIPLY.format(count=count), site.database)
            bench.postgres.sql("VACUUM ANALYZE", site.database)
            signed, nudge, console = (
                running.enter_context(site.side("ours", name))
                for name in ("document_signed", "nudge", "console")
            )

            def hundred_due(number, site=site, nudge=nudge, apart=count // 100):
                ids = ", ".join(f"'p{1 + n * apart}'" for n in range(100))
                bench.postgres.sql(
                    f"UPDATE cases SET due_at = '2020-01-01' WHERE id IN ({ids})", site.database
                )
                assert b'"finished": 100' in request(nudge, "POST", headers=site.bearer)[1]

            acts["A webhook"].append(
                lambda n, site=site, to=signed, apart=count // 100: site.deliver(
                    to, "document_signed", f"p{2 + n * apart}"
                )
            )
            acts["A nudge with 100 due"].append(hundred_due)
            acts["The console's first page"].append(_page(site, console, "/"))
        bench.postgres.sql("CHECKPOINT")
        for name, pair in acts.items():
            yield within(
                f"{name}, 1,000,000 hires against 1,000", *in_turn(pair, 5 if "nudge" in name else 30, 3), 1.5
            )


def reports(bench):
    """The same twelve months and three offices, with more hires in each. Few are remote."""
    paths = (
        "/reports",
        "/?office=oslo",
        "/?office=oslo&show=All",
        "/?office=remote&show=Cancelled",
        "/?q=nobody",
    )
    acts = {path: [] for path in paths}
    with ExitStack() as running:
        for count in (100_000, 1_000):
            site = running.enter_context(bench.site())
            site.park("ours", 1)
            bench.postgres.sql(_MULTIPLY.format(count=count), site.database)
            bench.postgres.sql(_SPREAD.format(counts=json.dumps(_counts(count))), site.database)
            bench.postgres.sql("VACUUM ANALYZE", site.database)
            console = running.enter_context(site.side("ours", "console"))
            for path in paths:
                acts[path].append(_page(site, console, path))
        for path, pair in acts.items():
            row = within(f"GET {path}, 100,000 hires against 1,000", *in_turn(pair, 20, 8), 1.5)
            yield Row(row.measure, row.figures) if "q=" in path else row


def _counts(hires):
    names = [
        "ready",
        "not_ready",
        *(f"{kind} {team}" for kind in ("overdue", "late") for team in ("it", "manager")),
    ]
    names += [f"wait {step} {band}" for step in OnboardingStep for band in BANDS]
    return dict.fromkeys(names, hires // 100)


def _peak_megabytes(function):
    pid = function.process.pid
    worker = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()[0]
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[1]) / 1024


def memory(bench):
    peaks = []
    with bench.site() as site, site.side("ours", "hire_created") as function:
        for number in range(1, 5001):
            site.deliver(function, "hire_created", f"h{number}")
            if number in {500, 5000}:
                peaks.append(_peak_megabytes(function))
    figures = f"{peaks[0]:.0f} MB after 500 resumes, {peaks[1]:.0f} MB after 5,000"
    yield Row(
        "Peak memory of a function's worker",
        figures,
        None,
        "under 150 MB, flat",
        peaks[1] < min(150, peaks[0] * 1.05),
    )


def _command(site, *arguments):
    command = [sys.executable, "-m", "dayone", *arguments]
    return lambda _=None: subprocess.run(
        command, env=os.environ | site.environ, capture_output=True, check=True
    )


def importing(bench):
    """The command is interrupted once it has worked for a while, and then run on the same file."""
    with bench.site() as site:
        site.configure(DAYONE_MODEL=None)
        file = site.folder / "cohort.csv"
        rows = (f"Hire {n},h{n}@example.com,{soon()['start_date']}\n" for n in range(10_000))
        file.write_text("Name,Email,Start date\n" + "".join(rows))
        command, started = [sys.executable, "-m", "dayone", "import", file], time.perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | site.environ, **pipes) as process:
            assert any(line.startswith("Stored: 10,000 added") for line in process.stdout)
            seconds, used = time.perf_counter() - started, _cpu_seconds(process.pid)
            time.sleep(20)
            working = _cpu_seconds(process.pid) - used
            process.send_signal(signal.SIGINT)
            done = int(re.search(r"Stopped after ([\d,]+)", process.communicate()[1])[1].replace(",", ""))
        figures = f"{seconds:.1f} s, with {used:.1f} s of CPU"
        yield Row("`dayone import`, until 10,000 rows are stored", figures, None, "under 15 s", seconds < 15)
        figures = f"{done / 20:.0f} hires a second, with {working / done * 1000:.0f} ms of CPU each"
        yield Row("Its first 20 s of work on them, with templates", figures)
        again = timed(_command(site, "import", "--dry-run", file))
        yield Row("`dayone import --dry-run` of the same file afterwards", f"{again:.1f} s")


def _cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def the_rest(bench):
    with bench.site() as site:
        [helping] = in_turn([_command(site, "--help")], 5)
        yield Row("`dayone --help`", f"{helping * 1000:.0f} ms", None, "under 300 ms", helping < 0.3)
        for webhook in JOURNEY:
            with site.side("real", webhook) as function:
                [seconds] = in_turn([lambda n, w=webhook, f=function: site.deliver(f, w, f"h{n}")], 50, 10)
            yield Row(f"`{webhook}`, with real mail and SCIM", f"{seconds * 1000:.0f} ms")
        with site.side("real", "console") as console, site.side("real", "portal") as portal:
            pages = {
                path: _page(site, console, path)
                for path in ("/?show=All", "/?q=h7", "/hires/h7", "/tasks", "/api/hires", "/hires.csv")
            }
            cookie = site.client.get_cookie("dayone-link", path=site.link("h7@example.com"))
            pages["the portal"] = _page(site, portal, cookie.path.removeprefix("/portal"), cookie)
            for name, seconds in zip(pages, in_turn(list(pages.values()), 20, 3), strict=True):
                yield Row(f"GET {name}, 60 hires", f"{seconds * 1000:.0f} ms")
        for arguments in (["list"], ["show", "h7"], ["nudge"], ["migrate"]):
            yield Row(
                f"`dayone {arguments[0]}`", f"{in_turn([_command(site, *arguments)], 3)[0] * 1000:.0f} ms"
            )
