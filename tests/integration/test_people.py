"""Real names, the hire's language, and the hire's data."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.marks import on_both_databases
from tests.support.rig import IT, JOURNEY, local, text_of


def test_two_people_with_one_name_signing_at_once_get_an_account_each(rig):
    for hire_id, name in (("a", "Wei Li"), ("b", "Wei Li")):
        rig.send("hire_created", hire_id=hire_id, name=name, email=f"{hire_id}@example.com")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda hire_id: rig.send("document_signed", hire_id=hire_id), "ab"))
    rig.settle()
    logins = {account["externalId"]: account["userName"] for account in rig.accounts()}
    assert sorted(logins.values()) == ["wei.li2@nordlys.example", "wei.li@nordlys.example"]
    assert logins == {f"dayone:{one}": rig.hire(one)["new_hire_details"]["corporate_email"] for one in "ab"}
    assert [len(group["members"]) for group in rig.directory.resources("Group")] == [2]


def test_a_name_keeps_its_own_script_everywhere_but_in_the_login(rig):
    rig.journey(2, name="李伟", latin_name="Li Wei")
    assert [(one["userName"], one["displayName"]) for one in rig.accounts()] == [
        ("li.wei@nordlys.example", "李伟")
    ]
    assert rig.subjects(IT) == ["Laptop for 李伟"]


def test_mail_and_dates_are_in_the_hires_language(rig):
    rig.journey(country="NO")
    welcome, plan = rig.mails("ada@example.com")
    assert "Den første dagen din er mandag 7. april 2031" in text_of(welcome)
    assert 'lang="nb"' in text_of(welcome, "html")
    assert "14:00: De første ukene dine" in text_of(plan)


def test_a_language_without_templates_gets_english_throughout(rig):
    rig.send("hire_created", language="de")
    assert "Monday, April 7, 2031" in text_of(*rig.mails())


@pytest.mark.parametrize("template", ["Hi from us\n\nDear {{ hire.name }}", "Hi\n\n{{ hire.nmae }}"])
def test_a_company_can_override_a_template_and_is_told_of_a_mistake(rig, tmp_path, template):
    (tmp_path / "ours" / "en").mkdir(parents=True)
    (tmp_path / "ours" / "en" / "welcome.txt").write_text(template)
    rig.edit_company(before='templates = "ours"\n')
    rig.send("hire_created")
    if "nmae" in template:
        assert "welcome.txt has a mistake" in rig.hire()["blocker"]["cause"]
    else:
        assert text_of(*rig.mails()).strip() == "Dear Ada Lovelace"


def test_export_holds_the_state_signals_and_events(rig, cli):
    rig.journey()
    exported = json.loads(cli("export", "ada"))
    assert exported["state"]["new_hire_details"]["email"] == "ada@example.com"
    assert [signal["kind"] for signal in exported["signals"]] == JOURNEY
    assert len(exported["events"]) == len(rig.rows()["events"])


@on_both_databases
def test_after_erasure_no_table_holds_the_hire_and_no_replay_brings_them_back(rig, cli, database_url):
    rig.journey(hire_id="ada.lovelace")
    rig.send("hire_changed", hire_id="ada.lovelace", email="lovelace@example.com")
    assert "Aborted" in cli("erase", "ada.lovelace", typed="n\n", fails=True)
    cli("erase", "ada.lovelace", "--yes")
    assert "erased  applied" in cli("close", "ada.lovelace", "return-laptop", "--reason=It is back")
    assert "arrange the laptop's return" in text_of(rig.mails(IT)[-1])
    mails = len(rig.mails())

    for name in JOURNEY:
        assert rig.send(name, hire_id="ada.lovelace")["outcome"] == "ignored"
    assert rig.send("hire_created", hire_id=None)["outcome"] == "ignored"

    stored = str(rig.rows()).lower()
    if database_url.startswith("sqlite"):
        stored += (rig.folder / "dayone.db").read_bytes().decode("latin-1").lower()
    assert ("lovelace" in stored, "@example.com" in stored, len(rig.mails())) == (False, False, mails)
    assert rig.send("hire_created", hire_id=None, start_date="2032-01-05")["outcome"] == "applied"
    assert "hired before" in text_of(rig.mails(IT)[-1])


def test_erasure_waits_until_a_cancelled_hires_account_is_disabled(rig, cli):
    rig.journey()
    rig.run_until(local("04-07 08:00"))
    rig.directory.fault = 503
    cli("cancel", "ada")
    cli("close", "ada", "return-laptop", "--reason=It is back")
    assert "pending" in cli("erase", "ada", "--yes")
    rig.directory.fault = None
    rig.settle()
    assert (rig.accounts()[0]["active"], rig.get("/api/hires/ada").status_code) == (False, 404)


@on_both_databases
def test_retention_ends_for_unmatched_signals_and_finished_hires_but_not_their_accounts(rig):
    rig.journey()
    rig.send("document_signed", hire_id="nobody")

    def kept(until):
        rig.run_until(local(until))
        return {row["case_id"] for row in rig.rows()["signals"]}

    assert [kept(day) for day in ("04-01 12:00", "04-03 12:00", "10-03 12:00", "10-05 12:00")] == [
        {"ada", "nobody"},
        {"ada"},
        {"ada"},
        set(),
    ]
    assert (rig.rows()["events"], rig.accounts()[0]["active"]) == ([], True)


@pytest.mark.parametrize("by", ["request", "retention"])
def test_unfinished_work_does_not_keep_an_employees_data(rig, cli, by):
    rig.mailbox.refused.add("typo@nordlys.example")
    rig.journey(2, manager_email="typo@nordlys.example")
    rig.run_until(local("04-08 12:00"))
    assert "It is skipped" in rig.timeline()
    if by == "request":
        cli("erase", "ada", "--yes")
    else:
        rig.run_until(local("10-05 12:00"))
    assert (rig.rows()["sessions"], rig.accounts()[0]["active"]) == ([], True)


def test_signals_for_an_unknown_hire_can_be_erased(rig, cli):
    rig.send("hire_changed", name="Ada Lovelace")
    cli("erase", "ada", "--yes")
    assert rig.rows()["signals"] == []


def test_erasure_early_on_the_first_day_lets_the_account_open_first(rig, cli):
    rig.journey()
    rig.run_until(local("04-07 04:00"))
    assert "pending" in cli("erase", "ada", "--yes")
    rig.run_until(local("04-07 07:00"))
    assert (rig.rows()["sessions"], rig.accounts()[0]["active"]) == ([], True)
