import json
from datetime import timedelta

import pytest

from tests.support.easypost import EasyPost
from tests.support.rig import IT

CODE, OTHER = "1Z0001", "1Z0002"


@pytest.fixture
def easypost(rig):
    stand_in = EasyPost(rig)
    yield stand_in
    stand_in.stop()


def ship(rig, code=CODE, hire_id="ada"):
    rig.send("hardware_delivered", hire_id=hire_id, status="shipped", tracking_id=code)


def parcel(rig):
    return rig.app.views().case("ada").parcel


def shipped(rig, code=CODE):
    rig.journey(2)
    ship(rig, code)


def test_a_parcel_is_followed_until_its_delivery_completes_the_hire(rig, easypost):
    shipped(rig)
    assert parcel(rig).detail == "pre transit, label created"
    easypost.tell(CODE, "out_for_delivery", "out_for_delivery")
    assert rig.step() == "IT_PROVISIONED"

    event = easypost.scan(CODE, "delivered", signed_by="A Neighbour")
    assert [easypost.post(event).status_code for _ in range(2)] == [200, 200]
    rig.nudge()
    assert rig.step() == "COMPLETED"
    assert rig.timeline().count("Laptop recorded") == 1
    assert "Neighbour" not in str(rig.rows())


def test_a_create_whose_reply_is_lost_makes_no_second_tracker(rig, easypost):
    easypost.replies_to_lose = 1
    shipped(rig)
    rig.settle()
    assert easypost.calls == ["POST", "POST", "GET"]
    assert [one["id"] for one in easypost.trackers.values()] == [parcel(rig).tracker]


def test_a_late_estimate_gives_it_a_task_by_the_local_date(rig, easypost):
    shipped(rig)
    local = {"est_delivery_date_local": "2031-04-06"}
    easypost.tell(CODE, "in_transit", est_delivery_date="2031-04-07T01:00:00Z", carrier_detail=local)
    assert rig.hire()["tasks"] == []
    easypost.tell(
        CODE, "in_transit", "delayed", est_delivery_date="2031-04-09T00:00:00Z", carrier_detail=None
    )
    [task] = rig.hire()["tasks"]
    assert (task["owner"], task["blocks"], "2031-04-09" in task["cause"]) == ("it", False, True)


@pytest.mark.parametrize(
    ("scans", "cause"),
    [
        ([("failure", "lost")], "The parcel is lost"),
        ([("return_to_sender", "refused"), ("delivered",)], "The parcel was returned"),
    ],
)
def test_lost_and_returned_block_even_once_the_sender_has_it_back(rig, easypost, scans, cause):
    shipped(rig)
    for scan in scans:
        easypost.tell(CODE, *scan)
        assert (rig.step(), rig.hire()["blocker"]["cause"]) == ("IT_PROVISIONED", cause)


@pytest.mark.parametrize("typed", [CODE, "1z 0001"])
def test_the_delivery_of_a_replaced_parcel_completes_nothing(rig, easypost, typed):
    shipped(rig, typed)
    ship(rig, OTHER)
    easypost.tell(CODE, "delivered")
    assert rig.step() == "IT_PROVISIONED"
    easypost.tell(OTHER, "delivered")
    assert rig.step() == "COMPLETED"


def test_a_code_that_easypost_respells_is_the_same_parcel(rig, easypost):
    shipped(rig, "1z 0001")
    easypost.tell(CODE, "in_transit")
    assert (parcel(rig).superseded, parcel(rig).detail) == ([], "in transit")


def test_chat_reports_the_carriers_status(rig, easypost):
    shipped(rig)
    easypost.tell(CODE, "in_transit", "weather_delay", est_delivery_date="2031-03-12T00:00:00Z")

    def reply():
        asked = {"message": "Where is the laptop?"}
        return rig.client.post("/api/hires/ada/chat", json=asked, headers=rig.bearer).json["reply"]

    assert "in transit, weather delay. It is expected on Wednesday, March 12" in reply()
    easypost.tell(CODE, "return_to_sender")
    assert "was lost or returned" in reply()


def test_a_delivery_whose_event_never_came_is_found_by_asking_once_before_the_reminder(rig, easypost):
    shipped(rig)
    easypost.scan(CODE, "delivered")
    easypost.calls.clear()
    to_it = rig.subjects(IT)
    rig.run_until(rig.clock() + timedelta(days=10))
    assert (rig.step(), easypost.calls, rig.subjects(IT)) == ("COMPLETED", ["GET"], to_it)


@pytest.mark.parametrize("has_key", [True, False])
def test_a_reused_code_moves_only_the_hire_who_has_it_now(rig, easypost, has_key):
    if not has_key:
        rig.configure(DAYONE_EASYPOST_API_KEY=None)
    easypost.create(CODE)
    shipped(rig)
    rig.clock.advance(days=100)
    easypost.create(CODE)
    rig.journey(2, hire_id="bob", name="Bob Other", email="bob@example.com", start_date="2031-08-04")
    rig.clock.advance(days=3)
    ship(rig, hire_id="bob")
    easypost.tell(CODE, "delivered")
    assert (rig.step("ada"), rig.step("bob")) == ("IT_PROVISIONED", "COMPLETED")
    assert bool(easypost.calls) == has_key


def test_a_test_mode_tracker_moves_nothing(rig, easypost):
    easypost.mode = "test"
    easypost.create(CODE)
    easypost.scan(CODE, "delivered")
    shipped(rig)
    before = rig.rows()
    event = easypost.scan(CODE, "delivered")
    assert [easypost.post(event | {"mode": mode}).status_code for mode in ("test", "production")] == [
        200,
        200,
    ]
    assert (rig.step(), rig.rows()) == ("IT_PROVISIONED", before)


def test_forged_malformed_and_unrelated_events_store_nothing(rig, easypost):
    shipped(rig)
    easypost.create(OTHER)
    event, before = easypost.scan(CODE, "delivered"), rig.rows()
    assert easypost.post(event, secret="another").status_code == 401
    assert rig.client.post("/webhooks/easypost", data=json.dumps(event)).status_code == 401
    for malformed in (b"{", b"[]", b"\xff", event | {"result": None}, event | {"result": {"id": 1}}):
        assert easypost.post(malformed).status_code == 400
    for unrelated in ({}, {"description": "batch.updated", "result": []}, easypost.scan(OTHER, "delivered")):
        assert easypost.post(unrelated).status_code == 200
    rig.configure(DAYONE_EASYPOST_WEBHOOK_SECRET=None)
    assert easypost.post(event, secret="").status_code == 401
    assert rig.rows() == before
