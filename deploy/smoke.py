"""Check a deployment from outside, changing no hire. It reads `terraform output -json urls`."""

import json
import time
from typing import TextIO

import click
import google.auth
import httpx
import tenacity
from google.auth.transport.requests import AuthorizedSession
from google.rpc.code_pb2 import Code  # type: ignore[import-untyped]

POLL_SECONDS = 10


def await_nudge(job_url: str, patience: float) -> None:
    """Watch the scheduler's job until a call that it began from now on has succeeded. This only reads.

    The job shows its last attempt's start and a result, which may be that of the attempt before.
    So a result counts once two attempts have begun.
    """
    credentials, _ = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])
    session = AuthorizedSession(credentials)  # type: ignore[no-untyped-call]
    end, attempts, trouble = time.monotonic() + patience, set(), "it has not run twice since the deploy"
    click.echo("Waiting for the scheduler to call the nudge, which takes about two minutes")
    while True:
        reply = session.get(job_url, timeout=30)
        if not reply.ok:
            trouble = f"reading the job gave {reply.status_code}: {reply.text[:2000]}"
        elif (job := reply.json()).get("state") == "PAUSED":  # As it is during a restore.
            click.echo("nudge: NOT CHECKED. Its job is paused, and no timer fires until you resume it")
            return
        else:
            attempts.add(job.get("lastAttemptTime"))
            if len(attempts) > 2:  # The first is from before.
                if not (code := job.get("status", {}).get("code")):
                    click.echo("nudge: the scheduler's call succeeded")
                    return
                trouble = f"its last call ended with {Code.Name(code) if code in Code.values() else code}"
        if time.monotonic() >= end:
            raise click.ClickException(
                f"No scheduled nudge succeeded: {trouble}. See the logs of dayone-nudge, job and function"
            )
        time.sleep(POLL_SECONDS)


@click.command()
@click.argument("urls", type=click.File())
@click.option("--token", envvar="DAYONE_API_TOKEN", required=True)
@click.option("--patience", default=300, help="Seconds to keep trying: new IAM grants take a while to apply.")
@click.option("--job", help="The address of the nudge's job in Cloud Scheduler's API.")
def main(urls: TextIO, token: str, patience: int, job: str | None) -> None:
    addresses: dict[str, str] = json.load(urls)

    @tenacity.retry(
        stop=tenacity.stop_after_delay(patience), wait=tenacity.wait_fixed(POLL_SECONDS), reraise=True
    )
    def expect(name: str, method: str, path: str, statuses: set[int], **headers: str) -> None:
        reply = httpx.request(method, addresses[name] + path, headers=headers, timeout=90)
        if reply.status_code not in statuses:
            raise click.ClickException(f"{name} answered {reply.status_code}: {reply.text[:2000]}")
        click.echo(f"{name}: {reply.status_code}, as it should")

    refusals = {
        "nudge": ("POST", "/", {401, 403}),
        "console": ("GET", "/api/hires", {401}),
        "portal": ("GET", "/x/", {404}),
    }
    for name in addresses:
        expect(name, *refusals.get(name, ("POST", "/", {401})))
    for name in ("console", "portal"):
        expect(name, "GET", "/assets/dayone.css", {200})
    # The console tries the database, mail, the directory and the model, with the functions' own rights.
    expect("console", "GET", "/api/doctor", {200}, authorization=f"Bearer {token}")
    if job:
        await_nudge(job, patience)
    click.echo("Dayone is deployed at:")
    for name, address in addresses.items():
        click.echo(f"  {name:<20}{address}")


if __name__ == "__main__":
    main()
