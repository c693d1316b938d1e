"""The console's forms, filled in wrongly, too late, or by two people at once."""

import html
import re
import time

import pytest

from tests.support.rig import HIRE, PEOPLE_OPS, local

OURS, THEIRS = {"Origin": "http://localhost"}, {"Origin": "https://other.example"}


def form(page, title):
    """What a browser would send for the folded form with this title, if nothing were typed."""
    text = re.search(f"<summary>{title}</summary>(.*?)</form>", page, re.DOTALL)[1]
    fields = dict(re.findall(r'<input[^>]* name="(\w+)"[^>]* value="([^"]*)"', text))
    fields |= re.findall(r'<select name="(\w+)"(?:(?!</select>).)*?value="([^"]*)" selected', text, re.DOTALL)
    return {name: html.unescape(value) for name, value in fields.items()}


def problems(page):
    found = re.findall(r'<p class="problem" id="problem-(\w+)">(.*?)</p>', page, re.DOTALL)
    return {name: " ".join(html.unescape(text).split()) for name, text in found}


def details(rig):
    return rig.hire()["new_hire_details"]


@pytest.mark.parametrize("slip", [{"country": "Norway"}, {"role": "Wizard"}], ids=["error", "doubt"])
def test_a_form_that_comes_back_undoes_no_one_elses_change(rig, staff, slip):
    rig.send("hire_created")
    opened = form(staff.get("/hires/ada").text, "Edit details")
    rig.send("hire_changed", start_date="2031-06-02")
    page = staff.post("/hires/ada/change", **opened | slip | {"department": "Labs"}).text
    again = form(page, "Edit details")
    assert (again["start_date"], again["department"]) == ("2031-06-02", "Labs")
    assert form(page, "Move the start date")["was_start_date"] == "2031-06-02"

    rig.send("hire_changed", manager_name="Grace")
    assert staff.post("/hires/ada/change", **again | {"country": ""}).status_code == 303
    expected = {"start_date": "2031-06-02", "department": "Labs", "manager_name": "Grace"}
    assert details(rig).items() >= expected.items()


@pytest.mark.parametrize("title", ["Edit details", "Move the start date"])
def test_two_changes_of_one_field_are_shown_before_the_second_is_saved(rig, staff, title):
    rig.send("hire_created")
    opened = form(staff.get("/hires/ada").text, title)
    rig.send("hire_changed", start_date="2031-06-02")
    page = staff.post("/hires/ada/change", **opened | {"start_date": "2031-05-05"}).text
    assert "was changed to Monday, June 2, 2031" in problems(page)["start_date"]
    assert (details(rig)["start_date"], page.count("<details open>")) == ("2031-06-02", 1)

    staff.post("/hires/ada/change", **form(page, title))
    assert "Start date: from Monday, June 2, 2031 to Monday, May 5, 2031" in rig.timeline()


def test_each_error_stands_beside_its_field_in_the_form_that_was_sent(rig, staff):
    page = staff.post("/add", name=" ", email="kim", start_date="7 April", role="x" * 201).text
    assert problems(page) == {
        "name": "This is required.",
        "email": "An email address must have an @-sign.",
        "start_date": "This must be a date in this century, written YYYY-MM-DD.",
        "role": "This must have at most 200 characters.",
    }
    assert re.findall(r'name="(\w+)"[^>]*autofocus', page) == ["name"]

    rig.send("hire_created")
    sent = form(staff.get("/hires/ada").text, "Record a signature by hand") | {"reason": "x" * 201}
    page = staff.post("/hires/ada/signed", **sent).text
    assert (page.count("x" * 201), page.count("aria-invalid"), page.count("<details open>")) == (1, 1, 1)
    assert '<a href="#sent-reason">How was it signed?</a>' in page


