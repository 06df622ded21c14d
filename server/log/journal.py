"""The journal: a write-ahead log of one room, from which a restarted relay resumes it.

It has a record of the room's state whenever that changes, and one for each frame. Reading every
frame's record would make a restart slow, so every 30 s a checkpoint repeats the frames since the
last one in a single record. The reader finds the checkpoints by the journal's id, which no client
knows, and reads the other records only after the last.

This module makes and reads the bytes. `server.io.journal_store` has the files.
"""

import hashlib
import itertools
from typing import NamedTuple

from msgspec import Struct

from game.errors import LanestepError
from game.protocol.codec import Decoder, encode
from game.protocol.messages import KeyframeOffer
from game.protocol.mods import PackedMod
from game.protocol.records import RECORD_HEAD_SIZE, Format, iter_records, pack_record, read_version
from game.version import LOGIC_VERSION, TICK_RATE
from server.log.frame_log import FrameLog, LogCounts

JOURNAL = Format("journal", b"Lanestep journal\n", 2)
CHECKPOINT_TICKS = 30 * TICK_RATE
_ID_SIZE = 8
_OPENING, _FRAME, _ROOM, _CHECKPOINT, _ALIVE = range(1, 6)

JournalWrite = tuple[bytes, bytes | None]  # a journal's id, and what to append; None deletes it


class Opening(Struct, frozen=True):
    """A journal's first record."""

    logic_version: int
    journal_id: bytes
    mod: PackedMod | None = None  # the room's; a room that changes it begins a new journal


class Checkpoint(Struct, frozen=True):
    """All that was journalled so far, given the frames of the earlier checkpoints."""

    room: bytes
    frames: bytes
    counts: LogCounts
    keyframe: tuple[KeyframeOffer, bytes] | None


class SavedRoom(NamedTuple):
    """What a journal adds up to."""

    opening: Opening
    room: bytes
    log: bytearray
    checkpoint: Checkpoint | None  # the last
    whole_size: int  # where the file's last whole record ends


_decode_opening: Decoder[Opening] = Decoder(Opening)
_decode_checkpoint: Decoder[Checkpoint] = Decoder(Checkpoint)


class JournalQueue:
    """The writes of all a relay's journals. The relay hands them out ahead of the datagrams."""

    def __init__(self, key: bytes) -> None:
        self.writes: list[JournalWrite] = []
        self._key, self._numbers = key, itertools.count()

    def new_journal(self, mod: PackedMod | None = None) -> "Journal":
        number = next(self._numbers).to_bytes(8)
        journal_id = hashlib.blake2b(number, key=self._key, digest_size=_ID_SIZE).digest()
        opening = encode(Opening(LOGIC_VERSION, journal_id, mod))
        self.writes.append((journal_id, JOURNAL.file_header() + pack_record(_OPENING, opening)))
        return Journal(journal_id, self, mod=mod)


class Journal:
    """Queues one room's records."""

    __slots__ = ("_checkpointed_size", "_queue", "_room", "id", "mod", "room_records")

    def __init__(
        self,
        journal_id: bytes,
        queue: JournalQueue,
        checkpointed_size: int = 0,
        mod: PackedMod | None = None,
    ) -> None:
        self.id, self.mod = journal_id, mod
        self.room_records = 0
        self._queue = queue
        self._room = b""
        self._checkpointed_size = checkpointed_size  # of the log

    def save_room(self, room: bytes) -> None:
        if room != self._room:
            self._room, self.room_records = room, self.room_records + 1
            self._queue.writes.append((self.id, pack_record(_ROOM, room)))

    def append_frame(self, frame: bytes) -> None:
        self._queue.writes.append((self.id, pack_record(_FRAME, frame)))

    def checkpoint(self, frames: FrameLog, keyframe: tuple[KeyframeOffer, bytes] | None) -> None:
        new, self._checkpointed_size = frames.data[self._checkpointed_size :], len(frames.data)
        checkpoint = encode(Checkpoint(self._room, bytes(new), frames.counts(), keyframe))
        self._queue.writes.append((self.id, pack_record(_CHECKPOINT, self.id + checkpoint)))

    def keep_alive(self) -> None:
        """The time of the last write tells a restarted relay how long it was down."""
        self._queue.writes.append((self.id, pack_record(_ALIVE, b"")))

    def discard(self) -> None:
        self._queue.writes.append((self.id, None))


def parse_journal(data: bytes) -> SavedRoom | None:
    """None if it was cut before it held a room."""
    if JOURNAL.file_header().startswith(data[:64].rstrip(b"\0")) and not any(data[64:]):
        return None
    if (version := read_version(data, JOURNAL)) < JOURNAL.version:
        raise LanestepError(f"it is in journal format {version}, and this is {JOURNAL.version}")
    if (first := next(iter_records(data, len(JOURNAL.file_header())), None)) is None:
        return None
    if (opening := _decode_opening(first[1])) is None:
        raise LanestepError("its first record is malformed")
    if opening.logic_version != LOGIC_VERSION:
        played = f"it was played with logic version {opening.logic_version}"
        raise LanestepError(f"{played}, and this is {LOGIC_VERSION}")
    log, checkpoint, end = _read_checkpoints(data, opening.journal_id, first[2])
    room = checkpoint.room if checkpoint else b""
    for kind, payload, record_end in iter_records(data, end):
        end = record_end
        if kind == _FRAME:
            log += payload
        elif kind == _ROOM:
            room = payload
    return SavedRoom(opening, room, log, checkpoint, end) if room else None


def _read_checkpoints(
    data: bytes, journal_id: bytes, end: int
) -> tuple[bytearray, Checkpoint | None, int]:
    """Their frames, the last one, and where it ends. They stop at one that is cut or missing."""
    log, last = bytearray(), None
    while (found := data.find(journal_id, end)) >= 0:
        record = next(iter_records(data, found - RECORD_HEAD_SIZE), None)
        if record is None or (checkpoint := _decode_checkpoint(record[1][_ID_SIZE:])) is None:
            break
        if len(log) + len(checkpoint.frames) != checkpoint.counts.size:
            break
        log += checkpoint.frames
        last, end = checkpoint, record[2]
    return log, last, end
