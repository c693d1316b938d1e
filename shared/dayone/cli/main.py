"""The command group, and the one place where errors become messages."""

from typing import Any

import click

from dayone.cli import cohorts, hires, preview, running, setup, tasks


class _Explaining(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from dayone.errors import DayoneError

            if isinstance(error, DayoneError):
                raise click.ClickException(str(error)) from None
            raise


@click.group(
    cls=_Explaining,
    commands=[one for part in (running, setup, preview, hires, tasks, cohorts) for one in part.COMMANDS],
)
@click.version_option(package_name="dayone")
def main() -> None:
    """Onboard new hires, from the welcome packet to day one. Start with `dayone demo`."""
