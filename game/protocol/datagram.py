"""The datagram header, and the encryption of what follows it. Nothing else packs or parses one.

Every datagram starts with its kind and the connection's token. Within a connection a sequence
number follows, which counts the datagrams of one direction, and the body is sealed with AES-GCM.
Token and number are the nonce, and the whole header is the associated data.
"""

from collections.abc import Callable
from struct import Struct

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

TOKEN_SIZE, TAG_SIZE = 8, 16
MAX_SENT = 2**31  # then the connection is renewed, long before its numbers run out
REPLAY_WINDOW = 60  # a datagram this far behind the newest is dropped as a replay
_WINDOW_BITS = (1 << REPLAY_WINDOW) - 1

_PLAIN = Struct("<B8s")  # kind, token
_SEALED = Struct("<B8sI")  # kind, token, sequence number
PLAIN_HEADER_SIZE, HEADER_SIZE = _PLAIN.size, _SEALED.size
SEALED_OVERHEAD = HEADER_SIZE + TAG_SIZE
_pack, _unpack_number = _SEALED.pack, Struct("<9xI").unpack

# Raises struct.error for fewer than PLAIN_HEADER_SIZE bytes.
kind_and_token: Callable[[bytes], tuple[int, bytes]] = _PLAIN.unpack_from


def pack_plain(kind: int, token: bytes, body: bytes = b"") -> bytes:
    """A datagram outside a connection: the handshake, a reset, or LAN discovery."""
    return _PLAIN.pack(kind, token) + body


def plain_body(data: bytes) -> bytes:
    return data[PLAIN_HEADER_SIZE:]


class DatagramCodec:
    """One end of one connection. It seals what it sends, and drops forgeries and replays."""

    __slots__ = ("_decrypt", "_encrypt", "_missing", "newest", "received", "sent", "token")

    def __init__(self, token: bytes, send_key: bytes, receive_key: bytes) -> None:
        self.token = token
        self.sent = self.received = 0
        self.newest = 0  # the highest sequence number received
        self._missing = 0  # the anti-replay window: bit n is set if `newest - n` may still come
        self._encrypt, self._decrypt = AESGCM(send_key).encrypt, AESGCM(receive_key).decrypt

    @property
    def gap_before_newest(self) -> bool:
        """The datagram that was sent just before the newest has not arrived."""
        return bool(self._missing & 2)

    def seal(self, kind: int, body: bytes) -> bytes:
        self.sent = number = self.sent + 1
        header = _pack(kind, self.token, number)
        return header + self._encrypt(header[1:], body, header)

    def open(self, data: bytes) -> bytes | None:
        """The body, or None for a forgery or a duplicate. The window moves only for neither."""
        header = data[:HEADER_SIZE]
        if len(data) < SEALED_OVERHEAD:
            return None
        try:
            body = self._decrypt(header[1:], data[HEADER_SIZE:], header)
        except InvalidTag:
            return None
        (number,) = _unpack_number(header)
        ahead = number - self.newest
        if ahead > 0:
            self.newest = number
            if ahead > 1:
                self._missing = (self._missing + 1 << min(ahead, REPLAY_WINDOW)) - 2 & _WINDOW_BITS
            elif self._missing:
                self._missing = self._missing << 1 & _WINDOW_BITS
        elif self._missing >> -ahead & 1:
            self._missing ^= 1 << -ahead
        else:
            return None
        self.received += 1
        return body
