"""Each route refuses the wrong person. The routes come from the applications, so a new one is covered."""

import re
import time
from urllib.parse import urlsplit

import httpx
import pytest

from dayone.web import console, portal
from tests.support.process import GRACE
from tests.support.rig import PEOPLE_OPS

FOR_MANAGERS = {"/chat", "/", "/hires/ada", "/hires/ada/grant", "/mine", "/sign-out"}
FOR_ANYONE = {"/sign-in", "/sign-in/start", "/sign-in/done"}


def routes(flask, **values):
    values |= {"hire_id": "ada", "action": "cancel", "name": "documents", "kind": "txt", "sha256": "0"}
    values |= {"key": "pay"}
    return [
        (method, re.sub(r"<(?:[^>]*:)?(\w+)>", lambda found: values[found[1]], rule.rule))
        for rule in flask.url_map.iter_rules()
        for method in sorted(rule.methods & {"GET", "POST"})
        if rule.endpoint != "static"
    ]


@pytest.fixture
def unchanged(rig):
    rig.send("hire_created", manager_email=GRACE)
    rig.send(
        "hire_created",
        hire_id="bob",
        name="Bob Other",
        email="bob@example.com",
        manager_email="o@nordlys.example",
    )
    rows = rig.rows()
    yield
    assert rig.rows() == rows


def test_the_console_refuses_strangers_managers_and_forged_posts(rig, unchanged):
    private = [(method, path) for method, path in routes(console.create(rig.app)) if path not in FOR_ANYONE]
    assert len(private) > 15
    nobody, manager, staff = rig.visitor(), rig.visitor(GRACE), rig.visitor(PEOPLE_OPS)
    for method, path in private:
        refusal = nobody.client.open(path, method=method)
        assert (
            refusal.status_code == 401
            if path.startswith("/api/")
            else refusal.location.startswith("/sign-in")
        ), path
        if not path.startswith("/api/"):
            assert nobody.client.open(path, method=method, headers=rig.bearer).status_code == 302, path
        if path not in FOR_MANAGERS:
            assert (manager.get(path) if method == "GET" else manager.post(path)).status_code == 403, path
        if method == "POST":
            assert "CSRF" in staff.client.post(path, data={"reason": "Forged"}).text, path


def test_a_manager_sees_only_their_own_hires(rig, unchanged):
    grace = rig.visitor(GRACE)
    for path in ("/", "/?show=All", "/?q=o", "/?step=WELCOME_SENT"):
        assert ("Ada Lovelace" in grace.get(path).text, "Bob" in grace.get(path).text) == (True, False)
    assert "<strong>1</strong>" in grace.get("/").text
    assert grace.get("/hires/bob").text == grace.get("/hires/nobody").text
    assert not re.search("ada@example.com|Actions|Timeline", grace.get("/hires/ada").text)


def test_the_portal_refuses_forged_expired_and_cancelled_links(rig):
    rig.send("hire_created")
    home, token = rig.link(), rig.mailed_link().partition("#")[2]

    def statuses(token):
        rig.client.set_cookie("dayone-link", token, path=home)
        return {
            (method, path.split("/")[2]): rig.client.open(f"/portal{path}", method=method).status_code
            for method, path in routes(portal.create(rig.app), handle=home.removeprefix("/portal/"))
            if f"/portal{path}".startswith(home) and not path.endswith("/close")
        }

    assert set(statuses(token[:-3] + "abc").values()) == {403}
    rig.clock.advance(days=31)
    assert {route for route, status in statuses(token).items() if status != 410} == {("POST", "renew")}
    rig.send("hire_changed", cancelled=True)
    assert set(statuses(token).values()) == {404}


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.localhost"},
        {"Origin": "null"},
        {"Referer": "http://other.localhost/"},
    ],
)
def test_the_portal_takes_no_post_from_another_site(rig, unchanged, headers):
    home, link = rig.link(), rig.mailed_link()
    found = routes(portal.create(rig.app), handle=home.removeprefix("/portal/"))
    posts = [path for method, path in found if method == "POST"]
    assert len(posts) > 12
    for path in (*posts, f"/{link.partition('#')[2]}/chat"):
        refusal = rig.client.post(f"/portal{path}", data={"link": link, "message": "Hi"}, headers=headers)
        assert (refusal.status_code, refusal.headers.get("Set-Cookie")) == (403, None), path
        assert "That did not work" in refusal.text


def test_pages_carry_a_strict_content_policy(rig, unchanged):
    for response in (
        rig.visitor(PEOPLE_OPS).get("/"),
        rig.client.get(rig.link()),
        rig.client.get("/portal/x/"),
    ):
        policy = response.headers["Content-Security-Policy"]
        assert ("default-src 'none'" in policy, "frame-ancestors 'none'" in policy, "unsafe" in policy) == (
            True,
            True,
            False,
        )
        assert response.headers["Cache-Control"] == "no-store"


def test_the_local_pages_do_not_exist_in_the_deployed_console(rig):
    assert rig.visitor(PEOPLE_OPS).get("/dev/").status_code == 404


@pytest.mark.parametrize(
    ("who", "admitted"), [("people", True), ("grace", True), ("stranger", False), ("it", False)]
)
def test_sign_in_needs_a_verified_address_of_staff_or_a_manager(rig, provider, unchanged, who, admitted):
    browser = rig.visitor()
    browser.get("/sign-in?next=//evil.example")
    back = urlsplit(httpx.post(browser.get("/sign-in/start").location, data={"sub": who}).headers["Location"])

    elsewhere = rig.visitor()  # The code is no use in a browser that did not ask for it.
    elsewhere.get(f"{back.path}?{back.query}")
    assert elsewhere.get("/").status_code == 302

    reply = browser.get(f"{back.path}?{back.query}")
    assert (reply.status_code, reply.location) == ((302, "/") if admitted else (403, None))
    assert (browser.get("/").status_code == 200) == admitted


@pytest.mark.parametrize(
    ("first", "landing"),
    [
        ("/?show=At+risk", "/?show=At+risk"),
        ("/?q=Bj%C3%B8rn+%26+co", "/?q=Bj%C3%B8rn+%26+co"),
        ("/sign-in?next=/%5Cother.example", "/"),
        ("/sign-in?next=/%09/other.example", "/"),
        ("/sign-in?next=https://other.example", "/"),
    ],
)
def test_signing_in_leads_back_to_the_page_and_never_to_another_site(rig, provider, first, landing):
    browser = rig.visitor()
    browser.client.get(first, follow_redirects=True)
    start = browser.get("/sign-in/start").location
    back = urlsplit(httpx.post(start, data={"sub": "people"}).headers["Location"])
    assert browser.get(f"{back.path}?{back.query}").location == landing


def test_a_session_ends_eight_hours_after_signing_in(rig):
    assert [rig.visitor(PEOPLE_OPS, until=time.time() + left).get("/").status_code for left in (60, -1)] == [
        200,
        302,
    ]
