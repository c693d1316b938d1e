"""Commands about hires."""

import getpass
import json
from collections.abc import Callable
from contextlib import suppress
from textwrap import indent
from typing import Any

import click

from dayone.cli.context import app, submit

_OPTIONAL_FIELDS = {
    "given-name": "With --family-name, it can stand in for --name.",
    "family-name": None,
    "latin-name": "The name in Latin letters, for the login.",
    "login": "The part before the @.  [default: by the company's pattern]",
    "preferred-name": "How mail greets the hire.",
    "role": "Decides groups and laptops.",
    "department": None,
    "manager-name": None,
    "manager-email": None,
    "buddy-name": None,
    "buddy-email": None,
    "employment": "employee (the default), contractor, intern or temporary.",
    "office": "One of the company file's offices.",
    "country": "Two letters, such as NO.",
    "timezone": "Such as Europe/Oslo.",
    "language": "Such as en or nb.",
    "hardware": "ship, pickup or none.  [default: as the role and employment say]",
}


def _hire_options(*, required: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def add_options(command: Callable[..., None]) -> Callable[..., None]:
        command = click.option("--yes", is_flag=True, help="Save doubtful details without asking.")(command)
        for name, explanation in reversed(_OPTIONAL_FIELDS.items()):
            command = click.option(f"--{name}", help=explanation)(command)
        command = click.option(
            "--start-date", required=required, metavar="YYYY-MM-DD", help="Or +30, for 30 days from today."
        )(command)
        command = click.option("--email", required=required, help="The hire's personal address.")(command)
        return click.option("--name", help="The full name.")(command)

    return add_options


def on_the_record(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--by", help="Who did it.  [default: your login]")(command)
    return click.option("--reason", required=True, help="For the record.")(command)


@click.command()
@_hire_options(required=True)
@click.option("--hire-id", help="[default: generated]")
def add(yes: bool, **fields: str | None) -> None:
    """Add a hire and send the welcome packet."""
    submit("hire_created", fields, yes=yes)


@click.command("list")
@click.option("--status", help="active, blocked, cancelled or completed.")
@click.option("--json", "as_json", is_flag=True)
def list_hires(status: str | None, as_json: bool) -> None:
    """List hires by start date."""
    hires = app().views().everyone(status)
    if as_json:
        click.echo(json.dumps({"hires": list(hires)}, indent=2, ensure_ascii=False))
        return
    row = "{:<20} {:<10}  {:<18}  {:<9}  {}".format
    click.echo(row("ID", "STARTS", "STEP", "STATUS", "NAME"))
    for hire in hires:
        details = hire["new_hire_details"]
        status = "not ready" if hire["status"] == "completed" and not hire["ready"] else hire["status"]
        name = details["name"] + (f"  (missing: {_missing(hire)})" if hire["missing"] else "")
        click.echo(row(hire["hire_id"], details["start_date"], hire["current_step"], status, name))


def _missing(hire: dict[str, Any]) -> str:
    return "; ".join(f"{lack['what']}, from {lack['owner']}" for lack in hire["missing"])


@click.command()
@click.argument("hire_id")
@click.option("--json", "as_json", is_flag=True)
def show(hire_id: str, as_json: bool) -> None:
    """Show one hire, with its timeline."""
    hire = app().views().show(hire_id)
    click.echo(json.dumps(hire, indent=2, ensure_ascii=False) if as_json else _described(hire))


def _described(hire: dict[str, Any]) -> str:
    facts = {key: hire[key] for key in ("hire_id", "current_step", "status")} | hire["new_hire_details"]
    facts["waiting for"] = ", ".join(hire["pending_signals"])
    facts["missing"] = _missing(hire)
    lines = [f"{key:<16} {value}" for key, value in facts.items() if value]
    for task in hire["tasks"]:
        lines += [
            "",
            f"Task {task['task']}, for {task['owner']}: {task['cause']}",
            indent(task["remedy"], "  "),
        ]
    lines += ["", "Checklist"] if hire["checklist"] else []
    for item in hire["checklist"]:
        state = item["result"] or ("late" if item["is_late"] else "to do")
        lines.append(f"  {item['due']}  {state:<8} {item['task']}, for {item['owner']}: {item['title']}")
    lines += ["", "Timeline (UTC)"]
    for entry in hire["timeline"]:
        credit = ", ".join(filter(None, [entry["by"], entry.get("model")]))
        lines.append(
            f"  {entry['at'][:16].replace('T', ' ')}  {entry['step']:<18}  {entry['what']} [{credit}]"
        )
    return "\n".join(lines)


@click.command()
@click.argument("hire_id", required=False)
@click.option("--all", "everyone", is_flag=True, help="Every hire that has failed work.")
def retry(hire_id: str | None, everyone: bool) -> None:
    """Try failed work again, from where it stopped."""
    if everyone == bool(hire_id):
        raise click.UsageError("Give a hire's id, or --all.")
    if hire_id:
        submit("retry", {"hire_id": hire_id})
        return
    runtime = app().commands().runtime
    click.echo(f"Hires with failed work: {runtime.retry_all(sender=getpass.getuser())}")
    click.echo(json.dumps(runtime.nudge()))


@click.command()
@click.argument("hire_id")
@click.argument("task")
@on_the_record
@click.option("--corporate-email", help="For an account made by hand: its address.")
@click.option("--approve/--deny", "approved", default=None, help="For a task that asks yes or no.")
@click.option("--group", "groups", multiple=True, help="With --approve: grant only these of the proposed.")
def close(by: str | None, groups: tuple[str, ...], **fields: str | None) -> None:
    """Close a task. `show` lists the open ones. A blocker whose cause stands cannot be closed."""
    submit("task_closed", {**fields, "groups": groups or None}, by=by)


@click.command()
@click.argument("hire_id")
@_hire_options(required=False)
def change(yes: bool, **fields: str | None) -> None:
    """Change a hire's details. An empty value clears one."""
    submit("hire_changed", fields, yes=yes)


@click.command()
@click.argument("hire_id")
@click.option("--reason", help="For the record.")
@click.option(
    "--withdraw-invitation", is_flag=True, help="Mail the candidate a cancellation of their first week."
)
def cancel(**fields: str | bool | None) -> None:
    """Cancel a hire for good. The account is disabled, and the manager is told, without the reason.

    The candidate is sent nothing, unless you withdraw the invitation. That also works afterwards.
    """
    submit("hire_changed", {**fields, "cancelled": True})


@click.command()
@click.argument("hire_id")
@click.argument("wait", type=click.Choice(["signature", "delivery"]))
@click.option("--document", help="The title or key of a document that was asked for after the packet.")
@on_the_record
def complete(wait: str, by: str | None, **fields: str | None) -> None:
    """Complete a wait by hand, such as for a contract signed on paper."""
    submit("document_signed" if wait == "signature" else "hardware_delivered", fields, by=by)


@click.command()
@click.argument("hire_id")
def resend(hire_id: str) -> None:
    """Send a new welcome packet, which replaces the old envelope."""
    submit("resend", {"hire_id": hire_id})


@click.command()
@click.argument("hire_id")
@click.argument("tracking_id")
def track(**fields: str) -> None:
    """Record the laptop's tracking number. A new number replaces the old parcel."""
    submit("hardware_delivered", {**fields, "status": "shipped", "reinstate": True})


@click.command()
@click.argument("hire_id", required=False)
def export(hire_id: str | None) -> None:
    """Print all that is stored about one hire, as JSON. With no id, print every hire as CSV."""
    from dayone.spreadsheets.export import csv_lines

    if hire_id:
        click.echo(json.dumps(app().views().export(hire_id), indent=2, ensure_ascii=False, default=str))
        return
    for line in csv_lines(app().views().everyone()):
        click.echo(line.encode(), nl=False)


@click.command()
@click.argument("hire_id")
@click.option("--yes", is_flag=True, help="Do not ask.")
def erase(hire_id: str, yes: bool) -> None:
    """Erase all that is stored about a hire."""
    from dayone.errors import NotFound, Unreadable
    from dayone.onboarding.lifecycle.erasure import keeps_account

    dayone = app()
    with suppress(NotFound, Unreadable):
        if keeps_account(case := dayone.views().case(hire_id), dayone.company()):
            warning = f"The account {case.hire.corporate_email} stays enabled. For a no-show, cancel first."
            click.echo(warning, err=True)
    if yes or click.confirm(
        "Erase this hire for good? One who has not started is cancelled first.", abort=True
    ):
        submit("erase", {"hire_id": hire_id})


COMMANDS = [add, list_hires, show, change, cancel, retry, close, complete, resend, track, export, erase]
