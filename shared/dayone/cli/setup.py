"""Commands that set Dayone up, and check the set-up."""

import os
from pathlib import Path

import click

from dayone.cli.context import app

_SECRETS = """\
# Keep this file out of version control. An empty value is not set. Add vendors' secrets here too.
{generated}
# smtp://USER:PASSWORD@HOST:587, with special characters percent-encoded.
DAYONE_SMTP_URL=
DAYONE_SCIM_TOKEN=
DAYONE_OIDC_CLIENT_SECRET=
"""
_FUNCTIONS = """\
# terraform/variables.tf lists the other variables.
alert_email = ""

settings = {
  # DAYONE_SCIM_URL = "https://directory.example.com/scim/v2"
  # DAYONE_OIDC_CLIENT_ID = "for staff sign-in"
}
"""
_FOUNDATION = """\
# database = { tier = "db-custom-2-7680", max_connections = 200, high_availability = true }
"""


@click.command()
@click.argument("folder", default="deployment", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Write a company file, its schema, fresh secrets and Terraform's variables. Existing files are kept."""
    from dayone.onboarding.company import EXAMPLE, schema
    from dayone.settings import new_secrets

    generated = "\n".join(f"{name}={value}" for name, value in new_secrets().items())
    files = {
        "company.toml": f"#:schema ./{schema.FILE}\n" + EXAMPLE.read_text(encoding="utf-8"),
        schema.FILE: schema.text(),
        "secrets.env": _SECRETS.format(generated=generated),
        "terraform.tfvars": _FUNCTIONS,
        "foundation.tfvars": _FOUNDATION,
        ".gitignore": "secrets.env\n",
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        click.echo(f"{'Kept' if path.exists() else 'Wrote'} {path}")
        if not path.exists():
            path.touch(mode=0o600 if name == "secrets.env" else 0o644)
            path.write_text(text, encoding="utf-8")
    click.echo("Make company.toml your own, and fill in secrets.env and terraform.tfvars.")


@click.command("schema")
def print_schema() -> None:
    """Print the company file's JSON Schema, for editors."""
    from dayone.onboarding.company import schema

    click.echo(schema.text(), nl=False)


@click.command()
def doctor() -> None:
    """Try the database, migrations, mail, directory and model that the environment names."""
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
