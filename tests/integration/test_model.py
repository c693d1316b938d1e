"""The model proposes and code decides, whatever the real Gemini client brings back."""

import pytest

from dayone.durable import TEMPLATES
from tests.support.gemini import MODEL, NOTE, behave, call, candidate, good_call, instruction
from tests.support.rig import IT, JOURNEY, text_of


def with_arguments(**more):
    def reply(request):
        made = good_call(request)
        made["functionCall"]["args"] |= more
        return candidate(made)

    return reply


def wrong_tool(request):
    is_last = "HARDWARE_DELIVERED" in instruction(request)
    return candidate(call("send_welcome_packet" if is_last else "send_day_one_schedule", note=NOTE))


MISBEHAVIOUR = {
    "says done": lambda request: candidate({"text": "Done! Everything has been sent."}),
    "calls another step's tool": wrong_tool,
    "transfers": lambda request: candidate(call("transfer_to_agent", agent_name="it_agent")),
    "names another recipient": with_arguments(to="eve@example.com"),
    "loops on a harmless tool": lambda request: candidate(call("check_hardware_delivery")),
    "repeats its call": lambda request: candidate(*[good_call(request)] * 5),
    "returns a malformed call": lambda request: candidate(finish="MALFORMED_FUNCTION_CALL"),
    "returns nothing": lambda request: {},
    "hangs": lambda request: "hang",
    "gives 500": lambda request: 500,
}


@pytest.mark.parametrize("misbehaviour", MISBEHAVIOUR)
def test_a_bad_model_gets_two_tries_and_then_templates_take_the_step(rig, gemini, caplog, misbehaviour):
    gemini.reply = MISBEHAVIOUR[misbehaviour]
    if misbehaviour == "hangs":
        rig.configure(DAYONE_MODEL_SECONDS=0.5)

    steps = [rig.send(name)["current_step"] for name in JOURNEY]

    assert steps == ["WELCOME_SENT", "IT_PROVISIONED", "COMPLETED"]
    assert len(gemini.requests) == 6 or misbehaviour == "hangs"  # A try may end before it is sent.
    assert [mail["To"] for mail in rig.mails()] == ["ada@example.com", IT, "ada@example.com"]
    assert rig.timeline().count("It is asked again") == rig.timeline().count("Templates finish the step") == 3
    assert [entry["model"] for entry in rig.hire()["timeline"] if "tokens" in entry] == [TEMPLATES] * 3
    assert [r.message for r in caplog.records if r.levelname == "ERROR"] == ["template_fallback"] * 3


def test_a_model_that_fails_once_is_used_on_its_second_try(rig, gemini):
    gemini.reply = lambda request: behave(request) if len(gemini.bodies) > 1 else 503
    rig.send("hire_created")
    assert NOTE in text_of(*rig.mails())
    assert rig.hire()["timeline"][-1].items() >= {"model": MODEL, "tokens": 210}.items()


@pytest.mark.parametrize(
    "note",
    [
        "Sign at https://evil.example/x",
        "Write to eve@evil.example",
        "See evil.example",
        "a\x00b",
        "x" * 901,
        7,
    ],
)
def test_a_note_with_a_link_an_address_or_junk_is_never_mailed(rig, gemini, note):
    gemini.reply = with_arguments(note=f"{NOTE} {note} today." if isinstance(note, str) else note)
    rig.send("hire_created")
    assert "We are glad that you are joining us" in text_of(*rig.mails())


@pytest.mark.parametrize("picks", [{"optional_groups": ["admins"]}, {"laptop": "Gold-plated"}])
def test_the_model_grants_nothing_outside_the_role(rig, gemini, picks):
    rig.send("hire_created", role="engineer")
    gemini.reply = with_arguments(**picks)
    rig.send("document_signed")
    assert rig.groups(*rig.accounts()) == {"everyone", "engineering"}
    assert "MacBook Pro 14" in text_of(*rig.mails(IT))


def test_a_name_full_of_markup_stays_text(rig, gemini):
    name = "Kim {current_step} <b> {{ 7*7 }} =?utf-8?q?x=0ABcc:_eve?="
    gemini.reply = lambda request: (
        behave(request)
        if gemini.bodies[1:]
        else with_arguments(note="We are <i>so</i> glad to have you.")(request)
    )
    assert rig.journey(name=name)["current_step"] == "COMPLETED"

    welcome, laptop, _ = rig.mails()
    assert name in instruction(gemini.requests[0])
    assert f"Hello {name}," in text_of(welcome)
    assert "Kim {current_step} &lt;b&gt;" in text_of(welcome, "html")
    assert "&lt;i&gt;so&lt;/i&gt;" in text_of(welcome, "html")
    assert (laptop["Subject"], laptop["Bcc"]) == (f"Laptop for {name}", None)
    assert rig.accounts()[0]["displayName"] == name


def test_each_prompt_comes_from_the_state_and_holds_no_history(rig, gemini):
    rig.journey(country="NO")
    for request, step in zip(
        gemini.requests, ["START", "DOCUMENTS_SIGNED", "HARDWARE_DELIVERED"], strict=True
    ):
        assert f"current_step is {step}" in instruction(request)
        assert request["contents"] == [{"parts": [{"text": "Take the current step."}], "role": "user"}]
    assert '"language": "nb"' in instruction(gemini.requests[0])
