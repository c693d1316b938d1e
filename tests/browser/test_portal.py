"""A hire on a phone, by keyboard, at a company whose colour is hard to read."""

import base64

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.rig import local

DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(30):
        if control.evaluate("one => one === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"The keyboard does not reach {control}")


def enter(page, control, text=""):
    tab_to(page, control)
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_a_hire_gets_from_the_contract_to_the_first_sign_in(rig, site):
    (rig.folder / "logo.png").write_bytes(base64.b64decode(DOT))
    rig.edit_company("[reminders]", '[brand]\nlogo = "logo.png"\ncolour = "#ffe600"\n[reminders]')
    rig.send("hire_created", name="Bjørn Åsheim")
    page = site.page(size=PHONE)
    page.goto(site.link())
    expect(page.locator("[aria-current]")).to_have_text("Next: Signature")
    expect(page.locator("body")).to_have_css("border-top-color", "rgb(255, 230, 0)")
    assert page.get_by_alt_text("Nordlys Robotics").evaluate("logo => logo.naturalWidth") == 1

    name = page.get_by_label("Type your full name to sign")
    enter(page, name, "Donald Duck")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.reload()
    expect(name).to_be_focused()
    expect(name).to_have_value("Donald Duck")
    site.check(page)
    name.clear()
    enter(page, name, "bjorn aasheim")

    enter(page, page.get_by_text("It has not come, or it is broken"))
    tab_to(page, page.get_by_label("It has not come"))
    page.keyboard.press("Space")
    enter(page, page.get_by_role("button", name="Tell IT"))
    expect(page.get_by_text("We have told IT that it has not come")).to_be_in_viewport()
    rig.send("hardware_delivered", status="shipped", tracking_id="1Z1")
    page.reload()
    enter(page, page.get_by_role("button", name="It has arrived"))
    enter(page, page.get_by_role("button", name="Yes, I have it"))

    for number in range(1, 5):
        enter(page, page.get_by_label("Your question"), "Is there anything more that I should do? " * 3)
        expect(page.locator(".turns li:not(:has(form))")).to_have_count(2 * number)
    expect(page.locator(".turns li").last).to_be_in_viewport(ratio=1)
    page.reload()
    expect(page.locator(".turns li:not(:has(form))")).to_have_count(8)
    enter(page, page.get_by_role("button", name="Send the question to People Ops").last)
    expect(page.get_by_text("You get the reply by mail, and here.")).to_be_in_viewport()

    rig.clock.now = local("04-07 07:00")
    rig.nudge()
    link = rig.app.world().links.portal(rig.app.views().case("ada"))
    page.goto(link)
    expect(page.get_by_text("bjorn.asheim@nordlys.example")).to_be_in_viewport()
    site.check(page)
    page.goto(f"{page.url}/nothing")
    expect(page.get_by_alt_text("Nordlys Robotics")).to_be_visible()
    enter(page, page.get_by_role("link", name="Back to your page"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Welcome, Bjørn Åsheim")
