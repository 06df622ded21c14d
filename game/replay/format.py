"""The replay file: its records, and what they add up to. docs/replays.md specifies it.

Every later version must read what this one writes. A record may gain fields with defaults at its
end; anything else raises the format's version.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from game.errors import LanestepError
from game.io.files import write_atomically
from game.protocol.codec import Decoder, encode
from game.protocol.compression import inflate
from game.protocol.limits import Count, Digest, Key, Seat, Team
from game.protocol.log import MAX_LOG_BYTES, Frame, Header, LogReader
from game.protocol.mods import MAX_MOD_BYTES
from game.protocol.records import Format, iter_records, pack_record, read_version
from game.state_hash import state_hash
from game.version import MAX_RULES_BYTES, SEATS, TICK_RATE

REPLAY = Format("replay", b"Lanestep replay\n", 1)
MAX_FILE_BYTES = 64 << 20
_RULES_WITHIN_BYTES = 2 * MAX_MOD_BYTES  # of a file's start
MAX_STATE_BYTES = 1 << 20
STATE_TICKS = 60 * TICK_RATE  # between two stored states, which show a desync that nobody noticed
LIVE_CHUNK_TICKS = 4 * TICK_RATE  # while recording: shorter would not fit three hours in a file
MAX_TICKS = 3 * 3600 * TICK_RATE
TICK_HASH_BYTES = 4  # of each tick's state hash: enough to notice a fault, if not to resist forgery
# These bound the time and memory that reading takes. Each comment says what three hours need.
MAX_RECORDS = 150_000  # 80,000, at two writes a second
MAX_STATES = 4000  # 180, and up to 450 more for each connection that has desyncs
MAX_ALL_STATES_BYTES = 256 << 20  # a state is about 20 kB
MAX_CHUNKS = 5000  # 2,700 while it is being recorded
MAX_HIGHLIGHTS = 20_000  # a few hundred
MAX_LOG_ENTRIES = 7_000_000  # 6,480,000 if ten players send all the commands that a relay takes

Tick = Annotated[int, Meta(ge=0, le=MAX_TICKS)]


class ReplayHeader(Struct, frozen=True):
    """The first record: which match this is, and who recorded it."""

    header: Header
    heroes: Annotated[tuple[Key, ...], Meta(min_length=SEATS, max_length=SEATS)]  # "" if closed
    room: Annotated[str, Meta(max_length=64)]
    seat: Seat | None  # of whoever recorded it
    began_at: Count  # Unix time
    last_restart: Digest = b""  # of the relay, that the frames are known to have survived
    # Under state sync, until a later header supersedes this one: there are `Updates` and no log.
    view_only: bool = False
    team: Team | None = None  # whose view they are of; None for everything


class Summary(Struct, frozen=True):
    """Only in a finished replay, and there the second record, so that a list need read no more."""

    last_tick: Tick
    winner: Team | None
    kills: tuple[Count, Count]
    first_bad_tick: Tick | None  # where the recording client's state left the track's


class PackedRules(Struct, frozen=True, array_like=True):
    """The match's rules, so that it can be run again without them installed."""

    packed: bytes


class Frames(Struct, frozen=True, array_like=True):
    """A run of the log's bytes. Runs come in any order, and need not end with a frame."""

    offset: Annotated[int, Meta(ge=0, le=MAX_LOG_BYTES)]
    packed: bytes


class TickHashes(Struct, frozen=True, array_like=True):
    """The start of the state hash of each of some consecutive ticks."""

    first_tick: Tick
    tick_hashes: bytes  # TICK_HASH_BYTES for each tick from there on


class StoredState(Struct, frozen=True, array_like=True):
    """A snapshot, as evidence of a desync."""

    tick: Tick
    packed: bytes


class Highlight(Struct, frozen=True, array_like=True):
    """A moment that the timeline marks."""

    tick: Tick
    what: Literal["kill", "tower", "boss"]
    team: Team  # that gained by it


class Chunk(Struct, frozen=True, array_like=True):
    """The scenes of consecutive ticks, which need nothing else to be decoded."""

    first_tick: Tick
    last_tick: Tick
    moments: Annotated[tuple[Highlight, ...], Meta(max_length=MAX_HIGHLIGHTS)]
    packed: bytes


class End(Struct, frozen=True, array_like=True):
    """The recorder stopped on purpose. A file without it was cut."""

    tick: Tick
    hash: Digest
    winner: Team | None


class Updates(Struct, frozen=True, array_like=True):
    """The next of state sync's updates, as records of `game.protocol.updates`."""

    last_tick: Tick
    records: bytes


# A record's kind is its place here, counted from 1.
ReplayRecord = (
    ReplayHeader | Summary | PackedRules | Frames | TickHashes | StoredState | Chunk | End | Updates
)
_KINDS = {kind: number for number, kind in enumerate(get_args(ReplayRecord), 1)}
_DECODERS: dict[int, Decoder[Any]] = {number: Decoder(kind) for kind, number in _KINDS.items()}


