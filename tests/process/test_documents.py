"""Which documents a hire signs, what is in them, and what is kept of them."""

import hashlib
import html
import re
import subprocess
import sys
import zipfile
from datetime import timedelta

import pytest

from dayone.errors import Misconfigured
from tests.support.marks import on_sqlite
from tests.support.rig import PEOPLE_OPS, ROOT, hidden, local, text_of

pytestmark = on_sqlite  # For speed.

ADA = "ada@example.com"
CONTRACTORS = 'when = { employment = ["contractor"] }'
TEXT = 'text = "{{ name }} starts on {{ start_date }}."'
PDF = b"%PDF-1.4\n\xff\x00 the first wording\n%%EOF\n"


def add(rig, *lines, title="Contractor agreement", before=""):
    document = "\n".join(["[[documents]]", f'title = "{title}"', *lines])
    rig.edit_company("# These texts", f"{document}\n\n# These texts", before=before)


def page(rig):
    return rig.client.get(rig.link()).text


def agreement(rig):
    found = re.search(r'<div class="agreement">(.*?)</div>', page(rig), re.DOTALL)
    return found and html.unescape(found[1])


def sign(rig, shown=None):
    name = rig.hire()["new_hire_details"]["name"]
    return rig.client.post(f"{rig.link()}/sign", data={"typed_name": name, **hidden(shown or page(rig))})


def unsigned(rig):
    return rig.app.views().case("ada").unsigned


def attached(mail):
    return {part.get_filename(): part.get_content() for part in mail.iter_attachments()}


@pytest.mark.parametrize(("employment", "is_listed"), [("contractor", True), ("employee", False)])
def test_a_hire_meets_only_the_documents_that_apply(rig, employment, is_listed):
    (rig.folder / "mail-templates" / "en").mkdir(parents=True)
    (rig.folder / "mail-templates" / "en" / "welcome.txt").write_text(
        "Ours\n\n{% for one in company.documents %}\n- {{ translate(one.title) }}\n{% endfor %}\n{{ link }}"
    )
    add(rig, TEXT, CONTRACTORS, before='templates = "mail-templates"\n')
    rig.journey(1, employment=employment)
    rig.nudge()
    for text in (text_of(rig.mails(ADA)[0]), agreement(rig)):
        assert ("Contractor agreement" in text, "Acceptable use" in text) == (is_listed, True)


def test_merge_fields_are_filled_once_in_the_hires_language(rig):
    add(rig, 'text.nb = "{{name}}, {{ start_date }}, {{ office_address }}, {{ country }}, {{ employment }}"')
    rig.journey(1, name="<b>{{ company }}\\1", office="oslo")
    expected = "<b>{{ company }}\\1, mandag 7. april 2031, Verftsbakken 12, 0250 Oslo, Norge, fast ansatt"
    assert expected in agreement(rig)
    sign(rig)
    assert "<b>" not in rig.client.get(f"{rig.link()}/signed-documents.html").text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            'text = "{{ salary }}"',
            'documents.0: "Contractor agreement" has the unknown merge field {{ salary }}',
        ),
        ('text.en = "Hi"\ntext.nb = "{{ name | upper }}"', "unknown merge field {{ name | upper }}"),
        ('text = "{{ name }"', "has a merge field that is not closed"),
        ('file = "gone.pdf"', "documents.0.file.en: gone.pdf is not a file"),
        ('file = "company.toml"', "company.toml is not a PDF"),
        ('file = "large.pdf"', "large.pdf is larger than 5 MB"),
        ("", "documents.0.text: is required, or a file"),
    ],
)
def test_a_mistake_in_a_document_is_named_at_load(rig, line, message):
    (rig.folder / "large.pdf").write_bytes(PDF.ljust(5 * 2**20 + 1))
    add(rig, line)
    with pytest.raises(Misconfigured, match=re.escape(message)):
        rig.app.company()


