"""The OpenAPI description, from the models that the functions use.

Run `uv run python -m dayone.web.openapi > docs/openapi.json` after changing one of them.
"""

import inspect
import json
import sys
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from dayone.durable import Json
from dayone.onboarding.agents.question import Answer
from dayone.onboarding.case import Case
from dayone.onboarding.chat import Said
from dayone.onboarding.commands import Reply
from dayone.onboarding.messages import PUBLIC
from dayone.onboarding.views import MAX_PAGE_SIZE, PAGE_SIZE, SHOWN
from dayone.web.handlers import VENDORS

_TEXT, _OBJECTS = {"type": "string"}, {"type": "array", "items": {"type": "object"}}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties}


def _json(schema: Json, kind: str = "application/json") -> Json:
    return {"content": {kind: {"schema": schema}}}


def _operation(summary: str, security: str, reply: Json, body: Json | None = None, **more: object) -> Json:
    problem = _object(title=_TEXT, status={"type": "integer"}, detail=_TEXT, errors=_OBJECTS)
    return {
        "summary": summary,
        "security": [{scheme: []} for scheme in security.split()],
        **({"requestBody": {"required": True, **_json(body)}} if body else {}),
        "responses": {
            "200": {"description": "Success", **reply},
            "default": {"description": "Names the cause", **_json(problem, "application/problem+json")},
        },
        **more,
    }


def describe() -> Json:
    taken: list[Any] = [*PUBLIC, Said]
    given: list[Any] = [Reply, Answer, Case]
    found, shared = TypeAdapter.json_schemas(
        [
            *((model, "validation", TypeAdapter(model)) for model in taken),
            *((model, "serialization", TypeAdapter(model)) for model in given),
        ],
        ref_template="#/components/schemas/{model}",
    )
    schema, named = {model: one for (model, _), one in found.items()}, shared["$defs"]
    del named["Answer"]["properties"]["kept"]
    outline = {key: named["Case"]["properties"][key] for key in (*SHOWN, "new_hire_details")}
    one_hire = [{"name": "hire_id", "in": "path", "required": True, "schema": _TEXT}]
    limit = {"type": "integer", "minimum": 1, "maximum": MAX_PAGE_SIZE, "default": PAGE_SIZE}
    query = [
        {"name": name, "in": "query", "schema": kind}
        for name, kind in {"status": outline["status"], "limit": limit, "after": _TEXT}.items()
    ]
    page = _object(hires={"type": "array", "items": _object(**outline)}, next={"type": ["string", "null"]})

    paths = {
        f"/webhooks/{kind.kind}": {
            "post": _operation(
                inspect.getdoc(kind) or "", "signature webhook_token", _json(schema[Reply]), schema[kind]
            )
        }
        for kind in PUBLIC
    }
    for name in sorted([*VENDORS, "bamboohr"]):
        paths[f"/webhooks/{name}"] = {
            "post": _operation("The vendor's own event, signed its own way.", "", _json(_TEXT, "text/plain"))
        }
    paths |= {
        "/nudge": {
            "post": _operation(
                "Do what is due.",
                "token",
                _json({"type": "object", "additionalProperties": {"type": "integer"}}),
            )
        },
        "/api/hires": {"get": _operation("Hires by start date.", "token", _json(page), parameters=query)},
        "/api/hires/{hire_id}": {
            "get": _operation(
                "One hire.",
                "token",
                _json(_object(**outline, tasks=_OBJECTS, timeline=_OBJECTS)),
                parameters=one_hire,
            )
        },
        "/api/hires/{hire_id}/chat": {
            "post": _operation(
                "Ask the coordinator.", "token", _json(schema[Answer]), schema[Said], parameters=one_hire
            )
        },
        "/api/doctor": {
            "get": _operation("Try what Dayone depends on.", "token", _json(_object(findings=_OBJECTS)))
        },
    }
    used = {name: named[name] for name in named if f'/{name}"' in json.dumps(paths)}
    used |= {name: named[name] for name in named if f'/{name}"' in json.dumps(used)}
    signature = {
        "type": "apiKey",
        "in": "header",
        "name": "webhook-signature",
        "description": "Standard Webhooks",
    }
    bearer = {"type": "http", "scheme": "bearer"}
    about = (
        "The paths are those of `dayone dev`. Deployed, each webhook and the nudge is its function's root."
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Dayone", "version": version("dayone"), "description": about},
        "servers": [{"url": "http://127.0.0.1:8080"}],
        "paths": paths,
        "components": {
            "schemas": used,
            "securitySchemes": {
                "signature": signature,
                "token": bearer | {"description": "DAYONE_API_TOKEN"},
                "webhook_token": bearer | {"description": "DAYONE_WEBHOOK_TOKEN"},
            },
        },
    }


if __name__ == "__main__":
    sys.stdout.write(json.dumps(describe(), indent=1) + "\n")
