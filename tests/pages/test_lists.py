import html
import re
from urllib.parse import quote

from tests.support.marks import on_both_databases
from tests.support.process import GRACE, MANAGED
from tests.support.rig import PEOPLE_OPS, hidden


def ids(response):
    return re.findall(r'/hires/([^"]+)"><strong>', response.text)


def link(page, text):
    found = re.search(rf'href="([^"#]+)[^"]*">{text}', page)
    return found and html.unescape(found[1])


def add(rig, hire_id, steps=1, **details):
    rig.journey(steps, **{"hire_id": hire_id, "name": hire_id, "email": f"{hire_id}@example.com"} | details)


def test_search_finds_a_hire_as_people_type_them_and_a_manager_not_by_personal_address(rig, staff):
    add(rig, "b", 2, name="Bjørn Åsheim", email="viking@home.example", department="Robotics Lab", **MANAGED)
    add(rig, "s", name="Seán O\u2019Brien-Müller")
    manager, work = rig.visitor(GRACE), rig.hire("b")["new_hire_details"]["corporate_email"]
    for text in ("bjorn asheim", "bjoern aasheim", "ÅSHEIM,%09Bjørn", work, "hopper", GRACE, "lab robotics"):
        assert ids(staff.get(f"/?q={text}")) == ids(manager.get(f"/?q={text}")) == ["b"], text
    for text in ("o'brien", "mueller obrien", "sean muller"):
        assert (ids(staff.get(f"/?q={text}")), ids(manager.get(f"/?q={text}"))) == (["s"], []), text
    assert (ids(staff.get("/?q=viking")), ids(staff.get("/?q=bjorn+muller"))) == (["b"], [])
    for text in ("viking", "sean"):
        page = manager.get(f"/?show=Ready&q={text}")
        assert (ids(page), "Show all matches" in page.text) == ([], False)


@on_both_databases
def test_a_search_finds_any_part_of_a_name_beyond_the_first_cases_too(rig, staff, monkeypatch):
    monkeypatch.setattr("dayone.durable.storage.lists._WALK", 1)
    monkeypatch.setattr("dayone.onboarding.views.PAGE_SIZE", 1)
    for hire_id, name in {"a": "Al Dahl", "b": "Bo Dahl", "c": "Cy Lindberg", "d": "山田太郎"}.items():
        add(rig, hire_id, name=name, department="R&D \\ 100% (it's:*)")
    found = {
        "dahl": "a",
        "berg": "c",
        "太郎": "d",
        "cy lind": "c",
        "r&d \\ 100% (it's:*)": "a",
        "dahl cy": "",
        "%x": "",
    }
    assert {text: "".join(ids(staff.get(f"/?q={quote(text)}"))) for text in found} == found


def test_a_search_stays_in_its_tab_and_tells_of_matches_elsewhere(rig, staff):
    add(rig, "kim1", 3)
    add(rig, "kim2")
    assert hidden(staff.get("/?show=Ready").text)["show"] == "Ready"
    page = staff.get("/?show=Ready&q=kim")
    assert (ids(page), "1 more hire matches on another tab" in page.text) == (["kim1"], True)
    assert "2 hires match on other tabs" in staff.get("/?show=At+risk&q=kim").text
    everywhere = staff.get(link(page.text, "Show all matches"))
    assert (ids(everywhere), "Show all matches" in everywhere.text) == (["kim1", "kim2"], False)


def test_no_address_that_the_console_makes_shows_what_was_searched_for(rig, staff, monkeypatch):
    monkeypatch.setattr("dayone.onboarding.views.PAGE_SIZE", 1)
    monkeypatch.setattr("dayone.onboarding.chat.staff.across.MOST_LISTED", 1)
    for hire_id in "abc":
        add(rig, hire_id, name=f"Al{hire_id} Dahlberg", department="Robotics")
    add(rig, "aa", name="Bo Lund")

    address = staff.post("/", q="dahlberg", show="All", office="").location
    page = staff.get(address)
    following = staff.get(link(page.text, "Next page"))
    assert (ids(page), ids(following), 'value="dahlberg"' in following.text) == (["a"], ["b"], True)
    chat = staff.get(staff.post("/chat", message="Who is not ready in Robotics?").location).text
    rest = re.search('href="([^"]+)">Hires</a> has the rest', chat)[1]
    assert 'value="robotics"' in staff.get(html.unescape(rest)).text
    addresses = re.findall('(?:href|action)="([^"]*)"', page.text + staff.get("/?q=dahlberg").text + chat)
    assert not re.search("dahlberg|robotics", " ".join([address, *addresses]))

    assert [staff.get(cut).status_code for cut in (address[:-4], address[:40], "/?search=ø.ø...")] == [
        400
    ] * 3
    rig.configure(DAYONE_SECRET_KEY=f"{rig.environ['DAYONE_SECRET_KEY']} a-newer-key-that-is-long")
    assert ids(rig.visitor(PEOPLE_OPS).get(address)) == ["a"]


@on_both_databases
def test_every_list_turns_both_ways_and_keeps_its_filters(rig, staff, monkeypatch):
    monkeypatch.setattr("dayone.onboarding.views.PAGE_SIZE", 2)
    add(rig, "kim0", office="remote", country="NO")
    for number in range(1, 6):
        add(rig, f"kim{number}", office="oslo")
        rig.send("document_signed", hire_id=f"kim{number}", status="declined")
        rig.send("document_signed", hire_id=f"typo{number}")

    def turned(path, shown, label):
        pages = [staff.get(path)]
        for text in ("Next page", "Previous page"):
            while path := link(
                pages[-1].text.partition(f'"Pages of {label}"')[2].partition("</nav>")[0], text
            ):
                pages.append(staff.get(path))
        return ["".join(one[-1] for one in shown(page)) for page in pages]

    there_and_back = ["12", "34", "5", "34", "12"]
    assert turned("/?show=All&office=oslo&q=kim&step=WELCOME_SENT", ids, "hires") == there_and_back
    assert turned("/tasks", ids, "tasks") == there_and_back
    assert turned("/tasks", lambda page: re.findall(r"<td>(typo\d)", page.text), "signals") == there_and_back
    assert ids(staff.get("/?office=remote")) == ["kim0"]
    assert ids(staff.get("/?after=2099-01-01_x")) == ["kim0", "kim1"], "an emptied page leads to the first"
    assert [staff.get(f"/?{query}").status_code for query in ("before=x", "office=%00x", "show=x")] == [
        400,
        200,
        200,
    ]


def test_empty_lists_and_cancelled_hires_say_what_is_true(rig, staff):
    assert "There are no hires yet" in staff.get("/").text
    assert "No hire has you as their manager" in rig.visitor(GRACE).get("/").text
    rig.journey(2)
    rig.send("hire_changed", cancelled=True)
    for query, said in {
        "": "No hire is waiting for anything.",
        "show=Ready": "No hire is ready yet.",
        "show=At+risk": "No hire is at risk.",
        "show=All&office=oslo": "Oslo: No hire is on record.",
        "q=<b>": "No hire matches “&lt;b&gt;”",
    }.items():
        assert said in staff.get(f"/?{query}").text
    for path in ("/?show=Cancelled", "/tasks"):
        page = staff.get(path)
        assert (ids(page), "in 35 days" in page.text) == (["ada"], False)
