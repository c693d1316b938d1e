"""Commands that run Dayone."""

import json
import os
from datetime import UTC, datetime, timedelta
from typing import Any

import click

from dayone.cli.context import app, environment, with_real_dates


@click.command()
@click.option("--name", default="Amara Okafor", show_default=True)
@click.option(
    "--email", default="amara.okafor@example.com", show_default=True, help="No mail leaves this machine."
)
@click.option("--start-date", metavar="YYYY-MM-DD", help="[default: a Monday some weeks ahead]")
def demo(name: str, email: str, start_date: str | None) -> None:
    """Take one hire through all six steps, on local servers."""
    from dayone.local import demo as local_demo
    from dayone.onboarding.messages import HireCreated

    today = datetime.now(UTC).date()
    monday = today + timedelta(days=28 - today.weekday())
    hire = {
        "name": name,
        "email": email,
        "start_date": start_date or str(monday),
        "role": "Robotics Engineer",
    }
    message = HireCreated.parse(with_real_dates(hire, datetime.now(UTC)) | {"start_date_confirmed": True})
    local_demo.run(message, os.environ, click.echo)


@click.command()
@click.option("--port", default=8080, show_default=True, type=click.IntRange(1, 65535))
@click.option(
    "--tick", default=2.0, show_default=True, type=click.FloatRange(0.05), help="Seconds between nudges."
)
def dev(port: int, tick: float) -> None:
    """Serve everything on one loopback port. Data is kept in ./.dayone."""
    from dayone import logs
    from dayone.local import dev as local_dev

    logs.configure()
    local_dev.run(port, tick, os.environ, click.echo)


@click.command()
def nudge() -> None:
    """Do whatever is due, once."""
    click.echo(json.dumps(app().nudge()))


@click.command()
@click.argument("webhook")
@click.argument("fields", nargs=-1, metavar="[HIRE_ID] [FIELD=VALUE]...")
@click.option("--url", help="The function's address.  [default: that of `dayone dev`]")
@click.option("--id", "delivery_id", help="The webhook-id. Give the same one again to send a repeat.")
def send(webhook: str, fields: tuple[str, ...], url: str | None, delivery_id: str | None) -> None:
    """Send a signed webhook, such as `send document_signed HIRE_ID`.

    A dot nests a field: `send task_done HIRE_ID task=badge answers.size=M`.
    """
    from dayone.local import sender
    from dayone.settings import Settings

    settings = Settings.read(environment())
    body = with_real_dates(_body(fields), app().clock())
    url = url or f"{settings.require('console_url')}/webhooks/{webhook}"
    reply = sender.send(url, settings.require("webhook_secret"), json.dumps(body).encode(), delivery_id)
    click.echo(reply.text.strip())
    if not reply.is_success:
        raise click.exceptions.Exit(1)


def _body(fields: tuple[str, ...]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    nested: dict[str, dict[str, str]] = {}
    for field in fields:
        name, value = field.split("=", 1) if "=" in field else ("hire_id", field)
        outer, dot, inner = name.partition(".")
        if dot:
            nested.setdefault(outer, {})[inner] = value
        else:
            plain[name] = value
    return plain | nested


COMMANDS = [demo, dev, nudge, send]
