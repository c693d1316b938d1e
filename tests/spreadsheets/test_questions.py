"""What a file leaves open is asked once, and the answer is used for all its rows."""

import pytest

from dayone.spreadsheets.cohort import FIELDS, template
from tests.spreadsheets.files import COMPANY, cohort, error, hires, xlsx


def file(header, *cells):
    rows = (f"Ada;a{n}@example.com;2031-04-07;{cell}\n" for n, cell in enumerate(cells))
    return f"Name;Email;Start date;{header}\n" + "".join(rows)


@pytest.mark.parametrize(
    ("header", "hired", "other", "suggestion"),
    [
        ("Status", "Hired", "Offer declined", "skip"),
        ("Offer status", "Accepted", "Rescinded", "skip"),
        ("Status", "Takket ja", "Takket nei", "skip"),
        ("Status", "", "Withdrawn", "skip"),
        ("Stage", "Hired", "Active", None),
        ("Status", "Signed", "Thinking", None),
        ("Employment Status", "Full-Time", "Terminated", "skip"),
    ],
)
def test_a_status_that_is_not_plainly_a_hire_needs_a_decision(header, hired, other, suggestion):
    text = file(header, hired, other, other.upper())
    found = cohort(text)
    [question], [refusal] = found.questions, found.errors
    assert (question.field, question.subject, question.rows) == ("status", other, 2)
    assert (question.suggestion, len(found.hires)) == (suggestion, 1)
    assert (refusal.is_question, refusal.column, f"--value 'status:{other}=" in refusal.cause) == (
        True,
        header,
        True,
    )
    found = cohort(text, values={"status": {other: "skip"}})
    assert (found.errors, [one.row for one in found.skipped], len(found.hires)) == ([], [3, 4], 1)
    assert len(hires(text, values={"status": {other: "hire"}})) == 3


def test_every_status_column_counts_and_so_does_a_gap():
    assert "'Declined' under 'Offer status'" in error(file("Status;Offer status", "Hired;Declined")).cause
    assert "(empty)" in error(file("Status", "Hired", "")).cause
    assert len(hires(file("Status", "Hired", ""), values={"status": {"(empty)": "skip"}})) == 1


def test_a_skipped_row_need_not_be_whole():
    found = cohort(file("Status", "Hired") + "Bo;;;Declined", values={"status": {"declined": "skip"}})
    assert (found.errors, found.skipped[0].name) == ([], "Bo")


@pytest.mark.parametrize(
    ("cell", "suggestion"),
    [("Olso", "oslo"), ("Austin, MN", "austin"), ("Remote - CA", "remote"), ("12", None)],
)
def test_an_unknown_office_is_one_question(cell, suggestion):
    found = cohort(text := file("Office", cell, cell))
    [question] = found.questions
    assert (question.suggestion, question.rows, len(found.errors), found.hires) == (suggestion, 2, 1, [])
    assert [hire["office"] for hire in hires(text, values={"office": {cell: "oslo"}})] == ["oslo"] * 2


def test_an_unknown_title_may_be_left_as_it_is():
    found = cohort(text := file("Job title", "Sofware Engineer"))
    [question] = found.questions
    assert (question.suggestion, found.errors, found.hires[0].role) == (
        "Software Engineer",
        [],
        "Sofware Engineer",
    )
    for answer, _ in question.options:
        found = cohort(text, values={"role": {question.subject: answer}})
        assert (found.questions, found.hires[0].role) == ([], answer)


@pytest.mark.parametrize(
    ("header", "cell", "field"),
    [
        ("By", "Oslo", "office"),
        ("By", "Bergen", "office"),
        ("Maa", "Norway", "country"),
        ("Outcome", "Offer declined", "status"),
        ("Recruiting status", "Pending", "status"),
        ("Rejected at", "2031-01-02", "status"),
        ("Termination Date", "2031-01-02", "status"),
        ("Accepted?", "No", "status"),
        ("Kind", "Contractor", "employment"),
        ("Ofice", "Bergen", "office"),
    ],
)
def test_a_column_that_may_matter_is_not_dropped_in_silence(header, cell, field):
    found = cohort(text := file(header, cell))
    assert (found.columns[3].suggestion, found.columns[3].samples) == (field, [cell])
    assert f"--column '{header}={field}'" in error(text).cause
    left_out = cohort(text, columns={header.upper(): ""})
    assert (left_out.errors, left_out.ignored_columns) == ([], [header])


@pytest.mark.parametrize(
    "save", ["\n".join, lambda rows: xlsx(row.split(";") for row in rows)], ids=["csv", "xlsx"]
)
def test_headers_in_any_language_can_be_mapped_by_the_suggestions(save):
    data = save(["Uudet", "Nimi;Sähköposti;Aloitus;Toimisto", "Aino Aho;aino@example.com;7.4.2031;Oslo"])
    answers = {question.subject: question.suggestion for question in cohort(data).questions}
    assert hires(data, columns=answers) == [
        {"name": "Aino Aho", "email": "aino@example.com", "start_date": "2031-04-07", "office": "Oslo"}
    ]


def test_a_column_of_ticks_means_its_header():
    text = file("Contractor?;Declined?", "Yes;No", "No;", "No;Yes")
    columns = {question.subject: question.suggestion for question in cohort(text).questions}
    found = hires(text, columns=columns, values={"status": {"Yes": "skip"}})
    assert [hire.get("employment") for hire in found] == ["contractor", None]


def test_an_address_at_work_is_doubted():
    text = file("", "").replace("example.com", "nordlys.example")
    assert "addresses at work" in error(text).cause
    assert len(hires(text, columns={"Email": "email"})) == 1


def test_a_name_that_lacks_the_given_name_is_doubted():
    text = file("First name", "Joris").replace("Ada", "van Dam")
    assert "--column 'Name=family_name'" in error(text).cause
    assert hires(text, columns={"Name": "family_name"})[0]["name"] == "Joris van Dam"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": {"Sted": "office"}}, "No column is named 'Sted'"),
        ({"columns": {"D": "desk"}}, "'desk' is not a field"),
        ({"columns": {"A": "name", "D": "name"}}, "both give"),
        ({"values": {"desk": {"Oslo": "x"}}}, "'desk' is not a field"),
        ({"values": {"office": {"Bergen": "oslo"}}}, "No row has 'Bergen'"),
        ({"values": {"office": {"Oslo": "mars"}}}, "cannot mean 'mars'"),
    ],
)
def test_an_answer_that_names_nothing_is_an_error(options, cause):
    assert cause in error(file("Office", "Oslo"), **options).cause


def test_each_fields_label_is_a_header_for_it():
    columns = cohort(",".join(FIELDS.values()) + "\n" + "," * (len(FIELDS) - 1) + "x").columns
    assert [column.field for column in columns] == list(FIELDS)


def test_the_template_imports_only_what_is_typed_in():
    blank = "".join(template(COMPANY))
    assert "no hires" in error(blank).cause
    assert [hire["name"] for hire in hires(blank + "Ada,ada@example.com,2031-04-07,oslo")] == ["Ada"]
