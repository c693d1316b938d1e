"""The whole journey, clicked through in Chromium, with axe run on every page in light and dark."""

from playwright.sync_api import expect

from dayone.local import samples
from tests.support.process import GRACE, field, results, task, with_process


def test_staff_add_a_hire_who_signs_and_confirms_the_laptop(rig, provider, site):
    kinds = ("person", "yes_no", "long_text", "date")
    fields = [field(kind, kind, required=kind == "person") for kind in kinds]
    with_process(rig, task("meet", "manager", when={"employment": ["intern"]}, fields=fields))
    samples.add(rig.app.commands())
    bob = {"hire_id": "bob", "name": "Bob Other", "email": "bob@example.com"}
    rig.send("hire_created", **bob, employment="intern", manager_email=GRACE)
    staff, hire, link = site.page(), site.page(), site.link(GRACE)

    staff.goto("/")
    site.check(staff)
    staff.get_by_role("link", name="Sign in with your work account").click()
    staff.get_by_role("button", name="people").click()
    expect(staff.get_by_role("heading", level=1)).to_have_text("Who is not ready for day one?")
    site.check(staff)
    staff.get_by_role("link", name="Add a hire").click()
    staff.get_by_label("Full name").fill("Ada Lovelace")
    staff.get_by_label("Personal address").fill("ada@example.com")
    staff.get_by_label("Start date").fill("2031-04-07")
    site.check(staff)
    staff.get_by_label("Full name").press("Enter")
    expect(staff.get_by_text("Welcome packet sent")).to_be_visible()

    hire.goto(site.link())
    site.check(hire)
    hire.get_by_label("Type your full name to sign").fill("Ada Lovelace")
    hire.get_by_role("button", name="Sign the documents").click()
    hire.get_by_role("link", name="I already have a working laptop").click()
    hire.get_by_role("button", name="Yes, I have it").click()
    hire.get_by_label("Your question").fill("Am I ready?")
    hire.get_by_role("button", name="Ask").click()
    expect(hire.locator(".turns")).to_contain_text("Everything is ready")
    expect(hire.get_by_text("Lunch with the team")).to_be_visible()
    site.check(hire)

    staff.reload()
    expect(staff.locator(".badge")).to_have_text("Ready")
    staff.get_by_text("Edit details").click()
    site.check(staff)
    staff.get_by_role("link", name="Tasks").click()
    site.check(staff)
    staff.get_by_role("link", name="李伟").click()
    site.check(staff)

    hire.goto(link)
    site.check(hire)
    hire.get_by_label("Email address").fill("kim@nordlys.example")
    hire.keyboard.press("Enter")
    expect(hire.get_by_role("status")).to_have_text("Saved. Thank you.")
    assert results(rig, "bob") == {"meet": "done"}

    staff.get_by_role("link", name="Chat").click()
    site.check(staff)
