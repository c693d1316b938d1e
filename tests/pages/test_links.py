"""A link becomes a cookie, which opens one person's pages."""

import hashlib
from datetime import timedelta
from urllib.parse import quote

import pytest
from itsdangerous import URLSafeSerializer

from tests.support.rig import PEOPLE_OPS, hidden

BOB = {"hire_id": "bob", "name": "Bob Other", "email": "bob@example.com"}


def released_link(rig, days):
    """As the first release made them."""
    key, expires = rig.environ["DAYONE_SECRET_KEY"], rig.clock() + timedelta(days=days)
    signer = URLSafeSerializer(key, salt="portal", signer_kwargs={"digest_method": hashlib.sha256})
    return "/portal/" + signer.dumps(["ada", 0, int(expires.timestamp())])


def test_the_cookie_is_for_one_page_and_ends_with_the_link(rig):
    rig.send("hire_created")
    link = rig.mailed_link()
    rig.configure(DAYONE_PORTAL_URL="https://localhost/portal")
    rig.clock.advance(days=29)
    rows = rig.rows()
    cookie = rig.client.get_cookie("dayone-link", path=rig.follow(link))
    assert (cookie.secure, cookie.http_only, cookie.same_site, cookie.max_age) == (True, True, "Lax", 86400)
    assert (rig.follow(link), rig.rows()) == (cookie.path, rows)


def test_an_old_tab_acts_for_its_own_hire_and_a_cookie_opens_no_other_page(rig):
    rig.send("hire_created")
    rig.send("hire_created", **BOB)
    hers = rig.link()
    form = {"typed_name": "Ada Lovelace", **hidden(rig.client.get(hers).text)}
    his = rig.link(BOB["email"])
    rig.client.post(f"{hers}/sign", data=form, headers={"Origin": "http://localhost"})
    assert (rig.step(), rig.step("bob")) == ("IT_PROVISIONED", "WELCOME_SENT")
    rig.client.set_cookie("dayone-link", rig.client.get_cookie("dayone-link", path=his).value, path=hers)
    assert rig.client.get(hers).status_code == 403


def test_after_signing_out_a_bookmark_and_a_form_say_how_to_get_in(rig):
    rig.send("hire_created")
    home = rig.link()
    assert "You are signed out" in rig.client.post(f"{home}/close", follow_redirects=True).text
    page = rig.client.get(home, headers={"Accept-Language": "nb"})
    assert (page.status_code, "Ada" in page.text) == (403, False)
    assert all(said in page.text for said in ("Bruk lenken", "informasjonskapsler", PEOPLE_OPS))
    assert "was not saved" in rig.client.post(f"{home}/chat", data={"message": "Hi"}).text
    rig.nudge(days=5)
    assert (rig.link(), rig.client.get(home).status_code) == (home, 200)


def test_a_pasted_link_may_be_wrapped_but_not_cut_off(rig):
    rig.send("hire_created")
    link, home = rig.mailed_link(), rig.link()
    wrapped = f"https://filter.example/?url={quote(link, safe='')}&data=05"
    for pasted in (f" <{link}>. ", f"{link[:50]}\r\n{link[50:]}", wrapped):
        assert rig.client.post("/portal/", data={"link": pasted}).location == home
    for pasted in ("", link[:-1], home, "æ\0" * 9000):
        refusal = rig.client.post("/portal/", data={"link": pasted})
        assert (refusal.status_code, "whole link was copied" in refusal.text) == (404, True)


@pytest.mark.parametrize(("days", "said"), [(5, "Welcome, Ada"), (-5, "Mail me a new link")])
def test_a_link_with_the_token_in_its_path_moves_to_a_clean_address(rig, days, said):
    rig.send("hire_created")
    old = released_link(rig, days)
    for path in (old, f"{old}/", old.replace("/portal/", "/portal/%23")):
        page = rig.visitor().client.get(path, follow_redirects=True)
        assert (said in page.text, page.request.path) == (True, rig.link())


def test_a_page_that_was_open_before_the_upgrade_can_still_be_sent(rig):
    rig.send("hire_created")
    form = {"typed_name": "Ada Lovelace", **hidden(rig.client.get(rig.link()).text)}
    rig.visitor().client.post(f"{released_link(rig, 5)}/sign", data=form, follow_redirects=True)
    assert rig.step() == "IT_PROVISIONED"


def test_an_error_page_passes_on_nothing_of_a_mistyped_link(rig):
    cut = released_link(rig, 5)[:-1]
    for page in (rig.client.get(cut), rig.client.get("/portal/x/")):
        assert (page.status_code, page.headers["Referrer-Policy"]) == (404, "no-referrer")
        assert cut not in page.text


def test_an_expired_link_does_not_end_a_visit_through_a_newer_one(rig):
    rig.send("hire_created")
    home = rig.link()
    assert rig.follow("/portal/#" + released_link(rig, -1).removeprefix("/portal/")) == home
    assert "Welcome, Ada" in rig.client.get(home).text
