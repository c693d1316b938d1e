"""The `task_done` function in a process of its own, called by `dayone send`."""

from datetime import UTC, datetime

from tests.support.rig import soon

TASK = """
[[tasks]]
key = "badge"
title = "Print a badge"
owner = "it"
fields = [{ key = "number", label = "Number" }, { key = "photo", label = "Photo", type = "yes_no" }]

[roles.staff]"""


def test_answers_typed_at_the_command_line_reach_the_task(rig, cli, monkeypatch):
    monkeypatch.setenv("DAYONE_WEBHOOK_SECRET", rig.secret)
    rig.edit_company("[roles.staff]", TASK)
    rig.clock.now = datetime.now(UTC)
    rig.send("hire_created", **soon())
    with rig.process("task_done") as function:
        send = ["send", "task_done", "ada", "task=badge", f"--url={function.url}"]
        assert "answers.photo" in cli(*send, "answers.number=7", fails=True)
        cli(*send, "answers.number=a=7", "answers.photo=yes")
    assert rig.app.views().case("ada").answers == {"badge": {"number": "a=7", "photo": True}}
