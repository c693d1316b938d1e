"""Each kind of trouble has a cause, an owner and a way forward."""

import pytest

from tests.support.rig import IT, PEOPLE_OPS, local, text_of

ADA = "ada@example.com"


@pytest.mark.parametrize("status", ["declined", "expired"])
def test_a_failed_signature_blocks_until_a_new_packet_supersedes_the_envelope(rig, cli, status):
    rig.send("hire_created")
    rig.send("document_signed", status=status, envelope_id="old")
    assert (rig.hire()["status"], rig.hire()["blocker"]["owner"]) == ("blocked", "people_ops")
    assert status in text_of(*rig.mails(PEOPLE_OPS))

    cli("resend", "ada")
    assert (rig.hire()["status"], len({mail["Message-ID"] for mail in rig.mails(ADA)})) == ("active", 2)
    for late in ({"status": status}, {}):
        assert rig.send("document_signed", envelope_id="old", **late)["outcome"] == "ignored"
    assert rig.hire()["tasks"][0]["cause"] == "The replaced envelope old was signed"
    assert rig.send("document_signed", envelope_id="new")["current_step"] == "IT_PROVISIONED"


@pytest.mark.parametrize("by", ["the mail server", "the signing service"])
def test_a_refused_address_blocks_until_it_is_corrected(rig, by):
    rig.mailbox.refused = {"typo@example.com"} if by == "the mail server" else set()
    rig.send("hire_created", email="typo@example.com")
    if by == "the signing service":
        rig.send("document_signed", status="bounced")
    assert "refused" in rig.hire()["blocker"]["cause"]
    assert rig.send("hire_changed", email=ADA) == {
        "hire_id": "ada",
        "current_step": "WELCOME_SENT",
        "outcome": "applied",
    }
    assert (rig.hire()["status"], len(rig.mails(ADA))) == ("active", 1)


@pytest.mark.parametrize("status", ["lost", "returned"])
def test_a_failed_parcel_blocks_until_a_replacement_supersedes_it(rig, cli, status):
    rig.journey(2)
    cli("track", "ada", "OLD")
    rig.send("hardware_delivered", status=status, tracking_id="OLD")
    assert (rig.hire()["blocker"]["owner"], status in rig.hire()["blocker"]["cause"]) == ("it", True)

    cli("track", "ada", "NEW")
    for late in ({"status": status}, {"status": "shipped"}, {}):
        assert rig.send("hardware_delivered", tracking_id="OLD", **late)["outcome"] == "ignored"
    assert (rig.step(), rig.hire()["status"]) == ("IT_PROVISIONED", "active")
    cli("track", "ada", "A-SLIP")
    cli("track", "ada", "NEW")
    assert rig.send("hardware_delivered", tracking_id="NEW")["current_step"] == "COMPLETED"


def test_a_task_is_mailed_and_chased_and_the_hire_is_left_in_peace(rig):
    rig.journey(2)
    rig.send("hardware_delivered", status="lost")
    rig.run_until(local("03-28 12:00"))
    assert rig.sent("Blocked") == [(local("03-03 09:00"), IT)]
    assert rig.sent("Reminder") == [
        (local("03-05 09:00"), IT),
        (local("03-07 09:00"), IT),
        (local("03-11 09:00"), PEOPLE_OPS),
    ]


def test_any_wait_can_be_completed_by_hand_on_the_record(rig, cli):
    rig.send("hire_created")
    rig.directory.fault = 403
    cli("complete", "ada", "signature", "--reason=Signed on paper", "--by=Maren")
    cli(
        "close",
        "ada",
        "failed:provision_software_accounts",
        "--reason=Made it",
        "--corporate-email=ada@nordlys.example",
    )
    cli("complete", "ada", "delivery", "--reason=Handed over", "--by=Dev")
    shown = cli("show", "ada")
    for expected in (
        "Signature recorded: Signed on paper [Maren]",
        "Laptop recorded: Handed over [Dev]",
        "COMPLETED",
    ):
        assert expected in shown

    rig.run_until(local("04-04 10:00"))
    assert "ada@nordlys.example is enabled from 2031-04-07" in text_of(rig.mails(IT)[-1])
    cli("cancel", "ada")
    assert "ada@nordlys.example is disabled" in rig.hire()["tasks"][0]["remedy"]


@pytest.mark.parametrize(("verdict", "granted"), [("--approve", {"production"}), ("--deny", set())])
def test_a_privileged_group_needs_an_approval(rig, cli, verdict, granted):
    assert rig.journey(role="Site Reliability Engineer")["current_step"] == "COMPLETED"
    assert rig.groups(*rig.accounts()) == {"everyone", "engineering"}
    cli("close", "ada", "approve:production", verdict, "--reason=On call", "--by=Dev")
    assert (rig.groups(*rig.accounts()), rig.hire()["tasks"]) == ({"everyone", "engineering", *granted}, [])

    rig.send("hire_changed", role="sales")
    rig.send("hire_changed", role="sre")
    assert rig.groups(*rig.accounts()) == {"everyone", "engineering"}
    assert [task["task"] for task in rig.hire()["tasks"]] == ["approve:production/2"]


def test_parcel_news_out_of_order_or_without_a_number_loses_nothing(rig):
    rig.journey(2)
    for status, parcel in [("shipped", "A"), ("lost", "A"), ("lost", "B"), ("shipped", "B")]:
        rig.send("hardware_delivered", status=status, tracking_id=parcel)
    assert rig.hire()["status"] == "blocked"
    for parcel in ("C", None):
        rig.send("hardware_delivered", status="shipped", tracking_id=parcel)
    assert rig.send("hardware_delivered", tracking_id="C")["current_step"] == "COMPLETED"


def test_it_is_not_asked_to_ship_a_laptop_that_has_arrived(rig):
    for name in ("hire_created", "hardware_delivered", "document_signed"):
        rig.send(name)
    assert "do not send another" in text_of(*rig.mails(IT))
