"""Staff reply to a hire's question, on a phone and by keyboard."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.rig import PEOPLE_OPS, text_of


def test_a_reply_goes_from_the_card_to_the_hires_mail_and_page(rig, site):
    rig.send("hire_created")
    hire = site.page(size=PHONE)
    hire.goto(site.link())
    hire.get_by_label("Your question").fill("May I bring my parrot?")
    hire.keyboard.press("Enter")
    hire.get_by_role("button", name="Send the question to People Ops").click()
    expect(hire.locator("#asked")).to_contain_text("You get the reply by mail")

    staff = site.page(PEOPLE_OPS, PHONE)
    staff.goto("/hires/ada")
    staff.get_by_label("Your reply").fill("Yes.\nKeep it in its cage.")
    staff.keyboard.press("Tab")
    staff.keyboard.press("Enter")
    expect(staff.get_by_text("Done.", exact=True)).to_be_visible()

    assert "Yes.<br>Keep it in its cage." in text_of(rig.mails("ada@example.com")[-1], "html").replace(
        "\r\n", ""
    )
    hire.goto(site.link())
    expect(hire.locator("#asked")).to_contain_text("Maren Holt: Yes. Keep it in its cage.")
