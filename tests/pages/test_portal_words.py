"""What the portal tells a hire is true, and in their language."""

import hashlib
import re

import pytest

from dayone.errors import TooFast, Unavailable
from dayone.onboarding.mail.letters import BUNDLED
from dayone.onboarding.messages import ParcelNews
from tests.support.process import GRACE, own_page, task, with_process
from tests.support.rig import IT, PEOPLE_OPS, hidden, local

NORWEGIAN = {"Accept-Language": "de, nn-NO;q=0.9, en;q=0.8"}
FORWARD = ("look forward", "Your first day:", "The plan for", "Add it to your calendar")


def fresh_link(rig):
    return rig.follow(rig.app.world().links.portal(rig.app.views().case("ada")))


def page(rig):
    return rig.client.get(fresh_link(rig)).text


def has(rig, *texts):
    shown = page(rig)
    return [text for text in texts if text in shown]


def at(rig, moment):
    rig.clock.now = local(moment)
    rig.nudge()


def test_the_first_sign_in_is_shown_from_the_opening_and_the_start_is_then_no_longer_ahead(rig):
    before = 'sign_in_url = "https://login.example/"\n'
    rig.edit_company(f'"{IT}" }}', f'"{IT}", phone = "+1 512 555 0100" }}', before=before)
    rig.journey()
    card = (
        "ada.lovelace@nordlys.example",
        "https://login.example/",
        "Choose Forgot password.",
        "tel:+15125550100",
    )
    assert has(rig, *card, *FORWARD) == list(FORWARD)
    at(rig, "04-07 06:00")
    assert has(rig, *card, "is today", "Lunch", "look forward") == [*card, "is today", "Lunch"]
    rig.edit_company("sign_in_help =", "# sign_in_help =")
    assert "IT gives you your first password" in page(rig)
    rig.edit_company("# sign_in_help =", "sign_in_help =")
    at(rig, "04-08 09:00")
    rig.client.post(f"{fresh_link(rig)}/chat", data={"message": "Where do I stand?"})
    assert has(rig, *card, *FORWARD, "Lunch") == list(card)
    assert "Your account is open. Start date: Monday, April 7, 2031." in page(rig)


def test_a_held_account_is_told_without_its_cause(rig):
    with_process(rig, task("background_check", blocks="activation"))
    rig.journey()
    at(rig, "04-07 08:00")
    assert has(rig, "not open yet", "Background", "work address", "is ready") == ["not open yet"]


def test_a_hire_who_missed_the_start_is_shown_no_past_meeting(rig):
    rig.send("hire_created", hardware="none")
    at(rig, "04-09 09:00")
    assert has(rig, "Your start date has passed", "read and sign", *FORWARD) == [
        "Your start date has passed",
        "read and sign",
    ]
    rig.send("document_signed")
    assert has(rig, "in touch about a new day", "Lunch", *FORWARD) == ["in touch about a new day"]


@pytest.mark.parametrize("status", ["declined", "expired"])
def test_a_closed_request_is_not_presented_as_open(rig, status):
    rig.edit_company(before='signing = "external"\n')
    rig.send("hire_created")
    rig.send("document_signed", status=status)
    assert has(rig, "We will be in touch", "read and sign", "comes in a mail") == ["We will be in touch"]


def test_the_carriers_estimate_is_shown_until_it_has_passed(rig):
    rig.journey(2)
    news = ParcelNews(
        hire_id="ada", status="shipped", tracking_id="A", detail="in transit", estimate="2031-03-05"
    )
    rig.app.commands().submit(news, sender="the carrier")
    assert "deliver it on Wednesday, March 5" in page(rig)
    rig.clock.advance(days=3)
    assert "deliver it on" not in page(rig)


def test_the_plan_says_how_to_join_and_by_which_clock(rig):
    rig.edit_company("online_link =", "# online_link =")
    rig.journey(office="remote", timezone="America/New_York")
    said = (
        "We will send you the link",
        'href="https://meet.example/a"',
        "Eastern Daylight Time",
        "Central Daylight Time",
        "own time zone",
    )
    assert has(rig, *said) == [said[0], said[2]]
    rig.edit_company(before='online_link = "https://meet.example/a"\n')
    assert has(rig, *said) == [said[1], said[2]]
    rig.send("hire_changed", office="austin")
    assert has(rig, *said, "America/") == [said[3], said[4]]


