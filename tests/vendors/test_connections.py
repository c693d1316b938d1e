"""The connections under every integration: proxies, odd replies, rate limits and the end of a process."""

import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from dayone.durable import EffectFailed, run_sync
from dayone.integrations.http import Api
from dayone.integrations.http.transport import Transport
from dayone.integrations.mail.smtp import Client
from dayone.local.processes import free_port
from dayone.onboarding.mail.letters import Mail
from dayone.settings import Settings

MAIL = Mail("<1@a.example>", "A", "a@a.example", "a@a.example", "b@b.example", "Hello", "Hello", "Hello")


@pytest.mark.parametrize(
    ("name", "scheme"), [("HTTPS_PROXY", "http://"), ("HTTPS_PROXY", ""), ("ALL_PROXY", "http://")]
)
def test_a_proxy_is_used_however_it_is_named(monkeypatch, name, scheme):
    def refuse():
        with proxy.accept()[0] as connection:
            asked = connection.recv(4096).decode()
            connection.sendall(b"HTTP/1.1 502 No\r\n\r\n")
            return asked

    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor(1) as thread:
        proxy.settimeout(2)
        place, asked = f"127.0.0.1:{free_port()}", thread.submit(refuse)
        monkeypatch.setenv(name, f"{scheme}me:secret@127.0.0.1:{proxy.getsockname()[1]}")
        with pytest.raises(EffectFailed, match="It could not be reached"):
            run_sync(Api("It", f"https://{place}").call("GET", "/"))
        assert asked.result().startswith(f"CONNECT {place} ")
        assert "Proxy-Authorization: Basic bWU6c2VjcmV0" in asked.result()


@pytest.mark.parametrize("exempt", ["scim.example", "scim.example:8443", ".example", "*"])
def test_a_host_can_be_exempt_from_the_proxy(monkeypatch, exempt):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example")
    monkeypatch.setenv("NO_PROXY", exempt)
    assert Transport("It", "https://scim.example:8443/v2")._proxy is None


@pytest.fixture
def server():
    """It keeps its connections open, and has them in `seen`."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            server.seen.append(self.connection)
            self.send_response_only(204)
            self.send_header("Content-Security-Policy", "a" * 20_000)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_reply_may_have_a_long_header(server):
    assert len(run_sync(Api("It", server.url).call("POST", "/")).headers["Content-Security-Policy"]) == 20_000


def test_a_connection_is_kept_until_the_server_closes_it(server):
    api = Api("It", server.url)
    run_sync(api.call("POST", "/"))
    run_sync(api.call("POST", "/"))
    server.seen[0].shutdown(socket.SHUT_RDWR)
    run_sync(api.call("POST", "/"))
    assert [one is server.seen[0] for one in server.seen] == [True, True, False]


def test_a_process_with_a_kept_connection_ends_in_silence(server):
    code = (
        "from dayone.durable import run_sync; from dayone.integrations.http import Api;"
        f"run_sync(Api('It', '{server.url}').call('POST', '/'))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""


@pytest.mark.filterwarnings("ignore:.*(login_data|AUTH)")
@pytest.mark.parametrize("at", ["login", "recipient"])
def test_a_mail_server_that_asks_for_less_is_slowed(at):
    class Busy:
        async def handle_RCPT(self, *_):  # noqa: N802
            return "421 4.7.0 Too many mails"

    def admit(*_):
        return AuthResult(
            success=at != "login", handled=False, message=None if at != "login" else "454 Too many logins"
        )

    server = Controller(Busy(), "127.0.0.1", free_port(), authenticator=admit, auth_require_tls=False)
    server.start()
    try:
        with pytest.raises(EffectFailed, match="Too many") as refusal:
            run_sync(Client(Settings(smtp_url=f"smtp://me:secret@127.0.0.1:{server.port}")).send(MAIL))
    finally:
        server.stop()
    assert (refusal.value.retry_after, "password" in refusal.value.cause) == (1, False)
