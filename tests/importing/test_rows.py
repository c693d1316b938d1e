"""What an import says of each row, and that storing it does just that."""

from collections import Counter

import pytest
import sqlalchemy as sa

from dayone.onboarding.lifecycle.importing import Choice, Kind, Result, compare
from dayone.onboarding.messages import HireChanged, HireCreated
from tests.support.marks import on_both_databases
from tests.support.rig import HIRE, local

ADA = HIRE | {"hire_id": None}


def plan(rig, *rows):
    entries = [(number, HireCreated.parse(ADA | row)) for number, row in enumerate(rows, 2)]
    return compare(entries, rig.app.runtime().cases, rig.app.company(), rig.clock())


def store(rig, found, *choices):
    stored = found.store(rig.app.runtime(), dict(enumerate(choices, 2)), sender="test")
    return list(stored.values())


def test_each_row_is_told_from_the_stored_hire(rig):
    rig.send("hire_created", name="Ada Bjørn", role="Engineer", office="oslo", department="Maths")
    expected = [
        ({}, Kind.UNCHANGED, {}),
        ({"email": "ADA@example.com", "office": "Oslo", "language": "nb"}, Kind.UNCHANGED, {}),
        ({"start_date": "2031-04-14"}, Kind.CHANGED, {"start_date"}),
        ({"hire_id": "ada", "email": "a@example.com"}, Kind.CHANGED, {"email"}),
        ({"hire_id": "ada", "name": "Ada King"}, Kind.CHANGED, {"name"}),
        ({"email": "a@example.com"}, Kind.DUPLICATE, {"email"}),
        ({"name": "Bjoern, Ada", "email": "a@example.com"}, Kind.DUPLICATE, {"name", "email"}),
        ({"name": "Dr. Ada Bjorn (she/her)", "email": "a@example.com"}, Kind.DUPLICATE, {"name", "email"}),
        ({"given_name": "Ada", "family_name": "Bjørn"}, Kind.UNCHANGED, {}),
        ({"name": "Bo Lund"}, Kind.DUPLICATE, {"name"}),
        ({"hire_id": "ada", "name": "Bo Lund", "email": "b@example.com"}, Kind.DUPLICATE, {"name", "email"}),
        ({"name": "Bo Lund", "email": "b@example.com"}, Kind.NEW, {}),
    ]
    for given, kind, changes in expected:
        [row] = plan(rig, {"name": "Ada Bjørn"} | given).rows
        assert (row.kind, set(row.changes)) == (kind, set(changes)), given


@on_both_databases
def test_a_second_import_sees_what_is_stored_and_not_yet_applied(rig):
    first, same_moment = plan(rig, {}), plan(rig, {})
    [added] = store(rig, first)
    assert (added.result, store(rig, same_moment)[0].result) == (Result.ADDED, Result.UNCHANGED)
    assert plan(rig, {}).counts == {Kind.UNCHANGED: 1}
    assert plan(rig, {"email": "a@example.com"}).counts == {Kind.DUPLICATE: 1}
    store(rig, plan(rig, {"start_date": "2031-04-14"}), Choice.UPDATE)
    assert plan(rig, {"start_date": "2031-04-14"}).counts == {Kind.UNCHANGED: 1}
    rig.app.runtime().enqueue(HireChanged(hire_id=added.hire_id, cancelled=True))
    assert plan(rig, {}).counts == {Kind.CANCELLED: 1}


def test_a_change_needs_a_choice_clears_nothing_and_yields_to_a_colleagues(rig):
    rig.send("hire_created", department="Maths")
    found = plan(rig, {"start_date": "2031-04-14", "manager_name": "Jo"})
    assert store(rig, found)[0].result is Result.NOT_CHANGED
    assert rig.app.runtime().cases.backlog() == {}
    rig.clock.advance(seconds=1)
    rig.send("hire_changed", manager_name="Kim")
    store(rig, found, Choice.UPDATE)
    rig.nudge()
    details = rig.hire()["new_hire_details"]
    assert [details[one] for one in ("start_date", "department", "manager_name")] == [
        "2031-04-14",
        "Maths",
        "Kim",
    ]
    assert "the row may be old" in plan(rig, {"department": "Maths"}).rows[0].doubts[0]
    assert "has passed, so the account opens" in plan(rig, {"start_date": "2031-02-27"}).rows[0].doubts[0]


