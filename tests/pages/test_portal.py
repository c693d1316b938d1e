import hashlib
import html
import re

import pytest

from tests.support.rig import PEOPLE_OPS, hidden, text_of


def sign(rig, link, page, typed_name="Ada Lovelace"):
    return rig.client.post(f"{link}/sign", data={"typed_name": typed_name, **hidden(page)})


def test_opening_links_changes_nothing(rig):
    rig.journey(2)
    rows = rig.rows()
    for path in ("", "/", "/sign", "/name", "/trouble", "/task", "/renew", "/chat"):
        assert "Welcome, Ada" in rig.client.get(rig.link() + path, follow_redirects=True).text
    assert "Do you have the laptop" in rig.client.get(f"{rig.link()}/laptop?confirmed=yes").text
    for path in ("/day-one.ics", "/signed-documents.txt"):
        assert rig.client.get(rig.link() + path).status_code == 404
    assert rig.rows() == rows


def test_signing_records_the_name_the_time_and_the_hash_of_what_was_shown(rig):
    rig.send("hire_created", name="Kim <b> & Co")
    link = rig.link()
    page = rig.client.get(link).text
    shown = html.unescape(re.search(r'<div class="agreement">(.*?)</div>', page, re.DOTALL)[1])
    assert "<b>" not in page
    assert [sign(rig, link, page, name).status_code for name in ("kim co", "Someone Else")] == [303, 303]

    copy = rig.client.get(f"{link}/signed-documents.txt").text
    assert copy == (
        "Signed by: kim co\nSigned at: 2031-03-03T15:00:00+00:00\n"
        f"SHA-256 of the text below: {hashlib.sha256(shown.encode()).hexdigest()}\n\n{shown}"
    )
    assert next(rig.mails(PEOPLE_OPS)[0].iter_attachments()).get_content() == copy
    assert (rig.step(), rig.rows()["signals"][-1]["kind"]) == ("IT_PROVISIONED", "document_signed")


def test_nothing_is_signed_without_a_name_or_if_the_text_has_changed(rig):
    rig.send("hire_created", country="NO")
    link = rig.link()
    page = rig.client.get(link).text
    assert "Skriv navnet ditt" in sign(rig, link, page, " ").text
    rig.send("hire_changed", start_date="2031-05-05")
    assert "Dokumentene er endret" in sign(rig, link, page).text
    assert rig.client.post(f"{link}/laptop", data={"confirmed": "yes"}).status_code == 303
    assert rig.timeline().count("recorded") == 0


def test_a_webhook_cannot_supply_the_evidence_of_a_portal_signature(rig):
    evidence = {"typed_name": "Ada", "sha256": "0", "text": "Anything"}
    assert rig.post("document_signed", {"hire_id": "ada", "signature": evidence}).status_code == 400


def test_an_expired_link_shows_nothing_and_is_renewed_once_to_the_same_address(rig):
    rig.journey()
    old = rig.link()
    rig.clock.advance(days=31)
    assert "Ada" not in rig.client.get(old).text
    for _ in range(3):
        page = rig.client.post(f"{old}/renew", data={"email": "eve@example.com"}, follow_redirects=True).text
        assert ("A new link has been sent" in page, "Mail me a new link" in page) == (True, False)
        rig.clock.advance(minutes=20)
    assert [to for _, to in rig.sent("Your new link")] == ["ada@example.com"]
    assert "BEGIN:VEVENT" in rig.client.get(f"{rig.link()}/day-one.ics").text


def test_what_a_stranger_did_at_a_mistyped_address_is_hidden_and_goes_to_a_person(rig):
    rig.send("hire_created", email="typo@example.com")
    link = rig.link("typo@example.com")
    rig.client.post(f"{link}/chat", data={"message": "Who is this for?"})
    sign(rig, link, rig.client.get(link).text)
    rig.send("hire_changed", email="ada@example.com")
    assert "Who is this for?" not in rig.client.get(rig.link()).text
    assert [task["task"] for task in rig.hire()["tasks"]] == ["who-signed"]


def test_only_the_hires_own_name_signs(rig):
    rig.send("hire_created")
    link = rig.link()
    page = rig.client.get(link).text
    for typed in ("x", "Donald Duck"):
        refusal = sign(rig, link, page, typed)
        assert (refusal.status_code, rig.step()) == (400, "WELCOME_SENT")
        assert re.search(rf'value="{typed}"[^>]* aria-describedby="wrong-typed_name"', refusal.text)
        assert "Type your own first and last name" in refusal.text


@pytest.mark.parametrize("is_corrected", [True, False])
def test_a_misspelt_name_goes_to_people_ops_and_the_hire_hears_when_to_sign(rig, cli, is_corrected):
    rig.send("hire_created", name="Ada Loveless")
    link = rig.link()
    for typed, said in (("", "Please type"), ("Ada Loveless", "That is the spelling"), ("a\tb", "one line")):
        assert said in rig.client.post(f"{link}/name", data={"right_name": typed}).text
    for typed in ("Ada Lovelace", "Ada Lovelace", "Ada King"):
        page = rig.client.post(f"{link}/name", data={"right_name": typed}, follow_redirects=True).text
    assert ("will mail you when you can sign" in page, "typed_name" in page) == (True, False)
    [mail] = rig.mails(PEOPLE_OPS)
    assert '"Ada Lovelace", not "Ada Loveless"' in text_of(mail)
    rig.nudge(days=4)
    assert len(rig.mails("ada@example.com")) == 1

    if is_corrected:
        rig.send("hire_changed", name="Ada Lovelace")
    else:
        cli("close", "ada", "wrong-name", "--reason=It is as in the passport")
    assert (rig.tasks(), rig.subjects("ada@example.com")[1:]) == ([], ["Please sign: your documents"])
    sign(rig, link, rig.client.get(link).text, "Ada Lovelace" if is_corrected else "Ada Loveless")
    assert rig.step() == "IT_PROVISIONED"


@pytest.mark.parametrize(
    ("trouble", "said"),
    [("hold", "cannot send you"), ("refused", "cannot send you"), ("busy", "not been able to send")],
)
def test_no_new_link_is_promised_when_none_is_sent(rig, trouble, said):
    rig.send("hire_created")
    old = rig.link()
    rig.clock.advance(days=31)
    if trouble == "hold":
        rig.send("hire_changed", start_date="2041-04-07")
    elif trouble == "refused":
        rig.mailbox.refused.add("ada@example.com")
    else:
        rig.mailbox.fault = trouble
    page = rig.client.post(f"{old}/renew", follow_redirects=True).text
    assert (said in page, PEOPLE_OPS in page, rig.sent("Your new link")) == (True, True, [])


def test_a_link_can_be_asked_for_again_as_soon_as_the_hour_is_over(rig):
    rig.send("hire_created")
    old = rig.link()
    rig.clock.advance(days=31)
    for minutes in (50, 20, 45):
        rig.clock.advance(minutes=minutes)
        rig.client.post(f"{old}/renew")
    assert len(rig.sent("Your new link")) == 2
