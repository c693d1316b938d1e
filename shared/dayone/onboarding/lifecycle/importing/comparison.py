"""Comparing each row with the stored hires. It reads nothing: the records are handed in."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from dayone.durable import Json
from dayone.errors import Invalid
from dayone.onboarding.case.likeness import are_alike, likeness
from dayone.onboarding.company import Company
from dayone.onboarding.hire import Hire
from dayone.onboarding.lifecycle import doubts, labels
from dayone.onboarding.lifecycle.importing.records import Record, Records
from dayone.onboarding.lifecycle.importing.rows import Choice, Kind, Row
from dayone.onboarding.mail.letters import format_day
from dayone.onboarding.messages import NAME_PARTS, HireCreated

_PLACE = {"office", "country", "timezone", "language"}
_COMPARED = 20  # Of the names that look alike, so that no file takes the square of its rows.


class Comparison:
    def __init__(self, records: Records, company: Company, now: datetime) -> None:
        self._records, self._company, self._now = records, company, now
        self._claimed: dict[str, int] = {}  # Which row each stored hire is.

    def of(self, entries: Iterable[tuple[int, HireCreated]]) -> list[Row]:
        rows = [Row(number, created) for number, created in entries]
        for row in rows:
            self._recognise(row)
        for row in rows:
            if row.kind is Kind.NEW:
                self._suspect(row)
        _find_namesakes([row for row in rows if row.kind is Kind.NEW])
        for row in rows:
            row.doubts += [*self._doubts(row), *_half_replaced(row)]
        return rows

    def _at_its_address(self, row: Row) -> list[Record]:
        """Standing hires first, and the latest start first."""
        found = self._records.by_address.get(row.given.email.casefold(), [])
        return sorted(
            found, key=lambda one: (one.is_cancelled, not one.is_open, -one.hire.start_date.toordinal())
        )

    def _recognise(self, row: Row) -> None:
        """A standing hire is certain if two of the id, the address and the name are the row's."""
        own = self._records.by_id.get(row.created.case_id)
        row.is_id_taken = own is not None or row.created.case_id in self._records.erased
        here = self._at_its_address(row)
        sure = [one for one in here if _is_named(one, row) and (one is own or not _has_left(one, row))]
        sure.sort(key=lambda one: (not one.is_open, one is not own))
        if own and row.created.hire_id and (own in here or _is_named(own, row)):
            sure.append(own)
        record = next((one for one in sure if not one.is_cancelled), None)
        if record and record.hire_id not in self._claimed:
            self._claimed[record.hire_id] = row.number
            self._offer(row, record, Choice.UPDATE)
            row.kind = Kind.CHANGED if row.changes else Kind.UNCHANGED

    def _suspect(self, row: Row) -> None:
        records, names = self._records, {row.created.case_id, row.given.email.casefold()}
        own = records.by_id.get(row.created.case_id)
        namesakes = (
            one
            for one in records.by_likeness.get(likeness(row.given.name), [])[-_COMPARED:]
            if not _has_left(one, row) and are_alike(one.hire.name, row.given.name)
        )
        near = [*self._at_its_address(row), *([own] if own else [])]
        record = min(near, key=lambda one: one.is_cancelled, default=None)
        if names & records.unreadable:
            row.kind, row.reason = (
                Kind.DUPLICATE,
                "A hire with this id or address is stored, and cannot be read.",
            )
        elif names & records.erased and not record:
            row.kind, row.choices = Kind.CANCELLED, [Choice.AGAIN]
            row.reason = "A hire with this id or address was erased."
        elif record := record or min(namesakes, key=lambda one: one.is_cancelled, default=None):
            self._liken(row, record, is_by_id=record is own)

    def _liken(self, row: Row, record: Record, *, is_by_id: bool) -> None:
        known, row.record = record.hire, record
        has_address, has_name = known.email.casefold() == row.given.email.casefold(), _is_named(record, row)
        shared = "address" if has_address else "name" if has_name or not is_by_id else "id"
        who = f"{known.name} ({known.email}, {record.hire_id})"
        is_certain = has_address and has_name
        if record.is_cancelled:
            row.kind, row.choices = (
                Kind.CANCELLED,
                [Choice.AGAIN, *([] if is_certain else [Choice.DIFFERENT])],
            )
            row.reason = f"{who} {'' if is_certain else f'has the same {shared}, and '}was cancelled."
            return
        row.kind, row.reason = Kind.DUPLICATE, f"{who} has the same {shared}."
        if other := self._claimed.get(record.hire_id):
            row.reason += f" That hire is row {other}."
        else:
            self._offer(row, record, Choice.SAME)
        if has_address and _has_left(record, row):
            row.reason = f"{who} has the same address, and started on {format_day(known.start_date)}."
        if is_certain and _has_left(record, row):
            row.choices.append(Choice.AGAIN)
        elif not is_certain:
            row.choices.append(Choice.DIFFERENT)
            if has_address:
                row.doubts.append(
                    "A different person gets no mail until one of the two addresses is changed."
                )

    def _offer(self, row: Row, record: Record, choice: Choice) -> None:
        row.record, row.changes = record, self._changes(row, record)
        if not row.changes:
            return
        if obstacle := self._obstacle(row, record):
            row.doubts.append(f"The change cannot be made. {obstacle}.")
        else:
            row.choices.append(choice)
        if row.created.repeats(record.first_details):
            row.doubts.append(
                "The hire was added with this row and has changed since, so the row may be old."
            )

    def _changes(self, row: Row, record: Record) -> Json:
        old, company = record.hire, self._company
        given = {name: value for name, value in row.created.payload().items() if name in Hire.model_fields}
        found = {name: value for name, value in given.items() if not self._has(record, name, value)}
        if "name" in found:  # A new name alone would take the stored parts with it.
            found |= {name: given[name] for name in NAME_PARTS if name in given}
        if found.keys() & _PLACE:
            places = company.place(old), company.place(old.changed(found))
            if len({(one.key, one.is_unknown, one.country, one.zone, one.language) for one in places}) == 1:
                return {name: value for name, value in found.items() if name not in _PLACE}
        return found

    def _has(self, record: Record, name: str, value: str) -> bool:
        old = str(getattr(record.hire, name) or "")
        if name in NAME_PARTS and not old:
            return value == record.hire.name_parts[NAME_PARTS.index(name)]
        if name == "hardware":
            return value in {old, record.asked_hardware}
        if name == "office" and (key := self._company.office_named(value)):
            return key == self._company.office_named(old)
        return old.casefold() == value.casefold() if name.endswith("email") else old == value

    def _obstacle(self, row: Row, record: Record) -> str | None:
        hire = record.hire.changed(row.changes)
        if "login" in row.changes and hire.has_another_login:
            return f"The account exists, as {hire.corporate_email}, and keeps its login"
        try:
            self._company.check(hire, row.changes)
        except Invalid as error:
            return ". ".join(f"{labels.label(name)} {cause}" for name, cause in error.problems.items())
        holders = self._at_its_address(row) if "email" in row.changes else []
        holder = next((one for one in holders if not one.is_cancelled), None)
        return f"The address belongs to {holder.hire.name} ({holder.hire_id})" if holder else None

    def _doubts(self, row: Row) -> list[str]:
        if row.kind is Kind.UNCHANGED:
            return []
        if row.kind is not Kind.CHANGED or not row.record:
            return doubts.about(row.given, Hire.model_fields, self._company, self._now)
        known = row.record
        return doubts.about_a_change(
            known.hire, row.hire, self._company, self._now, has_opened=known.has_account
        )


