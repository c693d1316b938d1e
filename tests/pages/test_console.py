import io
import re

from dayone.local import samples
from tests.support.marks import on_both_databases
from tests.support.rig import HIRE, PEOPLE_OPS, hidden


def names(response):
    return re.findall(r'/hires/[^"]+"><strong>(.*?)</strong>', response.text)


@on_both_databases
def test_the_first_page_lists_who_is_not_ready_and_can_be_searched_and_filtered(rig, staff):
    samples.add(rig.app.commands())
    first = staff.get("/")
    assert (len(names(first)), "Amara Okafor" in names(first), "The parcel is lost" in first.text) == (
        7,
        False,
        True,
    )
    assert names(staff.get("/?show=Blocked")) == names(staff.get("/?show=At risk"))
    assert names(staff.get("/?show=Ready")) == ["Amara Okafor"]
    assert [names(staff.get(f"/?q={text}")) for text in ("ALVAREZ", "李", "%25", "%00zz")] == [
        ["Mateo Álvarez"],
        ["李伟"],
        [],
        [],
    ]
    assert len(names(staff.get("/?step=IT_PROVISIONED"))) == 3
    assert "The privileged group production needs an approval" in staff.get("/tasks").text


def test_the_list_is_paged(rig, staff):
    for number in range(51):
        rig.send("hire_created", hire_id=f"h{number:02}", name=f"N{number}", email=f"{number}@example.com")
    following = re.search(r'href="([^"]+)">Next page', staff.get("/").text)[1].replace("&amp;", "&")
    assert names(staff.get(following)) == ["N50"]


def test_every_action_is_recorded_in_the_name_of_whoever_took_it(rig):
    rig.edit_company('"it@nordlys.example"', f'"it@nordlys.example", members = ["{PEOPLE_OPS}"]')
    staff, rig.mailbox.fault = rig.visitor(PEOPLE_OPS), "busy"
    rig.send("hire_created", role="sre")
    rig.mailbox.fault = None
    for action, fields in [
        ("retry", {}),
        ("resend", {}),
        ("change", {"start_date": "2031-05-05"}),
        ("signed", {"reason": "On paper"}),
        ("close", {"task": "approve:production", "reason": "On call", "approved": "false"}),
        ("track", {"tracking_id": "1Z9"}),
        ("delivered", {"reason": "Handed over"}),
        ("cancel", {"reason": "Withdrawn"}),
    ]:
        assert staff.post(f"/hires/ada/{action}", **fields).status_code == 303
        assert "Done." in staff.get("/hires/ada").text, action
    mine = " ".join(entry["what"] for entry in rig.hire()["timeline"] if entry["by"] == PEOPLE_OPS)
    assert re.search("May 5, 2031.*On paper.*Denied. On call.*1Z9.*Handed over.*Withdrawn", mine)
    assert staff.get("/hires/ada/export.json").json["state"]["status"] == "cancelled"
    staff.post("/hires/ada/close", task="return-laptop", reason="It is back")
    staff.post("/hires/ada/erase")
    assert staff.get("/hires/ada").status_code == 404


def test_a_form_keeps_what_was_typed_and_undoes_no_one_elses_change(rig, staff):
    refused = staff.post("/add", name='Kim "<b>"', email="kim", start_date="2031-04-07")
    assert (
        refused.status_code,
        'value="Kim &#34;&lt;b&gt;&#34;"' in refused.text,
        ">Personal address</a>: " in refused.text,
    ) == (400, True, True)

    rig.send("hire_created")
    shown = {
        name: value for name, value in hidden(staff.get("/hires/ada").text).items() if name.startswith("was_")
    }
    rig.send("hire_changed", start_date="2031-06-02")
    staff.post(
        "/hires/ada/change",
        **shown,
        **{name[4:]: value for name, value in shown.items()} | {"department": "Labs"},
    )
    assert (
        rig.hire()["new_hire_details"].items() >= {"start_date": "2031-06-02", "department": "Labs"}.items()
    )


def test_unmatched_signals_are_shown_and_can_be_discarded(rig, staff):
    rig.send("hire_created")
    rig.send("document_signed", hire_id="typo")
    assert "<td>typo</td>" in staff.get("/tasks").text
    for hire_id in ("typo", "ada"):
        staff.post(f"/unmatched/{hire_id}/discard")
    assert ("typo" in staff.get("/tasks").text, rig.step()) == (False, "WELCOME_SENT")


def test_an_erased_hire_is_named_by_an_import_and_can_be_added_under_a_new_id(rig, staff):
    staff.post(staff.post("/add", **HIRE | {"hire_id": ""}).location + "/erase")
    file = (io.BytesIO(b"Name,Email,Start date\nAda Lovelace,ada@example.com,2031-04-07\n"), "cohort.csv")
    assert "with this id or address was erased" in staff.post("/import", file=file).text
    assert staff.post("/add", **HIRE).location == "/hires/ada"
