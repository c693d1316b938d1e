import pytest

from dayone.errors import Misconfigured
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from tests.support.rig import HIRE, PLAIN


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Europe/Oslo"', '"Europe/Olso"', "offices.oslo.timezone: must be an IANA time zone"),
        ('domain = "nordlys.example"', "", "domain: is required"),
        ("optional_groups =", "optional_group =", "roles.engineer.optional_group: is not a known field"),
        (
            'default_office = "austin"',
            'default_office = "paris"',
            "default_office: must be one of austin, oslo",
        ),
        ('at = "10:00"', 'at = "ten"', "agenda.1.at: "),
        ("[offices.oslo]", "[offices.oslo", "line "),
    ],
)
def test_a_mistake_in_the_company_file_is_named(tmp_path, old, new, message):
    file = tmp_path / "company.toml"
    file.write_text(PLAIN.read_text().replace(old, new))
    with pytest.raises(Misconfigured, match=message):
        Company.load(file)


def test_a_company_file_saved_on_windows_reads_the_same(tmp_path):
    file = tmp_path / "company.toml"
    file.write_text(PLAIN.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert Company.load(file) == Company.load(PLAIN)


@pytest.mark.parametrize(
    ("given", "office", "zone", "language"),
    [
        ({}, "Austin", "America/Chicago", "en"),
        ({"country": "NO"}, "Oslo", "Europe/Oslo", "nb"),
        ({"timezone": "Europe/Oslo", "language": "en"}, "Oslo", "Europe/Oslo", "en"),
        ({"office": "SINGAPORE"}, "Singapore", "Asia/Singapore", "en"),
        ({"country": "US", "timezone": "America/Denver"}, "Austin", "America/Denver", "en"),
        ({"country": "FR"}, None, "Europe/Paris", "en"),
    ],
)
def test_where_a_hire_works(given, office, zone, language):
    place = Company.load(PLAIN).place(Hire(**HIRE, **given))
    assert (place.office and place.office.name, place.zone.key, place.language) == (office, zone, language)