@pytest.mark.parametrize("row", [{}, {"hire_id": "ada"}, {"start_date": "2031-05-05"}])
@pytest.mark.parametrize("is_erased", [False, True])
def test_a_cancelled_or_erased_person_is_welcomed_again_only_once_that_is_decided(rig, cli, row, is_erased):
    rig.send("hire_created")
    cli("erase", "ada", "--yes") if is_erased else rig.send("hire_changed", cancelled=True)
    found = plan(rig, row)
    assert (found.counts, store(rig, found, Choice.UPDATE)[0].result) == (
        {Kind.CANCELLED: 1},
        Result.LEFT_OUT,
    )
    [again] = store(rig, found, Choice.AGAIN)
    assert plan(rig, row).counts == {Kind.UNCHANGED: 1}
    rig.nudge()
    assert (rig.step(again.hire_id), len(rig.sent("Welcome"))) == ("WELCOME_SENT", 2)
    assert plan(rig, row).counts == {Kind.UNCHANGED: 1}


def test_someone_at_work_is_hired_again_and_their_namesake_is_new(rig):
    rig.journey()
    rig.clock.now = local("04-21 12:00")
    assert plan(rig, {"start_date": "2031-06-02"}).rows[0].choices == [Choice.SAME, Choice.AGAIN]
    assert plan(rig, {"start_date": "2031-06-02", "email": "a@example.com"}).counts == {Kind.NEW: 1}


def test_namesakes_in_a_file_both_wait_unless_ids_tell_them_apart(rig):
    rows = [{}, {"email": "a@example.com"}]
    assert plan(rig, *(row | {"hire_id": f"e{n}"} for n, row in enumerate(rows))).counts == {Kind.NEW: 2}
    stored = store(rig, plan(rig, *rows), Choice.DIFFERENT)
    assert [one.result for one in stored] == [Result.ADDED, Result.LEFT_OUT]
    known, other = plan(rig, *rows).rows
    assert (known.kind, other.choices) == (Kind.UNCHANGED, [Choice.DIFFERENT])


def test_an_address_that_another_hire_has_is_not_offered_as_a_change(rig):
    rig.send("hire_created")
    rig.send("hire_created", hire_id="bo", name="Bo Lund", email="bo@example.com")
    [row] = plan(rig, {"hire_id": "ada", "email": "bo@example.com"}).rows
    assert (row.choices, "belongs to Bo Lund" in row.doubts[0]) == ([], True)


def test_a_files_id_for_a_known_hire_leads_to_them_afterwards(rig):
    rig.send("hire_created", department="Maths")
    row = {"hire_id": "e7", "department": "Maths"}
    store(rig, plan(rig, row))
    assert plan(rig, row).counts == {Kind.UNCHANGED: 1}
    rig.nudge()
    assert (rig.hire("e7")["hire_id"], rig.tasks()) == ("ada", [])


@on_both_databases
def test_statements_follow_the_batches_and_not_the_rows(rig):
    statements = []
    rig.app.runtime().next_due()
    sa.event.listen(rig.app.database().engine, "before_cursor_execute", lambda *_: statements.append(1))
    rows = [{"name": f"Hire {n}", "email": f"h{n}@example.com"} for n in range(300)]
    assert Counter(one.result for one in store(rig, plan(rig, *rows))) == {Result.ADDED: 300}
    assert plan(rig, *rows).counts == {Kind.UNCHANGED: 300}
    assert len(statements) < 70
