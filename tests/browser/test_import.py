"""People Ops imports a file that needs answers and decisions, with one upload."""

from playwright.sync_api import expect

from tests.support.rig import PEOPLE_OPS

FILE = """Name,Email,Start date,Office,Kasse
Di Voss,di@example.com,05/05/2031,Nordkontoret,Sales
Ada Lovelace,ada@example.com,05/06/2031,,
Bo Lund,bo.lund@example.com,04/07/2031,,
Cy Moe,cy@example.com,05/05/2031,,
"""


def test_one_upload_leads_through_questions_and_decisions_to_true_counts(rig, site, tmp_path):
    rig.send("hire_created")
    rig.send("hire_created", hire_id="bo", name="Bo Lund", email="bo@example.com")
    rig.send("hire_created", hire_id="cy", name="Cy Moe", email="cy@example.com")
    rig.send("hire_changed", hire_id="cy", cancelled=True)
    (tmp_path / "cohort.csv").write_text(FILE)
    page = site.page(PEOPLE_OPS)
    page.goto("/import")
    page.get_by_label("File", exact=True).locator("[type=file]").set_input_files(tmp_path / "cohort.csv")
    page.get_by_role("button", name="Preview").click()
    page.locator("select[name*=date_order]").select_option("mdy")
    page.get_by_label("Nordkontoret").first.select_option("oslo")
    page.get_by_text("What each one is read as").click()
    page.get_by_label("Kasse").select_option("department")
    site.check(page)
    page.get_by_role("button", name="Continue").click()

    expect(page.get_by_role("row").filter(has_text="Di Voss")).to_contain_text("Norwegian")
    page.get_by_label("Same person").check()
    page.get_by_label("Apply this change to Ada Lovelace").press("Space")
    with page.expect_navigation():
        page.keyboard.press("Enter")  # Only the button imports.
    expect(page.get_by_label("Same person")).to_be_checked()
    site.check(page)
    page.get_by_role("button", name="Import and send the packets").last.press("Enter")
    expect(page.get_by_role("status")).to_have_text("1 added, 2 changed, 1 left out.")
    page.reload()
    expect(page.get_by_role("status")).to_have_text("1 added, 2 changed, 1 left out.")
    rig.nudge()
    hires = {one["new_hire_details"]["name"]: one["new_hire_details"] for one in rig.app.views().everyone()}
    assert (hires["Di Voss"]["department"], hires["Ada Lovelace"]["start_date"]) == ("Sales", "2031-05-06")
    assert (len(hires), hires["Bo Lund"]["email"]) == (4, "bo.lund@example.com")
