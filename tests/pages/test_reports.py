import csv
import io
from datetime import datetime

import pytest

from dayone.durable.storage.migrate import migrate
from tests.support.marks import on_both_databases
from tests.support.process import GRACE, task, with_process
from tests.support.rig import PEOPLE_OPS, local
from tests.support.stored import STORED, restore


def table(rig, name, query="from=2020-01"):
    text = rig.visitor(PEOPLE_OPS).get(f"/reports/{name}.csv?{query}").text
    return [",".join(row) for row in csv.reader(io.StringIO(text))][1:]


def add(rig, hire_id, steps=3, **details):
    rig.journey(steps, hire_id=hire_id, email=f"{hire_id}@example.com", **details)


def jump(rig, text):
    rig.clock.now = local(text)


@on_both_databases
def test_day_one_is_judged_as_of_its_morning_however_late_the_hire_wakes_and_outlasts_erasure(rig):
    add(rig, "ready")
    add(rig, "late", 2)
    add(rig, "silent", 1)
    add(rig, "off")
    add(rig, "oslo", office="oslo", start_date="2031-05-05")
    rig.send("hire_changed", hire_id="off", cancelled=True)
    assert table(rig, "ready") == ["2031-04,Austin,3,0,0,0,3,", "2031-05,Oslo,1,0,0,0,1,"]
    jump(rig, "04-07 09:01")
    rig.send("hardware_delivered", hire_id="late")
    add(rig, "afterwards", start_date="2031-04-07")
    jump(rig, "05-06 09:00")
    rig.nudge()
    judged = ["2031-04,Austin,4,1,2,1,0,33", "2031-05,Oslo,1,1,0,0,0,100"]
    assert (rig.hire("late")["ready"], table(rig, "ready")) == (True, judged)
    assert table(rig, "ready", "office=oslo") == table(rig, "ready", "from=2031-12&to=2031-05") == judged[1:]
    assert "<strong>50%</strong> 2 of 4" in rig.visitor(PEOPLE_OPS).get("/reports").text
    waits = table(rig, "waits")
    for _ in range(2):
        rig.nudge(days=200)
    assert [rig.was_erased(one) for one in ("ready", "silent")] == [True, True]
    assert (table(rig, "ready"), table(rig, "waits")) == (judged, waits)


def test_a_moved_date_is_judged_anew_by_what_was_so_on_that_morning(rig):
    rig.journey(2)
    rig.run_until(local("04-07 09:00"))
    assert table(rig, "ready") == ["2031-04,Austin,1,0,1,0,0,0"]
    rig.send("hire_changed", start_date="2031-05-05")
    assert table(rig, "ready") == ["2031-05,Austin,1,0,0,0,1,"]
    jump(rig, "04-09 12:00")
    rig.send("hardware_delivered")
    jump(rig, "04-11 12:00")
    for day, row in (("10", "1,1,0,0,0,100"), ("09", "1,0,1,0,0,0")):
        rig.send("hire_changed", start_date=f"2031-04-{day}", start_date_confirmed=True)
        assert table(rig, "ready") == [f"2031-04,Austin,{row}"]


def test_waits_have_exact_means_and_leave_out_a_laptop_that_nobody_awaited(rig):
    for hire_id, hardware in (("a", "ship"), ("b", "ship"), ("c", "none")):
        add(rig, hire_id, 1, hardware=hardware)
    for hire_id, hours in (("a", 30), ("b", 6), ("c", 204)):
        rig.clock.advance(hours=hours)
        rig.send("document_signed", hire_id=hire_id)
    rig.send("hardware_delivered", hire_id="a")
    rows = table(rig, "waits")
    assert "2031-04,Austin,Signature,3,102.0,24.0,48.0,240.0,336.0" in rows
    assert "2031-04,Austin,Laptop,1,210.0,168.0,240.0,168.0,240.0" in rows
    assert "1 to 2 days" in rig.visitor(PEOPLE_OPS).get("/reports").text


def test_overdue_tasks_go_when_done_or_erased_and_a_late_one_costs_day_one(rig, cli):
    with_process(rig, task("desk", "it", due=-1), task("badge", "it", due=-3), task("hello", due=-3))
    rig.edit_company('name = "Austin"', 'name = "=Austin"')
    rig.journey()
    rig.send("task_done", task="hello")
    jump(rig, "04-04 12:00")
    rig.nudge()
    assert table(rig, "tasks") == ["2031-04,'=Austin,IT,1,0,0", "2031-04,'=Austin,People Ops,0,0,1"]
    rig.send("task_done", task="badge")
    assert rig.hire()["ready"]
    jump(rig, "04-08 12:00")
    rig.nudge()
    assert (table(rig, "tasks")[0], table(rig, "ready")) == (
        "2031-04,'=Austin,IT,1,1,0",
        ["2031-04,'=Austin,1,0,1,0,0,0"],
    )
    cli("erase", "ada", "--yes")
    assert table(rig, "tasks")[0] == "2031-04,'=Austin,IT,0,1,0"


@pytest.mark.usefixtures("empty")
def test_no_verdict_is_made_up_for_hires_who_started_under_the_first_release(rig):
    restore(STORED / "0.1.0.sql", rig.app.database())
    migrate(rig.app.database())
    hires = [hire for hire in rig.app.views().everyone() if hire["status"] != "cancelled"]
    last = max(hire["new_hire_details"]["start_date"] for hire in hires)
    rig.clock.now = datetime.fromisoformat(f"{last}T23:00-06:00")
    rig.nudge()
    columns = zip(*(map(int, row.split(",")[3:7]) for row in table(rig, "ready")), strict=True)
    assert list(map(sum, columns)) == [0, 0, len(hires), 0]


def test_reports_are_for_staff_and_explain_a_bad_month(rig):
    staff, manager = rig.visitor(PEOPLE_OPS), rig.visitor(GRACE)
    assert "nothing to report yet" in staff.get("/reports").text
    rig.send("hire_created", manager_email=GRACE)
    assert [manager.get(path).status_code for path in ("/reports", "/reports/ready.csv")] == [403, 403]
    assert [staff.get(f"/reports{rest}").status_code for rest in ("?to=2031-13", "/x.csv")] == [400, 404]
    assert "No hire has a start date in these months at" in staff.get("/reports?office=oslo").text