@dataclass(slots=True)
class Replay:
    """All that a replay file holds."""

    about: ReplayHeader
    rules: bytes = b""
    log: bytes = b""  # as far as it has no hole
    tick_hashes: dict[int, bytes] = field(default_factory=dict)  # by tick, as first computed
    states: dict[int, bytes] = field(default_factory=dict)  # by tick, still compressed
    track: list[Chunk] = field(default_factory=list)
    summary: Summary | None = None
    end: End | None = None
    version: int = REPLAY.version
    last_tick: int = 0  # that can be played
    cut: bool = False  # the match was followed further than that
    updates: bytes = b""  # instead of the log, if it holds only views

    def frames(self, after: int = 0) -> Iterator[Frame]:
        """Those that follow that tick, up to `last_tick`."""
        reader = seek(self.log, after)
        while reader.tick < self.last_tick:
            frame = reader.read(self.log, len(self.log))
            assert frame is not None
            yield frame

    def state(self, tick: int) -> bytes:
        return inflate(self.states[tick], MAX_STATE_BYTES, f"the state of tick {tick}")

    def check_states(self) -> None:
        """Loading leaves them compressed."""
        size = 0
        for tick in self.states:
            size += len(self.state(tick))
            _require_at_most(size, MAX_ALL_STATES_BYTES, "bytes of states")

    @property
    def track_ticks(self) -> int:
        """The first tick after those that have a scene."""
        return self.track[-1].last_tick + 1 if self.track else 0


def pack(record: ReplayRecord) -> bytes:
    return pack_record(_KINDS[type(record)], encode(record))


def tick_hash(snapshot: bytes) -> bytes:
    return state_hash(snapshot)[:TICK_HASH_BYTES]


def seek(log: bytes, tick: int) -> LogReader:
    """A reader that has passed that tick's frame, or else the last whole one."""
    reader = LogReader()
    reader.skip(log, tick)
    return reader


# Reading


