"""The frame log: a match is a header and then one frame of commands for each tick.

Playing, rejoining, replays and crash recovery all read this one format. A frame is a count byte
and that many entries. An entry's first byte holds two nibbles: a seat and the length of the
command that follows, less one; or RETURNS or LEAVES and a seat.
"""

import contextlib
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from game.errors import LanestepError
from game.protocol.limits import BotLevel, Count, Digest, Key, LagCompensationMs, SyncScheme
from game.protocol.match_options import DEFAULT_OPTIONS, MatchOptions
from game.version import SEATS, STAMPED_COMMAND_SIZE

Entry = tuple[int, bytes | bool]  # a seat's command, or whether its player is now present
Frame = tuple[Entry, ...]

MAX_LOG_BYTES = 32 << 20  # hours of ten players at the command cap; a relay ends a match there
_RETURNS, _LEAVES = 0xA, 0xB
# By an entry's first byte. A damaged one leads past the end of any log.
_ENTRY_SIZES = tuple(
    low + 2 if high < SEATS else 1 if high <= _LEAVES and low < SEATS else 2 * MAX_LOG_BYTES
    for high in range(16)
    for low in range(16)
)


class SeatHeader(Struct, frozen=True, omit_defaults=True):
    """Who starts the match in one seat."""

    name: Annotated[str, Meta(max_length=64)]  # "" for a bot or a closed seat
    hero: Key
    idle: bool = False  # a bot stands in for this person until their first command
    spell: Key = ""  # "", or one that the rules lack, is the first of theirs


class Header(Struct, frozen=True):
    """All that is needed, with the rules, to create a match's first state."""

    match_id: Digest
    seed: Annotated[int, Meta(ge=0)]  # state sync withholds it, as 0, until the match is over
    seats: Annotated[tuple[SeatHeader, ...], Meta(min_length=SEATS, max_length=SEATS)]
    bot_level: BotLevel
    logic_version: Count
    rules_digest: Digest
    sync: SyncScheme = "optimistic"  # how the frames were agreed on; they read the same under each
    lag_compensation_ms: LagCompensationMs = 0
    options: MatchOptions = DEFAULT_OPTIONS


class CorruptLog(LanestepError):
    """The log, or the turn stream beside it, breaks the protocol."""


def pack_frame(entries: Sequence[Entry]) -> bytes:
    frame = bytearray((len(entries),))
    for seat, content in entries:
        if isinstance(content, bytes):
            frame.append(seat << 4 | len(content) - 1)
            frame += content
        else:
            frame.append((_RETURNS if content else _LEAVES) << 4 | seat)
    return bytes(frame)


def with_latency(command: bytes, latency_ms: int) -> bytes:
    """The relay's one change to a command: see `server.match.latency_meter`."""
    if len(command) != STAMPED_COMMAND_SIZE:
        return command
    return command[:-1] + bytes((min(latency_ms, 255),))


class LogReader:
    """Reads whole frames from a log that is still growing, or that was cut."""

    def __init__(self, offset: int = 0, tick: int = 0) -> None:
        self.offset = offset  # where the next frame starts
        self.tick = tick  # of the last frame read

    def read(self, log: bytes | bytearray, end: int) -> Frame | None:
        """The next frame, or None if it does not lie wholly before `end`."""
        at = self.offset + 1
        if at > end:
            return None
        entries: list[Entry] = []
        for _ in range(log[self.offset]):
            if at >= end:
                return None
            high, low = divmod(log[at], 16)
            at += 1
            if high < SEATS:
                entries.append((high, bytes(log[at : at + low + 1])))
                at += low + 1
            elif high <= _LEAVES and low < SEATS:
                entries.append((low, high == _RETURNS))
            else:
                raise CorruptLog(f"the frame of tick {self.tick + 1} is damaged")
        if at > end:
            return None
        self.offset = at
        self.tick += 1
        return tuple(entries)

    def skip(self, log: bytes, tick: int) -> int:
        """Passes the whole frames up to that tick's, unparsed, and counts their entries."""
        at, sizes, entries = self.offset, _ENTRY_SIZES, 0
        with contextlib.suppress(IndexError):
            while self.tick < tick:
                count, at = log[at], at + 1
                for _ in range(count):
                    at += sizes[log[at]]
                if at > len(log):
                    break
                self.offset, self.tick, entries = at, self.tick + 1, entries + count
        if self.tick < tick:
            self.read(log, len(log))  # raises if the frame is damaged and not just cut
        return entries
