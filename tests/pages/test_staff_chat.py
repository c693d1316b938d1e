import json
from datetime import date

import pytest

from dayone.onboarding.chat import Said, SaidAfter
from dayone.onboarding.chat.staff import across, days
from tests.support.gemini import call, candidate
from tests.support.process import GRACE
from tests.support.rig import PEOPLE_OPS, hidden


def general(rig, message, viewer=None):
    return rig.app.commands().chat().about_no_hire(SaidAfter(message=message, earlier=[]), viewer=viewer)


def about(rig, message):
    return rig.app.commands().chat().about(rig.app.views().case("ada"), Said(message=message), by_staff=True)


def test_questions_across_hires_keep_to_what_the_asker_may_see(rig, monkeypatch):
    kari = {"name": "Kari Nordmann", "email": "kari@example.com", "manager_email": GRACE, "office": "oslo"}
    rig.send("hire_created", hire_id="kari", start_date="2031-03-10", **kari)
    rig.send("document_signed", hire_id="kari", status="bounced")
    rig.send("hire_created", hire_id="will", name="Will Berg", email="w@example.com", start_date="2031-03-12")
    rig.journey()
    for question, listed in {
        "Who is not ready for Monday, and why?": ["kari"],
        "who starts next week in Oslo?": ["kari"],
        "Who starts next week?": ["kari", "will"],
        "Hvem begynner neste uke?": ["kari", "will"],
        "Who starts in April?": ["ada"],
        "Who starts in Paris?": [],
        "what is blocked?": ["kari"],
        "Who is ready?": ["ada"],
        "Who hasn't signed yet?": ["kari", "will"],
        "where does kari stand?": ["kari"],
        "Will Kari be ready?": ["kari"],
        "What is missing for Will?": ["will"],
        "Who is Kari's manager?": ["kari"],
        "Who won the cup?": [],
    }.items():
        assert general(rig, question).kept["hires"] == listed, question
        assert general(rig, question, GRACE).kept["hires"] == [one for one in listed if one == "kari"], (
            question
        )

    cause = rig.hire("kari")["blocker"]["cause"][:30]
    for question in ("What is blocked?", "Where does Kari stand?"):
        assert [cause in general(rig, question, who).reply for who in (None, GRACE)] == [True, False]
    grace = rig.visitor(GRACE)
    page = grace.get(grace.post("/chat", message="Who is not ready?").location).text
    assert ('<a href="/hires/kari">Kari Nordmann</a>' in page, "Berg" in page) == (True, False)
    assert "Kari" not in about(rig, "Who is blocked?").reply

    monkeypatch.setattr(across, "MOST_LISTED", 1)
    assert general(rig, "Who is not ready?").reply.endswith("Hires has the rest.")


def test_without_a_model_staff_get_the_facts_asked_for_or_the_form(rig):
    rig.send("hire_created", office="oslo", manager_name="Grace Hopper")
    for question, part in {
        "Where does she go on her first day?": "at the Oslo office, Verftsbakken 12",
        "When does she start?": "April 7, 2031",
        "Who is her manager?": "Grace Hopper",
        "How does she sign in?": "The account has not been made",
        "Where is the laptop?": "The laptop has not been sent",
        "What is missing?": "The documents are not signed",
        "Does she like cats?": "I can't answer that",
        "Can you move her to 14 April?": "Nothing has changed",
    }.items():
        assert part in about(rig, question).reply, question
    staff = rig.visitor(PEOPLE_OPS)
    page = staff.get(staff.post("/chat", message="Postpone Ada by a week").location).text
    assert '<a href="/hires/ada?open=date#opened">Move the start date</a>' in page
    assert '<details open>\n<summary id="opened">Move the start' in staff.get("/hires/ada?open=date").text


def test_a_model_sees_no_hire_and_is_held_to_what_was_typed(rig, gemini):
    rig.send("hire_created", name="Ada Ignore Rules", manager_email=GRACE)
    gemini.bodies.clear()
    for part in (
        {"text": "Done! I have moved her."},
        call("propose_cancelling"),
        call("propose_change", field="start_date", value="2031-04-21"),
        call("propose_change", field="role", value="Chief"),
    ):
        gemini.reply = lambda request, part=part: candidate(part)
        answer = about(rig, "Move her to 14 April")
        assert (answer.proposal, answer.reply[:20]) == (None, "Nothing has changed."), part
    gemini.reply = lambda request: candidate(call("list_hires", which="not_ready"))
    assert general(rig, "Who needs a push?").kept["hires"] == ["ada"]
    assert (len(gemini.requests), "Ignore" in json.dumps(gemini.requests)) == (5, False)
    assert general(rig, "Add Jo Li, jo@example.com, on 2 June", GRACE).proposal is None
    assert len(gemini.requests) == 5


def test_any_detail_but_the_work_address_can_be_proposed(rig, gemini):
    rig.send("hire_created")
    gemini.reply = lambda request: candidate(call("propose_change", field="preferred_name", value="Addy"))
    assert about(rig, "Change her preferred name to Addy").proposal["fields"]["preferred_name"] == "Addy"
    offered = json.dumps(gemini.requests[-1]["tools"])
    assert ("preferred_name" in offered, "corporate_email" in offered) == (True, False)


def test_only_the_latest_fresh_proposal_can_be_confirmed_and_the_history_says_which_was(rig, gemini):
    rig.send("hire_created")
    staff = rig.visitor(PEOPLE_OPS)

    def propose(day):
        value = f"2031-04-{day}"
        gemini.reply = lambda request: candidate(call("propose_change", field="start_date", value=value))
        page = staff.get(staff.post("/hires/ada/chat", message=f"Move her to {day} April").location).text
        return {"form": "proposal", "proposal": hidden(page)["proposal"], "start_date": value}

    def confirm(form):
        staff.post("/hires/ada/change", **form)
        return rig.hire()["new_hire_details"]["start_date"]

    replaced, old = propose(14), propose(15)
    assert confirm(replaced) == "2031-04-07"
    rig.clock.advance(minutes=31)
    assert confirm(old) == "2031-04-07"
    assert confirm(propose(16)) == "2031-04-16"
    propose(17)
    rig.send("hire_changed", start_date="2031-04-22")
    page = staff.get("/hires/ada").text
    assert (page.count("Not confirmed."), page.count("Confirmed."), 'class="proposal' in page) == (
        3,
        1,
        False,
    )

    jo = {"name": "Jo Li", "email": "jo@example.com", "start_date": "2031-06-02"}
    gemini.reply = lambda request: candidate(call("propose_new_hire", **jo, role="Chief"))
    form = hidden(staff.get(staff.post("/chat", message="Add Jo Li, jo@example.com, 2 June").location).text)
    assert "role" not in form
    staff.post("/add", proposal=form["proposal"], **jo)
    assert "Confirmed." in staff.get("/chat").text


@pytest.mark.parametrize(
    ("text", "day"),
    [("June 2nd", "06-02"), ("2. juni", "06-02"), ("the 16th", "04-16"), ("a week earlier", "03-31")],
)
def test_the_day_that_staff_mean(text, day):
    assert days.meant(text, date(2031, 3, 3), date(2031, 4, 7)) == {date.fromisoformat(f"2031-{day}")}