@pytest.mark.parametrize(
    ("then", "typed", "field", "said"),
    [
        (None, {"email": "bob@example.com"}, "hire_id", "belongs to Ada Lovelace (ada)"),
        (None, {"hire_id": "", "email": "ADA@example.com"}, "email", "belongs to Ada Lovelace (ada)"),
        (None, {"hire_id": "new", "name": "Ada Lovelace"}, "email", "belongs to Ada Lovelace (ada)"),
        ("cancel", {}, "hire_id", "Ada Lovelace (ada), who is cancelled"),
        ("erase", {}, "hire_id", "was erased"),
    ],
)
def test_adding_under_a_used_id_or_address_says_whose_it_is(rig, staff, cli, then, typed, field, said):
    rig.send("hire_created")
    if then:
        staff.post(f"/hires/ada/{then}")
    rows, fields = rig.rows(), HIRE | {"name": "Bob Other"} | typed
    refused = staff.post("/add", **fields)
    problem = problems(refused.text)[field]
    assert (refused.status_code, said in problem, 'href="/hires/ada"' in problem) == (
        400,
        True,
        then != "erase",
    )
    assert f'value="{fields["name"]}"' in refused.text
    options = (f"--{name.replace('_', '-')}={value}" for name, value in fields.items())
    assert (said in cli("add", *options, fails=True), rig.rows()) == (True, rows)


def test_the_same_add_command_can_be_run_twice(rig, cli):
    add = ["add", "--name=Ada", "--email=ada@example.com", "--start-date=2031-04-07"]
    assert ["Nothing is added" in cli(*add) for _ in range(2)] == [False, True]


def test_the_heading_says_whether_the_hire_starts_has_started_or_never_will(rig, staff):
    def lead():
        return re.search('<p class="lead">(.*?)</p>', staff.get("/hires/ada").text)[1]

    rig.journey()
    assert lead() == "Starts Mon 7 Apr 2031, in 35 days"
    rig.clock.now = local("04-10 12:00")
    assert lead() == "Started Mon 7 Apr 2031, 3 days ago"
    rig.send("hire_changed", cancelled=True)
    assert lead() == "Was to start Mon 7 Apr 2031"


def test_the_address_of_a_form_leads_back_to_its_page(staff):
    paths = ("/hires/ada/change", "/hires/ada/chat", "/retry", "/sign-out")
    assert [staff.get(path).location for path in paths] == ["/hires/ada"] * 2 + ["/tasks", "/"]


def test_error_pages_have_plain_words_and_a_way_back(rig, staff):
    def read(response):
        assert '<a class="button primary" href="/">' in response.text
        return response.status_code, re.search("<h1>(.*?)</h1>", response.text)[1]

    manager = rig.visitor("grace@nordlys.example")
    assert read(manager.get("/tasks")) == (403, "You do not have access to this")
    assert read(manager.get("/nowhere")) == (404, "There is nothing here")
    assert read(staff.post("/tasks"))[0] == 405
    assert read(staff.post("/add", name="x" * 3_000_000)) == (413, "That is too large")
    (rig.folder / "broken.toml").write_text("name = ")
    rig.configure(DAYONE_COMPANY=rig.folder / "broken.toml")
    assert read(rig.visitor().get("/sign-in")) == (503, "Dayone cannot be used just now")


@pytest.mark.parametrize(("headers", "is_kept"), [(OURS, True), (THEIRS, False), ({}, False)])
def test_a_form_with_an_old_token_saves_nothing_and_comes_back_only_if_it_was_ours(
    rig, staff, headers, is_kept
):
    rig.send("hire_created")
    sent = form(staff.get("/hires/ada").text, "Cancel the hire") | {"csrf_token": "old", "reason": "Gone"}
    reply = staff.client.post("/hires/ada/cancel", data=sent, headers=headers, follow_redirects=True)
    assert ("Nothing was saved" in reply.text, 'value="Gone"' in reply.text) == (True, is_kept)
    assert ("Gone" in staff.get("/hires/ada").text, rig.hire()["status"]) == (False, "active")


def test_an_ended_session_says_that_nothing_was_saved_and_another_site_sets_no_cookie(rig):
    late = rig.visitor(PEOPLE_OPS, until=time.time() - 1)
    page = late.client.post("/add", data=HIRE, headers=OURS, follow_redirects=True).text
    assert ("Nothing was saved" in page, "with what you typed" in page) == (True, True)
    forged = rig.visitor().client.post("/add", data=HIRE, headers=THEIRS)
    assert (forged.status_code, "Set-Cookie" in forged.headers) == (302, False)


def test_the_general_chat_is_not_sent_again_and_its_cookie_stays_small(staff):
    for number in range(8):
        noise = "".join(chr(0x4E00 + (number + 1) * n * 7919 % 20000) for n in range(200))
        reply = staff.post("/chat", message=noise)
        assert (reply.location, len(reply.headers["Set-Cookie"]) < 3500) == ("/chat#answer", True)
    assert [noise in staff.get("/chat").text for _ in range(2)] == [True, True]
