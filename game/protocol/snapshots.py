"""Snapshots in transit. They are compressed, and bounded in size when they are opened."""

import zlib
from collections.abc import Mapping

from game.errors import LanestepError
from game.protocol.codec import Decoder, encode
from game.protocol.compression import inflate
from game.protocol.limits import MAX_HISTORY
from game.state_hash import state_hash

MAX_OPENED_SNAPSHOT = 1 << 20
MAX_OPENED_HISTORY = 4 << 20

_decode_history: Decoder[dict[int, bytes]] = Decoder(dict[int, bytes])


def pack_snapshot(snapshot: bytes) -> bytes:
    return zlib.compress(snapshot)


def open_snapshot(packed: bytes, agreed_hash: bytes) -> bytes | None:
    """The snapshot, only if it is the agreed one. So its sender need not be trusted."""
    snapshot = _inflate_or_empty(packed, MAX_OPENED_SNAPSHOT)
    return snapshot if state_hash(snapshot) == agreed_hash else None


def pack_history(snapshots: Mapping[int, bytes]) -> bytes:
    """Snapshots by tick, without the oldest if need be. Each after the first costs about 1 kB."""
    ticks = sorted(snapshots)
    while len(packed := zlib.compress(encode({t: snapshots[t] for t in ticks}))) > MAX_HISTORY:
        del ticks[: len(ticks) // 4 + 1]
    return packed


def open_history(packed: bytes) -> dict[int, bytes]:
    """Empty for bytes that are no history, or that expand too far."""
    return _decode_history(_inflate_or_empty(packed, MAX_OPENED_HISTORY)) or {}


def _inflate_or_empty(packed: bytes, limit: int) -> bytes:
    try:
        return inflate(packed, limit, "a snapshot")
    except LanestepError:
        return b""
