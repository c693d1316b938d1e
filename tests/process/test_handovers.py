"""Whoever is handed a task is told what they need for it, and nothing that is untrue."""

import re
import shlex

import pytest

from dayone.cli.context import environment
from dayone.local.sandbox import sandbox
from dayone.onboarding.mail.letters import format_zone
from dayone.settings import LOCAL_DIRECTORY
from tests.support.process import (
    FACILITIES,
    GRACE,
    MANAGED,
    SAM,
    field,
    own_page,
    task,
    task_mails,
    with_process,
)
from tests.support.rig import IT, PEOPLE_OPS, local, text_of

BUDDY = {"buddy_name": "Bo Buddy", "buddy_email": "bo@nordlys.example"}


def test_a_task_shows_the_answers_before_it_only_to_those_they_are_shared_with(rig):
    with_process(
        rig,
        FACILITIES,
        task("licence", "hire", share_with=["facilities"], fields=[field("number")]),
        task("verify", "facilities", after=["licence"]),
        task("greet", "manager", after=["licence"]),
    )
    rig.journey(**MANAGED)
    rig.send("task_done", task="licence", answers={"number": "VCI-<123>"})
    rig.run_until(local("03-04 12:00"))
    checker, manager = (rig.client.get(own_page(rig, who)).text for who in (SAM, GRACE))
    assert "VCI-&lt;123&gt;" in checker
    assert ("Greet" in manager, "VCI" in manager) == (True, False)


def test_an_owner_sees_that_the_hire_is_on_hold_and_not_why(rig):
    with_process(rig, FACILITIES, task("check", blocks="account"), task("kit", "facilities"))
    rig.journey(1)
    rig.run_until(local("03-04 12:00"))
    page = own_page(rig, SAM)
    assert "on hold" not in rig.client.get(page).text
    rig.send("task_done", task="check", result="failed", reason="Struck off")
    shown = rig.client.get(page).text
    assert ("on hold" in shown, "Struck off" in shown) == (True, False)


def test_a_hire_with_a_form_to_fill_in_is_not_told_that_everything_is_ready(rig):
    with_process(rig, task("scrubs", "hire", due=-2))
    rig.journey()
    page = rig.link()
    assert "Nearly everything is ready" in rig.client.get(page).text
    assert not any("nothing to prepare" in text_of(mail) for mail in rig.mails())
    rig.send("task_done", task="scrubs")
    assert "Everything is ready" in rig.client.get(page).text


@pytest.mark.parametrize(("hardware", "has_the_step"), [("none", False), ("pickup", True)])
def test_the_laptop_is_a_step_only_for_those_who_get_one(rig, hardware, has_the_step):
    rig.journey(2, hardware=hardware)
    for page in (rig.client.get(rig.link()), rig.visitor(PEOPLE_OPS).get("/hires/ada")):
        assert ("<span>Laptop</span>" in page.text) == has_the_step


def test_the_address_is_not_asked_for_while_the_laptop_is_on_its_way(rig):
    rig.journey(2)
    page, asked = rig.link(), []
    for status in ("shipped", "lost"):
        rig.send("hardware_delivered", status=status, tracking_id="1Z")
        asked.append("Where shall we send" in rig.client.get(page).text)
    assert asked == [False, True]


def test_a_buddy_and_it_hear_what_their_part_is(rig):
    with_process(rig, task("hello", "buddy"))
    rig.journey(2, **MANAGED, **BUDDY)
    rig.journey(1, hire_id="bob", name="Bob Other", email="bob@example.com", **MANAGED)
    rig.run_until(local("03-04 12:00"))
    assert "You are their buddy" in text_of(task_mails(rig, BUDDY["buddy_email"])[0])
    assert "You are their buddy" not in text_of(task_mails(rig, GRACE)[0])
    assert "add the tracking number" in text_of(rig.mails(IT)[0])


def test_mail_about_a_late_task_names_its_owner_once_and_leads_to_the_hire(rig):
    stores = '[teams.stores]\nname = "Stores"\nemail = "stores@nordlys.example"\n'
    with_process(rig, stores, task("kit", "stores", due=-22), task("size", "hire", due=-22))
    rig.journey()
    rig.run_until(local("03-08 12:00"))
    said = "".join(map(text_of, task_mails(rig, PEOPLE_OPS)))
    assert sorted(re.findall(r"It is with (.*?)\.", said)) == ["Stores", "the hire"]
    assert set(re.findall(r"Open the console\s+(\S+)", said)) == {"http://localhost/hires/ada"}


def test_a_hire_who_has_started_with_a_task_undone_is_not_on_track(rig):
    with_process(rig, task("desk", due=-1))
    rig.journey()
    rig.run_until(local("04-28 12:00"))
    listed = rig.visitor(PEOPLE_OPS).get("/").text
    assert ("On track" in listed, ">Late<" in listed) == (False, True)


@pytest.mark.parametrize(
    ("zone", "february", "july"),
    [
        ("Europe/Dublin", "Greenwich Mean Time", "Irish Standard Time"),
        ("Europe/London", "Greenwich Mean Time", "British Summer Time"),
        ("Pacific/Auckland", "New Zealand Daylight Time", "New Zealand Standard Time"),
    ],
)
def test_a_time_zone_is_named_for_the_season(zone, february, july):
    assert [format_zone(local(f"{day} 09:00", zone)) for day in ("02-10", "07-31")] == [february, july]


def test_another_terminal_uses_the_company_that_dev_runs_with(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DAYONE_COMPANY", "DAYONE_DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)
    with sandbox(LOCAL_DIRECTORY, {"DAYONE_COMPANY": "ours.toml"}):
        assert environment()["DAYONE_COMPANY"] == str(tmp_path.resolve() / "ours.toml")
    monkeypatch.setenv("DAYONE_COMPANY", "draft.toml")
    assert environment()["DAYONE_COMPANY"] == "draft.toml"


def test_init_says_how_to_try_the_file_that_it_wrote(cli, tmp_path):
    said = re.search(r"DAYONE_COMPANY=(.*?)`", cli("init", tmp_path / "our firm"))[1]
    assert shlex.split(said) == [str(tmp_path / "our firm" / "company.toml")]
