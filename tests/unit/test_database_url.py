import traceback
from urllib.parse import quote

import pg8000.dbapi
import pytest

from dayone.durable.storage.database import Database
from dayone.errors import Misconfigured, Unavailable


@pytest.fixture
def dialled(monkeypatch):
    """What the driver is given for a URL."""
    given = {}

    def connect(**options):
        given.update(options)
        raise pg8000.dbapi.InterfaceError("refused")

    def dial(url):
        with pytest.raises(Unavailable):
            Database(url).ping()
        return tuple(
            given.get(part) for part in ("user", "password", "host", "port", "database", "unix_sock")
        )

    monkeypatch.setattr(pg8000.dbapi, "connect", connect)
    return dial


@pytest.mark.parametrize(
    "password", ["1234/abc", "a#b", "a?b=c", "a@b", "a:b", "@a@b:1/c?d=#@", "50%", "[a]+ b"]
)
@pytest.mark.parametrize(
    "written", [str, lambda password: quote(password, safe="")], ids=["plain", "encoded"]
)
def test_a_password_works_as_written_or_encoded(dialled, password, written):
    url = f"postgresql://me:{written(password)}@db.test:6543/hires?sslmode=require"
    assert dialled(url) == ("me", password, "db.test", 6543, "hires", None)


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("me@acme.iam:pw@db.test/hires", ("me@acme.iam", "pw", "db.test", None, "hires", None)),
        ("me@[::1]:5432/hires", ("me", None, "::1", 5432, "hires", None)),
        ("me:a/b@db.test", ("me", "a/b", "db.test", None, None, None)),
        ("me:pw@db.test/a%40b", ("me", "pw", "db.test", None, "a@b", None)),
        ("me:p@w@/hires?unix_sock=/run/pg@15/s", ("me", "p@w", None, None, "hires", "/run/pg@15/s")),
    ],
)
def test_an_at_sign_elsewhere_is_not_the_passwords(dialled, url, parts):
    assert dialled(f"postgresql://{url}") == parts


@pytest.mark.parametrize(
    "rest", ["me:hunter2@db.test/a@b", "me:hunter2/hires", "db.test:5432/hires?password=a@hunter2"]
)
def test_an_unclear_url_is_refused_without_its_password(rest):
    with pytest.raises(Misconfigured, match=r"USER:PASSWORD@HOST/NAME.*%40") as refusal:
        Database(f"postgresql://{rest}")
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))
