"""Decompression with a size limit, for bytes that come from a peer or a file."""

import zlib

from game.errors import LanestepError


def inflate(packed: bytes, limit: int, what: str) -> bytes:
    """`what` names the data in the error."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(packed, limit + 1)
    except zlib.error:
        raise LanestepError(f"{what} cannot be decompressed") from None
    if len(data) > limit:
        raise LanestepError(f"{what} expands past its limit of {limit:,} bytes")
    if not inflater.eof:
        raise LanestepError(f"{what} stops short")
    return data
