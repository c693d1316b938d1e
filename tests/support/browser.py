"""Chromium on a rig's pages."""

import re
import shutil

from axe_playwright_python.sync_playwright import Axe

from dayone.local.processes import free_port
from dayone.local.serving import Server
from tests.support.rig import text_of

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}


def launch(playwright):
    loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[loopback_only])


class Site:
    """It serves whatever the rig has deployed last."""

    def __init__(self, rig, browser):
        self.rig, self._browser, self._contexts, self.complaints = rig, browser, [], []
        self.url = f"http://127.0.0.1:{(port := free_port())}"
        rig.configure(DAYONE_CONSOLE_URL=self.url, DAYONE_PORTAL_URL=f"{self.url}/portal")
        self._server = Server(lambda *request: rig.client.application(*request), port)

    def page(self, email=None, size=DESKTOP, **options):
        """A browser of its own, signed in with this address, if any."""
        context = self._browser.new_context(base_url=self.url, viewport=size, **options)
        context.set_default_timeout(20_000)
        self._contexts.append(context)
        if email:
            cookie = self.rig.visitor(email).client.get_cookie("dayone")
            context.add_cookies([{"name": "dayone", "value": cookie.value, "url": self.url}])
        page = context.new_page()
        page.on("console", lambda message: self.complaints.append(message.text))
        return page

    def link(self, to="ada@example.com"):
        """The last link to the portal that was mailed to this address."""
        return re.findall(rf"{self.url}/portal/\S+", "".join(map(text_of, self.rig.mails(to))))[-1]

    def check(self, page):
        """axe in light on a desktop and in dark on a phone. Nothing may stick out or be blocked."""
        before = page.viewport_size
        for scheme, size in (("light", DESKTOP), ("dark", PHONE)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            found = Axe().run(page).response["violations"]
            serious = [one for one in found if one["impact"] in {"serious", "critical"}]
            assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == []
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], page.url
        page.set_viewport_size(before)
        assert [text for text in self.complaints if "Content Security Policy" in text] == []

    def stop(self):
        for context in self._contexts:
            context.close()
        self._server.stop()
