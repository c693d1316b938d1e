"""Lists and reports, on a desktop and a phone."""

from playwright.sync_api import expect

from tests.support.browser import DESKTOP, PHONE
from tests.support.process import task, with_process
from tests.support.rig import PEOPLE_OPS, local

LONG = "Wolfeschlegelsteinhausenbergerdorff" * 4
STICKS_OUT = """[...document.querySelectorAll("td, td *, tbody th")].filter(one =>
    one.getBoundingClientRect().right > one.closest(".card").getBoundingClientRect().right
    || (one.matches("td") && one.scrollWidth > one.clientWidth + 1)).map(one => one.outerHTML)"""


def test_long_text_stays_in_its_table_and_a_phone_can_search_and_read_reports(rig, site):
    with_process(rig, task("desk", "manager", due=-3, when={"office": ["austin"]}))
    rig.journey(2, name=LONG, role=LONG, manager_email=f"{LONG[:60]}@nordlys.example")
    rig.journey(hire_id="b", name="Bjørn Åsheim", email="b@example.com", office="oslo")
    rig.send("document_signed", hire_id=LONG[:64])
    rig.clock.now = local("04-08 12:00")
    rig.nudge()
    page = site.page(PEOPLE_OPS)
    for path in ("/?show=All", "/tasks", "/reports"):
        page.goto(path)
        for size in (DESKTOP, {"width": 780, "height": 800}, PHONE):
            page.set_viewport_size(size)
            assert page.evaluate(STICKS_OUT) == [], (path, size)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], (path, size)

    expect(page.get_by_role("region", name="Ready on day one")).to_contain_text("50% 1 of 2")
    page.get_by_text("Averages by month and office").click()
    site.check(page)
    page.get_by_role("link", name="Oslo").first.click()
    expect(page.get_by_role("combobox", name="Office")).to_have_value("oslo")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV: Ready on day one").click()
    assert download.value.path().read_text().splitlines()[1:] == ["2031-04,Oslo,1,1,0,0,0,100"]

    page.goto("/")
    page.get_by_role("searchbox").fill("asheim bjorn")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Not ready")).to_have_attribute("aria-current", "true")
    page.get_by_role("link", name="Show all matches").click()
    expect(page.get_by_role("link", name="Bjørn Åsheim")).to_be_visible()


def test_a_preview_keeps_the_name_out_of_its_address(site):
    page = site.page(PEOPLE_OPS, PHONE)
    page.goto("/preview")
    page.get_by_role("textbox", name="Name").fill("Bo Real")
    page.keyboard.press("Enter")
    expect(page.get_by_text("bo.real@").first).to_be_visible()
    assert page.url == f"{site.url}/preview"
