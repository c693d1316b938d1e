"""Logins for real names."""

import re
from collections.abc import Iterator

from anyascii import anyascii

MAX_CANDIDATES = 50
_SUFFIXES = {"jr", "sr", "ii", "iii", "phd"}
# Whoever reads these mailboxes can speak for the whole domain, to certificate authorities for one.
_RESERVED = {"abuse", "admin", "administrator", "hostmaster", "postmaster", "root", "security", "webmaster"}


def candidates(name: str, domain: str) -> Iterator[str]:
    """`sean.obrien-muller@domain`, then `sean.obrien-muller2@domain`, and so on."""
    # Scripts without spaces come back in camel case: 李伟 is "LiWei".
    parts = [re.sub(r"(?<=[a-z])(?=[A-Z])", " ", anyascii(w)) if _is_unspaced(w) else w for w in name.split()]
    words = [re.sub(r"[^a-z0-9-]", "", word).strip("-") for word in anyascii(" ".join(parts)).lower().split()]
    words = [word for word in words if word and word not in _SUFFIXES] or ["hire"]
    stem = ".".join(words if len(words) < 3 else [words[0], words[-1]])[:48].rstrip(".-")
    for number in range(2 if stem in _RESERVED else 1, MAX_CANDIDATES + 1):
        yield f"{stem}{number if number > 1 else ''}@{domain}"


def _is_unspaced(word: str) -> bool:
    return word.lower() == word.upper()
