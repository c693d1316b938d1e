"""ADK's OpenTelemetry spans, sent to Cloud Trace."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import google.auth
from google.auth.transport.requests import AuthorizedSession
from opentelemetry import propagate, trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

ENDPOINT = "https://telemetry.googleapis.com/v1/traces"


class CloudTrace:
    def __init__(self) -> None:
        credentials, project = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])
        session = AuthorizedSession(credentials)  # type: ignore[no-untyped-call]
        resource = Resource.create({"service.name": "dayone", "gcp.project_id": project or ""})
        self._provider = TracerProvider(ALWAYS_ON, resource)
        self._provider.add_span_processor(
            BatchSpanProcessor(OTLPSpanExporter(ENDPOINT, session=session, timeout=2))
        )
        trace.set_tracer_provider(self._provider)

    @contextmanager
    def request(self, name: str, headers: Mapping[str, str]) -> Iterator[None]:
        """Spans join the request's trace, and are sent before the reply: afterwards there is no CPU."""
        tracer = self._provider.get_tracer("dayone")
        try:
            parent = propagate.extract({name.lower(): value for name, value in headers.items()})
            with tracer.start_as_current_span(
                name, parent, record_exception=False, set_status_on_exception=False
            ):
                yield
        finally:
            self._provider.force_flush()
