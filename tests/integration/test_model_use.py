"""What a model is sent, how long it gets, and what becomes of a note that is no good."""

import json
import sys
import time
from datetime import date

import pytest

from dayone import doctor
from dayone.durable import Settings
from dayone.durable.adk import clients
from dayone.errors import Invalid, Misconfigured
from dayone.local.first_message import hire_in
from dayone.onboarding.agents.models import little_thinking
from dayone.onboarding.language import in_language
from dayone.onboarding.steps import notes
from tests.support.gemini import NOTE_NB, behave, call, candidate, instruction
from tests.support.rig import text_of


def arguments(request):
    (declared,) = request["tools"][0]["functionDeclarations"]
    return (declared.get("parametersJsonSchema") or declared["parameters_json_schema"])["properties"]


def busy(delay):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]
    return {"error": {"code": 429, "message": "No.", "status": "RESOURCE_EXHAUSTED", "details": details}}


def test_gemini_gets_each_hires_own_choices_and_little_room_to_think(rig, gemini):
    rig.journey(2, role="engineer")
    rig.journey(2, hire_id="kim", email="kim@example.com", name="Kim Lee")

    engineer, other = gemini.requests[1::2]
    facts = json.loads(instruction(engineer).splitlines()[-1])
    assert arguments(engineer)["laptop"]["enum"] == facts["laptops"]
    assert arguments(engineer)["optional_groups"]["items"]["enum"] == facts["optional_groups"]
    assert arguments(other)["optional_groups"].items() >= {"items": {"type": "string"}, "maxItems": 0}.items()
    config = engineer["generationConfig"]
    assert (config["maxOutputTokens"], list(config["thinkingConfig"].values())) == (2048, ["LOW"])


def test_each_gemini_is_sent_only_what_it_takes():
    assert little_thinking("gemini-2.5-pro").model_dump(exclude_none=True) == {"thinking_budget": 512}
    assert little_thinking("gemini-4-flash").model_dump(exclude_none=True) == {"thinking_level": "LOW"}
    assert not any(map(little_thinking, ["gemini-2.0-flash", "gemini-2.5-flash-lite", "gemini-flash-latest"]))


def test_a_busy_model_is_asked_again_when_it_says_and_then_templates_take_over(rig, gemini):
    gemini.reply = lambda request: busy("70s")
    assert rig.send("hire_created")["outcome"] == "pending"
    rig.nudge(seconds=69)
    assert (len(gemini.bodies), rig.step()) == (1, "START")
    rig.nudge(seconds=20)
    assert (len(gemini.bodies), rig.step()) == (2, "WELCOME_SENT")
    assert "it answered 429. Templates finish the step" in rig.timeline()


def test_no_hire_waits_for_a_model_that_is_busy_for_an_hour(rig, gemini):
    gemini.reply = lambda request: busy("3600s")
    assert (rig.send("hire_created")["current_step"], len(gemini.bodies)) == ("WELCOME_SENT", 1)


def test_a_try_that_loading_cuts_short_is_not_counted(rig, gemini, monkeypatch):
    rig.configure(DAYONE_MODEL_SECONDS=0.8, DAYONE_REPLY_SECONDS=1)
    with monkeypatch.context() as cold:
        cold.setattr(clients, "warm_up", lambda model: time.sleep(0.4))
        gemini.reply = lambda request: "hang"
        assert rig.send("hire_created")["outcome"] == "pending"
    assert "failed" not in rig.timeline()


def test_the_second_try_hears_why_the_first_was_refused(rig, gemini):
    first = candidate(call("send_welcome_packet", note="Dear Ada, we are glad that you will bring zebras."))
    gemini.reply = lambda request: behave(request) if gemini.bodies[1:] else first
    rig.send("hire_created", country="NO")

    again = instruction(gemini.requests[1])
    assert "its note must be in the language Norwegian Bokmål, and have no greeting" in again
    assert "zebras" not in again + rig.timeline()
    assert NOTE_NB in text_of(*rig.mails())


