"""The example of docs/your-own-agent.md."""

import json
import os
import re
import subprocess
import sys

import httpx
import pytest

from dayone.durable.testing import ScriptedModel, Trial, crash_sweep
from dayone.local.processes import FunctionProcess
from dayone.local.sender import send
from dayone.settings import new_secrets
from examples.expenses import main
from tests.support.gemini import Gemini, call, candidate
from tests.support.marks import on_postgres
from tests.support.receiver import Receiver
from tests.support.rig import ROOT

EXAMPLE = ROOT / "examples" / "expenses"


def a_claim(begin, approved=True, days=4):
    requests = {}

    async def office(action, key, **details):
        requests.setdefault(key, (action, details))

    main.office, main.reviewer.model = office, ScriptedModel(("ask_manager", {"review": "Usual."}))
    trial = begin(main.Expenses())
    trial.send(main.ClaimSubmitted(case_id="taxi", amount=42, purpose="Taxi"))
    trial.wait(days=days)
    trial.send(main.ClaimDecided(case_id="taxi", approved=approved))
    return [action for action, _ in requests.values()]


def test_a_claim_is_paid_once_wherever_its_process_dies():
    assert a_claim(Trial) == ["ask", "remind", "pay"]
    crash_sweep(a_claim)


@on_postgres
def test_the_sweep_runs_on_postgres_too(postgres, database_url):
    points = crash_sweep(lambda begin: a_claim(begin, days=0), new_database=postgres.new_database)
    assert {"after the tool ask_manager", "before the call pay", "after the call pay"} < set(points)


@pytest.mark.parametrize(
    ("approved", "days", "actions"),
    [(True, 1, ["ask", "pay"]), (False, 1, ["ask"]), (True, 8, ["ask", "remind"])],
)
def test_only_an_approval_within_the_week_is_paid(approved, days, actions):
    assert a_claim(Trial, approved, days) == actions


def test_one_command_runs_it_with_no_key():
    done = subprocess.run(
        [sys.executable, "-m", "examples.expenses"], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert (re.findall(r": (\w+) \{", done.stdout), done.stderr) == (["ask", "remind", "pay"], "")


@on_postgres
def test_its_functions_take_signed_webhooks_in_processes_of_their_own(database_url, tmp_path):
    gemini, office, secrets = Gemini(), Receiver(), new_secrets()
    gemini.reply = lambda _: candidate(call("ask_manager", review="Usual."))
    environ = (
        os.environ
        | gemini.environ
        | secrets
        | {"DAYONE_DATABASE_URL": database_url, "OFFICE_URL": office.server.url}
    )

    def post(name, **body):
        with FunctionProcess(name, environ, tmp_path / "log", EXAMPLE / "main.py") as function:
            assert httpx.post(function.url, json=body).status_code == 401
            if not body:
                return httpx.post(
                    function.url, headers={"Authorization": f"Bearer {secrets['DAYONE_API_TOKEN']}"}
                )
            return send(function.url, secrets["DAYONE_WEBHOOK_SECRET"], json.dumps(body).encode())

    assert post("claim_decided", case_id="taxi", approved=True).json()["outcome"] == "held"
    assert post("claim_submitted", case_id="taxi", amount=42, purpose="Taxi").json()["outcome"] == "applied"
    assert post("nudge").json()["resumed"] == 0
    assert [(path, json.loads(body)["claim"]) for path, _, body in office.posts] == [
        ("/ask?", "taxi"),
        ("/pay?", "taxi"),
    ]
    gemini.stop()
    office.server.stop()


def test_it_is_short_imports_only_the_library_and_is_what_the_guide_shows():
    code, guide = (EXAMPLE / "main.py").read_text(), (ROOT / "docs" / "your-own-agent.md").read_text()
    whole = "".join(file.read_text() for file in EXAMPLE.glob("*.py"))
    assert len([line for line in whole.splitlines() if line.strip()]) <= 80
    assert set(re.findall(r"(?:from|import) (dayone\.?\w*)", whole)) == {"dayone.durable"}
    assert f"```python\n{code}```" in guide