def test_nothing_with_a_blank_is_offered_until_the_detail_is_given(rig):
    add(rig, 'text = "You report to {{ manager_name }}."')
    rig.journey(1)
    assert '"Contractor agreement" needs manager_name' in rig.hire()["blocker"]["cause"]
    assert (agreement(rig), "not ready to sign" in page(rig)) == (None, True)

    rig.nudge(days=4)
    rig.send("hire_changed", manager_name="Grace Hopper")
    assert (rig.tasks(), rig.subjects(ADA)[1:]) == ([], ["Please sign: your documents"])
    assert "You report to Grace Hopper." in agreement(rig)


def test_a_hire_to_whom_nothing_applies_goes_on_without_signing(rig):
    rig.edit_company("[[documents]]", f"[[documents]]\n{CONTRACTORS}")
    rig.journey(1)
    assert (rig.step(), len(rig.accounts())) == ("IT_PROVISIONED", 1)
    assert "sign" not in text_of(rig.mails(ADA)[0])
    assert ("Your documents" in page(rig), rig.tasks()) == (False, ["no-documents"])
    rig.send("hire_changed", employment="contractor")
    assert (len(unsigned(rig)), rig.tasks(), len(rig.hire()["missing"])) == (3, [], 4)


def test_a_pdf_is_signed_by_its_hash_and_outlasts_its_replacement(rig):
    (rig.folder / "terms.pdf").write_bytes(PDF)
    add(rig, 'file = "terms.pdf"')
    rig.journey(1)
    rig.journey(1, hire_id="bo", email="bo@example.com")
    digest, fingerprint = hashlib.sha256(PDF).hexdigest(), rig.app.company().fingerprint
    path, bo = f"/documents/{digest}.pdf", rig.link("bo@example.com")
    stale = rig.client.get(bo).text
    assert (digest in agreement(rig), path in page(rig)) == (True, True)
    assert rig.client.get(rig.link() + path).data == PDF
    sign(rig)

    (rig.folder / "terms.pdf").write_bytes(PDF + b"another")
    rig.configure()
    rig.nudge()
    assert (rig.app.company().fingerprint != fingerprint, unsigned(rig)) == (True, [])
    assert rig.client.get(rig.link() + path).data == PDF
    assert rig.visitor(PEOPLE_OPS).get(f"/hires/ada{path}").data == PDF
    files = attached(rig.mails(PEOPLE_OPS)[0])
    assert list(files) == ["signed-documents.txt", "signed-documents.html", "terms.pdf"]
    assert files["terms.pdf"] == PDF
    assert rig.client.get(bo + path).status_code == 404
    assert rig.client.post(f"{bo}/sign", data={"typed_name": "Bo", **hidden(stale)}).status_code == 400


def test_the_pdfs_are_deployed(rig):
    (rig.folder / "legal").mkdir()
    for name in ("en", "nb", "draft"):
        (rig.folder / "legal" / f"{name}.pdf").write_bytes(PDF)
    add(rig, 'file = { en = "legal/en.pdf", nb = "legal/nb.pdf" }')
    options = [f"--company={rig.folder / 'company.toml'}", f"--out={rig.folder / 'out'}"]
    subprocess.run([sys.executable, ROOT / "deploy" / "package.py", *options], check=True)
    names = zipfile.ZipFile(rig.folder / "out" / "portal.zip").namelist()
    assert [one for one in names if one.endswith(".pdf")] == ["company/legal/en.pdf", "company/legal/nb.pdf"]


def test_the_copy_to_print_is_in_the_hires_language_and_for_no_manager(rig):
    rig.journey(1, office="oslo", manager_email="grace@nordlys.example")
    sign(rig)
    copy = rig.client.get(f"{rig.link()}/signed-documents.html").text
    for part in (
        'lang="nb"',
        "Elektronisk signatur",
        "mandag 3. mars 2031, 16:00 (normaltid for Sentral-Europa)",
    ):
        assert part in copy
    path = "/hires/ada/signed-documents.html"
    assert rig.visitor(PEOPLE_OPS).get(path).text == copy
    assert rig.visitor("grace@nordlys.example").get(path).status_code == 403


