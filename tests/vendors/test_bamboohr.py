import asyncio
import time
from datetime import UTC, datetime

import pytest

from dayone.durable import EffectFailed
from dayone.errors import Misconfigured
from dayone.integrations.bamboohr import check
from dayone.onboarding.messages import Erase
from tests.support.bamboohr import ADA, BambooHR, event
from tests.support.marks import on_sqlite
from tests.support.rig import PEOPLE_OPS, text_of

pytestmark = on_sqlite  # For speed.

HIRE = "bamboohr-7"
TERMINATED = {"employmentHistoryStatus": "Terminated", "status": "Inactive"}


@pytest.fixture
def bamboo(rig):
    stand_in = BambooHR(rig)
    rig.configure(**stand_in.settings)
    yield stand_in
    stand_in.stop()


def details(rig, *fields, hire_id=HIRE):
    return [rig.hire(hire_id)["new_hire_details"][field] for field in fields]


def hires(rig):
    return {hire["hire_id"]: hire["status"] for hire in rig.get("/api/hires").json["hires"]}


def told(rig):
    return [text_of(mail) for mail in rig.mails(PEOPLE_OPS) if "BambooHR" in mail["Subject"]]


def test_a_hire_is_made_once_follows_changes_and_keeps_corrections(rig, bamboo):
    bamboo.create()
    assert details(rig, "given_name", "family_name", "manager_name", "manager_email", "department") == [
        *("Ada", "King Lovelace", "Grace Hopper", "grace@nordlys.example", "Platform")
    ]
    assert (rig.step(HIRE), rig.tasks(HIRE)) == ("WELCOME_SENT", [])
    mails = len(rig.mails())
    for what in ("updated", "created", "deleted"):
        bamboo.tell(what)
    assert (len(rig.mails()), hires(rig)) == (mails, {HIRE: "active"})

    rig.send("hire_changed", hire_id=HIRE, department="Research")
    for day in ("2031-04-14", "2031-04-07"):
        bamboo.update(hireDate=day)
        assert [*map(str, details(rig, "start_date", "department"))] == [day, "Research"]
    bamboo.records["7"]["department"] = "Design"  # Dated ahead, so no event comes.
    rig.nudge(days=1)
    assert details(rig, "department") == ["Design"]

    assert "123456 USD" not in str(rig.rows())
    rig.app.commands().submit(Erase(hire_id=HIRE), sender="test")
    rig.settle()
    bamboo.tell("updated")
    assert (hires(rig), "Lovelace" in str(rig.rows())) == ({}, False)


def test_an_employee_who_is_given_a_later_hire_date_is_not_welcomed(rig, bamboo):
    bamboo.records["7"] = ADA | {"workEmail": "ada@nordlys.example", "status": "Active"}
    bamboo.update(hireDate="2031-04-14")
    rig.nudge(hours=2)
    assert (hires(rig), ["may work here already" in mail for mail in told(rig)]) == ({}, [True])


def test_old_employees_are_no_news_and_one_who_has_just_started_is_mentioned(rig, bamboo):
    bamboo.create(hireDate="2019-05-06")
    bamboo.update(department="Design")
    bamboo.create("8", hireDate=None, workEmail="old@nordlys.example")
    bamboo.delete()
    bamboo.create("9", hireDate="2031-02-27")
    for _ in range(3):
        rig.nudge(days=2)
    assert (hires(rig), rig.app.runtime().cases.held()) == ({}, {})
    assert rig.subjects() == ["In BambooHR, but not being onboarded: Ada King Lovelace"]


