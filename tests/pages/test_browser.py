"""The whole journey, clicked through in Chromium, with axe run on every page in light and dark."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from dayone.local import samples
from dayone.local.dev import application
from dayone.local.processes import free_port
from dayone.local.serving import Server
from tests.support.process import GRACE, field, results, task, with_process
from tests.support.rig import text_of

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")


def check(page, complaints):
    for scheme, width in (("light", 1280), ("dark", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found = Axe().run(page).response["violations"]
        assert [
            (one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in {"serious", "critical"}
        ] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
    assert [text for text in complaints if "Content Security Policy" in text] == []


def test_staff_add_a_hire_who_signs_and_confirms_the_laptop(rig, provider, tmp_path):
    url = f"http://127.0.0.1:{free_port()}"
    rig.configure(DAYONE_CONSOLE_URL=url, DAYONE_PORTAL_URL=f"{url}/portal")
    kinds = ("person", "yes_no", "long_text", "date")
    fields = [field(kind, kind, required=kind == "person") for kind in kinds]
    with_process(rig, task("meet", "manager", when={"employment": ["intern"]}, fields=fields))
    samples.add(rig.app.commands())
    bob = {"hire_id": "bob", "name": "Bob Other", "email": "bob@example.com"}
    rig.send("hire_created", **bob, employment="intern", manager_email=GRACE)
    link = text_of(rig.mails(GRACE)[-1]).split()[-1]
    server = Server(application(rig.app), int(url.rpartition(":")[2]))
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[loopback_only])
        staff, hire, complaints = browser.new_page(), browser.new_page(), []
        for page in (staff, hire):
            page.on("console", lambda message: complaints.append(message.text))

        staff.goto(url)
        check(staff, complaints)
        staff.get_by_role("link", name="Sign in with your work account").click()
        staff.get_by_role("button", name="people").click()
        expect(staff.get_by_role("heading", level=1)).to_have_text("Who is not ready for day one?")
        check(staff, complaints)
        staff.get_by_role("link", name="Add a hire").click()
        staff.get_by_label("Full name").fill("Ada Lovelace")
        staff.get_by_label("Personal address").fill("ada@example.com")
        staff.get_by_label("Start date").fill("2031-04-07")
        check(staff, complaints)
        staff.get_by_label("Full name").press("Enter")
        expect(staff.get_by_text("Welcome packet sent")).to_be_visible()

        hire.goto(
            next(line for line in text_of(*rig.mails("ada@example.com")).splitlines() if line.startswith(url))
        )
        check(hire, complaints)
        hire.get_by_label("Type your full name to sign").fill("Ada Lovelace")
        hire.get_by_role("button", name="Sign the documents").click()
        hire.get_by_role("button", name="It has arrived").click()
        hire.get_by_label("Your question").fill("Am I ready?")
        hire.get_by_role("button", name="Ask").click()
        expect(hire.locator(".turns")).to_contain_text("Everything is ready")
        expect(hire.get_by_text("Lunch with the team")).to_be_visible()
        check(hire, complaints)

        staff.reload()
        expect(staff.locator(".badge")).to_have_text("Ready")
        staff.get_by_text("Edit details").click()
        check(staff, complaints)
        staff.get_by_role("link", name="Tasks").click()
        check(staff, complaints)
        staff.get_by_role("link", name="李伟").click()
        check(staff, complaints)

        hire.goto(link)
        check(hire, complaints)
        hire.get_by_label("Email address").fill("kim@nordlys.example")
        hire.keyboard.press("Enter")
        expect(hire.get_by_role("status")).to_have_text("Saved. Thank you.")
        assert results(rig, "bob") == {"meet": "done"}

        (tmp_path / "cohort.csv").write_text("Name,Email,Start date\nBo Lund,bo@example.com,2031-05-05\n")
        staff.get_by_role("link", name="Import").click()
        staff.locator("[type=file]").set_input_files(tmp_path / "cohort.csv")
        staff.get_by_role("button", name="Preview").click()
        expect(staff.get_by_text("Bo Lund")).to_be_visible()
        check(staff, complaints)
        staff.get_by_role("button", name="Import and send the packets").click()
        expect(staff.get_by_role("status")).to_contain_text("1 stored")
        staff.get_by_role("link", name="Chat").click()
        check(staff, complaints)
    server.stop()
