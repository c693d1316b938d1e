"""`dayone import`, on real local servers."""

import json
import signal

import pytest
from click.testing import CliRunner

from dayone.cli.cohorts import import_cohort
from dayone.spreadsheets.export import csv_lines
from tests.spreadsheets.files import CLEAN
from tests.support.marks import on_sqlite

pytestmark = on_sqlite


@pytest.fixture
def run(rig, monkeypatch):
    monkeypatch.setattr("dayone.cli.cohorts.app", lambda: rig.app)

    def run(file, *options):
        return CliRunner().invoke(import_cohort, ["-", *options], input=file, catch_exceptions=False)

    return run


def test_each_hire_is_welcomed_once_however_often_the_file_is_imported(rig, run):
    first = run(CLEAN)
    assert "03 Apr 2031  Ada Lovelace" in first.stdout
    assert first.stdout.endswith("2 applied\n")
    mails = len(rig.mails())
    assert json.loads(run(CLEAN.replace(",", ";"), "--json").stdout)["outcomes"] == {"duplicate": 2}

    before = list(rig.app.views().everyone())
    assert run("".join(csv_lines(before))).exit_code == 0
    assert list(rig.app.views().everyone()) == before
    assert (len(rig.mails("ada@example.com")), len(rig.mails())) == (1, mails)


def test_one_error_keeps_every_hire_out(rig, run):
    result = run(CLEAN + "Mei,mei,2031-04-03,SG\n")
    assert (result.exit_code, "Row 4, email: 'mei'" in result.stderr) == (1, True)
    assert list(rig.app.views().everyone()) == []


def test_a_dry_run_needs_no_database_or_mail(rig, run):
    rig.configure(DAYONE_DATABASE_URL=None, DAYONE_SMTP_URL=None)
    file = CLEAN.replace("2031-04-03", "03/04/2031")
    refused = run(file, "--dry-run", "--json")
    assert (refused.exit_code, json.loads(refused.stdout)["errors"][0]["row"]) == (1, 2)

    settled = run(file, "--dry-run", "--json", "--date-order", "dmy")
    found = json.loads(settled.stdout)
    assert (settled.exit_code, list(found), found["errors"]) == (0, ["hires", "errors"], [])
    assert found["hires"][0]["start_date"] == "2031-04-03"
    assert "Not compared with the stored hires" in settled.stderr


def test_changes_and_decisions_each_need_their_option(rig, run):
    for name in ("Ada", "Bo", "Cy"):
        rig.send("hire_created", hire_id=name, name=f"{name} Lund", email=f"{name}@example.com")
    rig.send("hire_changed", hire_id="Cy", cancelled=True)
    rows = ["Ada Lund,Ada@example.com,2031-04-14", "Bo Lund,b@example.com,2031-04-07"]
    file = "\n".join(["Name,Email,Start", *rows, "Cy Lund,Cy@example.com,2031-05-05"])
    before, plain = rig.rows()["signals"], run(file)
    assert "Start date: from Monday, April 7, 2031 to Monday, April 14, 2031" in plain.stdout
    assert "Left out without --same-person 3 or --different-person 3." in plain.stdout
    assert "Stored: 0 added, 1 different and not changed, 2 left out." in plain.stdout
    assert "Row 4 takes one of --hired-again 4" in run(file, "--update", "--same-person", "4").stderr
    assert "no hire in row 9" in run(file, "--same-person", "9").stderr
    assert (plain.exit_code, rig.rows()["signals"]) == (0, before)

    options = ("--update", "--same-person", "all", "--hired-again", "4", "--json")
    found = json.loads(run(file, *options).stdout)
    assert [row["result"] for row in found["rows"]] == ["changed", "changed", "added"]
    assert found["rows"][0]["changes"] == {"start_date": {"old": "2031-04-07", "new": "2031-04-14"}}
    assert (found["outcomes"], len(rig.mails("b@example.com"))) == ({"applied": 3}, 1)
    assert json.loads(run(file, *options).stdout)["outcomes"] == {"duplicate": 3}


def test_columns_and_values_are_mapped_by_options(run):
    file = "Name,Email,Start,Kasse\nAda Lund,ada@example.com,2031-04-07,Nord\n"
    found = run(file, "--dry-run", "--json", "--column", "Kasse=office", "--value", "office:Nord=oslo")
    assert json.loads(found.stdout)["rows"][0]["office"] == "Oslo"
    assert "FIELD:TEXT=MEANING" in run(file, "--value", "Nord").stderr


def test_an_interrupted_import_has_stored_every_row_and_the_next_one_goes_on(rig, run, monkeypatch):
    file = "Name,Email,Start\n" + "".join(f"Hire {n},h{n}@example.com,2031-04-07\n" for n in range(10))
    with monkeypatch.context() as patch:
        patch.setattr("click._termui_impl.ProgressBar.update", lambda *_: signal.raise_signal(signal.SIGINT))
        patch.setattr("dayone.durable.runtime.AT_ONCE", 1)
        stopped = run(file)
    assert (stopped.exit_code, "Stopped after 1 of 10" in stopped.stderr) == (1, True)
    assert "0 added, 10 already in" in run(file).stdout
    assert len({to for _, to in rig.sent("Welcome")}) == len(rig.sent("Welcome")) == 10
