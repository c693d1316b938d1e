"""Importing a spreadsheet, and exporting one."""

from collections import Counter

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from dayone.onboarding.lifecycle.importing import Choice, Kind, Plan, Result, Row, compare, summary
from dayone.spreadsheets import cohort
from dayone.spreadsheets.export import csv_lines
from dayone.web.console.formats import csv_file
from dayone.web.console.uploads import UNANSWERED, Upload
from dayone.web.pages import dayone

routes = Blueprint("cohorts", __name__)

ROWS_A_PAGE = 100
_MEGABYTES = cohort.MAX_BYTES // 2**20


def _upload_page(problem: str | None = None, status: int = 200) -> ResponseReturnValue:
    limits = f"{_MEGABYTES} MiB and {cohort.MAX_ROWS:,} hires"
    return render_template("console/import.html", problem=problem, limits=limits), status


@routes.errorhandler(RequestEntityTooLarge)
def too_large(_: object = None) -> ResponseReturnValue:
    return _upload_page(
        f"The file is larger than {_MEGABYTES} MiB. Save the sheet of hires alone as CSV, which leaves out "
        "pictures and other sheets, or split it into several files.",
        413,
    )


@routes.route("/import", methods=["GET", "POST"])
def preview() -> ResponseReturnValue:
    """Every step sends the file here again, and gets the first page that it still needs."""
    if request.method != "POST":
        return _upload_page()
    if (upload := Upload.sent()) is None:
        return _upload_page("Choose a file first.", 400)
    if len(upload.data) > cohort.MAX_BYTES:
        return too_large()
    app = dayone()
    found = upload.read(app.company())
    if found.errors or upload.has_to_ask(found) or "revise" in request.form:
        return _questions_page(upload, found)
    entries = [(entry.row, entry.hire) for entry in found.entries]
    plan = compare(entries, app.runtime().cases, app.company(), app.clock(), found.doubts)
    moved = _moved(plan)
    choices = _choices([row for row in plan.rows if row.number not in moved])
    # Nothing is stored unless all of it is as the person saw it.
    if "confirm" not in request.form or any(row.kind is not Kind.UNCHANGED for row in moved.values()):
        return _preview_page(upload, found, plan, choices, moved)
    stored = plan.store(app.runtime(), choices, sender=g.person.name)
    counts = Counter(str(one.result) for one in stored.values())
    return redirect(url_for(".done", **counts, skipped=len(found.skipped) or None), 303)  # type: ignore[arg-type]


def _moved(plan: Plan) -> dict[int, Row]:
    """The rows that are no longer what the last preview said."""
    if "seen" not in request.form and "confirm" not in request.form:
        return {}
    seen = request.form.get("seen", "").split()
    return {row.number: row for at, row in enumerate(plan.rows) if [row.fingerprint] != seen[at : at + 1]}


def _choices(rows: list[Row]) -> dict[int, Choice]:
    """A button decides for all the rows that have no decision yet."""
    every, form = request.form.get("every"), request.form
    wanted = (
        (row, form.get(f"row-{row.number}") or (every if _is_in_bulk(row, every) else None)) for row in rows
    )
    return {row.number: Choice(choice) for row, choice in wanted if choice and choice in row.choices}


def _is_in_bulk(row: Row, choice: str | None) -> bool:
    """Whoever may have been cancelled is decided one by one."""
    return row.kind is not Kind.CANCELLED and choice in row.choices


def _questions_page(upload: Upload, found: cohort.Cohort) -> ResponseReturnValue:
    questions = upload.questions(found, dayone().company())
    asked = {one.name for one in questions}
    columns = [one for one in upload.columns(found) if one.name not in asked]
    shown = asked | {one.name for one in columns}
    errors = [error for error in found.errors if not error.is_question]
    page = render_template(
        "console/import_questions.html",
        upload=upload,
        questions=questions,
        columns=columns,
        errors=errors,
        hidden=upload.carried | {name: value for name, value in upload.answers.items() if name not in shown},
        UNANSWERED=UNANSWERED,
    )
    return page, 400 if found.errors else 200


def _preview_page(
    upload: Upload, found: cohort.Cohort, plan: Plan, choices: dict[int, Choice], moved: dict[int, Row]
) -> ResponseReturnValue:
    kind, _, number = ("" if moved else request.form.get("view", "")).partition(" ")
    rows = [row for row in plan.by_urgency if kind in {"", row.kind}]
    rows.sort(key=lambda row: row.number not in moved)
    pages = max(1, -(-len(rows) // ROWS_A_PAGE))
    page = min(max(1, int(number) if number.isdecimal() and len(number) < 9 else 1), pages)
    shown = rows[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]
    elsewhere = choices.keys() - {row.number for row in shown}
    hidden = upload.carried | upload.answers | {f"row-{n}": str(choices[n]) for n in elsewhere}
    undecided = [row for row in plan.rows if row.number not in choices]
    return render_template(
        "console/import_preview.html",
        upload=upload,
        found=found,
        plan=plan,
        rows=shown,
        choices=choices,
        moved=moved,
        view={"kind": kind, "page": page, "pages": pages},
        bulk={
            one: sum(_is_in_bulk(row, one) for row in undecided) for one in (Choice.UPDATE, Choice.DIFFERENT)
        },
        hidden=hidden | {"seen": " ".join(row.fingerprint for row in plan.rows)},
    ), 409 if moved and "confirm" in request.form else 200


@routes.get("/import/done")
def done() -> ResponseReturnValue:
    """It only shows the counts, so it can be reloaded."""
    counts = {result: request.args.get(result, 0, type=int) for result in Result}
    skipped = request.args.get("skipped", 0, type=int)
    return render_template("console/importing.html", counts=counts, summary=summary(counts), skipped=skipped)


@routes.get("/import/template.csv")
def template() -> ResponseReturnValue:
    return csv_file("new-hires", cohort.template(dayone().company()))


@routes.get("/hires.csv")
def export() -> ResponseReturnValue:
    return csv_file("hires", csv_lines(dayone().views().everyone()))
