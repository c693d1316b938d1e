"""The console's forms by keyboard, on a phone."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.process import task, with_process
from tests.support.rig import IT, PEOPLE_OPS


def test_enter_denies_cancels_and_erases_nothing(rig, site):
    rig.journey(2, role="sre")
    page = site.page(IT, PHONE)
    page.goto("/hires/ada")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))

    reason = page.locator(".task").get_by_label("Reason, for the record")
    reason.fill("On call")
    reason.press("Enter")
    expect(page.get_by_label("Approve")).to_be_focused()
    page.keyboard.press("Space")
    reason.press("Enter")
    expect(page.get_by_text("Approved. On call")).to_be_visible()

    page.get_by_text("Erase all data").press("Enter")
    page.get_by_role("button", name="Erase for good").press("Enter")
    page.get_by_text("Cancel the hire").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("Withdrawn\n")
    expect(page.get_by_label("I know that this cannot be undone")).to_be_focused()
    assert (len(posts), rig.hire()["status"]) == (1, "active")
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Done. The hire is cancelled.")

    rig.send("hire_created", hire_id="again")
    page.goto("/hires/again")
    page.get_by_label("Deny, and cancel this hire for good").check()
    reason.fill("Not again")
    reason.press("Enter")
    page.get_by_label("Deny, and cancel this hire for good").press("Enter")
    page.get_by_label("Approve").check()
    page.get_by_role("button", name="Save the answer").press("Enter")
    expect(page.get_by_text("Approved. Not again")).to_be_visible()
    assert len(posts) == 3


def test_an_error_a_reload_a_chat_and_an_ended_session_lose_nothing(rig, provider, site):
    rig.journey(1)
    rig.send("document_signed", status="bounced")
    page = site.page(PEOPLE_OPS, PHONE)
    page.goto("/hires/ada")

    address = page.locator(".task").get_by_label("Personal address")
    page.get_by_text("Correct the address", exact=True).press("Enter")
    address.fill("ada@example")
    address.press("Enter")
    expect(address).to_have_accessible_description(
        "The part after the @-sign is not valid. It should have a period."
    )
    expect(address).to_be_focused()
    expect(address).to_be_in_viewport()
    site.check(page)
    assert (page.reload().request.method, page.url) == ("GET", f"{site.url}/hires/ada")

    page.get_by_label("Message").fill("Where does she stand?")
    page.keyboard.press("Enter")
    expect(page.locator(".turns li").last).to_be_in_viewport(ratio=1)
    page.reload()
    expect(page.locator(".turns .asked")).to_have_count(1)

    page.get_by_text("Correct the address", exact=True).press("Enter")
    address.fill("ada@right.example")
    page.context.clear_cookies()
    address.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    page.get_by_role("link", name="Sign in with your work account").press("Enter")
    page.get_by_role("button", name="people").click()
    expect(address).to_have_value("ada@right.example")
    page.set_viewport_size({"width": 1280, "height": 900})
    assert rig.hire()["status"] == "blocked"
    address.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Done.")
    assert rig.hire()["status"] == "active"


def test_the_preview_works_by_keyboard_and_on_a_phone(rig, site):
    with_process(rig, task("walk", title="Safety walk", when={"office": ["oslo"]}))
    page = site.page(PEOPLE_OPS)
    page.goto("/")
    page.get_by_role("link", name="Preview").press("Enter")
    page.get_by_role("combobox", name="Office").press("O")
    page.get_by_role("button", name="Show").press("Enter")
    expect(page.get_by_role("heading", name="Safety walk")).to_be_visible()
    expect(page.get_by_role("combobox", name="Office")).to_have_value("oslo")
    site.check(page)
