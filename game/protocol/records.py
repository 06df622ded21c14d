"""The container that journals and replays are stored in: a signature, a version, then records.

Each record has two checksums. The one over its head tells a damaged length from a file that a
crash merely cut short.
"""

import zlib
from struct import Struct
from typing import NamedTuple

from game.errors import LanestepError

_VERSION = Struct("<H")
_HEAD = Struct("<BII")  # kind, size, the payload's CRC-32
_HEAD_CHECK = Struct("<H")  # the low bits of the head's CRC-32


class Format(NamedTuple):
    """A kind of file, and the newest version of it that this program reads."""

    name: str
    signature: bytes
    version: int

    def file_header(self) -> bytes:
        return self.signature + _VERSION.pack(self.version)


class Contents(NamedTuple):
    """What could be read of a file."""

    version: int
    records: list[tuple[int, bytes]]  # kind and payload
    whole_size: int  # where the last whole record ends: short of the file's size after a cut


def pack_record(kind: int, payload: bytes) -> bytes:
    head = _HEAD.pack(kind, len(payload), zlib.crc32(payload))
    return head + _HEAD_CHECK.pack(zlib.crc32(head) & 0xFFFF) + payload


def read_records(data: bytes, expected: Format) -> Contents:
    at = len(expected.file_header())
    if len(data) < at or not data.startswith(expected.signature):
        raise LanestepError(f"it is not a Lanestep {expected.name}")
    (version,) = _VERSION.unpack_from(data, len(expected.signature))
    if not 1 <= version <= expected.version:
        raise LanestepError(
            f"it is in {expected.name} format {version}, "
            f"and this Lanestep reads up to format {expected.version}"
        )
    records = []
    while (start := at + _HEAD.size + _HEAD_CHECK.size) <= len(data):
        kind, size, checksum = _HEAD.unpack_from(data, at)
        (head_check,) = _HEAD_CHECK.unpack_from(data, at + _HEAD.size)
        if head_check != zlib.crc32(data[at : at + _HEAD.size]) & 0xFFFF:
            raise LanestepError(f"it is damaged at byte {at}")
        payload = data[start : start + size]
        if len(payload) < size:
            break
        if zlib.crc32(payload) != checksum:
            raise LanestepError(f"it is damaged between bytes {start} and {start + size}")
        records.append((kind, payload))
        at = start + size
    return Contents(version, records, at)