@pytest.mark.parametrize(
    ("first", "told"),
    [
        (candidate(finish="MAX_TOKENS"), "too long"),
        (candidate({"text": "We are"}, finish="MAX_TOKENS"), "too long"),
        (candidate(finish="MALFORMED_FUNCTION_CALL"), "MALFORMED_FUNCTION_CALL"),
    ],
)
def test_the_second_try_hears_that_the_first_broke_off(rig, gemini, first, told):
    gemini.reply = lambda request: behave(request) if gemini.bodies[1:] else first
    rig.send("hire_created")
    assert [told in instruction(request) for request in gemini.requests] == [False, True]
    assert told in rig.timeline()


def test_a_missing_extra_is_named_in_the_timeline_and_by_doctor(rig, monkeypatch):
    monkeypatch.setitem(sys.modules, "litellm", None)
    rig.configure(DAYONE_MODEL="openai/small")
    assert rig.send("hire_created")["current_step"] == "WELCOME_SENT"
    assert "uv sync --extra models" in rig.timeline()
    assert "uv sync --extra models" in doctor.examine(rig.app)[-1].detail


def test_a_long_limit_is_kept_or_says_what_it_needs():
    slow = {"DAYONE_MODEL_SECONDS": "180"}
    assert Settings.read(slow).for_model == 180
    for more in ({"DAYONE_NUDGE_SECONDS": "50"}, {"K_SERVICE": "nudge"}):
        with pytest.raises(Misconfigured, match="DAYONE_NUDGE_SECONDS of at least 450"):
            Settings.read(slow | more)


GOOD = {
    "en": [
        "Welcome to the team, Ada! May your first weeks be good ones.",
        "We are glad you're here, Ada.",
        "History is made in Oslo, and you may soon help. We wish you all the best.",
        "Grace and the Summer 2031 interns look forward to meeting you. See you soon!",
    ],
    "nb": [
        "Velkommen til oss, Ada! Vi gleder oss til å bli kjent med deg.",
        "Grace tar imot deg i Oslo. Som Senior Software Engineer får du mye å lære.",
        "Heisen tar deg rett opp til teamet, som venter på deg.",
    ],
}
BAD = [
    ("nb", "First day plan", "heading"),
    ("en", "Your plan for the first day", "heading"),
    ("nb", "We are glad that you are joining us.", "language"),
    ("en", "Vi gleder oss til å jobbe med deg.", "language"),
    ("en", "Hi Ada, we are glad that you are joining us.", "greeting"),
    ("nb", "Kjære Ada! Vi gleder oss til å se deg.", "greeting"),
    ("en", "We are glad that you are joining us. Best, Grace.", "signature"),
    ("en", "We are glad that you are joining us. - Ada.", "signature"),
    ("en", "We are glad that you are joining us\nThe People Team", "signature"),
    ("nb", "Vi gleder oss til å se deg. Vennlig hilsen oss alle på kontoret.", "signature"),
    ("en", "We are glad to have you at [Company].", "placeholder"),
    ("en", "We look forward to seeing you on Monday.", "date"),
    ("en", "We look forward to seeing you on May 5th.", "date"),
    ("nb", "Vi gleder oss til å se deg 7. april.", "date"),
]


def check(note, language):
    return notes.checked(note, language, {"role": "Summer 2031 intern"}, ["Ada", "Grace"])


def test_good_notes_pass_and_bad_ones_are_told_their_fault():
    for language, good in GOOD.items():
        assert [check(note, language) for note in good] == good
    for language, note, fault in BAD:
        with pytest.raises(Invalid, match=fault):
            check(note, language)


def test_a_text_whose_language_is_unsure_passes():
    assert all(in_language("MacBook Pro 14, Oslo", language) for language in ("en", "nb"))
    assert in_language("We are glad that you are here.", "de")


@pytest.mark.parametrize(
    "typed",
    [
        "Onboard Kari Nordmann, kari@example.com, starting 2031-04-07.",
        "Could you onboard Kari Nordmann (kari@example.com)? She starts on Monday 7 April.",
        "Name: Kari Nordmann Email: kari@example.com Start date: April 7th, 2031",
    ],
)
def test_the_playground_reads_who_is_to_be_onboarded(typed):
    hire = {"name": "Kari Nordmann", "email": "kari@example.com", "start_date": date(2031, 4, 7)}
    assert hire_in(typed, date(2031, 3, 3)) == hire
    with pytest.raises(Invalid, match="start_date: is required"):
        hire_in(typed.partition(".com")[0] + ".com", date(2031, 3, 3))
