"""A real SCIM server (scim2-server) that keeps its accounts in a file."""

import json
import threading
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from scim2_server.memory import InMemoryStorage
from scim2_server.testserver.application import BearerTokenApplication
from scim2_server.utils import load_default_provider

_provider = cache(load_default_provider)


class LocalDirectory:
    """A WSGI application. Without a `file`, its accounts end with the process."""

    def __init__(self, token: str, file: Path | None = None) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._storage = InMemoryStorage()
        self._application = BearerTokenApplication(self._storage, _provider(), bearer_tokens=[token])
        if file and file.exists():
            self.load(json.loads(file.read_bytes()))

    def load(self, resources: list[dict[str, Any]]) -> None:
        models: dict[Any, Any] = {
            kind.name: _provider().model_for(kind) for kind in _provider().resource_types
        }
        self._storage.resources = [
            models[one["meta"]["resourceType"]].model_validate(one) for one in resources
        ]

    def resources(self, kind: str | None = None) -> list[dict[str, Any]]:
        found = [resource.model_dump(mode="json") for resource in self._storage.resources]
        return [resource for resource in found if kind in {None, resource["meta"]["resourceType"]}]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with self._lock:
            body = self._application(environ, start_response)
            if self._file and environ["REQUEST_METHOD"] != "GET":
                draft = self._file.with_suffix(".part")
                draft.write_text(json.dumps(self.resources(), indent=2), encoding="utf-8")
                draft.replace(self._file)
            return body
