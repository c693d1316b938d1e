import json

from werkzeug import Response


def reply(body, status=200, headers=None):
    return Response(json.dumps(body), status, headers, mimetype="application/json")