@pytest.mark.parametrize(
    ("lack", "said"),
    [
        ({"homeEmail": None}, "home email"),
        ({"homeEmail": "ada@nordlys.example"}, "must not be a work address"),
        ({"hireDate": "0000-00-00"}, "no hire date"),
    ],
)
def test_an_incomplete_record_is_reported_in_time_and_makes_the_hire_once_whole(rig, bamboo, lack, said):
    bamboo.create(**lack)
    rig.nudge(days=1)
    assert (hires(rig), rig.mails()) == ({}, [])
    for days in (15, 1, 1):
        rig.nudge(days=days)
    [mail] = told(rig)
    assert said in mail
    bamboo.update(**ADA)
    assert hires(rig) == {HIRE: "active"}


@pytest.mark.parametrize("location", ["Atlantis", None])
def test_an_unknown_location_is_a_task_until_it_is_known(rig, bamboo, location):
    bamboo.create(location=location)
    assert rig.tasks(HIRE) == ["unknown-office"]
    bamboo.update(location="Austin")
    assert rig.tasks(HIRE) == []


def test_a_manager_who_cannot_be_read_holds_up_nothing_and_is_reported(rig, bamboo):
    bamboo.create(supervisorEId="99")
    rig.nudge(hours=2)
    assert (rig.step(HIRE), "manager's work email" in told(rig)[0]) == ("WELCOME_SENT", True)


@pytest.mark.parametrize(
    "how", [TERMINATED | {"terminationDate": "2031-04-07"}, {"terminationDate": "2031-03-03"}, None]
)
def test_a_hire_who_is_terminated_or_deleted_before_the_start_is_cancelled(rig, bamboo, how):
    bamboo.create()
    bamboo.update(**how) if how else bamboo.delete()
    bamboo.tell("created")
    assert (hires(rig), rig.tasks(HIRE)) == ({HIRE: "cancelled"}, [])
    if how:
        bamboo.update(**ADA)
        assert rig.tasks(f"{HIRE}-2") == ["rehire"]


def test_people_ops_hears_of_an_employment_that_is_not_understood(rig, bamboo):
    bamboo.create(employmentHistoryStatus="Agency worker")
    rig.nudge(hours=2)
    [mail] = told(rig)
    assert (hires(rig), "The employment" in mail) == ({HIRE: "active"}, True)
    bamboo.update(employmentHistoryStatus="Contractor")
    bamboo.update(employmentHistoryStatus="Agency worker")
    assert details(rig, "employment") == ["contractor"]


def test_a_fixed_term_is_no_withdrawal(rig, bamboo):
    bamboo.history = [("2031-04-07", "Intern"), ("2031-08-01", "Terminated")]
    bamboo.create(**TERMINATED)
    bamboo.tell("updated")
    assert (hires(rig), details(rig, "employment")) == ({HIRE: "active"}, ["intern"])


@pytest.mark.parametrize(("day", "stated"), [("2031-04-07", "2031-08-01"), ("2031-03-03", "2031-03-03")])
def test_a_fixed_term_hides_no_withdrawal(rig, bamboo, day, stated):
    bamboo.history = [("2031-04-07", "Intern"), ("2031-08-01", "Terminated")]
    bamboo.create(**TERMINATED)
    bamboo.history.append((day, "Terminated"))
    bamboo.update(terminationDate=stated)
    bamboo.tell("updated")
    assert hires(rig) == {HIRE: "cancelled"}
    bamboo.history.pop()
    bamboo.update(terminationDate=None)
    assert rig.tasks(f"{HIRE}-2") == ["rehire"]


def test_an_earlier_employments_end_cancels_nobody_whose_fixed_term_is_lifted(rig, bamboo):
    bamboo.history = [("2029-08-01", "Terminated"), ("2031-04-07", "Intern"), ("2031-08-01", "Terminated")]
    bamboo.create(**TERMINATED, terminationDate="2029-08-01")
    bamboo.update(employmentHistoryStatus="Full-Time")
    assert hires(rig) == {HIRE: "active"}


@pytest.mark.parametrize("change", [{"hireDate": None}, TERMINATED])
def test_people_ops_decides_on_what_only_may_be_a_withdrawal(rig, bamboo, change):
    bamboo.create()
    bamboo.update(**change)
    rig.nudge(hours=2)
    [mail] = told(rig)
    assert (hires(rig), "cancel the hire in the console" in mail) == ({HIRE: "active"}, True)


