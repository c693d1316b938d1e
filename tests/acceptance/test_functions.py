"""The deployable functions, each in a functions-framework process of its own."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx

from dayone.web.handlers import HANDLERS
from tests.support import gemini as stand_in
from tests.support.marks import on_both_databases, on_postgres
from tests.support.rig import IT, JOURNEY, ROOT, text_of


@on_postgres
def test_a_hire_goes_through_separate_processes_on_three_small_model_calls(rig, gemini):
    replies = []
    for name in JOURNEY:
        with rig.process(name) as function:
            fields = {"role": "Robotics Engineer"} if name == "hire_created" else {}
            replies.append(rig.send_to(function, name, **fields).json())
    with rig.process("console") as console:
        hire = httpx.get(f"{console.url}/api/hires/ada", headers=rig.bearer).json()
    with rig.process("nudge") as nudge:
        assert httpx.post(nudge.url, headers=rig.bearer).json()["resumed"] == 0

    assert replies == [
        {"hire_id": "ada", "current_step": step, "outcome": "applied"}
        for step in ("WELCOME_SENT", "IT_PROVISIONED", "COMPLETED")
    ]
    assert (hire["status"], hire["pending_signals"], hire["blocker"]) == ("completed", [], None)
    assert hire["new_hire_details"]["corporate_email"] == "ada.lovelace@nordlys.example"
    assert [(entry["by"], entry["model"]) for entry in hire["timeline"] if "model" in entry] == [
        (agent, stand_in.MODEL) for agent in ("onboarding_coordinator", "it_agent", "onboarding_coordinator")
    ]
    assert [stand_in.offered(request) for request in gemini.requests] == [
        ["send_welcome_packet"],
        ["provision_software_accounts"],
        ["send_day_one_schedule"],
    ]
    assert sum(map(len, gemini.bodies)) <= 12_000
    [account] = rig.accounts()
    assert account["active"] is False
    assert rig.groups(account) == {"everyone", "engineering"}
    assert [stand_in.NOTE in text_of(mail) for mail in rig.mails("ada@example.com")] == [True, True]
    assert "ThinkPad P1 (Linux)" in text_of(rig.mails(IT)[0])

    log = (rig.folder / "functions.log").read_text()
    assert {json.loads(line)["severity"] for line in log.splitlines()} == {"INFO"}
    for private in ("Lovelace", "ada@example.com", "scim-token", rig.secret, rig.environ["DAYONE_API_TOKEN"]):
        assert private not in log
    assert b"@" not in b"".join(gemini.bodies)


@on_both_databases
def test_24_simultaneous_deliveries_to_two_processes_make_one_account(rig, gemini):
    with rig.process("hire_created") as function:
        rig.send_to(function, "hire_created")
    with (
        rig.process("document_signed") as one,
        rig.process("document_signed") as two,
        ThreadPoolExecutor(24) as pool,
    ):
        # Twelve are repeats of one delivery, and twelve come with ids of their own.
        deliveries = [((one, two)[n % 2], "same" if n < 12 else None) for n in range(24)]
        replies = list(pool.map(lambda to: rig.send_to(to[0], "document_signed", to[1]), deliveries))

    assert [reply.status_code for reply in replies] == [200] * 24
    assert rig.step() == "IT_PROVISIONED"
    assert (len(rig.accounts()), len(rig.mails(IT)), len(gemini.requests)) == (1, 1, 2)


def test_a_chunked_body_over_the_limit_is_refused(rig):
    with rig.process("hire_created") as function:
        reply = httpx.post(function.url, content=iter([b" " * 1024 * 1024, b"{}"]))
    assert (reply.status_code, reply.headers["Content-Type"]) == (413, "application/problem+json")


def test_every_function_has_its_folder():
    assert {path.parent.name for path in ROOT.glob("functions/*/main.py")} == set(HANDLERS)