@pytest.mark.parametrize("language", ["nb", "nn"])
def test_a_norwegian_gets_norwegian_files_and_people_ops_english_ones(rig, language):
    rig.send("hire_created", office="oslo", language=language, hardware="none")
    link = rig.link()
    rig.client.post(f"{link}/sign", data={"typed_name": "Ada Lovelace", **hidden(page(rig))})
    assert has(rig, 'lang="nb"', "sommertid for Sentral-Europa", "Europe/") == [
        'lang="nb"',
        "sommertid for Sentral-Europa",
    ]
    copy, calendar = (rig.client.get(f"{link}/{name}") for name in ("signed-documents.txt", "day-one.ics"))
    names = [one.headers["Content-Disposition"].partition("=")[2] for one in (copy, calendar)]
    assert names == ["signerte-dokumenter.txt", "startdag.ics"]
    record, _, text = copy.text.partition("\n\n")
    assert record.startswith("Signert av: Ada Lovelace\n")
    assert (record.endswith(hashlib.sha256(text.encode()).hexdigest()), "Arbeidsavtale" in text) == (
        True,
        True,
    )
    filed = next(rig.mails(PEOPLE_OPS)[0].iter_attachments())
    assert (filed.get_filename(), filed.get_content()[:10]) == ("signed-documents.txt", "Signed by:")
    assert rig.visitor(PEOPLE_OPS).get("/hires/ada/signed-documents.txt").text == filed.get_content()


def error(response):
    language, title = re.search(r'lang="(\w+)".*<h1>(.*?)</h1>', response.text, re.DOTALL).groups()
    back = re.search(r'class="button primary" href="(.*?)"', response.text)
    return response.status_code, language, title, back and back[1], PEOPLE_OPS in response.text


def test_error_pages_are_in_the_hires_language_and_lead_somewhere(rig, monkeypatch):
    rig.send("hire_created", office="oslo")
    link, client = rig.link(), rig.client
    assert error(client.get(f"{link}/nothing")) == (404, "nb", "Her er det ingenting", link, True)
    assert error(client.put(f"{link}/sign")) == (405, "nb", "Det gikk ikke", link, True)
    assert error(client.post(f"{link}/chat", data={"message": "x" * 3_000_000}))[:2] == (413, "nb")
    dead = (404, "nb", "Denne lenken virker ikke", None, True)
    assert error(client.get("/portal/cut-off", headers=NORWEGIAN)) == dead
    assert error(client.get("/portal/cut-off", headers={"Accept-Language": "../x, *"}))[1] == "en"

    for failure, status in (
        (TooFast("Secret"), 429),
        (KeyError("Secret"), 500),
        (Unavailable("Secret"), 503),
    ):

        def fail(*_, failure=failure):
            raise failure

        with monkeypatch.context() as patch:
            patch.setattr("dayone.onboarding.views.Views.case", fail)
            response = client.get(link, headers=NORWEGIAN)
        assert (error(response)[:2], error(response)[3], "Secret" in response.text) == (
            (status, "nb"),
            link,
            False,
        )

    rig.send("hire_changed", cancelled=True)
    assert error(client.get(link)) == dead
    rig.edit_company("[reminders]", "[reminders")
    assert error(rig.client.get(link, headers=NORWEGIAN))[:3] == (503, "nb", "Noe gikk galt hos oss")


def test_the_error_pages_of_staff_are_in_english(rig):
    with_process(rig, task("meet", "manager"))
    rig.send("hire_created", manager_email=GRACE)
    rig.nudge(hours=1)
    link = own_page(rig, GRACE)
    assert error(rig.client.put(link, headers=NORWEGIAN)) == (405, "en", "That did not work", link, True)
    rig.clock.advance(days=31)
    expired = rig.client.get(link, headers=NORWEGIAN)
    assert error(expired) == (410, "en", "This link has expired", None, True)
    assert 'href="http://localhost/mine"' in expired.text


def test_every_word_has_a_norwegian_one_and_a_companys_own_file_may_lack_any(rig):
    english, norwegian = (
        set(re.findall(r"set (\w+) =", (BUNDLED / one / "portal.txt").read_text())) for one in ("en", "nb")
    )
    assert english == norwegian
    (rig.folder / "own" / "en").mkdir(parents=True)
    own = '{% set welcome = "Howdy" %}{% set problems = {"typed_name": "Name, please."} %}'
    (rig.folder / "own" / "en" / "portal.txt").write_text(own)
    rig.edit_company(before='templates = "own"\n')
    rig.send("hire_created")
    refusal = rig.client.post(f"{rig.link()}/sign", data={"typed_name": "x", **hidden(page(rig))}).text
    assert ("Howdy" in refusal, "Type your own first and last name" in refusal) == (True, True)


def test_without_a_brand_nothing_more_is_loaded(rig):
    rig.send("hire_created")
    assert has(rig, "brand.css", "<img") == []
    assert rig.client.get("/portal/assets/logo").status_code == 404
