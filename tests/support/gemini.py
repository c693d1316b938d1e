"""A loopback stand-in for Gemini's `generateContent`, which the real client talks to."""

import json
import threading
import time

from werkzeug import Request

from dayone.local.serving import Server
from tests.support import replies

MODEL = "gemini-3.5-flash"
NOTE = "We cannot wait to build robots with you."
NOTE_NB = "Vi gleder oss til å bygge roboter sammen med deg."
REASON = "The team works in it daily."


def candidate(*parts, finish="STOP"):
    content = {"content": {"role": "model", "parts": list(parts)}} if parts else {}
    usage = {"promptTokenCount": 180, "candidatesTokenCount": 30, "totalTokenCount": 210}
    return {"candidates": [{**content, "finishReason": finish}], "usageMetadata": usage}


def call(name, /, **args):
    return {"functionCall": {"name": name, "args": args}, "thoughtSignature": "c2lnbmF0dXJl"}


def offered(request):
    return [function["name"] for tool in request["tools"] for function in tool["functionDeclarations"]]


def instruction(request):
    return request["systemInstruction"]["parts"][0]["text"]


def good_call(request):
    tool, facts = offered(request)[0], json.loads(instruction(request).splitlines()[-1])
    if tool == "provision_software_accounts":
        groups = facts["optional_groups"][:1]
        return call(tool, optional_groups=groups, reasons=[REASON] * len(groups), laptop=facts["laptops"][-1])
    return call(tool, note=NOTE_NB if facts.get("language") == "nb" else NOTE)


def behave(request):
    return candidate(good_call(request) if "tools" in request else {"text": "ok"})


class Gemini:
    """`reply` takes the request's JSON, and returns a reply's or an error's, an HTTP status, or "hang"."""

    def __init__(self):
        self.reply = behave
        self.delay = 0
        self.bodies = []
        self._stopping = threading.Event()
        self._server = Server(Request.application(self._answer))
        self.environ = {
            "DAYONE_MODEL": MODEL,
            "GOOGLE_API_KEY": "not-a-real-key",
            "GOOGLE_GEMINI_BASE_URL": self._server.url,
        }

    @property
    def requests(self):
        return [json.loads(body) for body in self.bodies]

    def _answer(self, request):
        assert request.path.endswith(f"/models/{MODEL}:generateContent")
        self.bodies.append(request.get_data())
        time.sleep(self.delay)
        reply = self.reply(request.get_json())
        if reply == "hang":
            self._stopping.wait(60)
            reply = 503
        if isinstance(reply, int):
            reply = {"error": {"code": reply, "message": "No.", "status": "RESOURCE_EXHAUSTED"}}
        status = reply["error"]["code"] if "error" in reply else 200
        return replies.reply(reply, status)

    def stop(self):
        self._stopping.set()
        self._server.stop()
