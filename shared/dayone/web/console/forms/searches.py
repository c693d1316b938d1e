"""A search is mostly for a name, and the platform records addresses, so an address holds it encrypted."""

import hashlib
from contextlib import suppress
from urllib.parse import parse_qsl, urlencode

from werkzeug.exceptions import BadRequest

from dayone.web.pages import dayone


def _keys() -> list[bytes]:
    return [hashlib.sha256(f"search {one}".encode()).digest() for one in dayone().settings.signing_keys()]


def seal(text: str) -> str | None:
    if not text:
        return None
    from joserfc import jwe, jwk  # It is slow to load, and most pages have no search.

    return jwe.encrypt_compact({"alg": "dir", "enc": "A256GCM"}, text, jwk.OctKey.import_key(_keys()[-1]))


def unseal(sealed: str) -> str:
    from joserfc import errors, jwe, jwk

    for key in map(jwk.OctKey.import_key, _keys()):
        with suppress(errors.JoseError, ValueError, TypeError):
            return (jwe.decrypt_compact(sealed, key, ["dir", "A256GCM"]).plaintext or b"").decode()
    raise BadRequest("This search is cut off or out of date. Search again")


def sealed_in(address: str) -> str:
    """The same address, with its `q` as a `search`."""
    path, _, query = address.partition("?")
    given = dict(parse_qsl(query))
    if sealed := seal(given.pop("q", "")):
        return f"{path}?{urlencode(given | {'search': sealed})}"
    return address
