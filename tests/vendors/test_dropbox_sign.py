import asyncio

import pytest

from dayone.integrations.dropbox_sign import Client
from dayone.onboarding.ports import Packet
from dayone.settings import Settings
from tests.support.dropbox_sign import DropboxSign
from tests.support.marks import on_sqlite

pytestmark = on_sqlite  # For speed.

ALL_SIGNED = "signature_request_all_signed"


@pytest.fixture
def dropbox(rig):
    stand_in = DropboxSign(rig)
    rig.configure(**stand_in.receiving)
    yield stand_in
    stand_in.stop()


@pytest.fixture
def client(dropbox):
    return Client(Settings.read(dropbox.receiving | dropbox.sending))


def signed(dropbox, **fields):
    request = dropbox.make(**fields)
    request.state = "signed"
    return request


def test_a_real_hash_on_a_made_up_body_moves_nothing(rig, dropbox):
    unsigned, before = dropbox.make(hire_id="ada"), rig.rows()
    claims = {"is_complete": True, "metadata": {"hire_id": "ada"}}
    for request_id, status in [(unsigned.id, 200), (signed(dropbox).id, 200), ("0f", 200), ("../list", 400)]:
        made_up = {"signature_request": claims | {"signature_request_id": request_id}}
        assert dropbox.post(dropbox.event(unsigned, ALL_SIGNED) | made_up).status_code == status
    assert rig.rows() == before


def test_two_hires_who_sign_in_the_same_second_both_count(rig, dropbox):
    for hire_id in ("ada", "bob"):
        dropbox.post(dropbox.event(signed(dropbox, hire_id=hire_id)))
    assert len(rig.rows()["signals"]) == 2


def test_a_test_mode_request_is_never_signed(rig, dropbox, client):
    request, before = signed(dropbox, hire_id="ada"), rig.rows()
    event = dropbox.event(request)  # Its body does not admit to test mode.
    request.test_mode = True
    assert (dropbox.post(event).text, rig.rows()) == (dropbox.reply, before)
    assert asyncio.run(client.status(request.id)) == "sent"


def test_a_hire_id_that_cannot_be_one_does_not_put_the_callback_at_risk(rig, dropbox):
    response = dropbox.post(dropbox.event(signed(dropbox, hire_id="Ada Lovelace")))
    assert (response.text, rig.rows()["signals"]) == (dropbox.reply, [])


def test_an_event_without_a_request_is_acknowledged(dropbox):
    assert dropbox.post({"event": dropbox.event(signed(dropbox))["event"]}).text == dropbox.reply


def test_an_event_that_cannot_be_confirmed_is_left_for_the_next_try(rig, dropbox):
    dropbox.is_down = True
    response = dropbox.post(dropbox.event(signed(dropbox, hire_id="ada")))
    assert (response.status_code, rig.rows()["signals"]) == (503, [])


def test_a_body_that_is_not_a_form_is_refused(rig, dropbox):
    for kind in (None, "application/json", "multipart/form-data", "multipart/form-data; boundary=é"):
        assert rig.client.post("/webhooks/dropbox_sign", data=b"{}", content_type=kind).status_code == 400


def test_a_request_that_search_does_not_know_yet_is_found_among_the_newest(rig, dropbox, client):
    dropbox.search_lags = True
    for _ in range(300):
        dropbox.make()
    rig.clock.advance(days=1)
    packet = Packet("ada", "a" * 32, rig.clock())
    assert (asyncio.run(client.find(packet)), max(dropbox.pages_read)) == (None, 1)

    request_id = asyncio.run(client.send(packet, "Ada Lovelace", "ada@example.com"))
    for _ in range(150):
        dropbox.make()
    assert asyncio.run(client.find(packet)) == request_id
