"""Many hires at once, on the real mail server and directory."""

import pytest

from dayone.durable.engine.pacing import Postponed
from dayone.onboarding.messages import Erase, HireChanged, HireCreated
from tests.support.easypost import EasyPost
from tests.support.process import FACILITIES, SAM, task, with_process
from tests.support.receiver import SECRET
from tests.support.rig import HIRE, PEOPLE_OPS, local


def hire(name):
    return HIRE | {"hire_id": name, "name": f"Ada {name}", "email": f"{name}@example.com"}


def open_accounts(rig):
    return [account["externalId"] for account in rig.accounts() if account["active"]]


def test_accounts_open_and_shut_in_the_first_nudge_behind_mail_that_hangs(rig, monkeypatch):
    monkeypatch.setattr("dayone.durable.engine.worker.CASES_AT_ONCE", 2)
    rig.journey(**hire("early") | {"start_date": "2031-04-04"})
    rig.journey(**hire("due"))
    rig.run_until(local("04-07 05:59"))
    runtime = rig.app.runtime()
    runtime.enqueue_many([HireCreated.parse(hire(f"new{n}")) for n in range(20)])
    rig.clock.advance(minutes=1)
    runtime.enqueue(HireChanged.parse({"hire_id": "early", "cancelled": True}))
    assert open_accounts(rig) == ["dayone:early"]

    rig.configure(DAYONE_NUDGE_SECONDS=3)
    rig.mailbox.fault = "slow"
    rig.nudge()
    assert open_accounts(rig) == ["dayone:due"]
    assert len(runtime.cases.backlog()) > 10


def test_a_429_keeps_the_other_hires_from_calling(rig):
    for name in ("one", "two"):
        rig.journey(1, **hire(name))
    rig.directory.fault, rig.directory.retry_after = 429, "40"
    outcomes = [rig.send("document_signed", hire_id=name)["outcome"] for name in ("one", "two")]
    assert (outcomes, rig.directory.calls) == (["pending", "pending"], 1)
    rig.directory.fault = None
    rig.nudge(minutes=10)
    assert (rig.step("one"), rig.step("two")) == ("IT_PROVISIONED", "IT_PROVISIONED")


def test_a_group_is_looked_up_once_and_again_if_it_has_gone(rig):
    rig.journey(2, **hire("one"))
    asked = []
    rig.directory.on_call = lambda environ: asked.append((environ["REQUEST_METHOD"], environ["PATH_INFO"]))
    rig.journey(2, **hire("two"))
    assert ("GET", "/v2/Groups") not in asked
    rig.by_hand("DELETE", f"/Groups/{rig.directory.resources('Group')[0]['id']}")
    rig.journey(2, **hire("three"))
    assert rig.groups(next(one for one in rig.accounts() if "three" in one["userName"])) == {"everyone"}


def test_mails_share_a_connection_and_a_closed_one_costs_no_try(rig):
    servers, handle = [], rig.mailbox.handle_MAIL

    async def remember(server, *arguments):
        servers.append(server)
        return await handle(server, *arguments)

    rig.mailbox.handle_MAIL = remember
    rig.journey(1, **hire("one"))
    rig.journey(1, **hire("two"))
    assert servers[0] is servers[1]
    servers[0].loop.call_soon_threadsafe(servers[0].transport.abort)
    assert rig.journey(1, **hire("three"))["outcome"] == "applied"
    assert (len(rig.mails()), servers[2] is servers[0]) == (3, False)


async def gets_no_turn(*_):
    raise Postponed("a crowded system")


def test_erasure_waits_until_followers_have_had_their_try(rig, monkeypatch):
    rig.configure(DAYONE_OUTGOING_URL="http://localhost:1", DAYONE_OUTGOING_SECRET=SECRET)
    follower, told = rig.app.world().follower, []

    async def tell(_, body):
        told.append(body["type"])

    monkeypatch.setattr(follower, "tell", tell)
    rig.send("hire_created")
    monkeypatch.setattr(follower, "tell", gets_no_turn)
    rig.app.commands().submit(Erase(hire_id="ada"), sender="test")
    monkeypatch.setattr(follower, "tell", tell)
    rig.settle()
    assert (told[-1], rig.was_erased("ada")) == ("hire.cancelled", True)


@pytest.mark.parametrize("is_crowded_for_long", [False, True])
def test_a_reminder_waits_a_while_for_a_turn_to_ask_the_vendor(
    rig, monkeypatch, request, is_crowded_for_long
):
    easypost = EasyPost(rig)
    request.addfinalizer(easypost.stop)
    rig.journey(2)
    rig.send("hardware_delivered", status="shipped", tracking_id="1Z1")
    easypost.scan("1Z1", "delivered")
    with monkeypatch.context() as crowded:
        crowded.setattr(rig.app.world().carrier, "status", gets_no_turn)
        rig.run_until(local("03-10 10:05" if is_crowded_for_long else "03-10 09:00"))
    rig.settle()
    expected = ("IT_PROVISIONED", 1) if is_crowded_for_long else ("COMPLETED", 0)
    assert (rig.step(), len(rig.sent("Reminder"))) == expected


def test_a_shared_task_mail_that_gets_no_turn_is_sent_later_and_once(rig, monkeypatch):
    with_process(rig, FACILITIES, task("badge", "facilities", opens=-10))
    for name in ("one", "two"):
        rig.journey(1, **hire(name))
    rig.run_until(local("03-24 08:59"))
    with monkeypatch.context() as crowded:
        crowded.setattr(rig.app.world().mailer, "send", gets_no_turn)
        rig.run_until(local("03-24 09:03"))
    rig.settle()
    assert rig.subjects(SAM) == ["To do: onboarding of 2 hires"]
    assert "failed" not in rig.timeline("one") + rig.timeline("two")


def test_staff_are_not_told_that_work_which_only_waits_has_failed(rig, monkeypatch):
    rig.send("hire_created")
    monkeypatch.setattr(rig.app.world().mailer, "send", gets_no_turn)
    staff = rig.visitor(PEOPLE_OPS)
    staff.post("/hires/ada/change", start_date="2031-04-14")
    page = staff.get("/hires/ada").text
    assert ("work has to wait" in page, "work failed" in page) == (True, False)