def test_a_later_document_is_asked_for_chased_and_signed_on_its_own(rig):
    add(rig, TEXT, CONTRACTORS)
    rig.journey(1)
    first_page = page(rig)
    sign(rig)
    first = rig.client.get(f"{rig.link()}/signed-documents.txt").text
    rig.send("hire_changed", employment="contractor")
    assert rig.subjects(ADA)[-1] == "Please sign: Contractor agreement"
    assert "Confidentiality" not in agreement(rig)
    assert sign(rig, first_page).status_code == 400
    assert rig.send("document_signed")["outcome"] == "duplicate"
    rig.send("hardware_delivered")
    assert (rig.hire()["status"], unsigned(rig)) == ("completed", ["Contractor agreement"])

    rig.run_until(rig.clock() + timedelta(days=14))
    assert len(rig.sent("Reminder: we are waiting")) == 2
    assert [to for _, to in rig.sent("Reminder: Ada Lovelace has more")] == [PEOPLE_OPS]
    sign(rig)
    second = rig.client.get(f"{rig.link()}/signed-documents-2.txt").text
    assert "Ada Lovelace starts on Monday, April 7, 2031." in second
    assert attached(rig.mails(PEOPLE_OPS)[-1])["signed-documents-2.txt"] == second
    assert rig.client.get(f"{rig.link()}/signed-documents.txt").text == first
    assert (rig.step(), unsigned(rig), agreement(rig)) == ("COMPLETED", [], None)


def test_a_document_with_the_title_of_a_signed_one_is_another_document(rig):
    add(rig, 'text = "Norwegian law."', 'when = { country = ["NO"] }', title="Contract")
    add(rig, 'text = "Texan law."', 'when = { country = ["US"] }', title="Contract")
    rig.journey(2, office="oslo")
    rig.send("hire_changed", office="austin")
    assert ("Texan" in agreement(rig), "Norwegian" in agreement(rig)) == (True, False)
    rig.send("hire_changed", office="oslo")
    assert unsigned(rig) == []


def test_a_later_document_is_recorded_on_the_command_line(rig, cli):
    add(rig, TEXT, CONTRACTORS, 'key = "contract"')
    rig.journey(2)
    rig.send("hire_changed", employment="contractor")
    cli("complete", "ada", "signature", "--document", "contract", "--reason", "On paper")
    assert unsigned(rig) == []


def test_only_a_new_key_asks_for_a_signed_document_again(rig):
    add(rig, 'text = "First wording."')
    rig.journey(2)
    for edit in (
        ("First wording", "Second wording"),
        ("Contractor agreement", "Terms"),
        ('title = "Terms"', 'title = "Terms"\nkey = "terms"\nwhen = { country = ["US"] }'),
        ('"Terms"', '"Rules"', "Second wording", "Third wording"),
    ):
        rig.edit_company(*edit)
        rig.nudge()
        assert unsigned(rig) == []
    rig.edit_company('key = "terms"', 'key = "terms-2"')
    rig.nudge()
    assert unsigned(rig) == ["Rules"]


def test_a_long_started_hire_is_asked_only_for_what_their_new_details_call_for(rig):
    add(rig, TEXT, CONTRACTORS)
    rig.journey()
    rig.run_until(local("05-05 09:00"))
    add(rig, TEXT, title="Travel policy")
    rig.settle()
    assert (unsigned(rig), rig.sent("Please sign")) == ([], [])
    rig.send("hire_changed", employment="contractor")
    assert unsigned(rig) == ["Contractor agreement"]


def test_with_external_signing_people_ops_sends_later_documents_and_can_record_them(rig):
    rig.edit_company(before='signing = "external"\n')
    rig.journey(1)
    rig.send("document_signed", envelope_id="first")
    add(rig, title="Travel policy")
    add(rig, title="Car policy")
    rig.nudge()
    assert (rig.tasks(), rig.subjects(ADA)[-1]) == (["send-documents"], "Please sign: your documents")
    assert rig.send("document_signed", envelope_id="first")["outcome"] == "duplicate"

    staff = rig.visitor(PEOPLE_OPS)
    assert ">Car policy</option>" in staff.get("/hires/ada").text
    staff.post("/hires/ada/signed", document="Car policy", reason="On paper")
    assert unsigned(rig) == ["Travel policy"]
    assert "Signature recorded for Car policy: On paper" in rig.timeline()
    rig.send("document_signed", envelope_id="second")
    assert (unsigned(rig), rig.tasks(), len(rig.sent("Please sign"))) == ([], [], 1)
