"""The smoke test's watch over the nudge, against a stand-in for Cloud Scheduler's API."""

import json
import runpy
from itertools import count
from types import SimpleNamespace

import click
import pytest
from werkzeug import Request, Response

from dayone.local.serving import Server
from tests.support.cloud_sql import Login
from tests.support.rig import ROOT

NEVER = {"state": "ENABLED", "status": {"code": -1}}


def ran(minute, **status):
    return {"state": "ENABLED", "lastAttemptTime": f"2027-01-04T09:0{minute}:00Z", "status": status}


@pytest.fixture
def watch(monkeypatch, capsys):
    """Each read of the job gets the next reply, and the last one for ever."""
    monkeypatch.setattr("google.auth.default", lambda scopes: (Login(), "acme"))
    await_nudge = runpy.run_path(str(ROOT / "deploy" / "smoke.py"))["await_nudge"]
    await_nudge.__globals__["time"] = SimpleNamespace(monotonic=count().__next__, sleep=lambda _: None)
    replies = []

    @Request.application
    def scheduler(request):
        assert (request.method, request.headers["authorization"]) == ("GET", "Bearer iam-token")
        reply = replies.pop(0) if replies[1:] else replies[0]
        return Response(status=reply) if isinstance(reply, int) else Response(json.dumps(reply))

    def run(*given):
        replies.extend(given)
        await_nudge(server.url, 8)
        return capsys.readouterr().out

    server = Server(scheduler)
    yield run
    server.stop()


def test_a_call_that_succeeds_once_the_grant_applies_passes(watch):
    assert "succeeded" in watch(NEVER, ran(1, code=7), 503, ran(2, code=7), ran(3))


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([NEVER], "not run"),
        ([ran(0)], "not run"),
        ([ran(0), ran(1), ran(1, code=16), ran(2, code=16)], "UNAUTHENTICATED"),
        ([403], "gave 403"),
    ],
)
def test_no_success_or_one_from_before_the_deploy_fails(watch, replies, cause):
    with pytest.raises(click.ClickException, match=cause):
        watch(*replies)


def test_a_job_that_is_paused_for_a_restore_is_pointed_out(watch):
    assert "NOT CHECKED" in watch(ran(0) | {"state": "PAUSED"})
