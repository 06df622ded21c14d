"""The datagram header. Nothing else packs or parses one.

Every datagram starts with its kind and the connection's token. Within a connection a sequence
number follows, which counts the datagrams of one direction.
"""

from collections.abc import Callable
from struct import Struct

TOKEN_SIZE = 8
REPLAY_WINDOW = 60  # a datagram this far behind the newest is dropped as a replay

_PLAIN = Struct("<B8s")  # kind, token
_SEALED = Struct("<B8sI")  # kind, token, sequence number
PLAIN_HEADER_SIZE, HEADER_SIZE = _PLAIN.size, _SEALED.size
_pack, _unpack = _SEALED.pack, _SEALED.unpack_from

# Raises struct.error for fewer than PLAIN_HEADER_SIZE bytes.
kind_and_token: Callable[[bytes], tuple[int, bytes]] = _PLAIN.unpack_from


def pack_plain(kind: int, token: bytes, body: bytes = b"") -> bytes:
    """A datagram outside a connection: the handshake, a reset, or LAN discovery."""
    return _PLAIN.pack(kind, token) + body


def plain_body(data: bytes) -> bytes:
    return data[PLAIN_HEADER_SIZE:]


class DatagramCodec:
    """One end of one connection. It numbers what it sends, and drops duplicates and replays."""

    __slots__ = ("_missing", "newest", "received", "sent", "token")

    def __init__(self, token: bytes) -> None:
        self.token = token
        self.sent = self.received = 0
        self.newest = 0  # the highest sequence number received
        self._missing = 0  # the anti-replay window: bit n is set if `newest - n` may still come

    def seal(self, kind: int, body: bytes) -> bytes:
        self.sent = number = self.sent + 1
        return _pack(kind, self.token, number) + body

    def open(self, data: bytes) -> bytes | None:
        """The body, or None for a duplicate. Raises struct.error if the header is cut short."""
        number = _unpack(data)[2]
        ahead = number - self.newest
        if ahead > 0:
            self.newest = number
            if ahead > 1 or self._missing:
                ahead = min(ahead, REPLAY_WINDOW)
                self._missing = ((self._missing + 1 << ahead) - 2) % (1 << REPLAY_WINDOW)
        elif self._missing >> -ahead & 1:
            self._missing ^= 1 << -ahead
        else:
            return None
        self.received += 1
        return data[HEADER_SIZE:]
