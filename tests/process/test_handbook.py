"""Reading, searching and rendering the handbook."""

import pytest
from click.testing import CliRunner

from dayone.cli.main import main
from dayone.errors import Misconfigured
from dayone.onboarding import handbook
from dayone.onboarding.company import EXAMPLE, Company
from dayone.onboarding.company.when import Traits
from dayone.web.portal.handbook import html

NORDLYS = Company.load(EXAMPLE)
OSLO = Traits("NO", "oslo", "engineer", "employee", "ship")
CONTRACTOR = Traits("US", "austin", "sales", "contractor", "none")


def book(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return handbook.of(NORDLYS.model_copy(update={"handbook": folder}))


@pytest.mark.parametrize(
    ("traits", "language", "question", "found"),
    [
        (OSLO, "en", "How many vacation days do I get?", ("holidays", "en")),
        (OSLO, "nb", "Hvor mange feriedager har jeg?", ("holidays", "nb")),
        (OSLO, "en", "Når får jeg lønn?", ("pay", "en")),
        (OSLO, "nb", "Where can I park?", ("office-oslo", "nb")),
        (OSLO, "nb", "VPN?", ("security", "nb")),
        (OSLO, "en", 'VPN" OR *', ("security", "en")),
        (CONTRACTOR, "en", "When do I get paid?", ("invoicing", "en")),
        (CONTRACTOR, "en", "How many vacation days do I get?", None),
        (OSLO, "en", "How do I send an invoice?", None),
        (OSLO, "en", "Can I bring my dog to the office?", None),
        (OSLO, "en", "Where do I go on my first day?", None),
        (OSLO, "en", "", None),
    ],
)
def test_a_search_finds_the_hires_own_page_or_nothing(traits, language, question, found):
    passages = handbook.of(NORDLYS).search(question, traits, language)
    assert next(((one.page.key, one.page.language) for one in passages if one.is_close), None) == found


def test_a_condition_holds_in_every_language_and_english_stands_in(tmp_path):
    files = {
        "tax.md": "\ufeff---\r\nwhen: {country: [NO]}\r\n---\r\n# Tax\r\nGet a tax card.",
        "nb/tax.md": "# Skatt\nSkaff skattekort.",
        "it/wifi.md": '+++\ntitle = "Wi-Fi"\n+++\nAsk IT.',
    }
    pages = book(tmp_path, files).pages
    assert [page.title for page in pages(OSLO, "nn")] == ["Wi-Fi", "Skatt"]
    assert [page.key for page in pages(CONTRACTOR, "nb")] == ["it/wifi"]


def test_passages_are_short_and_leave_comments_out(tmp_path):
    found = book(tmp_path, {"a.md": "<!-- llama secret -->" + "A llama eats. " * 90 + "llama " * 200})
    passages = found.search("llama", OSLO, "en", limit=99)
    assert len(passages) > 4
    assert all(len(one.text) <= 500 and "secret" not in one.text for one in passages)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\nwen: {role: [sre]}\n---\nx", "wen"),
        ("---\nwhen: {office: [olso]}\n---\nx", "olso, which is not one of austin"),
        ("---\nwhen: {employment: [boss]}\n---\nx", "when.employment"),
        ("---\nwhen: [\n---\nx", "not YAML"),
        ("---\nwhen: {role: [sre]}\nx", "must end"),
        ("Lønn".encode("latin-1"), "UTF-8"),
        pytest.param("x" * 100_001, "100 KB", id="large"),
    ],
)
def test_a_page_with_a_mistake_is_named_and_shown_to_nobody(tmp_path, text, cause):
    found = book(tmp_path, {"bad.md": text, "bad.nb.md": "# Feil", "good.md": "# Good"})
    with pytest.raises(Misconfigured, match=f"bad.md: .*{cause}"):
        found.check()
    assert [page.key for page in found.pages(OSLO, "nb")] == ["good"]


def test_init_writes_a_handbook_and_preview_misses_it_when_it_is_gone(tmp_path, monkeypatch):
    monkeypatch.setattr("dayone.logs.configure", lambda level: None)
    CliRunner().invoke(main, ["init", str(tmp_path)], catch_exceptions=False)
    file = tmp_path / "company.toml"
    assert handbook.of(Company.load(file)).check() == handbook.of(NORDLYS).check() == 13
    file.write_text(file.read_text().replace('"handbook"', '"gone"'))
    assert "gone is not a folder" in CliRunner().invoke(main, ["preview", "--company", str(file)]).output


def test_a_page_has_no_markup_of_its_own_and_links_only_to_what_the_hire_may_read():
    text = "<b>x</b> [a](../pay.nb.md) [b](secret.md) [c](ftp://x.test) ![<d>](https://x.test/i.png)"
    shown = html(handbook.Page("it/wifi", "Wi-Fi", "en", text), {"pay": "/pay"}.get)
    assert shown == '<p>&lt;b&gt;x&lt;/b&gt; <a href="/pay" rel="noreferrer">a</a> b c &lt;d&gt;</p>\n'
