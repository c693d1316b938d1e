"""ADK's own command line, loading the playground."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from dayone.local.processes import free_port
from tests.support.marks import on_sqlite
from tests.support.rig import ROOT

ADK = Path(sys.executable).with_name("adk")
pytestmark = on_sqlite


@pytest.fixture
def elsewhere(rig, tmp_path):
    """A copy of the playground, in an environment that names a live database, mail server and directory."""
    rig.send("hire_created")
    before = (rig.rows(), len(rig.mails()), rig.accounts())
    shutil.copytree(ROOT / "playground", tmp_path / "playground", ignore=shutil.ignore_patterns(".adk"))
    yield {
        "cwd": tmp_path,
        "env": os.environ | rig.environ | {"TMPDIR": str(tmp_path), "HOME": str(tmp_path)},
    }
    assert (rig.rows(), len(rig.mails()), rig.accounts()) == before


def test_adk_run_takes_a_hire_through_on_local_servers(elsewhere, tmp_path):
    first = "Onboard kari@example.com\nOnboard Kari Nordmann, kari@example.com, starting 7 April"
    typed = f"{first}\nI have signed\n/document_signed\n/hardware_delivered\nAnd now?\nexit\n"
    done = subprocess.run(
        [ADK, "run", "playground"], input=typed, capture_output=True, text=True, check=True, **elsewhere
    )
    assert done.stdout.index("current_step is WELCOME_SENT") < done.stdout.index("current_step is COMPLETED")
    for said in (
        "name: is required",
        "Onboarding Kari Nordmann",
        "Welcome packet sent",
        "made, disabled",
        "plan sent",
    ):
        assert said in done.stdout
    mails = [mail.read_text() for mail in tmp_path.glob("dayone-playground-*/mail/*.eml")]
    assert ["To: kari@example.com" in mail for mail in mails] == [True, True]


def test_adk_web_serves_the_agent(elsewhere):
    port = free_port()
    with subprocess.Popen(
        [ADK, "web", "playground", f"--port={port}"], stdin=subprocess.DEVNULL, **elsewhere
    ) as server:
        try:
            with httpx.Client(
                base_url=f"http://127.0.0.1:{port}", timeout=60, headers={"Connection": "close"}
            ) as web:
                for _ in range(300):
                    with suppress(httpx.ConnectError):
                        assert web.post("/apps/playground/users/ada/sessions/ada").status_code == 200
                        break
                    time.sleep(0.2)
                message = {"role": "user", "parts": [{"text": "Start"}]}
                web.post(
                    "/run",
                    json={
                        "appName": "playground",
                        "userId": "ada",
                        "sessionId": "ada",
                        "newMessage": message,
                    },
                ).raise_for_status()
                assert (
                    web.get("/apps/playground/users/ada/sessions/ada").json()["state"]["current_step"]
                    == "WELCOME_SENT"
                )
        finally:
            server.kill()
