"""Mail through Microsoft Graph."""

from dataclasses import replace

import pytest
from werkzeug import Response

from dayone.durable import EffectFailed, run_sync
from dayone.local.mailbox import parse
from dayone.onboarding.mail.letters import Mail
from tests.support.marks import on_sqlite
from tests.support.microsoft import Microsoft, error
from tests.support.process import GRACE, MANAGED
from tests.support.rig import PEOPLE_OPS, hidden, local, text_of

pytestmark = on_sqlite  # For speed.

ADA, LOGIN, SENDER = "ada@example.com", "ada.lovelace@nordlys.example", "welcome@nordlys.example"
MAIL = Mail("<1@nordlys.example>", "Nordlys", SENDER, PEOPLE_OPS, ADA, "Hello", "Hello", "<p>Hello</p>")


@pytest.fixture
def microsoft(rig):
    stand_in = Microsoft(rig.mailbox)
    rig.configure(**stand_in.environ, DAYONE_MAIL="graph", DAYONE_SMTP_URL=None)
    yield stand_in
    stand_in.stop()


def failure(rig, mail=MAIL):
    with pytest.raises(EffectFailed) as caught:
        run_sync(rig.app.mailer().send(mail))
    return caught.value


def test_a_whole_journey_leaves_all_but_the_password_in_sent_items(rig, microsoft):
    rig.configure(DAYONE_DIRECTORY="entra")
    microsoft.add(GRACE)
    rig.journey(**MANAGED)
    rig.run_until(local("04-07 09:00"))
    password = microsoft.user(LOGIN)["passwordProfile"]["password"]
    [told] = [mail for mail in rig.mails() if password in text_of(mail, "html")]
    assert (told["To"], told["Reply-To"], rig.tasks()) == (ADA, PEOPLE_OPS, [])

    kept = [parse(raw) for raw in microsoft.sent_items]
    all_ids = {mail["Message-ID"] for mail in rig.mailbox.messages()}
    assert all_ids - {mail["Message-ID"] for mail in kept} == {told["Message-ID"]}
    assert any(part.get_param("method") == "REQUEST" for mail in kept for part in mail.walk())
    assert all(raw.count(b"\n") == raw.count(b"\r\n") for raw in microsoft.sent_items)


def test_only_a_refused_recipient_may_drop_a_mail(rig, microsoft):
    microsoft.secret_has_expired = True
    assert ("has expired" in failure(rig).cause, failure(rig).permanent) == (True, False)
    microsoft.secret_has_expired, microsoft.refused = False, {ADA}
    refusal = failure(rig)
    assert (refusal.permanent, refusal.mendable, ADA in refusal.cause) == (True, False, True)
    for status in (200, 400, 401, 403, 404, 503, 429):
        microsoft.refuse = lambda request, status=status: error(status)
        assert not failure(rig).permanent
    assert failure(rig).retry_after == 120
    microsoft.refuse = lambda request: Response("<html>Bad gateway</html>", 502)
    assert failure(rig).cause == "Microsoft 365 answered 502"
    microsoft.refuse = lambda request: error(400, message=request.data.decode())
    assert "Hello" not in failure(rig, replace(MAIL, is_secret=True)).cause


@pytest.mark.parametrize(("megabytes", "fits"), [(2, True), (3, False)])
def test_a_signed_copy_that_is_too_large_goes_without_its_pdfs(rig, microsoft, megabytes, fits):
    (rig.folder / "terms.pdf").write_bytes(b"%PDF-1.4\n" + bytes(megabytes * 10**6) + b"\n%%EOF\n")
    rig.edit_company("# These texts", '[[documents]]\ntitle = "Terms"\nfile = "terms.pdf"\n\n# These texts')
    rig.journey(1)
    form = {"typed_name": "Ada Lovelace", **hidden(rig.client.get(rig.link()).text)}
    rig.client.post(f"{rig.link()}/sign", data=form)
    [copy] = rig.mails(PEOPLE_OPS)
    assert ("terms.pdf" in [part.get_filename() for part in copy.iter_attachments()]) == fits
    assert ("too large to attach" not in text_of(copy)) == fits


def test_doctor_sends_nothing_needs_no_role_in_the_token_and_names_what_is_missing(rig, microsoft, cli):
    microsoft.roles = set()
    assert "ok    mail" in cli("doctor")
    microsoft.mailboxes[SENDER] = False
    assert f"lacks Mail.Send for the mailbox {SENDER}" in cli("doctor", fails=True)
    microsoft.mailboxes.clear()
    assert f"has no mailbox {SENDER}" in cli("doctor", fails=True)
    assert rig.mailbox.messages() == []
