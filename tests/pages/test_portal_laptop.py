import pytest

from tests.support.process import task_mails
from tests.support.rig import IT, local, text_of


def page(rig):
    return rig.client.get(rig.link()).text


def report(rig, about, **more):
    return rig.client.post(f"{rig.link()}/trouble", data={"about": f"laptop_{about}", **more})


def confirm(rig):
    rig.client.post(f"{rig.link()}/laptop", data={"confirmed": "yes"})


def parcel(rig, status, number=None, **more):
    return rig.send("hardware_delivered", status=status, tracking_id=number, **more)["outcome"]


def told(rig):
    return [text_of(mail) for mail in task_mails(rig, IT)]


def test_the_arrival_is_confirmed_first_and_is_the_main_action_only_once_shipped(rig):
    rig.journey(2)
    assert ("It has arrived" in page(rig), "I already have a working laptop" in page(rig)) == (False, True)
    parcel(rig, "shipped", "1Z1")
    assert ("It has arrived" in page(rig), "1Z1" in page(rig)) == (True, True)
    assert "Do you have the laptop" in rig.client.post(f"{rig.link()}/laptop").text
    assert rig.step() == "IT_PROVISIONED"
    confirm(rig)
    assert (rig.step(), "recorded as delivered" in page(rig)) == ("COMPLETED", True)


@pytest.mark.parametrize("trouble", ["lost", "returned", "missing", "broken"])
def test_trouble_after_the_delivery_reaches_it_once_and_a_replacement_mends_it(rig, trouble):
    rig.journey(2)
    parcel(rig, "delivered", "A")
    for _ in range(2):
        parcel(rig, trouble, "A") if trouble in {"lost", "returned"} else report(rig, trouble)
        assert parcel(rig, "delivered", "A") == "duplicate"
    assert (rig.step(), rig.hire()["blocker"]["owner"], len(told(rig))) == ("COMPLETED", "it", 1)
    assert "There is a problem with your laptop" in page(rig)

    parcel(rig, "shipped", "B")
    assert (rig.tasks(), "on its way" in page(rig), "Everything is ready" in page(rig)) == ([], True, False)
    assert parcel(rig, "delivered", "B") == "applied"
    assert [parcel(rig, "lost", "A"), parcel(rig, "delivered", "B")] == ["ignored", "duplicate"]
    assert (rig.tasks(), "Everything is ready" in page(rig), len(rig.sent("Your first day"))) == ([], True, 1)


def test_a_loss_after_a_mistaken_tap_counts_and_its_repeat_does_not(rig):
    rig.journey(2)
    confirm(rig)
    assert parcel(rig, "lost", "A") == "applied"
    assert "lost or sent back" in page(rig)
    confirm(rig)
    assert (parcel(rig, "lost", "A"), rig.tasks()) == ("duplicate", [])


def test_the_loss_of_another_parcel_leaves_the_delivery_standing(rig):
    rig.journey(2)
    parcel(rig, "delivered", "B")
    assert [parcel(rig, "lost", "A") for _ in range(2)] == ["applied", "duplicate"]
    assert (rig.hire()["status"], len(told(rig))) == ("completed", 1)


def test_a_repaired_laptop_counts_as_delivered_when_it_closes_the_task(rig, cli):
    rig.journey(2)
    assert report(rig, "broken", detail="x" * 201).status_code == 400
    assert report(rig, "gone").status_code == 400
    report(rig, "broken", detail="No <b>picture</b>")
    assert 'is broken: "No <b>picture</b>"' in told(rig)[0]
    cli("close", "ada", "laptop-trouble", "--reason=It needed charging")
    assert rig.hire()["status"] == "completed"


def test_a_laptop_that_has_not_come_blocks_nothing_and_its_delivery_closes_the_task(rig):
    rig.journey(2)
    report(rig, "missing")
    assert (rig.tasks(), rig.hire()["blocker"]) == (["laptop-trouble"], None)
    parcel(rig, "delivered")
    assert (rig.tasks(), rig.step()) == ([], "COMPLETED")


def test_a_hire_who_keeps_changing_their_mind_does_not_flood_it(rig):
    rig.journey()
    for _ in range(5):
        last = report(rig, "missing")
        confirm(rig)
    assert (len(told(rig)), last.status_code, "was not passed on" in last.text) == (3, 429, True)
    rig.clock.advance(days=1)
    assert report(rig, "broken").status_code == 303


def test_a_late_laptop_and_a_pickup_are_told(rig):
    rig.journey(2)
    rig.clock.now = local("04-04 10:00")
    rig.nudge()
    assert "It is late" in page(rig)
    rig.send("hire_changed", start_date="2031-04-28")
    assert "It is late" not in page(rig)
    rig.send("hire_changed", hardware="pickup")
    assert ("You pick up your laptop" in page(rig), "It has not come" in page(rig)) == (True, False)
