"""The plan for day one names the team, the manager's words and pages of the handbook."""

import json
import re

from dayone.onboarding.company import EXAMPLE
from dayone.onboarding.steps import personal
from tests.support.gemini import candidate, good_call, instruction, offered
from tests.support.process import MANAGED, field, task, with_process
from tests.support.rig import text_of

WORDS = "You begin on the <b>gripper</b>."


def with_handbook(rig, folder):
    rig.edit_company(before=f"handbook = {json.dumps(str(folder))}\n")


def plans(rig):
    return [
        mail
        for mail in rig.mails("ada@example.com")
        if "text/calendar" in str(mail) and "/portal/#" in text_of(mail)
    ]


def test_the_plan_is_personal_in_the_mail_and_the_portal(rig):
    with_handbook(rig, EXAMPLE.with_name("example_handbook"))
    fields = [field("words", "long_text")]
    with_process(
        rig,
        task("hello", "manager", share_with=["hire"], fields=fields),
        task("own", "manager", fields=fields),
    )
    rig.journey(office="oslo", role="Software Engineer", department="Arms", buddy_name="Bo Berg", **MANAGED)
    rig.send("task_done", hire_id="ada", task="own", answers={"words": "Private"})
    rig.send("task_done", hire_id="ada", task="hello", answers={"words": WORDS})

    first, updated = map(text_of, plans(rig))
    home = rig.link()
    page = rig.client.get(home).text
    for said in ("Avdeling: Arms", "Leder: Grace Hopper", "Fadder: Bo Berg", "uke i utviklingsavdelingen"):
        assert all(said in text for text in (first, updated, page))
    assert "Fra lederen din" not in first
    assert f"Fra lederen din:\n{WORDS}" in updated.replace("\r", "")
    assert page.count("&lt;b&gt;gripper") == 1
    assert "Private" not in updated + page
    assert "<h2>Lunsj</h2>" in rig.client.get(f"{home}/handbook/office-oslo").text
    assert rig.client.get(f"{home}/handbook/invoicing").status_code == 404
    listed = rig.client.get(f"{home}/handbook").text
    assert "Ferie" in listed
    assert "Fakturering" not in listed


def test_the_mail_links_to_each_page(rig, tmp_path):
    (folder := tmp_path / "handbook" / "it").mkdir(parents=True)
    (folder / "Q&A på 100%.md").write_text("# Questions\nAsk away.")
    with_handbook(rig, folder.parent)
    rig.journey()

    link = re.search(r'href="([^"]+)"[^>]*>Questions<', text_of(*plans(rig), "html"))[1]
    assert link in text_of(*plans(rig))
    assert "Ask away." in rig.client.get(rig.follow(link)).text
    assert "Ask away." in rig.client.get(link.replace("#", "%23"), follow_redirects=True).text
    for odd in ("//example.com", "/../tasks", "/%2E%2e/tasks", "/handbook?x=1", "&data=1"):
        assert rig.follow(rig.mailed_link() + odd) == rig.link()


def test_the_model_picks_among_a_few_of_a_thousand_pages(rig, gemini, tmp_path):
    (folder := tmp_path / "handbook").mkdir()
    for number in range(1000):
        (folder / f"page-{number:03}.md").write_text(f"# What to know about topic {number:03}\nText.")
    with_handbook(rig, folder)
    with_process(rig, task("hello", "manager", share_with=["hire"], fields=[field("words", "long_text")]))

    def pick(request):
        made = good_call(request)
        if offered(request) == ["send_day_one_schedule"]:
            made["functionCall"]["args"]["pages"] = list(
                json.loads(instruction(request).splitlines()[-1])["handbook"]
            )[-1:]
        return candidate(made)

    gemini.reply = pick
    rig.journey(2, **MANAGED)
    rig.send("task_done", hire_id="ada", task="hello", answers={"words": WORDS})
    rig.send("hardware_delivered")
    rig.send("hire_changed", hire_id="ada", start_date="2031-04-14")

    assert len(gemini.bodies) == 3
    assert sum(map(len, gemini.bodies)) <= 12_000
    assert b"gripper" not in b"".join(gemini.bodies)
    assert [text_of(mail).count("topic") * ("topic 007" in text_of(mail)) for mail in plans(rig)] == [1, 1]


def test_only_offered_pages_are_kept():
    assert personal.checked(list("abcd"), {"pages": list("xbbdca")}) == {"pages": list("bdc")}
    assert personal.checked(["a"], {"pages": ["x"]}) == {}
