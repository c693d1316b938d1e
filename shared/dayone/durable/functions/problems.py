"""What each error means in HTTP, and errors as `application/problem+json` (RFC 9457)."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus

from flask import Response
from werkzeug.exceptions import HTTPException

from dayone.durable.engine.retry import EffectFailed
from dayone.errors import Invalid, Misconfigured, NotAuthentic, NotFound, TooFast, Unavailable
from dayone.logs import log


def json_response(body: object, status: int = 200, mimetype: str = "application/json") -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(json.dumps(body, default=str) + "\n", status, headers, mimetype=mimetype)


@dataclass(frozen=True)
class Problem:
    status: int
    detail: str
    headers: dict[str, str] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return HTTPStatus(self.status).phrase

    def as_json(self) -> Response:
        body: dict[str, object] = {"title": self.title, "status": self.status, "detail": self.detail}
        if self.causes:
            body["errors"] = [{"field": name, "cause": cause} for name, cause in self.causes.items()]
        response = json_response(body, self.status, "application/problem+json")
        response.headers.update(self.headers)
        return response


def explain(error: Exception) -> Problem:
    match error:
        case Invalid():
            return Problem(400, str(error), causes=error.problems)
        case NotAuthentic():
            return Problem(401, str(error))
        case EffectFailed():
            log("vendor_unavailable", level=logging.ERROR)
            return Problem(503, "The event could not be confirmed with its sender", {"Retry-After": "60"})
        case NotFound():
            return Problem(404, str(error))
        case TooFast():
            return Problem(429, str(error), {"Retry-After": "60"})
        case HTTPException():
            headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
            return Problem(error.code or 400, error.description or "", headers)
        case Misconfigured():
            log("misconfigured", level=logging.ERROR, cause=str(error))
            return Problem(503, str(error), {"Retry-After": "60"})
        case Unavailable():
            # A driver's message can name hosts and users, so only the log gets it.
            log("unavailable", level=logging.ERROR, cause=str(error))
            return Problem(503, "The database is unavailable. Nothing was stored", {"Retry-After": "5"})
    log("crashed", level=logging.ERROR, error=error)
    return Problem(500, "Dayone met an unexpected error. The error log has its place")


def answer(respond: Callable[[], Response]) -> Response:
    try:
        return respond()
    except Exception as error:  # noqa: BLE001 - the framework would log its text, which may be personal
        return explain(error).as_json()
