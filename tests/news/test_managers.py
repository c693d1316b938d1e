"""The manager hears of the hire, both hear of a new date, and the manager can reach the hire."""

import re

from tests.support.process import GRACE, MANAGED, own_page, task, with_process
from tests.support.rig import PEOPLE_OPS, local, text_of

ADA = "ada@example.com"


def writing_page(rig, mail):
    return rig.follow(re.search(r"http://localhost/portal/write/\S+", text_of(mail))[0])


def test_a_move_before_the_plan_is_one_mail_each_with_their_tasks(rig):
    with_process(rig, task("desk", "manager", due=-1), task("photo", "hire", due=-1))
    rig.send("hire_created", **MANAGED, role="Software Engineer")
    assert rig.subjects(GRACE)[0] == "Joining your team: Ada Lovelace"
    assert ADA not in text_of(rig.mails(GRACE)[0])
    before = len(rig.mailbox.files())
    rig.send("hire_changed", start_date="2031-04-14")
    rig.settle()
    hers, his = rig.mails()[before:]
    assert (hers["To"], his["To"]) == (ADA, GRACE)
    for mail, theirs in (
        (hers, "Photo (by Friday, April 11"),
        (his, "Desk, for Ada Lovelace: due Friday, April 11"),
    ):
        assert "now Monday, April 14, 2031, and no longer Monday, April 7" in text_of(mail)
        assert theirs in text_of(mail)
    rig.send("hire_changed", start_date="2031-04-07")
    assert len(rig.sent("New start date")) == 4


def test_a_doubtful_date_is_told_to_nobody_and_a_plan_needs_no_second_mail(rig):
    rig.journey(2, **MANAGED)
    rig.send("hire_changed", start_date="2030-04-07")
    rig.send("hire_changed", start_date="2031-04-07")
    assert rig.sent("New start date") == []
    rig.send("hire_changed", start_date="2031-03-04")  # Tomorrow, so the plan goes out at once.
    assert [to for _, to in rig.sent("New start date") + rig.sent("Your first day")] == [GRACE, ADA]


def test_a_manager_who_is_told_to_get_in_touch_can(rig):
    rig.send("hire_created", **MANAGED)
    rig.run_until(local("03-14 12:00"))
    assert f"Their address is {ADA}" in text_of(rig.mails(PEOPLE_OPS)[-1])
    assert ADA not in text_of(rig.mails(GRACE)[-1])
    page, note = writing_page(rig, rig.mails(GRACE)[-1]), {"text": "Hello <b>Ada</b>!\r\nCall me."}
    for said in ("Sent.", "sent already"):
        assert said in rig.client.post(page, data=note, follow_redirects=True).text
    [(_, to)], mail = rig.sent("A message from Grace Hopper"), rig.mails(ADA)[-1]
    assert (to, mail["Reply-To"], "&lt;b&gt;Ada" in text_of(mail, "html")) == (ADA, GRACE, True)

    assert rig.client.post(page, data={"text": " "}).status_code == 400
    answers = [rig.client.post(page, data={"text": f"Note {number}"}) for number in range(5)]
    assert [one.status_code for one in answers] == [303] * 4 + [429]
    assert "Note 4" in answers[-1].text
    rig.send("hire_changed", manager_email="kim@nordlys.example")
    assert rig.client.get(page).status_code == 404


def test_a_buddy_writes_from_the_page_of_their_tasks(rig):
    with_process(rig, task("hello", "buddy"), task("badge", "it"))
    rig.send("hire_created", buddy_email="bo@nordlys.example")
    for to, can in (("bo@nordlys.example", True), ("it@nordlys.example", False)):
        assert ("Write to Ada Lovelace" in rig.client.get(own_page(rig, to)).text) == can


def test_the_digest_links_each_name_and_the_hires_at_risk(rig):
    rig.send("hire_created", start_date="2031-03-05")
    rig.run_until(local("03-04 12:00"))
    page = text_of(next(one for one in rig.mails(PEOPLE_OPS) if "digest" in one["Subject"]), "html")
    assert re.search(r'<a href="http://localhost/hires/ada"[^>]*>Ada Lovelace \(ada\)</a>', page)
    assert (
        'aria-current="true">At risk'
        in rig.visitor(PEOPLE_OPS).get(re.findall(r'href="(.*?)"', page)[-1]).text
    )


def test_a_refused_address_is_a_task_and_the_news_is_not_lost(rig, cli):
    rig.send("hire_created", **MANAGED)
    page, rig.mailbox.refused = writing_page(rig, rig.mails(GRACE)[0]), {ADA, GRACE}
    rig.send("hire_changed", start_date="2031-04-14")
    assert "Saved." in rig.client.post(page, data={"text": "Hi"}, follow_redirects=True).text
    assert set(rig.tasks()) == {"failed:new-date", "failed:note", "details:manager"}
    rig.mailbox.refused = set()
    rig.send("hire_changed", manager_email="kim@nordlys.example")
    assert (rig.tasks(), len(rig.sent("New start date at")), len(rig.sent("A message"))) == ([], 1, 1)


def test_the_manager_hears_of_a_new_office_and_of_a_no_show_but_not_of_a_gate(rig):
    with_process(rig, task("background_check", blocks="activation"))
    rig.journey(**MANAGED)
    rig.send("hire_changed", office="singapore")
    assert (rig.subjects(GRACE)[-1], "Place: Singapore" in text_of(rig.mails(GRACE)[-1])) == (
        "New place: Ada Lovelace",
        True,
    )
    rig.run_until(local("04-08 12:00"))
    assert "Background" not in "".join(map(text_of, rig.mails(GRACE))) + rig.visitor(GRACE).get("/").text
    rig.send("hire_changed", cancelled=True)
    assert rig.subjects(GRACE)[-1] == "Onboarding cancelled: Ada Lovelace"


def test_a_move_into_the_past_is_doubted_and_its_correction_is_told(rig, cli):
    rig.journey()
    assert "has passed, so the account opens" in cli("change", "ada", "--start-date=2031-02-24", "--yes")
    rig.send("hire_changed", start_date="2031-04-07")
    assert "Your account is closed until then" in text_of(rig.mails(ADA)[-1])


def test_a_hire_who_is_named_as_their_own_manager_gets_no_warning_about_themselves(rig):
    rig.send("hire_created", start_date="2031-03-04", manager_email=ADA)
    assert [to for _, to in rig.sent("At risk")] == [PEOPLE_OPS]
