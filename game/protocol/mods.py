"""A mod as it travels: its packed rules and art, compressed. The relay never opens one.

It goes from the room's owner to the relay, and from there to each guest. Both ways the receiver
asks for one piece after another on the reliable channel, so nobody is sent more than it asked for.
"""

import hashlib
import zlib
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from game.errors import LanestepError
from game.protocol.compression import inflate
from game.protocol.limits import Name
from game.version import MAX_RULES_BYTES

MAX_MOD_BYTES = 256 << 10  # compressed; the shipped rules take a tenth of this
PIECE_BYTES = 2048
PIECES_IN_FLIGHT = 6  # enough for the channel's pace at a round trip of 300 ms
_ID_SIZE = 16


class ModInfo(Struct, frozen=True, array_like=True):
    """What a guest is told before it agrees to receive a mod."""

    id: Annotated[bytes, Meta(min_length=_ID_SIZE, max_length=_ID_SIZE)]  # a hash of the contents
    name: Name
    size: Annotated[int, Meta(ge=1, le=MAX_MOD_BYTES)]

    @property
    def size_text(self) -> str:
        return f"{-(-self.size // 1000)} kB"


class PackedMod(NamedTuple):
    info: ModInfo
    data: bytes


def mod_id(packed_rules: bytes) -> bytes:
    return hashlib.blake2b(packed_rules, digest_size=_ID_SIZE).digest()


def pack_mod(name: str, packed_rules: bytes) -> PackedMod:
    data = zlib.compress(packed_rules)
    if len(data) > MAX_MOD_BYTES:
        expected = f"at most {MAX_MOD_BYTES:,} bytes once compressed, not {len(data):,}"
        raise LanestepError(f"the mod is too large to send: expected {expected}")
    return PackedMod(ModInfo(mod_id(packed_rules), name, len(data)), data)


def inflate_mod(data: bytes) -> bytes:
    return inflate(data, MAX_RULES_BYTES, "the mod")


class ModDownload:
    """The receiving end. It carries on where it was after a new connection."""

    def __init__(self, info: ModInfo) -> None:
        self.info = info
        self.data = bytearray()
        self._asked_until = 0

    @property
    def complete(self) -> bool:
        return len(self.data) == self.info.size

    def ask(self) -> range:
        """The offsets of the pieces to request now."""
        start = max(self._asked_until, len(self.data))
        end = min(len(self.data) + PIECES_IN_FLIGHT * PIECE_BYTES, self.info.size)
        self._asked_until = max(start, end)
        return range(start, end, PIECE_BYTES)

    def ask_again(self) -> None:
        """The requests so far were lost with their connection."""
        self._asked_until = 0

    def put(self, info: ModInfo, offset: int, piece: bytes) -> None:
        due = self.info, len(self.data), min(PIECE_BYTES, self.info.size - len(self.data))
        if (info, offset, len(piece)) == due:
            self.data += piece
