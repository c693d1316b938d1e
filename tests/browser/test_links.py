"""No address that a server is sent holds a token."""

import re

from playwright.sync_api import expect

from dayone.onboarding.mail.links import TOKEN
from tests.support.process import GRACE, MANAGED, results, task, with_process
from tests.support.rig import text_of


def tasks_link(rig, site):
    return re.search(rf"{site.url}/portal/tasks/\S+", "".join(map(text_of, rig.mails(GRACE))))[0]


def record(rig):
    """The URL and the Referer of each request, as the server gets them."""
    seen, serve = [], rig.client.application

    def recording(environ, start_response):
        seen.append(f"{environ['REQUEST_URI']} {environ.get('HTTP_REFERER')}")
        return serve(environ, start_response)

    rig.client.application = recording
    return seen


def test_whole_visits_in_one_browser_send_no_token_in_a_url_or_a_referer(rig, site):
    with_process(rig, task("desk", "manager"))
    rig.send("hire_created", **MANAGED)
    rig.send("hire_created", hire_id="bob", name="Bob Other", email="bob@example.com")
    seen, ada = record(rig), site.page()
    bob, grace = ada.context.new_page(), ada.context.new_page()
    links = [site.link(), site.link("bob@example.com"), tasks_link(rig, site)]
    for tab, link, heading in zip((ada, bob, grace), links, ("Ada", "Bob", "tasks"), strict=True):
        tab.goto(link)
        expect(tab.get_by_role("heading", level=1)).to_contain_text(heading)
        assert "#" not in tab.url

    ada.get_by_label("Type your full name to sign").fill("Ada Lovelace")
    ada.get_by_role("button", name="Sign the documents").click()
    with ada.expect_download() as download:
        ada.get_by_role("link", name="Download your copy").click()
    assert "Signed by: Ada Lovelace" in download.value.path().read_text()
    assert (rig.step(), rig.step("bob")) == ("IT_PROVISIONED", "WELCOME_SENT")

    grace.get_by_role("button", name="Write to Ada Lovelace").click()
    grace.get_by_label("Your message").fill("Welcome!")
    grace.get_by_role("button", name="Send").click()
    expect(grace.get_by_role("status")).to_contain_text("Sent.")
    grace.goto(links[2])
    grace.get_by_role("button", name="Mark as done").click()
    expect(grace.get_by_role("status")).to_contain_text("Saved.")
    assert results(rig)["desk"] is not None

    ada.get_by_role("button", name="Sign out").click()
    expect(ada.get_by_role("heading", level=1)).to_have_text("You are signed out of that page")
    ada.go_back()
    expect(ada.get_by_role("heading", level=1)).to_have_text("Use the link in our mail")
    site.check(ada)
    assert bob.reload().status == 200

    rig.clock.advance(days=31)
    ada.goto("/portal/")
    ada.goto(links[0])  # Only the fragment differs, so no page is loaded.
    ada.get_by_role("button", name="Mail me a new link").click()
    expect(ada.get_by_role("status")).to_contain_text("A new link has been sent")

    assert all(TOKEN.search(link) for link in links)
    assert any(re.search(r"/sign http\S+/portal/\w+", line) for line in seen)
    assert [line for line in seen if TOKEN.search(line)] == []


def test_without_javascript_a_link_is_pasted_and_an_old_one_just_opens(rig, site):
    rig.send("hire_created", office="oslo")
    seen, page = record(rig), site.page(java_script_enabled=False, locale="nb-NO")
    page.goto(site.link())
    page.get_by_label("Lenken fra e-posten").fill(page.url)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Velkommen, Ada")
    home = page.url
    assert "#" not in home

    page.context.clear_cookies()
    page.goto(old := site.link().replace("#", ""))
    expect(page.get_by_role("heading", level=1)).to_contain_text("Velkommen, Ada")
    assert page.url == home
    assert [line for line in seen if TOKEN.search(line)] == [f"{old.removeprefix(site.url)} None"]
