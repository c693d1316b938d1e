"""A preview says what the live process then does, and does nothing itself."""

import os
import re
import subprocess
import sys

import pytest

from tests.support.rig import IT, PEOPLE_OPS, PLAIN, local

PROCESS = """
[teams.facilities]
name = "Sam Ortiz"
email = "facilities@nordlys.example"

[offices.oslo.teams]
facilities = { name = "Ida Moe", email = "ida@nordlys.example" }

[employment.contractor]
hardware = "none"
without_groups = ["everyone"]

[[documents]]
title = "Contractor agreement"
text = "Terms."
when = { employment = ["contractor"] }

[[tasks]]
key = "permit"
title = "Check the permit"
owner = "people_ops"
when = { country = ["NO"] }
after = ["signature"]
due = -5
blocks = "account"

[[tasks]]
key = "badge"
title = "Print a <b>badge</b>"
owner = "facilities"
after = ["permit"]
opens = -3
due = 3
share_with = ["it"]
fields = [
  { key = "kind", label = "Kind", type = "choice", options = ["Card", "Fob"] },
  { key = "note", label = "Note", required = false },
]

[[agenda]]
day = 1
at = "13:00"
minutes = 30
title = "Safety walk"
host = "facilities"
link = "https://meet.example.com/0123456789012345678901234567890123456789012345678901234567890123456789"
when = { office = ["oslo"] }

[roles.staff]"""


@pytest.fixture
def preview(rig, cli):
    """What it prints, on one line."""
    rig.edit_company("[roles.staff]", PROCESS)
    return lambda *options, **more: " ".join(
        cli("preview", "--start-date=2031-04-07", *options, **more).split()
    )


def test_a_task_has_its_owner_dates_fields_and_readers(preview):
    shown = preview("--office=oslo")
    assert (
        "Check the permit Key permit Owner People Ops (Maren Holt) Waits for The signature "
        "Opens When that is done Due Mon 2031-03-31 Blocks Making the account"
    ) in shown
    assert (
        "Owner Facilities (Ida Moe) Waits for Check the permit Opens Wed 2031-04-02, at the earliest "
        "Due Tue 2031-04-15 Asks Kind (Card / Fob) Note (text, optional) "
        "Answers go to Facilities (Ida Moe), People Ops (Maren Holt), IT (Dev Raman)"
    ) in shown
    assert "Tue 2031-04-08 13:00-13:30 Safety walk, with Ida Moe" in shown
    assert "Arbeidsavtale" in shown


def test_what_is_for_others_is_left_out(preview):
    employee, contractor = preview("--role=Site Reliability Engineer"), preview("--employment=contractor")
    assert "Groups everyone, engineering Only if IT approves production Laptop ThinkPad P1" in employee
    assert "Owner Facilities (Sam Ortiz) Waits for The signature" in employee
    assert not re.search("permit|Safety walk|Contractor agreement", employee)
    assert re.search("Groups None Laptop None .* Contractor agreement", contractor)
    assert not re.search("Laptop request|send your laptop", contractor)


def test_the_moments_are_those_at_which_a_real_hire_meets_them(rig, cli):
    shown = " ".join(cli("preview", "--start-date=2031-04-07").split())
    warning, plan, opening = (
        local(re.search(rf"{words} \w+ 2031-(\S+ \S+)", shown)[1])
        for words in ("not ready When", "On delivery, or", "Account enabled When")
    )
    rig.journey(2)
    rig.run_until(opening.replace(hour=opening.hour - 1, minute=59))
    assert not rig.accounts()[0]["active"]
    rig.run_until(opening)
    assert rig.accounts()[0]["active"]
    assert rig.sent("Your first day") == [(plan, "ada@example.com")]
    assert (warning, PEOPLE_OPS) in rig.sent("At risk")


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--office=paris", "office: must be one of austin, oslo, singapore"),
        ("--role=wizard", "role: must be one of staff, engineer"),
        ("--employment=gig", "'contractor'"),
        ("--hardware=drone", "'pickup'"),
        ("--country=Norway", "country: must be a two-letter"),
        ("--country=AU", "timezone: is required"),
        ("--language=elvish", "language: must be a language code"),
        ("--start-date=soon", "YYYY-MM-DD"),
    ],
)
def test_an_unknown_value_is_named(preview, option, said):
    assert said in preview(option, fails=True)


def test_it_needs_only_the_file_and_so_checks_one(tmp_path):
    def run(*options, **environ):
        command = [sys.executable, "-m", "dayone", "preview", *options]
        return subprocess.run(command, cwd=tmp_path, env=os.environ | environ, capture_output=True, text=True)

    assert "Lunch with the team" in run(DAYONE_COMPANY=str(PLAIN)).stdout
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "bad.toml").write_text(PLAIN.read_text().replace('host = "it"', 'host = "tI"'))
    refused = run("--company=bad.toml")
    assert (refused.returncode, "agenda.1.host: must be one of" in refused.stderr) == (1, True)


def test_the_page_shows_the_same_and_leaves_no_trace(rig, preview):
    rows, staff = rig.rows(), rig.visitor(IT)
    page = staff.post("/preview", name="Bo Real", office="oslo", role="", start_date="2031-04-07").text
    assert ('value="Bo Real"' in page, 'method="get"' in page) == (True, False)
    assert ("Print a &lt;b&gt;badge" in page, "Tue 2031-04-15" in page) == (True, True)
    refused = staff.post("/preview", office="paris")
    assert (refused.status_code, ">Office</a>: This must be one of austin" in refused.text) == (400, True)
    assert rig.visitor("grace@nordlys.example").get("/preview").status_code == 403
    assert (rig.rows(), rig.mails(), rig.accounts()) == (rows, [], [])
