from tests.directories.kinds import Base, Seen
from tests.support.workspace import ROOT, Workspace, error


class Directory(Base):
    gives_a_way_in = True

    def __init__(self, rig, monkeypatch):
        super().__init__()
        self._google = google = Workspace()
        self.environ, self.stop = google.environ, google.stop
        google.refuse, google.lose = self._refuse, self._lose
        monkeypatch.setattr("google.auth.default", google.credentials.default)

    def _refuse(self, request):
        self._google.search_lags = self.lags
        status = self.before(request.method)
        return status and error(403, "rateLimitExceeded" if status == 429 else "forbidden", "No.")

    def _lose(self, request):
        is_creation = (request.method, request.path) == ("POST", f"{ROOT}/users")
        return self.after(is_creation=is_creation) and error(503, "backendError", "No.")

    def _named(self, login):
        return next(one for one in self._google.users if one["primaryEmail"] == login)

    def users(self):
        return [
            Seen(
                one["primaryEmail"],
                not one["suspended"],
                *(one["name"].get(part) for part in ("displayName", "givenName", "familyName")),
                *((one.get("organizations") or [{}])[0].get(key) for key in ("title", "department")),
                groups=self._google.groups(one),
            )
            for one in self._google.users
        ]

    def add(self, login, name):
        self._google.add(login, suspended=False, name={"displayName": name})

    def retitle(self, login, title):
        self._named(login)["organizations"][0]["title"] = title

    def delete(self, login):
        self._google.users.remove(user := self._named(login))
        for members in self._google.members.values():
            members.discard(user["id"])

    def lets_in(self, login, mail):
        return self._google.passwords[self._named(login)["id"]][-1] in mail

    def has_ended_sessions(self, login):
        return self._named(login)["id"] in self._google.signed_out

    def expire_tokens(self):
        self._google.credentials.token = None
