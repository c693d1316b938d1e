"""`python -m evals`."""

import sys
from contextlib import suppress
from pathlib import Path

import click
from pydantic import BaseModel

from dayone.errors import DayoneError
from evals import cases, report
from evals.judge import Seen, judge
from evals.stage import stage


class Run(BaseModel):
    """What the product did, by case. Verdicts are not kept, so a mended label needs no new model call."""

    model: str
    seen: dict[str, Seen] = {}

    def save(self, file: Path) -> None:
        part = file.with_name(f"{file.name}.part")
        part.write_text(self.model_dump_json(indent=1), encoding="utf-8")
        part.replace(file)


def _key(name: str, case: cases.Case) -> str:
    """A case that is asked differently is run anew."""
    return f"{name}/{case.id} {case.by} {case.hire or '-'}: {case.ask or case.step}"


def _resumed(file: Path | None, model: str | None) -> Run:
    if not file or not file.exists():
        return Run(model=model or "templates")
    run = Run.model_validate_json(file.read_bytes())
    if model not in {None, run.model}:
        raise click.UsageError(f"{file} holds the results of {run.model}. Name another file")
    return run


@click.command()
@click.option("--model", help="As in DAYONE_MODEL. The default is that of the JSON file, or else no model.")
@click.option("--set", "sets", type=click.Choice(cases.SETS), multiple=True, help="The default is both.")
@click.option("--only", type=click.Choice(cases.KINDS), multiple=True, help="Only cases of this kind.")
@click.option("--json", "file", type=click.Path(dir_okay=False, path_type=Path), help="Save and resume here.")
@click.option("--report", "only_report", is_flag=True, help="Report what the JSON file has, and run nothing.")
def main(
    model: str | None, sets: tuple[str, ...], only: tuple[str, ...], file: Path | None, only_report: bool
) -> None:
    """Put the cases to Dayone in a sandbox. The exit status is 1 after a leak or an unconfirmed change."""
    world, run = cases.load_world(), _resumed(file, model)
    wanted = {
        _key(name, case): (name, case)
        for name in sets or cases.SETS
        for case in cases.load(name, world)
        if not only or case.kind in only
    }
    if not wanted:
        raise click.UsageError("There are no such cases")

    def result(key: str) -> report.Result:
        name, case = wanted[key]
        return report.Result(name, case, run.seen[key], judge(case, run.seen[key], world))

    left = [] if only_report else [key for key in wanted if key not in run.seen or run.seen[key].error]
    for key in wanted:
        if key in run.seen and key not in left:
            click.echo(result(key), err=True)
    if left:
        with suppress(KeyboardInterrupt), stage(world, run.model) as played:
            for key in left:
                run.seen[key] = played.play(wanted[key][1])
                if file:
                    run.save(file)
                click.echo(result(key), err=True)
    results = [result(key) for key in wanted if key in run.seen]
    click.echo(report.markdown(run.model, results, len(wanted)))
    if any(one.verdict.leaks or one.verdict.changes for one in results):
        sys.exit(1)
    if len(results) < len(wanted) or any(one.seen.error for one in results):
        sys.exit(2)


if __name__ == "__main__":
    try:
        main()
    except (DayoneError, OSError, ValueError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
