import json
import threading

from werkzeug import Request, Response


def reply(body, status=200, headers=None):
    return Response(json.dumps(body), status, headers, mimetype="application/json")


def in_turn(answer):
    """A WSGI application that answers one request at a time, so that two never both find a login free."""
    lock = threading.Lock()

    @Request.application
    def application(request):
        with lock:
            return answer(request)

    return application
