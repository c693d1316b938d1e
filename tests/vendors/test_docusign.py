import asyncio
import json
import os
import subprocess
import sys
import time

import pytest

from dayone.durable import EffectFailed
from dayone.integrations.docusign import Client
from dayone.settings import Settings
from tests.support.docusign import DocuSign, signature
from tests.support.marks import on_sqlite
from tests.support.rig import ROOT

pytestmark = on_sqlite  # For speed.

REPLY_IN_A_NEW_PROCESS = """
import sys, functions_framework
function = functions_framework.create_app("docusign", sys.argv[1]).test_client()
reply = function.post("/", data=sys.argv[2], headers={"X-DocuSign-Signature-1": sys.argv[3]})
print(reply.status_code, [name for name in ("google.adk", "joserfc", "httpx") if name in sys.modules])
"""


@pytest.fixture
def docusign(rig):
    stand_in = DocuSign(rig)
    rig.configure(**stand_in.receiving)
    yield stand_in
    stand_in.stop()


def completed(docusign, **fields):
    return docusign.event(docusign.make(**fields), "envelope-completed")


def test_the_reply_loads_no_adk_and_leaves_the_step_to_the_nudge(rig, docusign):
    rig.journey(1)
    body = json.dumps(completed(docusign, hire_id="ada"))
    arguments = [ROOT / "functions" / "docusign" / "main.py", body, signature(body.encode())]
    printed = subprocess.check_output(
        [sys.executable, "-c", REPLY_IN_A_NEW_PROCESS, *arguments], env=os.environ | rig.environ, text=True
    )
    assert (printed.splitlines()[-1], rig.step()) == ("200 []", "WELCOME_SENT")
    rig.nudge()
    assert rig.step() == "IT_PROVISIONED"


def test_any_of_the_accounts_keys_proves_the_sender_of_that_body_only(rig, docusign):
    body = json.dumps(completed(docusign, hire_id="ada")).encode()
    headers = {"X-DocuSign-Signature-1": signature(body, "older"), "X-DocuSign-Signature-2": signature(body)}
    posts = [(body, headers), (body.replace(b'"ada"', b'"bob"'), headers), (body, {})]
    replies = [rig.client.post("/webhooks/docusign", data=data, headers=proof) for data, proof in posts]
    assert [reply.status_code for reply in replies] == [200, 401, 401]


def test_a_retry_is_stored_once_although_its_body_differs(rig, docusign):
    event = completed(docusign, hire_id="ada")
    docusign.post(event)
    docusign.post(event | {"retryCount": 1})
    assert len(rig.rows()["signals"]) == 1


def test_a_hire_id_that_cannot_be_one_is_refused_by_name(docusign):
    response = docusign.post(completed(docusign, hire_id="Ada Lovelace"))
    assert (response.status_code, response.json["errors"][0]["field"]) == (400, "hire_id")


def test_news_of_no_envelope_is_refused(docusign):
    assert docusign.post({"event": "envelope-completed", "data": None}).status_code == 400


def test_a_token_is_kept_until_docusign_stops_taking_it(docusign):
    client, envelope = Client(Settings.read(docusign.sending)), docusign.make()

    async def ask():
        await client.status(envelope.id)
        await client.status(envelope.id)
        assert len(docusign.tokens) == 1
        docusign.tokens.clear()
        return await client.status(envelope.id)

    assert asyncio.run(ask()) == "sent"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"DAYONE_DOCUSIGN_PRIVATE_KEY": "not a key"}, "DAYONE_DOCUSIGN_PRIVATE_KEY"),
        ({"DAYONE_DOCUSIGN_ACCOUNT_ID": "12345"}, "DAYONE_DOCUSIGN_ACCOUNT_ID"),
        ({}, "consent_required"),
    ],
)
def test_a_mistake_in_the_set_up_is_named_and_not_retried(docusign, settings, cause):
    docusign.has_consent = bool(settings)
    with pytest.raises(EffectFailed, match=cause) as failure:
        asyncio.run(Client(Settings.read(docusign.sending | settings)).status("any"))
    assert failure.value.permanent


@pytest.mark.parametrize(
    ("method", "code", "wait"),
    [
        ("PUT", "Hourly_APIInvocation_Envelope_Limit_Exceeded", 3600),
        ("PUT", "Burst_APIInvocation_Envelope_Limit_Exceeded", 30),
        ("PUT", "HOURLY_APIINVOCATION_LIMIT_EXCEEDED", 900),
        ("PUT", "BURST_APIINVOCATION_LIMIT_EXCEEDED", 30),
        ("GET", "Hourly_Envelope_Polling_Limit_Exceeded", 3600),
        ("GET", "Burst_Envelope_Polling_Limit_Exceeded", 30),
    ],
)
def test_a_rate_limit_is_waited_out_and_is_no_refusal_to_void(docusign, method, code, wait):
    client, envelope = Client(Settings.read(docusign.sending)), docusign.make()
    envelope.state = "signed"
    docusign.limits = {method: (code, {"X-RateLimit-Reset": str(int(time.time()) + 900)})}
    with pytest.raises(EffectFailed, match="rate limit") as failure:
        asyncio.run(client.void(envelope.id))
    assert (failure.value.permanent, docusign.asked) == (False, [])
    assert failure.value.retry_after == pytest.approx(wait, rel=0.1)
    docusign.limits = {}
    asyncio.run(client.void(envelope.id))
    assert docusign.asked == [envelope]