def _half_replaced(row: Row) -> Iterator[str]:
    """An empty cell clears nothing, so a new manager's name alone leaves the old manager's address."""
    for who in ("manager", "buddy") if row.record and row.changes else ():
        name, address = f"{who}_name", f"{who}_email"
        old, kept = (getattr(row.record and row.record.hire, field) for field in (name, address))
        new = row.changes.get(name)
        if new and old and kept and address not in row.changes and not are_alike(old, new):
            yield f"Mail for the {who} would still go to {kept}. Give the address of {new} too."


def _is_named(record: Record, row: Row) -> bool:
    return are_alike(record.hire.name, row.given.name) or row.created.repeats(record.first_details)


def _has_left(record: Record, row: Row) -> bool:
    """Whether the hire is past their first day, and the row is about a later one."""
    return record.is_at_work and record.hire.start_date < row.given.start_date


def _find_namesakes(rows: list[Row]) -> None:
    """Nobody can tell which of two addresses is the corrected one, so both rows wait. Ids tell them apart."""
    seen: dict[str, list[Row]] = {}
    for row in rows:
        earlier = seen.setdefault(likeness(row.given.name), [])
        twins = (one for one in earlier[:_COMPARED] if not (one.created.hire_id and row.created.hire_id))
        if twin := next((one for one in twins if are_alike(one.given.name, row.given.name)), None):
            for one, other in ((row, twin), (twin, row)):
                one.kind, one.choices = Kind.DUPLICATE, [Choice.DIFFERENT]
                one.reason = f"Row {other.number} has the same name, with the address {other.given.email}."
        else:
            earlier.append(row)
