"""Hires in four countries over 90 days that cross two daylight-saving changes, with mishaps at random.

Run `uv run python -m tests.simulation`. It judges by the mails and accounts that really exist, with a
calendar of its own, and exits non-zero if a promise was broken.
"""

import json
import logging
import os
import sys
import tempfile
from pathlib import Path

import click

from tests.simulation.journeys import Simulation
from tests.support import thrift
from tests.support.gemini import Gemini
from tests.support.postgres import Postgres
from tests.support.rig import Rig


@click.command()
@click.option("--hires", default=500, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(hires, seed):
    logging.disable()
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres(fsync=False) as postgres,
        Rig(Path(folder), postgres.new_database()) as rig,
    ):
        thrift.begin(Path(folder))
        gemini = Gemini()
        os.environ.update(gemini.environ, GOOGLE_GENAI_USE_VERTEXAI="false")
        rig.configure(DAYONE_MODEL=gemini.environ["DAYONE_MODEL"])
        result = Simulation(rig, gemini, hires, seed).run()
        gemini.stop()
    click.echo(json.dumps(result, indent=2))
    sys.exit(any(result["broken"].values()))


if __name__ == "__main__":
    main()
