"""A password works as its provider issued it."""

from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink
from aiosmtpd.smtp import AuthResult
from hypothesis import given
from hypothesis import strategies as st

from dayone.durable import EffectFailed, run_sync
from dayone.errors import Misconfigured
from dayone.integrations.mail.smtp import Client
from dayone.local.processes import free_port
from dayone.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore:.*(login_data|AUTH)")


def client(url):
    return Client(Settings(smtp_url=url))


@given(st.text("aB1/#?@:+= &[]", min_size=1), st.booleans())
def test_no_password_is_read_as_the_host(password, is_encoded):
    written = quote(password, safe="") if is_encoded else password
    made = client(f"smtp://me@nordlys.example:{written}@mail.example.com:587")
    assert (made._user, made._password, made._host) == ("me@nordlys.example", password, "mail.example.com")


def test_a_real_server_takes_such_a_password_and_a_wrong_one_is_explained():
    def admit(server, session, envelope, mechanism, login):
        return AuthResult(success=login == (b"KEY", b"1234/ab#c+"), handled=False)

    server = Controller(Sink(), "127.0.0.1", free_port(), authenticator=admit, auth_require_tls=False)
    server.start()
    try:
        run_sync(client(f"smtp://KEY:1234/ab#c+@127.0.0.1:{server.port}").check("a@nordlys.example"))
        with pytest.raises(EffectFailed, match="refused the login") as refusal:
            run_sync(client(f"smtp://KEY:hunter2@127.0.0.1:{server.port}").check("a@nordlys.example"))
        assert "hunter2" not in str(refusal.value)
    finally:
        server.stop()


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("smtp://KEY:hunter2@mail.example.com:465", "must begin with smtps://"),
        ("smtps://KEY:hunter2@mail.example.com:587", "must begin with smtp://"),
        ("smtp://KEY:1234/hunter2", "must be smtp://USER:PASSWORD@HOST:PORT"),
        ("mail.example.com:587", "must be smtp://"),
    ],
)
def test_what_cannot_work_is_explained_without_the_password(url, cause):
    with pytest.raises(Misconfigured, match=cause) as refusal:
        client(url)
    assert "hunter2" not in str(refusal.value)
