"""The container that journals and replays are stored in: a signature, a version, then records.

A crash cuts a file short, and a power cut may also leave zeros where its last blocks were to go.
Both are a cut, and the whole records before it stand. Each record has two checksums, and the one
over its head tells a damaged length from a cut.
"""

import zlib
from collections.abc import Iterator
from struct import Struct
from typing import NamedTuple

from game.errors import LanestepError

_VERSION = Struct("<H")
_HEAD = Struct("<BII")  # kind, size, the payload's CRC-32
_HEAD_CHECK = Struct("<H")  # the low bits of the head's CRC-32
RECORD_HEAD_SIZE = _HEAD.size + _HEAD_CHECK.size
_SECTOR = 512  # the least that a disk fails to write


class Format(NamedTuple):
    """A kind of file, and the newest version of it that this program reads."""

    name: str
    signature: bytes
    version: int

    def file_header(self) -> bytes:
        return self.signature + _VERSION.pack(self.version)


def pack_record(kind: int, payload: bytes) -> bytes:
    head = _HEAD.pack(kind, len(payload), zlib.crc32(payload))
    return head + _HEAD_CHECK.pack(zlib.crc32(head) & 0xFFFF) + payload


def read_version(data: bytes, expected: Format) -> int:
    """The records follow at `len(expected.file_header())`."""
    if len(data) < len(expected.file_header()) or not data.startswith(expected.signature):
        raise LanestepError(f"it is not a Lanestep {expected.name}")
    version: int = _VERSION.unpack_from(data, len(expected.signature))[0]
    if not 1 <= version <= expected.version:
        raise LanestepError(
            f"it is in {expected.name} format {version}, "
            f"and this Lanestep reads up to format {expected.version}"
        )
    return version


def iter_records(data: bytes, at: int) -> Iterator[tuple[int, bytes, int]]:
    """Each whole record's kind, payload and end, up to a cut. Raises LanestepError at damage."""
    while (start := at + RECORD_HEAD_SIZE) <= len(data):
        kind, size, checksum = _HEAD.unpack_from(data, at)
        (head_check,) = _HEAD_CHECK.unpack_from(data, at + _HEAD.size)
        if head_check != zlib.crc32(data[at : at + _HEAD.size]) & 0xFFFF:
            if _zero_filled(data, at, start):
                return
            raise LanestepError(f"it is damaged at byte {at}")
        if (end := start + size) > len(data):
            return
        if zlib.crc32(payload := data[start:end]) != checksum:
            if _zero_filled(data, at, end):
                return
            raise LanestepError(f"it is damaged between bytes {start} and {end}")
        yield kind, payload, end
        at = end


def _zero_filled(data: bytes, start: int, end: int) -> bool:
    """The file has only zeros from somewhere in that range on, or a whole sector of them there."""
    if data.count(0, end - 1) == len(data) - end + 1:
        return True
    return data.find(bytes(_SECTOR), max(start - _SECTOR + 1, 0), end + _SECTOR - 1) >= 0
