from tests.directories.kinds import Base, Seen
from tests.support.microsoft import Microsoft, error

_SEEN = ("displayName", "givenName", "surname", "jobTitle", "department", "manager", "officeLocation")


class Directory(Base):
    keeps_manager_and_office = gives_a_way_in = True

    def __init__(self, rig, monkeypatch):
        super().__init__()
        self._microsoft = microsoft = Microsoft(rig.mailbox)
        self.environ, self.stop = microsoft.environ | {"DAYONE_DIRECTORY": "entra"}, microsoft.stop
        microsoft.refuse, microsoft.lose = self._refuse, self._lose
        monkeypatch.setattr("dayone.integrations.directories.entra.PAUSES", (0, 0, 0))

    def _refuse(self, request):
        self._microsoft.lags = self.lags
        status = self.before(request.method)
        return status and error(status, "TooManyRequests" if status == 429 else "Authorization_RequestDenied")

    def _lose(self, request):
        is_creation = (request.method, request.path) == ("POST", "/v1.0/users")
        return self.after(is_creation=is_creation) and error(503, "ServiceUnavailable")

    def users(self):
        return [
            Seen(
                one["userPrincipalName"],
                one["accountEnabled"],
                *map(one.get, _SEEN),
                self._microsoft.groups_of(one),
            )
            for one in self._microsoft.users
        ]

    def add(self, login, name):
        self._microsoft.add(login, displayName=name)

    def retitle(self, login, title):
        self._microsoft.user(login)["jobTitle"] = title

    def delete(self, login):
        self._microsoft.users.remove(self._microsoft.user(login))

    def lets_in(self, login, mail):
        profile = self._microsoft.user(login)["passwordProfile"]
        return profile["forceChangePasswordNextSignIn"] and profile["password"] in mail

    def has_ended_sessions(self, login):
        return self._microsoft.user(login)["id"] in self._microsoft.signed_out

    def expire_tokens(self):
        self._microsoft.tokens.clear()