def test_a_hire_from_elsewhere_is_followed_and_outlives_a_deleted_record(rig, bamboo):
    rig.journey(1, name="Ada King Lovelace")
    bamboo.create()
    bamboo.update(department="Design")
    assert details(rig, "department", hire_id="ada") == ["Design"]
    bamboo.delete()
    rig.settle()
    assert (hires(rig), "cancel the hire in the console" in told(rig)[0]) == ({"ada": "active"}, True)


def test_leaving_after_the_start_cancels_nothing_and_coming_back_is_a_rehire(rig, bamboo):
    bamboo.create()
    for name in ("document_signed", "hardware_delivered"):
        rig.send(name, hire_id=HIRE)
    rig.nudge(days=35)
    rig.nudge(days=16)
    bamboo.update(department="Design")
    bamboo.update(**TERMINATED, terminationDate="2031-04-23")
    assert (hires(rig), details(rig, "department")) == ({HIRE: "completed"}, ["Platform"])
    bamboo.update(hireDate="2031-06-02", employmentHistoryStatus="Full-Time", status="Active")
    bamboo.tell("updated")
    assert hires(rig) == {HIRE: "completed", f"{HIRE}-2": "active"}
    assert f"This is a rehire, after {HIRE}" in rig.timeline(f"{HIRE}-2")


@pytest.mark.parametrize(("status", "cause"), [(503, "answered 503"), (404, "DAYONE_BAMBOOHR_COMPANY")])
def test_an_outage_loses_and_cancels_nothing_and_is_reported_once_a_day(rig, bamboo, status, cause):
    bamboo.create()
    bamboo.failure = status
    bamboo.update(department="Design")
    bamboo.create("8", firstName="Bo", homeEmail="bo@example.com")
    for _ in range(13):
        rig.nudge(minutes=80)
    [mail] = told(rig)
    assert (mail.count(cause), hires(rig)) == (2, {HIRE: "active"})
    bamboo.failure = None
    rig.nudge(minutes=80)
    assert (details(rig, "department"), rig.step("bamboohr-8")) == (["Design"], "WELCOME_SENT")


def test_only_a_fresh_signed_event_is_stored(rig, bamboo):
    body, now = event("created"), int(time.time())
    refused = [bamboo.post(body, "forged"), *(bamboo.post(body, stamp=at) for at in (str(now - 9000), ""))]
    assert [reply.status_code for reply in refused] == [401] * 3
    assert bamboo.post(b'{"type": "company.updated"}').status_code == 200
    assert bamboo.post(event("created", "../0")).status_code == 400
    assert "event-based" in bamboo.post(b'{"employees": []}').json["detail"]
    assert rig.rows()["signals"] == []
    form = b"type=employee.updated&data%5BemployeeId%5D=1"
    for stamp in (str(now * 1000), datetime.now(UTC).isoformat()):
        assert bamboo.post(form, stamp=stamp).status_code == 200
    assert len(rig.rows()["signals"]) == 2
    rig.configure(DAYONE_BAMBOOHR_WEBHOOK_SECRET=None)
    assert bamboo.post(body).status_code == 401


def test_the_check_names_what_the_key_lacks(rig, bamboo):
    assert "every field" in asyncio.run(check(rig.app.settings))
    bamboo.forbidden = {"homeEmail", "supervisorEId"}
    with pytest.raises(Misconfigured, match="may not read homeEmail, supervisorEId"):
        asyncio.run(check(rig.app.settings))
    rig.configure(DAYONE_BAMBOOHR_API_KEY="revoked")
    with pytest.raises(EffectFailed, match="DAYONE_BAMBOOHR_API_KEY"):
        asyncio.run(check(rig.app.settings))
