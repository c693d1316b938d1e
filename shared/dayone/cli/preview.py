"""The command that shows what a kind of hire would get."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from dayone.cli.context import app, with_real_dates

if TYPE_CHECKING:
    from dayone.onboarding.preview import Section


@click.command("preview")
@click.option("--company", "file", type=Path, metavar="FILE", help="[default: DAYONE_COMPANY]")
@click.option("--name", help="To see the login that it gives.")
@click.option("--office", help="One of the company file's offices.")
@click.option("--country", help="Two letters, such as NO.")
@click.option("--timezone", help="Such as Europe/Oslo.")
@click.option("--role", help="A role's key, or a job title.")
@click.option("--employment", help="employee (the default), contractor, intern or temporary.")
@click.option("--hardware", help="ship, pickup or none.  [default: as the role and employment say]")
@click.option("--language", help="Such as en or nb.")
@click.option("--start-date", metavar="YYYY-MM-DD", help="Or +30.  [default: in four weeks]")
def show_preview(file: Path | None, **options: str | None) -> None:
    """Show what a kind of hire would get, from whom and when. Nothing is sent or stored."""
    from dayone.onboarding import handbook
    from dayone.onboarding.company import Company
    from dayone.onboarding.mail.letters import Letters
    from dayone.onboarding.preview import preview

    dayone = app()
    company, now = Company.load(file) if file else dayone.company(), dayone.clock()
    Letters(company).check()
    handbook.of(company).check()
    sections = preview(company, with_real_dates(options, now), now)
    click.echo(f"A made-up hire at {company.name}. Nothing is sent. Times are the hire's own.")
    for section in sections:
        click.echo(f"\n{click.style(section.title.upper(), bold=True)}")
        click.echo(indent("\n".join(_lines(section)) or "None", "  "))


def _lines(section: "Section") -> Iterator[str]:
    width = max((len(label) for block in section.blocks for label, _ in block.facts), default=0)
    for block in section.blocks:
        margin = "  " if block.title else ""
        yield from [block.title] if block.title else []
        for label, text in block.facts:
            for number, line in enumerate(text.splitlines()):
                yield f"{margin}{'' if number else label:<{width}}  {line}"


COMMANDS = [show_preview]
