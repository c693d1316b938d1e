"""Google's real clients against loopback stand-ins: Cloud SQL, the scheduler's token, logs and traces."""

import json
import time

import httpx
import pytest
import sqlalchemy as sa
import trustme
from google.auth import crypt, jwt
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from werkzeug import Request, Response

from dayone.errors import Unavailable
from dayone.local.sender import signed_headers
from dayone.local.serving import Server
from tests.support.cloud_sql import in_front
from tests.support.marks import on_postgres
from tests.support.rig import HIRE, ROOT, local, soon

RUNTIME = "dayone-runtime@acme.iam"
SCHEDULER, AUDIENCE = "dayone-scheduler@acme.iam.gserviceaccount.com", "https://nudge.test"
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


@on_postgres
def test_the_journey_runs_through_the_connector_under_a_role_without_ddl(rig, cli, postgres, monkeypatch):
    postgres.sql(f'CREATE ROLE "{RUNTIME}" LOGIN')
    cli("migrate", f"--grant={RUNTIME}")
    with in_front(rig, monkeypatch, RUNTIME) as (cloud_sql, made):
        rig.app.commands()
        assert made == []
        assert rig.journey()["current_step"] == "COMPLETED"
        rig.run_until(local("04-07 07:00"))
        assert rig.accounts()[0]["active"]
        assert "erased" in cli("erase", "ada", "--yes")
        for statement in (
            "CREATE TABLE x (y int)",
            "DROP TABLE events",
            "ALTER TABLE cases ADD y int",
            "DELETE FROM dayone_version",
        ):
            with (
                pytest.raises(Unavailable, match=r"permission denied|must be owner"),
                rig.app.database().transaction() as db,
            ):
                db.execute(sa.text(statement))
        assert [request["access_token"] for request in cloud_sql.certificate_requests] == ["iam-token"]


def test_the_nudge_takes_only_the_schedulers_token_for_its_own_audience(rig, monkeypatch):
    google, forger = (trustme.CA(key_type=trustme.KeyType.RSA) for _ in range(2))
    certificates = Server(Response(json.dumps({"k": google.cert_pem.bytes().decode()})))
    monkeypatch.setattr("dayone.durable.functions.auth.GOOGLE_CERTIFICATES", certificates.url)
    rig.configure(DAYONE_NUDGE_CALLER=SCHEDULER, DAYONE_NUDGE_AUDIENCE=AUDIENCE)
    now = int(time.time())

    def status(signer=google, **other):
        claims = {
            "iss": "https://accounts.google.com",
            "aud": AUDIENCE,
            "email": SCHEDULER,
            "email_verified": True,
        }
        key = crypt.RSASigner.from_string(signer.private_key_pem.bytes(), "k")
        token = jwt.encode(key, claims | {"iat": now, "exp": now + 300} | other).decode()
        return rig.client.post("/nudge", headers={"Authorization": f"Bearer {token}"}).status_code

    assert (status(), rig.nudge()["failed"]) == (200, 0)
    wrong = [
        {"aud": "https://other.test"},
        {"email": "eve@acme.test"},
        {"email_verified": False},
        {"iss": "eve"},
        {"exp": 1},
    ]
    assert {status(forger), *(status(**claim) for claim in wrong), rig.client.post("/nudge").status_code} == {
        401
    }
    certificates.stop()
    assert status() == 503


def test_logs_and_spans_carry_the_requests_trace_and_nothing_personal(rig, gemini, tmp_path):
    exports = []
    collector = Server(Request.application(lambda request: exports.append(request.get_data()) or Response()))
    source = tmp_path / "main.py"
    source.write_text(
        "import google.auth, google.auth.credentials, dayone.integrations.cloud_trace as cloud_trace\n"
        "google.auth.default = lambda scopes: (google.auth.credentials.AnonymousCredentials(), 'acme')\n"
        f"cloud_trace.ENDPOINT = {collector.url!r}\n" + (ROOT / "functions/hire_created/main.py").read_text()
    )
    body = json.dumps(HIRE | soon()).encode()
    headers = signed_headers(rig.secret, body) | {"traceparent": f"00-{TRACE}-00f067aa0ba902b7-00"}
    with rig.process("hire_created", source, DAYONE_TRACE="true", GOOGLE_CLOUD_PROJECT="acme") as function:
        assert (
            httpx.post(function.url, content=body, headers=headers, timeout=60).json()["outcome"] == "applied"
        )
    collector.stop()

    resources = [
        one for export in exports for one in ExportTraceServiceRequest.FromString(export).resource_spans
    ]
    spans = [span for resource in resources for scope in resource.scope_spans for span in scope.spans]
    assert {span.trace_id.hex() for span in spans} == {TRACE}
    assert {"hire_created", "execute_tool send_welcome_packet"} <= {span.name for span in spans}
    for private in (b"Lovelace", b"ada@example.com", b"build robots"):
        assert private not in b"".join(exports)
    last = json.loads((rig.folder / "functions.log").read_text().splitlines()[-1])
    assert (last["hire_id"], last["step"]) == ("ada", "WELCOME_SENT")
    assert last["logging.googleapis.com/trace"] == f"projects/acme/traces/{TRACE}"
