"""The journal: a write-ahead log of a match, from which a restarted relay resumes it.

A journal holds the match's header and frames. Who may take each seat is in a private file beside
it, and only as hashes. This module makes and reads the bytes; `server.io.journal_store` has the
files.
"""

from typing import Literal, NamedTuple

from msgspec import Struct, field

from game.errors import LanestepError
from game.protocol.codec import Decoder, encode
from game.protocol.limits import Name, Seat
from game.protocol.log import Header
from game.protocol.records import Format, pack_record, read_records
from game.version import LOGIC_VERSION

JOURNAL = Format("journal", b"Lanestep journal\n", 1)
SEATING = Format("seating file", b"Lanestep seating\n", 1)
_HEADER, _FRAME, _SEATING = 1, 2, 3

# A match's id, what to do with its files, and the bytes to write
JournalWrite = tuple[bytes, Literal["create", "append", "seating", "discard"], bytes]


class SavedPlayer(Struct, frozen=True):
    """One seat in the seating file."""

    name: Name
    secret_hash: bytes = field(name="secret_print")
    seat: Seat
    hero: str


class SavedSeating(Struct, frozen=True):
    """The seating file: what a match's room needs beyond the log."""

    room: Name
    key_hash: bytes = field(name="key_print")
    spectators: bool
    players: tuple[SavedPlayer, ...]
    resumed_sizes: tuple[int, ...]
    forfeited: frozenset[Seat] = frozenset()


class SavedMatch(NamedTuple):
    """A match to resume."""

    header: Header
    log: bytes
    seating: SavedSeating
    idle_s: float  # since its last frame


_decode_header: Decoder[Header] = Decoder(Header)
_decode_seating: Decoder[SavedSeating] = Decoder(SavedSeating)


class Journal:
    """Queues one match's writes. The relay hands them out ahead of the datagrams."""

    def __init__(self, header: Header, writes: list[JournalWrite]) -> None:
        self._header, self._id, self._queue = header, header.match_id, writes.append
        self._seating: SavedSeating | None = None

    def create(self) -> None:
        start = JOURNAL.file_header() + pack_record(_HEADER, encode(self._header))
        self._queue((self._id, "create", start))

    def append(self, frame: bytes) -> None:
        self._queue((self._id, "append", pack_record(_FRAME, frame)))

    def save_seating(self, seating: SavedSeating) -> None:
        if seating != self._seating:
            self._seating, record = seating, pack_record(_SEATING, encode(seating))
            self._queue((self._id, "seating", SEATING.file_header() + record))

    def discard(self) -> None:
        """For a match that is over, whose replays are with the players. Later writes are void."""
        self._queue((self._id, "discard", b""))


def parse_journal(data: bytes) -> tuple[Header, bytes, int]:
    """The header, the log, and where the file's last whole record ends."""
    contents = read_records(data, JOURNAL)
    header = _decode_header(contents.records[0][1]) if contents.records else None
    if header is None:
        raise LanestepError("it has no header")
    if header.logic_version != LOGIC_VERSION:
        raise LanestepError(
            f"it was played with logic version {header.logic_version}, and this is {LOGIC_VERSION}"
        )
    frames = b"".join(payload for kind, payload in contents.records if kind == _FRAME)
    return header, frames, contents.whole_size


def parse_seating(data: bytes) -> SavedSeating:
    records = read_records(data, SEATING).records
    if records and (seating := _decode_seating(records[0][1])):
        return seating
    raise LanestepError("its seating file is damaged")
