"""Commands that set Dayone up, and check the set-up."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import click

from dayone.cli.context import app
from dayone.cli.questionnaire import ANSWERS, QUESTIONS, likely, together

_SECRETS = """\
# Keep this file out of version control. An empty value is not set. Add vendors' secrets here too.
{generated}
{wanted}
"""
_FUNCTIONS = """\
# terraform/variables.tf lists the other variables. An empty setting is not set.
alert_email = ""
settings = {{
{wanted}
}}
"""
_FOUNDATION = """\
# database = { tier = "db-custom-2-7680", max_connections = 400, high_availability = true }
"""


@click.command()
@click.argument("folder", default="deployment", type=click.Path(file_okay=False, path_type=Path))
@click.option("--directory", type=click.Choice(list(ANSWERS["directory"])), help=QUESTIONS["directory"])
@click.option("--mail", type=click.Choice(list(ANSWERS["mail"])), help=QUESTIONS["mail"])
@click.option("--sign-in", type=click.Choice(list(ANSWERS["sign_in"])), help=QUESTIONS["sign_in"])
def init(folder: Path, **given: str | None) -> None:
    """Write a company file, its schema, a handbook, fresh secrets and Terraform's variables.

    Existing files are kept. At a terminal it asks what the options do not say.
    """
    from dayone.onboarding.company import EXAMPLE, schema
    from dayone.settings import new_secrets

    is_new = not all((folder / name).exists() for name in ("secrets.env", "terraform.tfvars"))
    chosen = _answers(given, asks=is_new and sys.stdin.isatty())
    wanted = together(chosen)
    secrets = [f"# {hint}\n{name}=" for name, hint in wanted.secrets.items()]
    settings = [f'  {name} = "{value}"' for name, value in wanted.fixed.items()]
    settings += [f'  # {hint}\n  {name} = ""' for name, hint in wanted.settings.items()]
    generated = "\n".join(f"{name}={value}" for name, value in new_secrets().items())
    pages_from = EXAMPLE.with_name("example_handbook")
    company = EXAMPLE.read_text(encoding="utf-8").replace(f'"{pages_from.name}"', '"handbook"'.ljust(18))
    files = {
        "company.toml": f"#:schema ./{schema.FILE}\n{company}",
        schema.FILE: schema.text(),
        "secrets.env": _SECRETS.format(generated=generated, wanted="\n".join(secrets)),
        "terraform.tfvars": _FUNCTIONS.format(wanted="\n".join(settings)),
        "foundation.tfvars": _FOUNDATION,
        ".gitignore": "secrets.env\n",
    }
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "company.toml").exists():  # A company of its own gets no made-up pages.
        is_there = (folder / "handbook").exists()
        click.echo(f"{'Kept' if is_there else 'Wrote'} {folder / 'handbook'}")
        if not is_there:
            shutil.copytree(pages_from, folder / "handbook", copy_function=shutil.copyfile)
    for name, text in files.items():
        path = folder / name
        click.echo(f"{'Kept' if path.exists() else 'Wrote'} {path}")
        if not path.exists():
            path.touch(mode=0o600 if name == "secrets.env" else 0o644)
            path.write_text(text, encoding="utf-8")
    click.echo("Make company.toml and the handbook your own, and fill in secrets.env and terraform.tfvars.")
    company = shlex.quote(str(folder / "company.toml"))
    click.echo(f"To try yours: `export DAYONE_COMPANY={company}`, then `dayone preview` or `dayone dev`.")
    if not is_new and any(given.values()):
        click.echo("Both were kept. For these choices they need:\n" + "\n".join([*secrets, *settings]))
    pages = dict.fromkeys(filter(None, (ANSWERS[question][name].page for question, name in chosen.items())))
    click.echo(f"The steps at your providers are in {' and '.join(pages)}. `dayone doctor` tries them.")


def _answers(given: dict[str, str | None], *, asks: bool) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for key, question in QUESTIONS.items():
        answer, default = given[key], likely(key, chosen)
        if answer is None and asks:
            answer = click.prompt(
                question, default, type=click.Choice(list(ANSWERS[key]), case_sensitive=False)
            )
        chosen[key] = answer or default
    return chosen


@click.command("schema")
def print_schema() -> None:
    """Print the company file's JSON Schema, for editors."""
    from dayone.onboarding.company import schema

    click.echo(schema.text(), nl=False)


@click.command()
def doctor() -> None:
    """Try the database, migrations, mail, directory, sign-in and model that the environment names."""
    from dayone.doctor import examine

    findings = examine(app(os.environ))
    for finding in findings:
        verdict = "FAIL" if not finding.ok else "note" if finding.remedy else "ok"
        click.echo(f"{verdict:<4}  {finding.part:<11}{finding.detail}")
        if finding.remedy:
            click.echo(f"{'':<17}{finding.remedy}")
    if not all(finding.ok for finding in findings):
        raise click.exceptions.Exit(1)


@click.command()
@click.option(
    "--grant", metavar="ROLE", help="A Postgres role that may then read and write rows, but run no DDL."
)
def migrate(grant: str | None) -> None:
    """Create or update the database's tables."""
    before, after = app().database().migrate(grant=grant)
    click.echo(f"The database {'was already' if before == after else 'is now'} at schema {after}.")


COMMANDS = [init, print_schema, doctor, migrate]
