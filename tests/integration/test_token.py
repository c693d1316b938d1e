"""The webhook token, and what the senders that need it really send."""

import json

import pytest
from flask import Request

from dayone.durable import Message, Runtime, State, Workflow
from dayone.durable.functions import loose, webhook
from dayone.errors import Invalid
from dayone.onboarding.messages import HireChanged, TaskDone
from dayone.web.handlers import WEBHOOKS
from tests.support.marks import on_sqlite
from tests.support.rig import HIRE

TOKEN, OLD = "t" * 32, "o" * 32


def bearing(token=TOKEN):
    return {"Authorization": f"Bearer {token}"}


def post(rig, name, token=TOKEN, /, **form):
    return rig.client.post(f"/webhooks/{name}", data=form, headers=bearing(token))


def read(kind, **body):
    request = Request.from_values(method="POST", **body)
    return kind.parse(loose.as_json(request, request.get_data(), kind)).payload()


@on_sqlite
def test_the_token_opens_dayones_own_webhooks_and_nothing_else(rig):
    assert "DAYONE_WEBHOOK_TOKEN is not set" in post(rig, "hire_created", **HIRE).json["detail"]
    rig.configure(DAYONE_WEBHOOK_TOKEN=f"{OLD} {TOKEN}")
    for token in (OLD, TOKEN):
        opened = {name for name in WEBHOOKS if post(rig, name, token).status_code != 401}
        assert opened == {
            "hire_created",
            "hire_changed",
            "document_signed",
            "hardware_delivered",
            "task_done",
        }
    for token in ("", TOKEN[1:], f"{OLD} {TOKEN}", rig.environ["DAYONE_API_TOKEN"]):
        assert post(rig, "hire_created", token, **HIRE).status_code == 401
    assert rig.client.post("/nudge", headers=bearing()).status_code == 401
    assert rig.client.get("/api/hires", headers=bearing()).status_code == 401
    assert rig.rows()["signals"] == []


@on_sqlite
def test_a_short_token_or_the_api_token_is_refused_as_the_setting(rig):
    for token in ("short", rig.environ["DAYONE_API_TOKEN"]):
        rig.configure(DAYONE_WEBHOOK_TOKEN=token)
        reply = post(rig, "hire_created", token, **HIRE)
        assert (reply.status_code, "DAYONE_WEBHOOK_TOKEN must" in reply.json["detail"]) == (503, True)
    assert rig.get("/api/hires").status_code == 503


def test_a_repeat_is_harmless_and_a_change_back_counts_under_any_of_the_hires_ids(rig):
    rig.configure(DAYONE_WEBHOOK_TOKEN=TOKEN)
    made = [post(rig, "hire_created", **HIRE | {"hire_id": one}) for one in ("ada", "ada", "alias")]
    assert [reply.json["outcome"] for reply in made] == ["applied", "duplicate", "duplicate"]
    for hire_id in ("ada", "alias"):
        changes = [post(rig, "hire_changed", hire_id=hire_id, department=hire_id + one) for one in "AABA"]
        assert [one.json["outcome"] for one in changes] == ["applied", "duplicate", "applied", "applied"]


class Add(Message):
    amount: int


class Sum(State):
    amount: int


class Adding(Workflow[Sum]):
    name, state, messages, takes_repeats = "adding", Sum, (Add,), True

    def apply(self, state, message):
        state.amount += message.amount

    def jobs(self, state):
        return []


@on_sqlite
def test_any_workflow_takes_the_token_and_is_spared_repeats(rig):
    rig.configure(DAYONE_WEBHOOK_TOKEN=TOKEN)
    runtime = Runtime(Adding(), rig.app.settings, database=rig.app.database())
    for amount, more in [(1, {}), (1, {}), (10, {}), (1, {}), (1, {"webhook-id": "another"})]:
        form = {"case_id": "a", "amount": amount}
        webhook(runtime, Add)(Request.from_values(method="POST", data=form, headers=bearing() | more))
    assert runtime.cases.state("a").amount == 13


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"start_date": "", "department": " ", "cancelled": "False"}, {"cancelled": False}),
        ({"cancelled": "true", "start_date": "soon"}, {"cancelled": True}),
        ({"cancelled": "true", "start_date": "2031-04-06T22:00:00Z"}, {"cancelled": True}),
        ({"department": 42}, {"department": "42"}),
        ({"start_date": "2031-04-07T00:00:00.0000000Z"}, {"start_date": "2031-04-07"}),
        ({"start_date": "2031-04-07T00:00:00+02:00"}, {"start_date": "2031-04-07"}),
        ({"start_date": "2031-04-07 17:00:00"}, {"start_date": "2031-04-07"}),
    ],
)
def test_text_is_read_as_it_was_meant_in_any_encoding(given, meant):
    given = {"hire_id": 7, **given}
    for body in (
        {"json": given},
        {"data": given},
        {"data": given, "content_type": "multipart/form-data"},
        {"data": json.dumps(given), "content_type": "application/x-www-form-urlencoded"},
    ):
        assert read(HireChanged, **body) == meant


def test_null_clears_and_a_form_can_hold_answers():
    assert read(HireChanged, json={"hire_id": "a", "role": None, "cancelled": None}) == {"role": None}
    form = {"hire_id": "a", "task": "t", "answers__a_b": "1", "answers[c]": "2", "answers.d": "3"}
    assert read(TaskDone, data=form)["answers"] == {"a_b": "1", "c": "2", "d": "3"}


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ({"data": {"hire_id": "a", "start_date": "2031-04-06T22:00:00.000Z"}}, "YYYY-MM-DD"),
        ({"data": {"hire_id": "a", "start_date": "04/07/2031"}}, "YYYY-MM-DD"),
        ({"data": {"hire_id": "a", "Start Date": "2031-04-07"}}, "Start Date: is not a known field"),
        ({"data": {"hire_id": ["a", "b"]}}, "hire_id: is given twice"),
        ({"json": [{"hire_id": "a"}]}, "array"),
        ({"data": "<hire_id>a</hire_id>", "content_type": "text/xml"}, "payload type"),
        ({"data": '{"name": "Ada "Countess" L"}'}, "not valid JSON"),
    ],
)
def test_what_cannot_be_read_says_what_to_change(body, advice):
    with pytest.raises(Invalid, match=advice):
        read(HireChanged, **body)
