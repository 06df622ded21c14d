"""Opens the relay's sockets, and finds the addresses at which players can reach them."""

import contextlib
import socket
import sys

from game.errors import LanestepError
from game.io import udp
from game.io.adapters import ipv4_hosts, ipv6_hosts
from game.protocol.address import HostPort, parse_host

BUFFER_BYTES = 4 << 20  # what arrives while the relay is busy waits here; the system may grant less
MANY_FILES = 10_240  # the most that every macOS grants


def open_sockets(bind: str, port: int) -> list[socket.socket]:
    """On the given address, or on every one: IPv4, and IPv6 too where the machine has it."""
    host = bind.strip() and parse_host(bind)
    first, *others = udp.resolve(HostPort(host, port)) if host else [("", port), ("::", port, 0, 0)]
    sockets = [udp.listen(first)]
    port = sockets[0].getsockname()[1]
    for other in others:
        if all(len(other) != len(opened.getsockname()) for opened in sockets):
            with contextlib.suppress(LanestepError):
                sockets.append(udp.listen((other[0], port, *other[2:])))
    for opened in sockets:
        for option in (socket.SO_RCVBUF, socket.SO_SNDBUF):
            with contextlib.suppress(OSError):
                opened.setsockopt(socket.SOL_SOCKET, option, BUFFER_BYTES)
    return sockets


def allow_many_files() -> None:
    """Each match keeps its journal open, and macOS starts a process with only 256 files."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError, OSError):
            most = MANY_FILES if hard == resource.RLIM_INFINITY else min(MANY_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def joinable_addresses(sockets: list[socket.socket]) -> list[str]:
    """What to tell friends, the likeliest first."""
    host, port = sockets[0].getsockname()[:2]
    hosts = ipv4_hosts() if host == "0.0.0.0" else ipv6_hosts() if host == "::" else [host]
    return [str(HostPort(host, port)) for host in hosts]
