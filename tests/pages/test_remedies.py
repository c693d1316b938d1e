"""A blocker goes when its cause is mended, and in no other way."""

import re

import pytest

from dayone.onboarding.messages import TaskClosed
from tests.support.rig import IT, PEOPLE_OPS

PRIYA = "priya@nordlys.example"


def card(page):
    return re.search(r'<section class="card task.*?</section>', page, re.DOTALL)[0]


def offers(page):
    return re.findall("<summary>(.*?)</summary>", card(page))


def declined(rig):
    rig.journey(1)
    rig.send("document_signed", status="declined")


def lost(rig):
    rig.journey(2)
    rig.send("hardware_delivered", status="lost", tracking_id="1Z1")


@pytest.mark.parametrize(
    ("trouble", "task", "command", "remedies"),
    [
        (
            declined,
            "signature",
            "dayone resend ada",
            ["Send a new packet", "Correct the address", "Record a signature by hand", "Cancel the hire"],
        ),
        (
            lost,
            "parcel",
            "dayone track ada",
            ["Add a tracking number", "Record a delivery by hand", "Switch to pickup"],
        ),
    ],
)
def test_no_interface_closes_a_blocker_whose_cause_stands(rig, cli, trouble, task, command, remedies):
    trouble(rig)
    staff = rig.visitor(PEOPLE_OPS)
    page = staff.get("/hires/ada").text
    assert (offers(page), "/close" in card(page)) == (remedies, False)

    assert staff.post("/hires/ada/close", task=task, reason="Fine").status_code == 400
    assert command in cli("close", "ada", task, "--reason=Fine", fails=True)
    past_the_door = rig.app.runtime().submit(TaskClosed(hire_id="ada", task=task, reason="Fine"))
    assert (past_the_door.outcome, rig.hire()["status"], rig.tasks()) == ("ignored", "blocked", [task])


def test_refused_mail_is_told_in_red_and_is_retried_and_not_closed(rig, cli):
    staff = rig.visitor(PEOPLE_OPS)
    rig.mailbox.refused.add("ada@example.com")
    added = staff.post("/add", hire_id="ada", name="Ada", email="ada@example.com", start_date="2031-04-07")
    page = staff.get(added.location).text
    assert re.search('class="notice bad"[^>]*>Saved, but the hire is blocked', page)
    assert ("goes on by itself" in page, "/close" in card(page), "/retry" in card(page)) == (
        False,
        False,
        True,
    )
    assert "dayone retry ada" in cli("close", "ada", *rig.tasks(), "--reason=Fine", fails=True)

    assert 'class="notice bad"' in staff.get(staff.post("/hires/ada/retry").location).text
    staff.post("/hires/ada/change", email="ada@right.example")
    assert (">Done.<" in staff.get("/hires/ada").text, rig.step()) == (True, "WELCOME_SENT")


def test_work_that_failed_for_now_is_told_with_its_next_try(rig):
    rig.journey(1)
    staff, rig.mailbox.fault = rig.visitor(PEOPLE_OPS), "busy"
    page = staff.get(staff.post("/hires/ada/resend").location).text
    assert re.search('notice warn"[^>]*>Saved. Some of the work failed.*tried again on Mon 3 Mar', page)


@pytest.mark.parametrize(
    ("action", "fields"),
    [("track", {"tracking_id": "1Z2"}), ("delivered", {"reason": "By hand"}), ("pickup", {})],
)
def test_a_member_of_it_mends_a_lost_parcel_and_can_do_no_more(rig, action, fields):
    rig.edit_company(f'"{IT}"', f'"{IT}", members = ["{PRIYA}"]')
    lost(rig)
    priya = rig.visitor(PRIYA)
    page = priya.get("/mine").text
    assert (len(offers(page)), "ada@example.com" in page) == (3, False)
    assert [priya.post(f"/hires/ada/{other}").status_code for other in ("change", "cancel")] == [403] * 2
    refused = priya.post("/hires/ada/track", tracking_id=" ")
    assert (refused.status_code, "ada@example.com" in refused.text) == (400, False)

    more = {"email": "eve@example.com", "was_role": "x", "role": "sre", "status": "lost"}
    assert priya.post(f"/hires/ada/{action}", **fields, **more).location == "/mine"
    assert (rig.tasks(), rig.hire()["new_hire_details"]["email"]) == ([], "ada@example.com")
    assert priya.post(f"/hires/ada/{action}", **fields).status_code == 403


@pytest.mark.parametrize("way", ["at once", "afterwards", "command"])
def test_the_candidates_calendar_is_cleared_only_on_request(rig, cli, way):
    rig.journey()
    staff = rig.visitor(PEOPLE_OPS)

    def withdraws():
        return rig.app.views().case("ada").notified.withdraws_invitation

    assert 'type="checkbox" name="withdraw_invitation" value="true">' in staff.get("/hires/ada").text
    if way != "at once":
        staff.post("/hires/ada/cancel", reason="Withdrawn")
        assert (withdraws(), "Send the cancellation" in staff.get("/hires/ada").text) == (False, True)
    if way == "command":
        cli("cancel", "ada", "--withdraw-invitation")
    else:
        staff.post("/hires/ada/cancel", withdraw_invitation="true")
    assert (withdraws(), "withdraw_invitation" in staff.get("/hires/ada").text) == (True, False)


def test_a_remote_hire_is_offered_no_pickup(rig):
    rig.journey(2, country="DE")
    rig.send("hardware_delivered", status="lost")
    refusal = rig.visitor(IT).post("/hires/ada/close", task="parcel", reason="Done").text
    assert ("tracking number" in refusal, "to pickup" in refusal) == (True, False)
