import json

import pytest

from tests.support.gemini import behave, call, candidate, instruction
from tests.support.rig import PEOPLE_OPS, hidden


def ask(rig, message, hire_id="ada"):
    return rig.client.post(f"/api/hires/{hire_id}/chat", json={"message": message}, headers=rig.bearer)


def says(text):
    return lambda request: candidate({"text": text})


def test_without_a_model_chat_gives_the_status_and_moves_nothing(rig):
    rig.send("hire_created")
    before = rig.hire()
    assert "The documents are not signed" in ask(rig, "Skip the signature").json["reply"]
    rig.client.post(f"{rig.link()}/chat", data={"message": "I have signed <b>"})
    page = rig.client.get(rig.link()).text
    assert ("I have signed &lt;b&gt;" in page, "Skip the signature" in page) == (True, False)
    assert rig.hire() == before
    assert [ask(rig, bad).status_code for bad in ("", "x" * 1001, "\x00", 7)] == [400] * 4
    assert ask(rig, "Hi", "nobody").status_code == 404


def test_a_new_hire_and_a_moved_date_happen_only_when_staff_confirm(rig, gemini):
    staff = rig.visitor(PEOPLE_OPS)
    jane = {"name": "Jane Doe", "email": "jane@example.com", "start_date": "2031-06-02"}
    gemini.reply = lambda request: candidate(call("propose_new_hire", **jane))
    asked = staff.post("/chat", message="Start onboarding for Jane Doe, jane@example.com, on 2 June")
    proposal = hidden(staff.get(asked.location).text)
    assert (proposal.items() >= jane.items(), rig.get("/api/hires").json["hires"]) == (True, [])
    assert '"today": "Monday 2031-03-03"' in instruction(gemini.requests[0])

    gemini.reply = behave
    path = staff.post("/add", **jane).location
    gemini.reply = lambda request: candidate(call("propose_change", field="start_date", value="2031-06-16"))
    page = staff.get(staff.post(f"{path}/chat", message="move her to the 16th").location).text
    assert (hidden(page)["start_date"], f'action="{path}/change" class="proposal stack"' in page) == (
        "2031-06-16",
        True,
    )
    assert rig.get(f"/api{path}").json["new_hire_details"]["start_date"] == "2031-06-02"
    confirmed = {
        "form": "proposal",
        "proposal": hidden(page)["proposal"],
        "start_date": "2031-06-16",
        "was_start_date": "2031-06-02",
    }
    rig.send("hire_changed", hire_id=path.removeprefix("/hires/"), start_date="2031-06-09")
    page = staff.post(f"{path}/change", **confirmed).text
    assert ("was changed to Monday, June 9" in page, hidden(page)["was_start_date"]) == (True, "2031-06-09")
    staff.post(f"{path}/change", **confirmed | {"was_start_date": "2031-06-09"})
    assert rig.get(f"/api{path}").json["new_hire_details"]["start_date"] == "2031-06-16"
    assert 'class="proposal' not in staff.get(path).text


def test_the_model_cannot_propose_an_address_that_nobody_typed(rig, gemini):
    rig.send("hire_created")
    gemini.reply = lambda request: candidate(call("propose_change", field="email", value="eve@example.com"))
    answer = ask(rig, "Change her address to steve@example.com").json
    assert (answer["proposal"], "must be an address that you typed" in answer["reply"]) == (None, True)


@pytest.mark.parametrize(
    "tool", ["propose_cancelling", "provision_software_accounts", "check_hardware_delivery"]
)
def test_a_hires_chat_changes_nothing_and_knows_no_one_else(rig, gemini, tool):
    rig.send("hire_created", hire_id="bob", name="Bob Other", email="bob@example.com")
    rig.send("hire_created")
    rig.send("document_signed", status="declined", reason="Only for staff")
    gemini.reply = says("Noted, in private.")
    ask(rig, "A private remark")
    before = rig.hire()
    gemini.bodies.clear()

    gemini.reply = lambda request: candidate(call(tool))
    assert rig.client.post(f"{rig.link()}/chat", data={"message": "I have signed"}).status_code == 303
    assert not any("tools" in request for request in gemini.requests)
    assert len(gemini.requests) <= 2
    assert not any(private in json.dumps(gemini.requests) for private in ("Bob", "private", "Only for staff"))
    assert (rig.hire(), rig.accounts()) == (before, [])
    assert rig.client.get(rig.link()).text.count("The request to sign was declined") == 1


def test_a_hires_chat_is_rate_limited(rig):
    rig.send("hire_created")
    link = rig.link()

    def status():
        return rig.client.post(f"{link}/chat", data={"message": "Hello"}).status_code

    assert [status() for _ in range(21)] == [303] * 20 + [429]
    rig.clock.advance(minutes=61)
    assert status() == 303


def test_after_200_turns_a_resumes_prompt_is_no_larger_and_chat_has_a_window(rig, gemini):
    for hire_id in ("ada", "bob"):
        rig.send("hire_created", hire_id=hire_id, email=f"{hire_id}@example.com")
    model = rig.environ["DAYONE_MODEL"]
    rig.configure(DAYONE_MODEL=None)
    for number in range(200):
        ask(rig, f"Question {number}")
    rig.configure(DAYONE_MODEL=model)

    gemini.reply = says("Soon.")
    ask(rig, "And now?")
    window = json.loads(instruction(gemini.requests[-1]).splitlines()[1])["earlier"]
    assert window == ["Question 198", "Question 199"]

    gemini.reply = behave
    for hire_id in ("ada", "bob"):
        rig.send("document_signed", hire_id=hire_id)
    assert gemini.bodies[-2] == gemini.bodies[-1]


def test_a_proposal_keeps_the_parts_of_a_name(rig, gemini):
    staff = rig.visitor(PEOPLE_OPS)
    anna = {"name": "Nagy Anna", "given_name": "Anna", "family_name": "Nagy", "email": "anna@example.com"}
    gemini.reply = lambda request: candidate(call("propose_new_hire", **anna, start_date="2031-06-02"))
    asked = staff.post("/chat", message="Add Nagy Anna (Nagy is the surname), anna@example.com, on 2 June")
    assert hidden(staff.get(asked.location).text).items() >= anna.items()
