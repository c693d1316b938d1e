import html
import re
import smtplib
from email.message import EmailMessage

import pytest
from werkzeug.test import Client

from dayone.local import dev_pages
from dayone.web import console
from tests.support.rig import hidden


@pytest.fixture
def local(rig):
    pages = console.create(rig.app)
    dev_pages.add_to(pages, rig.mailbox, rig.clock)
    client = Client(pages)
    client.get(f"/dev/sign-in?key={rig.environ['DAYONE_API_TOKEN']}")
    return client


def mail(subject, to):
    message = EmailMessage()
    message["Subject"], message["From"], message["To"] = subject, "dayone@example.com", to
    message.set_content("Hei på deg")
    return message


def deliver(rig, message):
    with smtplib.SMTP("127.0.0.1", rig.mailbox.port, "localhost") as server:
        server.send_message(message)


def follow(local, page, text):
    return local.get(html.unescape(re.search(rf'href="([^"]+)">(<strong>)?{text}', page.text)[1]))


def test_mail_is_dated_by_the_local_clock_paged_and_filtered(rig, local, monkeypatch):
    monkeypatch.setattr("dayone.onboarding.views.PAGE_SIZE", 2)
    for number, to in enumerate("aabaaa"):
        deliver(rig, mail(f"Mail {number}", f"Kim <{to.upper()}@example.com>"))
        rig.clock.advance(days=1)
    pages = [local.get("/dev/?to=a@example.com")]
    for text in ("Next page", "Next page", "Previous page"):
        pages.append(follow(local, pages[-1], text))
    assert ["".join(re.findall(r">Mail (\d)", page.text)) for page in pages] == ["54", "31", "0", "31"]
    assert "Sat 8 Mar 2031, 09:00" in pages[0].text
    assert follow(local, pages[0], "Mail 5").text.strip() == "Hei på deg"
    assert "No mail has gone to c@example.com" in local.get("/dev/?to=c@example.com").text


def test_the_logo_is_shown_and_attachments_can_be_opened(rig, local):
    message = mail("Plan", "a@example.com")
    message.add_alternative('<img src="cid:logo@dayone">', subtype="html")
    message.get_body(("html",)).add_related(b"PNG", "image", "png", cid="<logo@dayone>")
    message.add_alternative("BEGIN:VCALENDAR", subtype="calendar")
    message.add_attachment(b"%PDF", "application", "pdf", filename="avtale-å.pdf")
    deliver(rig, message)
    page = local.get("/dev/")
    with follow(local, page, "Plan") as shown:
        assert 'src="data:image/png;base64,UE5H"' in shown.text
        assert "img-src data:" in shown.headers["Content-Security-Policy"]
    assert follow(local, page, "invitation.ics").text.strip() == "BEGIN:VCALENDAR"
    assert follow(local, page, "avtale-å.pdf").data == b"%PDF"
    assert local.get("/dev/mail/nothing/0").status_code == 404


def test_adding_the_samples_again_changes_nothing_and_says_so(rig, local):
    def add():
        return local.post("/dev/samples", data=hidden(local.get("/dev/").text), follow_redirects=True).text

    assert "Sample hires added: 8." in add()
    rig.clock.advance(days=3)
    rows = rig.rows()
    assert ("were added before" in add(), rig.rows()) == (True, rows)
