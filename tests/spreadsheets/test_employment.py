"""Employment and buddies, as people write them."""

import csv

import pytest

from tests.spreadsheets.files import cohort

ROW = "Name,Email,Start date,{}\nAda,ada@example.com,2031-04-07,{}\n".format
WRITTEN = {
    "employee": ["Employee", "Full-time", "PART TIME", "Permanent contract", "FTE", "Fast ansatt", "", "N/A"],
    "contractor": ["Contractor", "Contract", "Independent contractor", "Full-time contractor", "Konsulent"],
    "intern": ["Intern", "Summer internship", "Intern (part-time)", "Praktikant"],
    "temporary": ["Temp", "Temp.", "Fixed-term contract", "Temporary employee", "Midlertidig", "Vikar"],
}


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind in WRITTEN for text in WRITTEN[kind]])
def test_a_kind_of_employment_has_many_names(kind, text):
    [hire] = cohort(ROW("Employment type", text)).hires
    assert hire.hire.employment == kind


@pytest.mark.parametrize("text", ["Volunteer", "Non-employee", "Temp to perm", "Full-time contract", "?"])
def test_an_unclear_one_is_an_error_that_lists_the_kinds(text):
    [error] = cohort(ROW("Worker Type", text)).errors
    assert (error.row, error.field) == (2, "employment")
    assert all(word in error.cause for word in (text, *WRITTEN))


@pytest.mark.parametrize(
    "header", ["Buddy,Buddy's e-mail", "Onboarding buddy,Buddy email", "Fadder,Fadder e-post"]
)
def test_a_buddy_is_read_like_a_manager(header):
    [hire] = cohort(ROW(header, "Bo Lund,Bo <bo@example.com>")).hires
    assert (hire.buddy_name, hire.buddy_email) == ("Bo Lund", "bo@example.com")
    [error] = cohort(ROW(header, "bo@example.com,")).errors
    assert '"Buddy email"' in error.cause


def test_what_the_commands_set_is_exported_and_imported_again(cli):
    hire = ["--hire-id=ada", "--name=Ada", "--email=ada@example.com", "--start-date=2031-04-07"]
    cli("add", *hire, "--employment=intern", "--buddy-name=Bo", "--buddy-email=bo@example.com")
    cli("change", "ada", "--employment=contractor")
    [row], [again] = csv.DictReader(cli("export").splitlines()), cohort(cli("export")).hires
    wanted = {"employment": "contractor", "buddy_name": "Bo", "buddy_email": "bo@example.com"}
    assert {field: row[field] for field in wanted} == again.model_dump(include=set(wanted)) == wanted
