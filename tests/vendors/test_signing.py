"""What holds for every signing service."""

from datetime import timedelta

import pytest

from dayone.onboarding.messages import Erase, Resend
from tests.support.docusign import DocuSign
from tests.support.dropbox_sign import DropboxSign
from tests.support.marks import on_sqlite
from tests.support.rig import PLAIN

pytestmark = on_sqlite  # For speed.


@pytest.fixture(params=[DocuSign, DropboxSign], ids=lambda kind: kind.name)
def vendor(request, rig):
    """Dayone only listens: the company sends its own envelopes."""
    stand_in = request.param(rig)
    choose(rig, "external", **stand_in.receiving)
    yield stand_in
    stand_in.stop()


@pytest.fixture
def signer(rig, vendor):
    """Dayone sends the envelopes."""
    choose(rig, vendor.name, **vendor.sending)
    return vendor


def choose(rig, signing, **settings):
    file = rig.folder / "company.toml"
    file.write_text(f'signing = "{signing}"\n{PLAIN.read_text()}')
    rig.configure(DAYONE_COMPANY=file, **settings)


def tell(vendor, envelope, state):
    envelope.state = state
    response = vendor.post(vendor.event(envelope))
    assert (response.status_code, response.text) == (200, vendor.reply)
    vendor.rig.nudge()


def causes(rig):
    return [task["cause"] for task in rig.hire()["tasks"]]


def test_a_hire_goes_all_the_way_once_everyone_has_signed(rig, signer):
    rig.journey(1)
    (envelope,) = signer.envelopes
    assert envelope.to == ("Employee", "Ada Lovelace", "ada@example.com")
    assert envelope.templates == ("packet",)

    tell(signer, envelope, "sent")
    tell(signer, envelope, "partly signed")
    assert rig.step() == "WELCOME_SENT"
    tell(signer, envelope, "signed")
    assert rig.step() == "IT_PROVISIONED"

    signals = rig.rows()["signals"]
    tell(signer, envelope, "signed")
    assert rig.rows()["signals"] == signals
    rig.send("hardware_delivered")
    assert (rig.step(), signer.envelopes, signer.asked_to_void) == ("COMPLETED", [envelope], [])


def test_the_receiving_secret_is_enough_for_envelopes_that_the_company_sends(rig, vendor):
    rig.journey(1)
    tell(vendor, vendor.make(hire_id="ada"), "expired")
    assert causes(rig) == ["The request to sign expired"]

    second = vendor.make(hire_id="ada")
    tell(vendor, second, "sent")
    assert causes(rig) == []
    tell(vendor, second, "signed")
    assert rig.step() == "IT_PROVISIONED"


@pytest.mark.parametrize("days", [0, 9])
def test_a_create_whose_reply_is_lost_makes_no_second_envelope(rig, signer, days):
    signer.loses_replies = True
    rig.journey(1)
    rig.nudge(days=days, minutes=5)
    (envelope,) = signer.envelopes
    assert f"Request to sign sent: envelope {envelope.id}" in rig.timeline()


def test_after_a_decline_and_a_resend_only_the_new_envelope_counts(rig, signer):
    rig.journey(1)
    tell(signer, signer.envelopes[0], "declined")
    assert causes(rig) == ["The hire declined to sign"]

    rig.app.commands().submit(Resend(hire_id="ada"), sender="People Ops")
    old, new = signer.envelopes
    assert (signer.asked_to_void, causes(rig)) == ([old], [])
    tell(signer, old, "signed")
    assert rig.step() == "WELCOME_SENT"
    tell(signer, new, "signed")
    assert rig.step() == "IT_PROVISIONED"


def test_a_bounce_blocks_until_a_corrected_address_gets_a_new_envelope(rig, signer):
    rig.journey(1)
    tell(signer, signer.envelopes[0], "bounced")
    assert causes(rig) == ["The hire's address refused the request to sign"]

    rig.send("hire_changed", email="ada@example.org")
    old, new = signer.envelopes
    assert (old.state, new.to[2]) == ("voided", "ada@example.org")
    tell(signer, old, "voided")
    assert causes(rig) == []


@pytest.mark.parametrize("reply_is_lost", [False, True])
def test_cancelling_voids_the_envelope(rig, signer, reply_is_lost):
    signer.loses_replies = reply_is_lost
    rig.journey(1)
    rig.send("hire_changed", cancelled=True)
    (envelope,) = signer.envelopes
    assert envelope.state == "voided"
    tell(signer, envelope, "voided")
    assert causes(rig) == []


def test_an_open_envelope_that_cannot_be_voided_goes_to_a_person(rig, signer):
    signer.refuses_to_void = True
    rig.journey(1)
    rig.send("hire_changed", cancelled=True)
    (cause,) = causes(rig)
    assert "answered 400" in cause


def test_news_of_an_erased_hire_is_not_stored(rig, signer):
    rig.journey(1)
    rig.app.commands().submit(Erase(hire_id="ada"), sender="People Ops")
    before = rig.rows()
    signer.envelopes[0].state = "signed"
    assert signer.post(signer.event(signer.envelopes[0])).status_code == 200
    assert rig.rows() == before


@pytest.mark.parametrize(
    ("state", "step", "tasks"),
    [
        ("signed", "IT_PROVISIONED", []),
        ("voided", "WELCOME_SENT", ["The request to sign expired"]),
        ("bounced", "WELCOME_SENT", ["The hire's address refused the request to sign"]),
    ],
)
def test_news_that_never_came_is_asked_for_once_in_place_of_a_reminder(rig, signer, state, step, tasks):
    rig.journey(1)
    signer.envelopes[0].state = state
    rig.run_until(rig.clock() + timedelta(days=3))
    assert (rig.step(), causes(rig), signer.asked) == (step, tasks, signer.envelopes)
    assert not [subject for subject in rig.subjects("ada@example.com") if "reminder" in subject.lower()]


