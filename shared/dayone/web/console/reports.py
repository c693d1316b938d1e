"""The Reports page, and its tables as CSV."""

import re
from datetime import date

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest

from dayone.onboarding.reports.summary import TABLES, Report, in_words
from dayone.spreadsheets.export import table_lines
from dayone.web.console import formats
from dayone.web.console.lists import asked
from dayone.web.pages import dayone

routes = Blueprint("reports", __name__)

_LAST = "9999-12"


def _chosen() -> dict[str, str | None]:
    """By default the last twelve months, and all that are to come."""
    today = formats.today()
    year, month = divmod(today.year * 12 + today.month - 12, 12)
    first, last = asked("from"), asked("to")
    if not all(re.fullmatch(r"2\d{3}-(0[1-9]|1[0-2])", one, re.ASCII) for one in (first, last) if one):
        raise BadRequest("A report's months must be written like 2031-04")
    first = first or f"{year}-{month + 1:02}"
    first, last = sorted((first, last)) if last else (first, last)
    return {"from": first, "to": last or None, "office": asked("office") or None}


def _report(chosen: dict[str, str | None]) -> Report:
    sums = dayone().views().read.sums(chosen["from"] or "", chosen["to"] or _LAST, section=chosen["office"])
    return Report(sums, dayone().company())


@routes.get("/reports")
def page() -> ResponseReturnValue:
    chosen, periods = _chosen(), dayone().views().read.periods()
    report = _report(chosen)
    months = sorted(
        filter(None, {*periods, *(month for month, _ in report.sums), chosen["from"], chosen["to"]})
    )
    return render_template(
        "console/reports.html",
        report=report,
        chosen=chosen,
        has_hires=bool(periods),
        month_names={month: f"{date.fromisoformat(f'{month}-01'):%b %Y}" for month in months},
        in_words=in_words,
    )


def export(table: str) -> ResponseReturnValue:
    return formats.csv_file(f"dayone-{table}", table_lines(_report(_chosen()).table(table)))


for _table in TABLES:
    routes.add_url_rule(f"/reports/{_table}.csv", view_func=export, defaults={"table": _table})
