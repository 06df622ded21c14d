"""The thin shell around a relay: its sockets and its clock."""

import contextlib
import socket
import sys
from collections.abc import Callable
from time import perf_counter

import ifaddr

from game.errors import LanestepError
from game.io import udp
from game.protocol.address import Address, HostPort
from server.io.status import DatagramCounts
from server.relay import Relay

BUFFER_BYTES = 4 << 20  # what arrives while the relay is busy waits here; the system may grant less
BATCH = 1024  # datagrams read before timers get their turn again: a few milliseconds of work
MANY_FILES = 10_240  # the most that every macOS grants


def open_sockets(bind: str, port: int) -> list[socket.socket]:
    """On the given address, or on every one: IPv4, and IPv6 too where the machine has it."""
    host = bind.strip().strip("[]")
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
    hosts = [host]
    if host in ("0.0.0.0", "::"):
        own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
        if host == "::":
            hosts = [ip[0] for ip in own if isinstance(ip, tuple) and not ip[0].startswith("fe80")]
        else:
            hosts = [ip for ip in own if isinstance(ip, str)]
        hosts.sort(key=lambda ip: (ip.startswith(("127.", "169.254.", "::1")), ip[:4] != "192."))
    return [str(HostPort(host, port)) for host in hosts]


def serve(
    relay: Relay,
    sockets: list[socket.socket],
    carry_on: Callable[[float], bool],
    traffic: DatagramCounts,
) -> None:
    """Run until `carry_on`, which is asked with the time on every turn, says no."""
    by_family = {len(opened.getsockname()): opened for opened in sockets}
    receive = relay.receive

    def send_all(datagrams: list[tuple[bytes, Address]]) -> None:
        traffic.datagrams_out += len(datagrams)
        for size, opened in by_family.items():
            ours = [it for it in datagrams if len(it[1]) == size] if sockets[1:] else datagrams
            udp.send_all(opened, ours)

    while carry_on(now := perf_counter()):
        relay.advance(now)
        batch = [datagram for opened in sockets for datagram in udp.drain(opened, BATCH)]
        traffic.datagrams_in += len(batch)
        for data, address in batch:
            receive(data, address)
        relay.advance(perf_counter())
        send_all(relay.poll())
        if len(batch) < BATCH:
            udp.wait(sockets, relay.due - perf_counter())
    send_all(relay.stop())
