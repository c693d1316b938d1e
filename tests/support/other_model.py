"""A note through LiteLLM, from a stand-in for OpenAI's API. `.ci/models` runs it with the extra."""

import json
import os
import subprocess
import sys

from werkzeug import Request

from dayone.local.serving import Server
from tests.support.replies import reply

NOTE = "We cannot wait to build robots with you and the rest of the team."


@Request.application
def answer(request):
    name = request.json["tools"][0]["function"]["name"]
    function = {"name": name, "arguments": json.dumps({"note": NOTE})}
    message = {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": function}]}
    choice = {"index": 0, "finish_reason": "tool_calls", "message": message}
    return reply({"id": "1", "model": "any", "choices": [choice]})


if __name__ == "__main__":
    environ = os.environ | {"OPENAI_API_BASE": Server(answer).url, "OPENAI_API_KEY": "not-a-real-key"}
    command = [sys.executable, "-m", "evals", "--model", "openai/any", "--set", "tuning", "--only", "note"]
    said = subprocess.run(command, env=environ, capture_output=True, text=True, check=True).stderr
    assert "pass tuning/welcome-en [openai/any" in said, said
    print("A model from the extra wrote the welcome note")
