"""`dayone demo` and `dayone dev`, run as a user runs them."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from dayone.local.processes import free_port


def dayone(folder, *arguments, **environ):
    command = [sys.executable, "-m", "dayone", *arguments]
    environ = os.environ | {"TMPDIR": str(folder)} | environ
    done = subprocess.run(command, cwd=folder, env=environ, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def dev(folder):
    command = [sys.executable, "-u", "-m", "dayone", "dev", f"--port={free_port()}"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("Ctrl-C" in line for line in process.stdout)
            yield
        finally:
            process.send_signal(signal.SIGKILL)


def test_the_demo_completes_the_users_own_hire_and_touches_no_configured_system(tmp_path, rig):
    hire = ["--name=Kari Nordmann", "--email=kari@example.no", "--start-date=+30"]
    shown = dayone(tmp_path, "demo", *hire, **rig.environ)

    for expected in ("START", "WELCOME_SENT", "DOCUMENTS_SIGNED", "IT_PROVISIONED", "HARDWARE_DELIVERED"):
        assert expected in shown
    for expected in (
        "templates",
        "Paused",
        "Nothing changed",
        "200 duplicate",
        "to kari@example.no",
        "file://",
    ):
        assert expected in shown
    assert shown.endswith("Kari Nordmann is COMPLETED.\n")
    assert (rig.mails(), rig.accounts(), rig.get("/api/hires").json["hires"]) == ([], [], [])


def test_dev_keeps_hires_mail_and_accounts_across_a_restart(tmp_path):
    def add(hire_id):
        hire = [
            f"--hire-id={hire_id}",
            "--name=Wei Li",
            f"--email={hire_id}@example.com",
            "--start-date=+30",
        ]
        assert "WELCOME_SENT  applied" in dayone(tmp_path, "add", *hire)
        assert "IT_PROVISIONED" in dayone(tmp_path, "send", "document_signed", hire_id)

    with dev(tmp_path):
        add("first")
    with dev(tmp_path):
        add("second")
        assert "COMPLETED" in dayone(tmp_path, "send", "hardware_delivered", "first", "tracking_id=1Z9")

    hires = json.loads(dayone(tmp_path, "list", "--json"))["hires"]
    assert [hire["new_hire_details"]["corporate_email"] for hire in hires] == [
        "wei.li@nordlys.example",
        "wei.li2@nordlys.example",
    ]
    assert len(list(tmp_path.glob(".dayone/mail/*.eml"))) == 8
