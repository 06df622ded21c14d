"""Non-blocking UDP sockets and name lookup, with the differences between systems handled."""

import contextlib
import queue
import select
import socket
import threading
import time

from game.errors import LanestepError
from game.protocol.address import Address, HostPort
from game.protocol.wire import MAX_DATAGRAM

LOOKUP_S = 4.0  # a resolver with no DNS server in reach would otherwise hang for half a minute
SHORTEST_SLEEP_S, LONGEST_SLEEP_S = 0.001, 0.002
COARSE_TIMER_S = 0.016


def resolve(where: HostPort) -> list[Address]:
    answers: queue.Queue[list[Address]] = queue.Queue()

    def look_up() -> None:
        try:
            found = socket.getaddrinfo(where.host, where.port, type=socket.SOCK_DGRAM)
        except (OSError, UnicodeError):
            found = []
        answers.put(list(dict.fromkeys(entry[4] for entry in found)))

    threading.Thread(target=look_up, daemon=True).start()
    with contextlib.suppress(queue.Empty):
        if addresses := answers.get(timeout=LOOKUP_S):
            return addresses
    raise LanestepError(f"no machine named {where.host!r} was found: check the spelling")


def udp_socket(like: Address) -> socket.socket:
    """A non-blocking socket of the family of `like`."""
    opened = socket.socket(socket.AF_INET if len(like) == 2 else socket.AF_INET6, socket.SOCK_DGRAM)
    opened.setblocking(False)
    return opened


def listen(address: Address) -> socket.socket:
    try:
        opened = udp_socket(address)
        try:
            if len(address) > 2:
                opened.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, True)
            opened.bind(address)
        except OSError:
            opened.close()
            raise
    except OSError as error:
        where = HostPort(*address[:2]) if address[0] else f"port {address[1]}"
        raise LanestepError(f"cannot listen on UDP {where}: {error.strerror}") from error
    return opened


def drain(
    source: socket.socket, most: int = 256, size: int = MAX_DATAGRAM + 1
) -> list[tuple[bytes, Address]]:
    """The datagrams that are waiting, up to `most`, so that a flood cannot starve the caller."""
    waiting: list[tuple[bytes, Address]] = []
    keep, receive = waiting.append, source.recvfrom
    for _ in range(most):
        try:
            keep(receive(size))
        except BlockingIOError:
            break
        except OSError:
            # Windows reports here that an earlier datagram met a closed port, or that this one
            # was too long. Neither concerns the next.
            continue
    return waiting


def wait(sockets: list[socket.socket], seconds: float) -> None:
    """Near a timer, take short sleeps that no datagram cuts short; otherwise wait for one.

    A busy loop then reads a batch on each pass instead of waking for every datagram. It also
    keeps time on Windows, where `select` can overshoot by 16 ms but `sleep` does not.
    """
    if seconds > COARSE_TIMER_S:
        select.select(sockets, [], [], seconds - COARSE_TIMER_S)
    elif seconds > 0:
        time.sleep(min(max(seconds, SHORTEST_SLEEP_S), LONGEST_SLEEP_S))


def send(through: socket.socket, data: bytes, address: Address) -> bool:
    return send_all(through, [(data, address)]) == 1


def send_all(through: socket.socket, datagrams: list[tuple[bytes, Address]]) -> int:
    """Returns how many this machine accepted. A full buffer, an unplugged cable or macOS's
    Local Network setting is one more way to lose a datagram."""
    send_to, refused = through.sendto, 0
    for data, address in datagrams:
        try:
            send_to(data, address)
        except OSError:
            refused += 1
    return len(datagrams) - refused
