"""The console's JSON, for scripts."""

from dataclasses import asdict

from flask import Blueprint, Response, request

from dayone import doctor
from dayone.durable.functions import json_response
from dayone.onboarding.chat import Said
from dayone.onboarding.views import PAGE_SIZE
from dayone.web.console.sign_in import visible_case
from dayone.web.pages import dayone

routes = Blueprint("api", __name__, url_prefix="/api")


@routes.get("/hires")
def hires() -> Response:
    query = request.args
    limit = query.get("limit", 0, type=int) if "limit" in query else PAGE_SIZE
    return json_response(
        dayone().views().page(limit=limit, after=query.get("after"), status=query.get("status"))
    )


@routes.get("/hires/<hire_id>")
def hire(hire_id: str) -> Response:
    return json_response(dayone().views().show(hire_id))


@routes.post("/hires/<hire_id>/chat")
def chat(hire_id: str) -> Response:
    said = Said.parse(request.get_data())
    answer = dayone().commands().chat().about(visible_case(hire_id), said, by_staff=True)
    return json_response({"reply": answer.reply, "model": answer.model, "proposal": answer.proposal})


@routes.get("/doctor")
def examine() -> Response:
    findings = doctor.examine(dayone())
    status = 200 if all(finding.ok for finding in findings) else 503
    return json_response({"findings": [asdict(finding) for finding in findings]}, status)
