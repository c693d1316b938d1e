"""Does the cost stay flat: over many requests, and with a large file?"""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.bench import Row, timed
from tests.support.rig import soon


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
        again = timed(site.command("import", "--dry-run", file))
        yield Row("`dayone import --dry-run` of the same file afterwards", f"{again:.1f} s")


def _cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
