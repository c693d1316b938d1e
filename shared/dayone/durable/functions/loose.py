"""What Zapier, Make and Power Automate send: forms, text for every type, and a blank for what they lack."""

import json
import re
from datetime import date, datetime, timedelta
from typing import Any, get_args, get_origin

from flask import Request

from dayone.durable.messages import BaseMessage
from dayone.errors import Invalid

_FORMS = {"application/x-www-form-urlencoded", "multipart/form-data"}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NESTED = re.compile(r"(\w+?)(?:__|\.|\[)(\w+)\]?")  # answers__seen, answers.seen or answers[seen]
_EARLIEST_MIDNIGHT = 10  # From this hour in UTC, it is the next day somewhere.


def as_json(request: Request, body: bytes, kind: type[BaseMessage]) -> bytes:
    """The body as a program would have written it. What cannot be understood is left for `kind` to name."""
    types = {name: _types(field.annotation) for name, field in kind.model_fields.items()}
    fields: dict[str, Any] = {}
    for name, value in _given(request, body).items():
        if isinstance(value, str) and not value.strip():
            continue
        if (nested := _NESTED.fullmatch(name)) and dict in types.get(nested[1], ()):
            parts = fields.get(nested[1])
            fields[nested[1]] = (parts if isinstance(parts, dict) else {}) | {nested[2]: value}
        elif name not in types:
            fields[name] = value
        elif value is not None or type(None) in types[name]:
            fields[name] = _typed(value, types[name])
    return json.dumps(fields).encode()


def _given(request: Request, body: bytes) -> dict[str, Any]:
    """JSON is known by its look, since these tools send it under any content type."""
    if not body.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"{", b"[")):
        if request.mimetype not in _FORMS:
            raise Invalid({"body": "must be JSON or a form: choose one as the payload type"})
        if twice := [name[:64] for name, values in request.form.lists() if len(set(values)) > 1]:
            raise Invalid({twice[0]: "is given twice"})
        return request.form.to_dict()
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        cause = "is not valid JSON. A quote or line break in a value may have broken it: send a form instead"
        raise Invalid({"body": cause}) from None
    if not isinstance(given, dict):
        raise Invalid({"body": "must be one object: do not wrap the request in an array"})
    return given


def _types(annotation: Any) -> list[Any]:
    origin = get_origin(annotation)
    if origin in {None, dict, list}:
        return [origin or annotation]
    return [one for part in get_args(annotation) for one in _types(part)]


def _typed(value: Any, types: list[Any]) -> Any:
    if not isinstance(value, str | int):
        return value
    if bool in types and str not in types:
        return _TRUTHS.get(str(value).strip().lower(), value)
    if date in types:
        return _day(str(value).strip())
    return str(value) if str in types and int not in types and not isinstance(value, bool) else value


def _day(text: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return text
    may_be_the_next = moment.utcoffset() == timedelta(0) and moment.hour >= _EARLIEST_MIDNIGHT
    return text if may_be_the_next else moment.date().isoformat()
