"""The console's import, from one upload to the counts."""

import html
import io
import re

from tests.support.rig import PEOPLE_OPS

HEADER = "Name,Email,Start date\n"
MOVED = HEADER + "Ada Lovelace,ada@example.com,2031-04-14\nBo Lund,bo@example.com,2031-04-07\n"


def upload(staff, text):
    return staff.post("/import", file=(io.BytesIO(text.encode()), "cohort.csv"))


def press(staff, page, **fields):
    carried = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page.text)
    return staff.post(
        "/import", **{html.unescape(name): html.unescape(one) for name, one in carried} | fields
    )


def result(staff, response):
    return re.search(r'role="status">(.*?)\.<', staff.get(response.location).text)[1]


def test_dates_are_one_question_and_the_counts_are_true_however_often_it_is_sent(rig, staff):
    asked = upload(staff, HEADER + "Al Ray,a@example.com,03/04/2031\nBo Lund,b@example.com,05/04/2031\n")
    [name] = re.findall(r'<select name="([^"]*date_order[^"]*)">', asked.text)
    before = rig.rows()
    page = press(staff, asked, **{html.unescape(name): "dmy"})
    assert ("Thu 3 Apr 2031" in page.text, "2 new" in page.text, rig.rows()) == (True, True, before)
    assert '<option value="dmy" selected>' in press(staff, page, revise="").text
    assert result(staff, press(staff, page, confirm="")) == "2 added"
    assert result(staff, press(staff, page, confirm="")) == "0 added, 2 already in"
    rig.nudge()
    assert len(rig.sent("Welcome")) == 2


def test_a_colleagues_change_since_the_preview_is_shown_before_anything_is_stored(rig, staff):
    rig.send("hire_created")
    page = upload(staff, MOVED)
    rig.send("hire_changed", start_date="2031-04-21")
    page = press(staff, page, confirm="", **{"row-2": "update"})
    assert (page.status_code, " checked" in page.text, rig.app.runtime().cases.backlog()) == (409, False, {})
    assert "from Monday, April 21, 2031 to Monday, April 14, 2031" in page.text
    assert result(staff, press(staff, page, confirm="", **{"row-2": "update"})) == "1 added, 1 changed"
    rig.nudge()
    assert rig.hire()["new_hire_details"]["start_date"] == "2031-04-14"


def test_what_needs_attention_comes_first_and_decisions_last_from_page_to_page(rig, staff, monkeypatch):
    monkeypatch.setattr("dayone.web.console.cohorts.ROWS_A_PAGE", 1)
    rig.send("hire_created", hire_id="bo", name="Bo Lund", email="bo@example.com", start_date="2031-05-05")
    page = upload(staff, MOVED)
    assert ("Bo Lund" in page.text, "Ada Lovelace" in page.text) == (True, False)
    assert result(staff, press(staff, page, confirm="")) == "1 added, 1 different and not changed"
    page = press(staff, press(staff, upload(staff, MOVED), every="update"), view=" 2", **{"row-3": "update"})
    assert result(staff, press(staff, page, confirm="")) == "0 added, 1 changed, 1 already in"


def test_no_file_a_large_file_and_a_bad_row_each_say_what_to_do(staff, monkeypatch):
    assert "Choose a file first" in staff.post("/import").text
    assert "<td>E-post</td>" in upload(staff, "Navn,E-post,Startdato\nBo Lund,bo,2031-04-07\n").text
    monkeypatch.setattr("dayone.spreadsheets.cohort.MAX_BYTES", 2000)
    for size in (2001, 5000):
        page = upload(staff, "x" * size)
        assert (page.status_code, "split it" in page.text, 'type="file"' in page.text) == (413, True, True)


def test_the_template_can_be_filled_in_and_imported(staff):
    template = staff.get("/import/template.csv").text
    assert "1 new" in upload(staff, f"{template}Bo Lund,bo@example.com,2031-04-07\n").text


def test_an_ended_session_is_explained_and_keeps_nothing_of_the_file(rig, staff):
    late = rig.visitor(PEOPLE_OPS, until=0)
    sent = late.client.post("/import", data={"confirm": ""}, follow_redirects=True)
    assert "your session had ended" in sent.text
    headers = {"Origin": "http://localhost"}
    staff.client.post("/import", data={"csrf_token": "earlier", "data": "QWRh"}, headers=headers)
    page = staff.get("/import")
    assert "your session had ended. Please do it again" in page.text
