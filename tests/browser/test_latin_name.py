from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.rig import PEOPLE_OPS


def test_the_hire_is_asked_for_a_spelling_and_people_ops_settles_it_on_the_card(rig, site):
    rig.journey(1, name="山田 太郎")
    hire = site.page(size=PHONE)
    hire.goto(site.link())
    field = hire.get_by_label("Given name, then family name")
    field.fill("山田")
    hire.keyboard.press("Enter")
    expect(field).to_be_focused()
    site.check(hire)
    field.fill("Yamada")
    hire.keyboard.press("Enter")
    expect(hire.locator("#spelling")).to_contain_text("We check it before we make your account")

    rig.send("document_signed")
    staff = site.page(PEOPLE_OPS)
    staff.goto("/hires/ada")
    staff.locator(".task").get_by_label("Name in Latin letters").fill("Taro Yamada")
    staff.keyboard.press("Enter")
    expect(staff.get_by_text("taro.yamada@nordlys.example", exact=True)).to_be_visible()
