"""A loopback server that takes outgoing webhooks and chat alerts."""

from werkzeug import Request, Response

from dayone.local.serving import Server
from dayone.settings import new_secrets

SECRET = new_secrets()["DAYONE_WEBHOOK_SECRET"]


class Receiver:
    def __init__(self):
        self.status, self.posts = 200, []
        self.server = Server(Request.application(self._take))
        url = self.server.url
        self.environ = {
            "DAYONE_OUTGOING_URL": url,
            "DAYONE_OUTGOING_SECRET": SECRET,
            "DAYONE_ALERTS_URL": url,
        }

    def _take(self, request):
        self.posts.append((request.full_path, dict(request.headers), request.get_data()))
        return Response(status=self.status)
