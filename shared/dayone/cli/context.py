"""Which Dayone a command talks to, and as whom."""

import getpass
import json
import logging
import os
import re
import sys
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from dayone.wiring import App


def _uses_dev() -> bool:
    """With no database named, the settings of `dayone dev` in this folder apply, if it ever ran here."""
    from dayone.settings import LOCAL_DIRECTORY, LOCAL_SETTINGS

    names_a_database = os.environ.get("DAYONE_DATABASE_URL") or os.environ.get("DAYONE_CLOUD_SQL_INSTANCE")
    return not names_a_database and (LOCAL_DIRECTORY / LOCAL_SETTINGS).exists()


def environment() -> dict[str, str]:
    from dayone.settings import LOCAL_DIRECTORY, LOCAL_SETTINGS, without_connections

    if not _uses_dev():
        return dict(os.environ)
    return dict(json.loads((LOCAL_DIRECTORY / LOCAL_SETTINGS).read_bytes())) | without_connections(os.environ)


def app(environ: Mapping[str, str] | None = None) -> "App":
    from dayone import logs
    from dayone.local.clock import SkippingClock
    from dayone.settings import LOCAL_DIRECTORY
    from dayone.wiring import App

    logs.configure(logging.ERROR)
    if environ is None and _uses_dev():
        return App(environment(), SkippingClock(LOCAL_DIRECTORY))
    return App(os.environ if environ is None else environ)


def with_real_dates(fields: dict[str, Any], now: datetime) -> dict[str, Any]:
    """A start date of `+30` is 30 days from today."""
    if days := re.fullmatch(r"\+(\d{1,4})", fields.get("start_date") or ""):
        return fields | {"start_date": str(now.date() + timedelta(days=int(days[1])))}
    return fields


def submit(kind: str, fields: dict[str, Any], *, by: str | None = None, yes: bool = False) -> None:
    """Send a message about a hire, in the name of whoever runs the command, and print what came of it."""
    from dayone.onboarding.messages import BY_KIND, HireCreated

    dayone = app()
    fields = with_real_dates(
        {field: value for field, value in fields.items() if value is not None}, dayone.clock()
    )
    message, commands = BY_KIND[kind].parse(fields), dayone.commands()
    is_unmatched = kind == "erase" and dayone.views().read.waiting(message.case_id)
    if not isinstance(message, HireCreated) and not is_unmatched:
        dayone.views().stored(message.hire_id)  # A mistyped id is an error here, and not a held signal.
    if isinstance(message, HireCreated):
        known = commands.known(message.case_id)
        if known and not known.cancelled_at and message.repeats(known.first_details):
            # A script may be run twice, so this is no error.
            click.echo(f"Nothing is added: {known.hire.name} was added before.", err=True)
        else:
            commands.refuse_a_known(message)
    if doubts := commands.doubts(message):
        click.echo("\n".join(doubts), err=True)
        # A script is not asked. What it sends waits for People Ops, as a webhook's would.
        if yes or (sys.stdin.isatty() and click.confirm("Save it anyway?", abort=True, err=True)):
            message = BY_KIND[kind].parse(fields | {"start_date_confirmed": True})
    reply = commands.submit(message, sender=by or getpass.getuser())
    click.echo(f"{reply.hire_id}  {reply.current_step or 'erased'}  {reply.outcome}")
    case = commands.known(reply.hire_id)
    if case and case.blocker:
        click.echo(f"Blocked: {case.blocker['cause']}. See `dayone show {reply.hire_id}`.", err=True)
    elif reply.outcome == "pending":
        click.echo(f"It is stored, and work is left: see `dayone show {reply.hire_id}`.", err=True)
