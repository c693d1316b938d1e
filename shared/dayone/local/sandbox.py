"""The local servers and database together, and the settings that point Dayone at them."""

import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from dayone.local.directory import LocalDirectory
from dayone.local.mailbox import Mailbox
from dayone.local.serving import Server
from dayone.settings import LOCAL_SETTINGS, new_secrets, without_connections
from dayone.wiring import App


@dataclass(frozen=True)
class Sandbox:
    environ: dict[str, str]
    mailbox: Mailbox
    directory: LocalDirectory


@contextmanager
def sandbox(folder: Path, environ: Mapping[str, str], url: str = "http://127.0.0.1") -> Iterator[Sandbox]:
    """Hires, mail, accounts and secrets live in `folder`. No real system in `environ` is ever reached."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / LOCAL_SETTINGS
    own = {**new_secrets(), "DAYONE_SCIM_TOKEN": secrets.token_urlsafe()}
    own |= json.loads(file.read_bytes()) if file.exists() else {}
    if company := environ.get("DAYONE_COMPANY"):
        # Otherwise a command in another terminal would take these hires for the example company's.
        own["DAYONE_COMPANY"] = str(Path(company).resolve())
    mailbox = Mailbox(folder / "mail")
    directory = LocalDirectory(own["DAYONE_SCIM_TOKEN"], folder / "accounts.json")
    with ExitStack() as servers:
        mailbox.start()
        servers.callback(mailbox.stop)
        scim = Server(directory)
        servers.callback(scim.stop)
        own |= {
            "DAYONE_DATABASE_URL": f"sqlite:///{folder.resolve() / 'dayone.db'}",
            "DAYONE_LOCAL": "true",
            "DAYONE_SMTP_URL": mailbox.url,
            "DAYONE_SCIM_URL": f"{scim.url}/v2",
            "DAYONE_CONSOLE_URL": url,
            "DAYONE_PORTAL_URL": f"{url}/portal",
        }
        file.touch(mode=0o600)
        file.write_text(json.dumps(own, indent=2), encoding="utf-8")
        environ = without_connections(environ) | own
        App(environ).database().migrate()
        yield Sandbox(environ, mailbox, directory)
