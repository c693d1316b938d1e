"""A loopback stand-in for Cloud SQL: the Admin API's two calls, and the TLS proxy in front of Postgres."""

import random
import select
import socket
import socketserver
import ssl
import threading
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.parse import urlsplit

import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from google.auth import credentials
from google.cloud.sql import connector
from werkzeug import Request

from dayone.local.serving import Server
from tests.support.replies import reply

INSTANCE = "acme:europe-west1:dayone"
NAME = "dayone.sql.test"


class Login(credentials.Credentials):
    def refresh(self, request):
        self.token, self.expiry = "iam-token", datetime.now(UTC).replace(tzinfo=None) + timedelta(hours=1)


class CloudSql:
    def __init__(self, postgres_port):
        self.certificate_requests = []
        self.silent_at = None  # "admin", "tls", "login" or "statement". What falls silent stays so.
        self._stopped = threading.Event()
        self._authority = trustme.CA()
        self._address = f"127.0.0.{random.randint(2, 250)}"  # The connector always dials port 3307.
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.verify_mode = ssl.CERT_REQUIRED
        self._authority.configure_trust(tls)
        self._authority.issue_cert(NAME, common_name="acme:dayone").configure_cert(tls)

        def relay(connection, *_):
            connection.settimeout(None)
            self._hang_at("tls")
            with (
                suppress(OSError),
                tls.wrap_socket(connection, server_side=True) as client,
                socket.create_connection(("127.0.0.1", postgres_port)) as server,
            ):
                while ready := select.select([client, server], [], [], 30)[0]:
                    if not (data := ready[0].recv(65536)):
                        return
                    if ready[0] is client:
                        self._hang_at(
                            "login" if b"user\0" in data else "statement" if b"BEGIN" in data else ""
                        )
                    (server if ready[0] is client else client).sendall(data)

        self._proxy = socketserver.ThreadingTCPServer((self._address, 3307), relay)
        self._proxy.daemon_threads = True
        threading.Thread(target=self._proxy.serve_forever, daemon=True).start()
        self.admin = Server(Request.application(self._answer))

    def _hang_at(self, stage):
        if stage == self.silent_at:
            self._stopped.wait()

    def _answer(self, request):
        self._hang_at("admin")
        if request.path.endswith("/projects/acme/instances/dayone/connectSettings"):
            body = {
                "region": "europe-west1",
                "databaseVersion": "POSTGRES_15",
                "ipAddresses": [{"type": "PRIMARY", "ipAddress": self._address}],
                "serverCaCert": {"cert": self._authority.cert_pem.bytes().decode()},
                "dnsName": NAME,
            }
        else:
            self.certificate_requests.append(request.json)
            body = {"ephemeralCert": {"cert": self._sign(request.json["public_key"])}}
        return reply(body)

    def _sign(self, public_key):
        now = datetime.now(UTC)
        certificate = x509.CertificateBuilder(
            issuer_name=x509.load_pem_x509_certificate(self._authority.cert_pem.bytes()).subject,
            subject_name=x509.Name.from_rfc4514_string("CN=client"),
            public_key=serialization.load_pem_public_key(public_key.encode()),
            serial_number=x509.random_serial_number(),
        )
        certificate = certificate.not_valid_before(now - timedelta(minutes=1)).not_valid_after(
            now + timedelta(hours=1)
        )
        key = serialization.load_pem_private_key(self._authority.private_key_pem.bytes(), None)
        return certificate.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()

    def stop(self):
        self._stopped.set()
        self.admin.stop()
        self._proxy.shutdown()
        self._proxy.server_close()


@contextmanager
def in_front(rig, monkeypatch, user, **settings):
    """Puts the stand-in before the rig's Postgres. Yields it, and the connectors that Dayone has made."""
    url = urlsplit(rig.environ["DAYONE_DATABASE_URL"])
    stand_in, made = CloudSql(url.port), []
    real = partial(connector.Connector, credentials=Login(), sqladmin_api_endpoint=stand_in.admin.url)
    with ExitStack() as ending:

        def make(**options):
            made.append(ending.enter_context(real(**options)))
            return made[-1]

        monkeypatch.setattr(connector, "Connector", make)
        rig.configure(
            DAYONE_DATABASE_URL=None,
            DAYONE_CLOUD_SQL_INSTANCE=INSTANCE,
            DAYONE_CLOUD_SQL_USER=user,
            DAYONE_CLOUD_SQL_DATABASE=url.path.removeprefix("/"),
            **settings,
        )
        try:
            yield stand_in, made
        finally:
            stand_in.stop()
            rig.configure()
