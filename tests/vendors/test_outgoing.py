"""Outgoing webhooks and chat alerts, and what every vendor's function has in common."""

import json
import subprocess
import sys

import pytest
from standardwebhooks.webhooks import Webhook

from dayone.web.handlers import VENDORS
from tests.support.receiver import SECRET, Receiver
from tests.support.rig import local


@pytest.fixture
def receiver():
    receiver = Receiver()
    yield receiver
    receiver.server.stop()


def test_followers_get_every_step_and_blocker_signed_in_order_through_an_outage(rig, receiver):
    rig.configure(DAYONE_OUTGOING_URL=receiver.server.url, DAYONE_OUTGOING_SECRET=SECRET)
    receiver.status = 503
    rig.journey(2)
    rig.send("hardware_delivered", status="lost")
    assert rig.send("hardware_delivered")["outcome"] == "applied"
    refused, receiver.status = len(receiver.posts), 200
    rig.settle()
    rig.send("hire_changed", cancelled=True)

    told = [Webhook(SECRET).verify(body, headers) for _, headers, body in receiver.posts[refused:]]
    assert [(one["type"], one["data"]["current_step"]) for one in told] == [
        *(("hire.step_changed", step) for step in ("WELCOME_SENT", "DOCUMENTS_SIGNED", "IT_PROVISIONED")),
        ("hire.blocked", "IT_PROVISIONED"),
        ("hire.unblocked", "IT_PROVISIONED"),
        *(("hire.step_changed", step) for step in ("HARDWARE_DELIVERED", "COMPLETED")),
        ("hire.cancelled", "COMPLETED"),
    ]
    ids = [headers["Webhook-Id"] for _, headers, _ in receiver.posts]
    assert (len(set(ids)), ids[0]) == (len(told), ids[refused])
    assert "Lovelace" not in str(told)


@pytest.mark.parametrize(("status", "kept"), [(401, 1), (403, 1), (404, 1), (400, 0), (422, 0)])
def test_only_a_refusal_of_the_event_itself_drops_it(rig, receiver, status, kept):
    rig.configure(DAYONE_OUTGOING_URL=receiver.server.url, DAYONE_OUTGOING_SECRET=SECRET)
    receiver.status = status
    rig.send("hire_created")
    refused, receiver.status = len(receiver.posts), 200
    rig.settle()
    assert (refused, len(receiver.posts) - refused, rig.tasks()) == (1, kept, [])


def test_the_chat_room_hears_of_blockers_and_risks_once_and_a_name_stays_text(rig, receiver):
    rig.configure(DAYONE_ALERTS_URL=f"{receiver.server.url}/hook?key=k&token=t")
    rig.send("hire_created", name="<!channel> Ada")
    rig.send("document_signed", status="declined", reason="A private matter")
    rig.run_until(local("04-07 12:00"))

    assert {path for path, _, _ in receiver.posts} == {"/hook?key=k&token=t"}
    link = " <http://localhost/hires/ada|Open the console>"
    assert [json.loads(body)["text"] for _, _, body in receiver.posts] == [
        f"The onboarding of ‹!channel› Ada is blocked, for Maren Holt.{link}",
        f"‹!channel› Ada starts on 2031-04-07. The documents are not signed.{link}",
    ]


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_vendor_without_its_secret_refuses_everything(rig, vendor):
    assert rig.client.post(f"/webhooks/{vendor}", data="{}").status_code == 401
    assert rig.rows()["signals"] == []


def test_an_unused_vendor_is_never_imported(rig):
    code = "import sys, dayone.web.handlers; dayone.wiring.this_process().commands(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], env=rig.environ, capture_output=True, text=True, check=True
    )
    found = {
        name.rpartition(".")[2] for name in loaded.stdout.split() if name.startswith("dayone.integrations.")
    }
    assert found <= {"http", "recent", "inbound", "directories", "scim", "mail", "mime", "smtp"}
