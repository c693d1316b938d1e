"""Commands about one hire's share of the company's own tasks."""

from collections.abc import Callable

import click

from dayone.cli.context import submit
from dayone.cli.hires import on_the_record

_OWNER = "A team's key, manager, buddy, hire, or an address."


@click.group()
def task() -> None:
    """Finish, add, reassign, skip or reopen a task. `show` lists a hire's."""


def _about_a_task(command: Callable[..., None]) -> click.Command:
    return task.command()(click.argument("hire_id")(click.argument("task")(on_the_record(command))))


@_about_a_task
@click.option("--answer", "answers", multiple=True, metavar="FIELD=VALUE", help="Once for each field.")
@click.option("--failed", is_flag=True, help="It did not pass, or cannot be done.")
def done(by: str | None, answers: tuple[str, ...], failed: bool, **fields: str) -> None:
    """Record that a task is done, or correct its answers."""
    given = dict(answer.partition("=")[::2] for answer in answers)
    submit("task_done", {**fields, "answers": given, "result": "failed" if failed else "done"}, by=by)


@task.command()
@click.argument("hire_id")
@click.argument("title")
@click.option("--owner", required=True, help=_OWNER)
@click.option("--due", required=True, type=int, help="In working days from the start date.")
@on_the_record
def add(by: str | None, **fields: object) -> None:
    """Add a task for this hire alone."""
    submit("task_changed", {**fields, "action": "add"}, by=by)


@_about_a_task
@click.option("--owner", required=True, help=_OWNER)
def reassign(by: str | None, **fields: str) -> None:
    """Give a task to someone else."""
    submit("task_changed", {**fields, "action": "reassign"}, by=by)


@_about_a_task
def skip(by: str | None, **fields: str) -> None:
    """Go on without a task. A skipped gate holds nothing."""
    submit("task_changed", {**fields, "action": "skip"}, by=by)


@_about_a_task
def reopen(by: str | None, **fields: str) -> None:
    """Take a task's result back, and ask for it again."""
    submit("task_changed", {**fields, "action": "reopen"}, by=by)


COMMANDS = [task]
