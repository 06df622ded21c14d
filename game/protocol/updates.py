"""State sync on the wire: the stream of updates down, and commands stamped with a tick up.

A client's stream has a record for each tick: the update's length, how many of the seat's commands
have run (the low 8 bits), and the update, which is opaque here. It starts with a full view, and
each later update is a delta from the one before. After the match's last tick updates are empty.
"""

from struct import Struct
from typing import NamedTuple

# match, stream offset, whether the stream starts afresh there, the newest input's number and its
# slack; then the stream's bytes
UPDATES_BODY = Struct("<BI?Bb")
# After INPUT_BODY: this input's number and the client's command clock; then commands, each of
# which starts with a STAMP
STATE_INPUT = Struct("<BH")
STAMP = Struct("<H")  # the low bits of the tick that the command is for
CLOCK_STEPS = 16  # in a tick: the unit of the command clock and of the slack
NO_SLACK = -128  # no input has come while the match was running
MAX_OFFSET = 2**32 - 1

_LONG = 255  # in place of a length: two more bytes hold it


class UpdateRecord(NamedTuple):
    """One tick of a client's stream."""

    commands: int
    update: bytes


def pack_record(commands: int, update: bytes) -> bytes:
    size = len(update)
    length = bytes((size,)) if size < _LONG else bytes((_LONG,)) + size.to_bytes(2, "little")
    return length + bytes((commands & 0xFF,)) + update


def take_records(stream: bytearray) -> list[UpdateRecord]:
    """Remove the whole records from the start of `stream`, and return them."""
    records, at = [], 0
    while at < len(stream):
        size, start = stream[at], at + 2
        if size == _LONG:
            size, start = int.from_bytes(stream[at + 1 : at + 3], "little"), at + 4
        if start + size > len(stream):
            break
        records.append(UpdateRecord(stream[start - 1], bytes(stream[start : start + size])))
        at = start + size
    del stream[:at]
    return records


def signed_16(difference: int) -> int:
    """The difference between two counters of which only the low 16 bits are known."""
    return (difference + 0x8000) % 0x10000 - 0x8000
