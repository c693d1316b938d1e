"""On the day, the hire hears that the account is open and how to get in."""

import pytest

from tests.support.process import answering, own_page, results, task, with_process
from tests.support.rig import IT, local, text_of

ADA, OPEN = "ada@example.com", "Your account is open"


@pytest.fixture
def without_help(rig):
    rig.edit_company('sign_in_help = "Choose Forgot password."', 'sign_in_url = "https://login.example.com"')


@pytest.mark.usefixtures("without_help")
def test_it_is_asked_beforehand_and_the_hire_is_told_once(rig):
    rig.edit_company(f'email = "{IT}"', f'email = "{IT}", phone = "555 0100"')
    rig.journey()
    rig.run_until(local("04-01 12:00"))
    assert rig.sent("To do") == [(local("03-31 09:00"), IT)]
    rig.client.post(own_page(rig, IT), data=answering("first_sign_in"))
    rig.run_until(local("04-09 12:00"))
    rig.send("hire_changed", start_date="2031-04-04")
    assert (rig.sent(OPEN), rig.hire()["ready"]) == ([(local("04-07 06:00"), ADA)], True)
    for said in ("ada.lovelace@nordlys.example", "Dev Raman in IT gives you", f"555 0100 or {IT}"):
        assert said in text_of(rig.mails(ADA)[-1])
    assert '<a href="https://login.example.com"' in text_of(rig.mails(ADA)[-1], "html")


def test_the_companys_own_way_in_needs_no_task(rig):
    rig.journey(office="oslo")
    rig.run_until(local("04-07 12:00"))
    assert (rig.subjects(ADA)[-1], results(rig)) == ("Kontoen din er åpnet", {})
    assert "Choose Forgot password." in text_of(rig.mails(ADA)[-1])


def test_nothing_is_said_while_a_gate_holds_the_account(rig):
    with_process(rig, task("check", blocks="activation"))
    rig.journey()
    rig.run_until(local("04-08 12:00"))
    assert rig.sent(OPEN) == []
    rig.send("task_done", task="check")
    assert rig.sent(OPEN) == [(local("04-08 12:00"), ADA)]


def test_an_account_that_it_enables_by_hand_is_open_once_it_says_so(rig, cli):
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey()
    cli("close", "ada", "create-account", "--reason=Made", "--corporate-email=ada@nordlys.example")
    rig.run_until(local("04-07 08:00"))
    assert rig.sent(OPEN) == []
    cli("close", "ada", "activation", "--reason=Enabled")
    assert rig.sent(OPEN) == [(local("04-07 08:00"), ADA)]


@pytest.mark.usefixtures("without_help")
def test_someone_who_signs_after_the_start_is_not_invited_to_the_past(rig):
    rig.send("hire_created", hardware="none")
    rig.run_until(local("04-09 12:00"))
    rig.send("document_signed")
    [mail] = [mail for mail in rig.mails(ADA) if mail["Subject"].startswith("Your start")]
    assert ("will be in touch" in text_of(mail), list(mail.iter_attachments())) == (True, [])
    assert (rig.sent("Your first day"), rig.invitations()) == ([], [])
    assert set(rig.tasks()) == {"missed-start", "first_sign_in"}

    rig.send("hire_changed", start_date="2031-04-14")
    assert "When: Monday, April 14" in text_of(rig.mails(ADA)[-1])
    assert (rig.tasks(), len(rig.invitations())) == (["first_sign_in"], 2)