def test_the_reminder_goes_out_if_not_everyone_has_signed(rig, signer):
    rig.journey(1)
    signer.envelopes[0].state = "partly signed"
    rig.run_until(rig.clock() + timedelta(days=3))
    assert (rig.step(), signer.asked) == ("WELCOME_SENT", signer.envelopes)
    assert "reminder" in rig.subjects("ada@example.com")[-1].lower()


def test_forged_and_malformed_events_are_refused_and_store_nothing(rig, vendor):
    envelope, before = vendor.make(hire_id="ada"), rig.rows()
    envelope.state = "signed"
    event = vendor.event(envelope)
    assert vendor.post(event, secret="a guess").status_code == 401
    for body in (b"", b"[]", b"{}", b"\xff", b'{"event": 7}', b'{"event": "\\ud800"}', b"[" * 9999):
        assert vendor.post(body).status_code == 400

    rig.configure(**{vendor.secret_setting: None})
    assert vendor.post(event, secret="").status_code == 401
    assert (rig.rows(), vendor.asked) == (before, [])


def test_pings_unknown_types_and_other_envelopes_are_acknowledged_and_store_nothing(rig, vendor):
    ours, other, before = vendor.make(hire_id="ada"), vendor.make(order="17"), rig.rows()
    ours.state = other.state = "signed"
    ping = {"event": vendor.event(ours, "callback_test")["event"]}
    for event in (ping, vendor.event(ours, "something_new"), vendor.event(other)):
        response = vendor.post(event)
        assert (response.status_code, response.text) == (200, vendor.reply)
    assert rig.rows() == before


def add_document(rig, template='template = "contract"'):
    document = f'title = "Contractor agreement"\n{template}\nwhen = {{ employment = ["contractor"] }}'
    rig.edit_company("# These texts", f"[[documents]]\n{document}\n\n# These texts")


def test_the_envelope_holds_the_templates_that_apply_and_is_replaced_when_they_change(rig, signer):
    add_document(rig)
    rig.journey(1, employment="contractor")
    rig.send("hire_changed", employment="employee")
    old, new = signer.envelopes
    assert (old.templates, old.state, new.templates) == (("contract", "packet"), "voided", ("packet",))
    assert (old.to, old.fields["hire_id"]) == (new.to, "ada")
    assert rig.subjects("ada@example.com")[1:] == ["Please sign: your documents"]

    tell(signer, old, "voided")
    tell(signer, new, "signed")
    assert (rig.step(), causes(rig)) == ("IT_PROVISIONED", [])


def test_the_setting_is_not_needed_if_every_document_has_a_template(rig, signer):
    rig.edit_company("[[documents]]", '[[documents]]\ntemplate = "own"')
    rig.configure(**{f"DAYONE_{signer.name.upper()}_TEMPLATE_ID": None})
    rig.journey(1)
    assert signer.envelopes[0].templates == ("own",)


@pytest.fixture
def later(rig, signer):
    """The envelope of a document that came to apply after the signature."""
    add_document(rig)
    rig.journey(1)
    tell(signer, signer.envelopes[0], "signed")
    rig.send("hire_changed", employment="contractor")
    return signer.envelopes[1]


def unsigned(rig):
    return rig.app.views().case("ada").unsigned


def test_a_later_document_has_an_envelope_of_its_own(rig, signer, later):
    assert later.templates == ("contract",)
    rig.send("document_signed", envelope_id=signer.envelopes[0].id)
    assert (unsigned(rig), causes(rig)) == (["Contractor agreement"], [])
    tell(signer, later, "signed")
    assert (unsigned(rig), signer.asked_to_void, len(signer.envelopes)) == ([], [], 2)


def test_a_declined_later_document_blocks_nothing_and_can_be_sent_again(rig, signer, later):
    tell(signer, later, "declined")
    rig.send("hardware_delivered")
    assert (rig.hire()["status"], causes(rig)) == ("completed", ["The hire declined to sign"])
    rig.app.commands().submit(Resend(hire_id="ada"), sender="People Ops")
    tell(signer, signer.envelopes[2], "signed")
    assert (unsigned(rig), causes(rig)) == ([], [])


def test_a_later_envelope_is_voided_when_its_document_no_longer_applies(rig, signer, later):
    rig.send("hire_changed", employment="employee")
    tell(signer, later, later.state)
    assert (later.state, unsigned(rig), causes(rig)) == ("voided", [], [])


def test_the_vendor_is_asked_about_a_later_envelope_before_a_reminder(rig, later):
    later.state = "signed"
    rig.run_until(rig.clock() + timedelta(days=3))
    assert (unsigned(rig), rig.sent("Reminder: we are waiting")) == ([], [])


def test_a_later_document_without_a_template_is_sent_by_a_person(rig, signer):
    add_document(rig, template="")
    rig.journey(1)
    tell(signer, signer.envelopes[0], "signed")
    rig.send("hire_changed", employment="contractor")
    assert (len(signer.envelopes), causes(rig)) == (1, ["The hire must now sign: Contractor agreement"])
    tell(signer, signer.make(hire_id="ada"), "signed")
    assert (unsigned(rig), causes(rig)) == ([], [])
