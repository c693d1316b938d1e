"""Importing a spreadsheet, and exporting one. The page carries the rows, so no function holds them."""

import time

from flask import Blueprint, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer
from werkzeug.exceptions import BadRequest

from dayone.onboarding.messages import HireCreated
from dayone.spreadsheets import cohort
from dayone.spreadsheets.export import csv_lines
from dayone.web.pages import dayone

routes = Blueprint("cohorts", __name__)

SECONDS_A_STEP = 1.0


def _sealed() -> URLSafeSerializer:
    return URLSafeSerializer(dayone().settings.signing_keys(), salt="import")


@routes.route("/import", methods=["GET", "POST"])
def preview() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("console/import.html")
    order = request.form.get("date_order")
    found = cohort.read(
        request.files["file"].read(),
        dayone().company(),
        date_order="dmy" if order == "dmy" else "mdy" if order == "mdy" else None,
    )
    for hire in found.hires:
        if dayone().views().was_erased(hire.case_id):
            cause = f"{hire.name} was erased. Remove the row, or give it a new hire id"
            found.errors.append(cohort.RowError(None, "hire_id", cause))
    rows = [hire.model_dump(mode="json", exclude_none=True) for hire in found.hires]
    batch = _sealed().dumps({"rows": rows, "total": len(rows), "new": 0})
    doubts = cohort.doubts(found.hires, dayone().company(), dayone().clock())
    page = render_template("console/import.html", found=found, batch=batch, row_doubts=doubts)
    return page, 400 if found.errors else 200


@routes.post("/import/go")
def go() -> ResponseReturnValue:
    """Store rows for about a second, and show how far it got. Storing one again changes nothing."""
    try:
        batch = _sealed().loads(request.form["batch"])
    except BadData:
        raise BadRequest("This import is no longer valid. Upload the file again") from None
    commands, until, stored = dayone().commands(), time.monotonic() + SECONDS_A_STEP, 0
    for row in batch["rows"]:
        batch["new"] += commands.enqueue(HireCreated.parse(row), sender=g.person.name, delivery_id="import")
        stored += 1
        if time.monotonic() > until:
            break
    batch["rows"] = batch["rows"][stored:]
    done = batch["total"] - len(batch["rows"])
    return render_template(
        "console/importing.html",
        done=done,
        total=batch["total"],
        new=batch["new"],
        batch=_sealed().dumps(batch),
    )


@routes.get("/hires.csv")
def export() -> ResponseReturnValue:
    lines = csv_lines(dayone().views().everyone())
    return Response(lines, mimetype="text/csv", headers={"Content-Disposition": "attachment"})
