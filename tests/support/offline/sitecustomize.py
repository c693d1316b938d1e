"""Refuses every socket but loopback. It is on PYTHONPATH, so it guards the tests' child processes too."""

import atexit
import gc
import ipaddress
import sys


def _is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return host in {None, "localhost"} or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _refuse_the_network(event, args):
    if event in {"socket.connect", "socket.sendto", "socket.bind"} and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in {"socket.getaddrinfo", "socket.gethostbyname"}:
        host = args[0]
    else:
        return
    if not _is_local(host):
        raise PermissionError(f"Tests may open loopback sockets only, not {host!r}")


sys.addaudithook(_refuse_the_network)

# These processes mostly import, which makes many objects and little garbage.
gc.set_threshold(50_000, 10, 10)
atexit.register(gc.freeze)
