"""A hire whose details were wrong when they signed."""

import pytest

from dayone.errors import Misconfigured
from tests.support.process import with_process
from tests.support.rig import PEOPLE_OPS, hidden, local, text_of


def contract(country, text):
    return f'[[documents]]\ntitle = "Contract"\ntext = "{text}"\nwhen = {{ country = ["{country}"] }}\n'


NORWEGIAN, BRITISH = (
    contract("NO", "Norwegian terms from {{ start_date }}."),
    contract("GB", "British terms."),
)


def sign(rig):
    form = hidden(rig.client.get(rig.link()).text)
    rig.client.post(rig.link() + "/sign", data={"shown": form["shown"], "typed_name": "Ada Lovelace"})


def causes(rig):
    return [task["cause"] for task in rig.hire()["tasks"]]


def test_the_account_waits_for_the_contract_that_replaces_a_signed_one(rig):
    with_process(rig, NORWEGIAN, BRITISH)
    rig.send("hire_created", country="NO", hardware="none")
    sign(rig)
    rig.send("hire_changed", country="GB")
    assert "Signed, but no longer applies: Contract" in text_of(rig.mails(PEOPLE_OPS)[-1])
    rig.run_until(local("04-08 12:00"))
    assert rig.accounts()[0]["active"] is False
    rig.send("document_signed", document="Contract")
    assert rig.accounts()[0]["active"] is True


def test_a_contract_does_not_count_as_another_countrys_with_the_same_title(rig):
    with_process(rig, NORWEGIAN, BRITISH)
    rig.send("hire_created", country="NO")
    sign(rig)
    rig.edit_company(NORWEGIAN, "")
    rig.send("hire_changed", country="GB")
    assert {"what": "Signature of Contract", "owner": "hire"} in rig.hire()["missing"]


def test_people_ops_hears_that_a_signed_text_has_an_earlier_start_date(rig):
    with_process(rig, NORWEGIAN)
    rig.send("hire_created", country="NO", language="th")
    assert "Norwegian terms from Monday, April 7, 2031" in rig.client.get(rig.link()).text
    sign(rig)
    rig.send("hire_changed", start_date="2031-05-05", department="Labs")
    assert causes(rig) == ["The signed text has an earlier start date"]


def test_a_signature_that_comes_before_the_new_request_has_gone_out_is_for_a_person_to_judge(rig):
    with_process(rig, NORWEGIAN, BRITISH)
    rig.edit_company(before='signing = "external"\n')
    rig.send("hire_created", country="NO")
    rig.send("hire_changed", country="GB")
    assert rig.send("document_signed", envelope_id="oslo")["outcome"] == "ignored"
    assert (rig.accounts(), causes(rig)[-1]) == ([], "The replaced envelope oslo was signed")


@pytest.mark.parametrize("at", ['"09:00+01:00"', "9"])
def test_a_meeting_time_that_is_not_a_local_time_is_refused(rig, at):
    rig.edit_company('at = "09:00"', f"at = {at}")
    with pytest.raises(Misconfigured, match=r"agenda\.0\.at"):
        rig.app.company()
