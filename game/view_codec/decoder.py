"""Decodes updates, which are untrusted, into the views that were encoded."""

import zlib

import msgspec

from game.errors import LanestepError
from game.logic.model.scene import Scene
from game.logic.rules import Rules

_MAX_PACKED_BYTES = 1 << 20


class MalformedUpdate(LanestepError):
    """The only error that decoding raises. The decoder is then as it was before."""


class ViewDecoder:
    """Give it a full view, and then the update of each later tick, once and in order."""

    def __init__(self, rules: Rules, team: int | None) -> None:
        self._packed = b""

    def decode(self, update: bytes) -> Scene:
        inflater = zlib.decompressobj(zdict=self._packed)
        try:
            packed = inflater.decompress(update[1:], _MAX_PACKED_BYTES)
            view = msgspec.msgpack.decode(packed, type=Scene)
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise MalformedUpdate(f"an update is malformed: {error}") from None
        self._packed = packed
        return view
