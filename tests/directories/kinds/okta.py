import time

from tests.directories.kinds import Base, Seen
from tests.support.okta import Okta, error


class Directory(Base):
    keeps_manager_and_office = gives_a_way_in = True

    def __init__(self, rig, monkeypatch):
        super().__init__()
        self.okta = okta = Okta()
        self.environ, self.stop, self.expire_tokens = okta.environ, okta.stop, okta.tokens.clear
        okta.refuse, okta.lose = self._refuse, self._lose

    def _refuse(self, request):
        self.okta.lag(self.lags)
        status, reset = self.before(request.method), {"X-Rate-Limit-Reset": str(int(time.time()) + 45)}
        return status and error(status, "E0000047" if status == 429 else "E0000006", headers=reset)

    def _lose(self, request):
        is_creation = (request.method, request.path) == ("POST", "/api/v1/users")
        return self.after(is_creation=is_creation) and error(503, "E0000010")

    def users(self):
        return [
            Seen(
                one["profile"]["login"],
                one["status"] not in {"STAGED", "SUSPENDED", "DEPROVISIONED"},
                *map(one["profile"].get, ("displayName", "firstName", "lastName", "title", "department")),
                manager=(boss := one["profile"].get("managerId"))
                and self.okta.user(boss)["profile"]["login"],
                office=one["profile"].get("city"),
                groups={group["profile"]["name"].lower() for group in self.okta.groups_of(one)},
            )
            for one in self.okta.users
            if one is not self.okta.admin
        ]

    def add(self, login, name):
        self.okta.add("ACTIVE", login=login, email=login, displayName=name)

    def retitle(self, login, title):
        self.okta.user(login)["profile"]["title"] = title

    def delete(self, login):
        self.okta.users.remove(self.okta.user(login))

    def lets_in(self, login, mail):
        user = self.okta.user(login)
        must_change = user["status"] == "PASSWORD_EXPIRED"
        return must_change and self.okta.passwords[user["id"]] in mail and not self.okta.mailed

    def has_ended_sessions(self, login):
        return self.okta.user(login)["id"] in self.okta.signed_out