def load_replay(path: Path) -> Replay:
    """Only ever reads."""
    try:
        with path.open("rb") as file:
            return parse_replay(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise LanestepError(f"{path}: {error.strerror}") from None
    except LanestepError as error:
        raise LanestepError(f"{path}: {error}") from None


def load_packed_rules(path: Path) -> bytes:
    """From the start of the file, which is much quicker than loading all of it."""
    try:
        with path.open("rb") as file:
            _, records, _ = parse_records(file.read(_RULES_WITHIN_BYTES))
    except OSError as error:
        raise LanestepError(f"{path}: {error.strerror}") from None
    for record in records:
        if isinstance(record, PackedRules):
            return inflate(record.packed, MAX_RULES_BYTES, "its rules")
    raise LanestepError(f"{path}: it does not begin with its rules")


def parse_records(data: bytes) -> tuple[int, list[ReplayRecord], bool]:
    """The format's version, the whole records, and whether nothing follows them."""
    version, whole_size = read_version(data, REPLAY), len(REPLAY.file_header())
    records: list[ReplayRecord] = []
    counts: Counter[str] = Counter()
    for kind, payload, end in iter_records(data, whole_size):
        record = _DECODERS[kind](payload) if kind in _DECODERS else None
        if record is None:
            raise LanestepError(f"its record {len(records) + 1}, of kind {kind}, is malformed")
        records.append(record)
        whole_size = end
        _require_at_most(len(records), MAX_RECORDS, "records")
        for what, count, limit in _limited_contents(record):
            counts[what] += count
            _require_at_most(counts[what], limit, what)
    return version, records, whole_size == len(data)


def _limited_contents(record: ReplayRecord) -> list[tuple[str, int, int]]:
    """What the record holds, how many of them, and how many a whole file may hold."""
    match record:
        case TickHashes():
            return [("bytes of hashes", len(record.tick_hashes), 2 * MAX_TICKS * TICK_HASH_BYTES)]
        case StoredState():
            return [("states", 1, MAX_STATES)]
        case Chunk():
            return [("chunks", 1, MAX_CHUNKS), ("highlights", len(record.moments), MAX_HIGHLIGHTS)]
    return []


def _require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LanestepError(f"it holds more than a replay's limit of {limit:,} {what}")


def parse_replay(data: bytes) -> Replay:
    if len(data) > MAX_FILE_BYTES and data.startswith(REPLAY.signature):
        raise LanestepError(f"it is larger than a replay's limit of {MAX_FILE_BYTES:,} bytes")
    version, records, whole = parse_records(data)
    if not (records and isinstance(records[0], ReplayHeader)):
        raise LanestepError("it is cut before the match begins")
    replay = Replay(records[0], version=version)
    for record in records:
        _absorb(replay, record)
    if not replay.rules:
        raise LanestepError("it is cut before the match begins")
    replay.log = _join([record for record in records if isinstance(record, Frames)])
    frame_count = _count_frames(replay.log)
    if replay.about.view_only:
        updates = [record for record in records if isinstance(record, Updates)]
        replay.updates = b"".join(record.records for record in updates)
        frame_count = updates[-1].last_tick if updates else 0
    end, summary = replay.end, replay.summary
    # A player who returns and leaves again while catching up has seen more than `end` says.
    seen = max([end.tick, *replay.tick_hashes]) if end else frame_count
    replay.last_tick = min(frame_count, summary.last_tick if summary else seen)
    replay.cut = not (whole and end and frame_count >= seen)
    return replay


def _absorb(replay: Replay, record: ReplayRecord) -> None:
    match record:
        case ReplayHeader() if replay.about.view_only:
            replay.about, replay.track, replay.summary, replay.end = record, [], None, None
        case Summary():
            replay.summary = record
        case PackedRules() if not replay.rules:
            replay.rules = inflate(record.packed, MAX_RULES_BYTES, "its rules")
        case TickHashes(first_tick, tick_hashes):
            if first_tick + len(tick_hashes) // TICK_HASH_BYTES > MAX_TICKS + 1:
                raise LanestepError(f"it runs past a replay's limit of {MAX_TICKS:,} ticks")
            for tick, at in enumerate(range(0, len(tick_hashes), TICK_HASH_BYTES), first_tick):
                replay.tick_hashes.setdefault(tick, tick_hashes[at : at + TICK_HASH_BYTES])
        case StoredState():
            replay.states.setdefault(record.tick, record.packed)
        case Chunk():
            due = replay.track_ticks
            if replay.about.view_only:  # which has a gap wherever its recorder was away
                due = max(due, record.first_tick)
            if not due == record.first_tick <= record.last_tick:
                raise LanestepError(f"its track does not carry on at tick {due}")
            replay.track.append(record)
        case End():
            replay.end = record


def _count_frames(log: bytes) -> int:
    reader = LogReader()
    _require_at_most(reader.skip(log, MAX_TICKS), MAX_LOG_ENTRIES, "commands")
    return reader.tick


def _join(runs: list[Frames]) -> bytes:
    log, allowance = bytearray(), MAX_LOG_BYTES
    for run in sorted(runs, key=lambda run: run.offset):
        if run.offset > len(log):
            break
        piece = inflate(run.packed, MAX_LOG_BYTES, "its log")
        if (allowance := allowance - len(piece)) < 0:
            raise LanestepError(f"its log expands past its limit of {MAX_LOG_BYTES:,} bytes")
        log += piece[len(log) - run.offset :]
    return bytes(log)


# Writing


def save_replay(path: Path, replay: Replay) -> None:
    """Replaces the file only with what has been read back. Chunks are read as they are packed."""
    content = pack_replay(replay)
    try:
        parse_replay(content).check_states()
    except LanestepError as error:
        raise LanestepError(f"the new file would be unreadable: {error}") from None
    write_atomically(path, content)


def pack_tick_hashes(tick_hashes: dict[int, bytes]) -> bytes:
    """A record for each run of consecutive ticks."""
    runs: list[tuple[int, list[bytes]]] = []
    for tick in sorted(tick_hashes):
        if not runs or tick != runs[-1][0] + len(runs[-1][1]):
            runs.append((tick, []))
        runs[-1][1].append(tick_hashes[tick])
    return b"".join(pack(TickHashes(first, b"".join(run))) for first, run in runs)


def pack_replay(replay: Replay) -> bytes:
    """In the order of the match, so that a copy which is cut anywhere plays up to there."""
    head: Sequence[ReplayRecord | None] = replay.about, replay.summary
    parts = [REPLAY.file_header(), *(pack(record) for record in head if record)]
    parts.append(pack(PackedRules(zlib.compress(replay.rules))))
    if replay.updates:
        parts.append(pack(Updates(replay.last_tick, replay.updates)))
    reader, first_tick = LogReader(), 0
    stretches = [(chunk.last_tick, pack(chunk)) for chunk in replay.track]
    if not stretches or stretches[-1][0] < replay.last_tick:
        stretches.append((replay.last_tick, b""))
    for last_tick, scenes in stretches:
        offset, ticks = reader.offset, range(first_tick, last_tick + 1)
        reader.skip(replay.log, last_tick)
        parts.append(pack(Frames(offset, zlib.compress(replay.log[offset : reader.offset]))))
        parts.append(
            pack_tick_hashes({t: replay.tick_hashes[t] for t in ticks if t in replay.tick_hashes})
        )
        parts += [pack(StoredState(t, replay.states[t])) for t in ticks if t in replay.states]
        parts.append(scenes)
        first_tick = last_tick + 1
    return b"".join([*parts, pack(replay.end) if replay.end else b""])
