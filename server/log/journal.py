"""Matches on disk, so that a relay that dies can carry on where it was.

A journal is a match's header and frames. What admits a person to it rests in a private file
beside it, and only as fingerprints.
"""

import contextlib
import itertools
import logging
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import filelock
from msgspec import Struct

from game.errors import LanestepError
from game.io.files import write_atomically
from game.io.home import require_space
from game.protocol.codec import Decoder, encode
from game.protocol.limits import Name, Seat
from game.protocol.log import Header
from game.protocol.records import Format, pack_record, read_records
from game.protocol.wire import RELAY_ID_SIZE
from game.version import LOGIC_VERSION

JOURNAL = Format("journal", b"Lanestep journal\n", 1)
SEATING = Format("seating file", b"Lanestep seating\n", 1)
_HEADER, _FRAME, _SEATING = 1, 2, 3

log = logging.getLogger(__name__)


class SeatedPlayer(Struct, frozen=True):
    name: Name
    secret_print: bytes
    seat: Seat
    hero: str


class Seating(Struct, frozen=True):
    room: Name
    key_print: bytes
    spectators: bool
    players: tuple[SeatedPlayer, ...]
    resumed_sizes: tuple[int, ...]
    forfeited: frozenset[Seat] = frozenset()


_decode_header: Decoder[Header] = Decoder(Header)
_decode_seating: Decoder[Seating] = Decoder(Seating)


class Journal:
    """Every method that writes may raise OSError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Unbuffered: once `append` returns, the frame outlives this process.
        self._file = path.open("ab", buffering=0)

    def begin(self, header: Header) -> None:
        self._write(JOURNAL.opening() + pack_record(_HEADER, encode(header)))

    def append(self, frame: bytes) -> None:
        self._write(pack_record(_FRAME, frame))

    def save_seating(self, seating: Seating) -> None:
        content = SEATING.opening() + pack_record(_SEATING, encode(seating))
        write_atomically(self.path.with_suffix(".seating"), content)

    @property
    def closed(self) -> bool:
        return self._file.closed

    def close(self) -> None:
        self._file.close()

    def discard(self) -> None:
        """For a match that is over. Its replays are with the players."""
        self.close()
        with contextlib.suppress(OSError):
            self.path.unlink()
            self.path.with_suffix(".seating").unlink()

    def _write(self, data: bytes) -> None:
        while data:  # a disk that is filling up takes part, and then raises
            data = data[self._file.write(data) :]


class SavedMatch(NamedTuple):
    header: Header
    log: bytes
    seating: Seating
    journal: Journal | None  # None for one that is taken over from a replay
    idle_s: float  # since its last frame


class JournalStore:
    """The journals of the relay on one port, locked for as long as it runs.

    Clients come back to the port that they knew, so no relay on another may take their match.
    """

    def __init__(self, journals: Path, port: int) -> None:
        self._journals = journals
        self._has_space = False
        for attempt in itertools.count(1):  # relays on different addresses can share a port
            self.folder = journals / (f"port-{port}" if attempt == 1 else f"port-{port}-{attempt}")
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock = filelock.FileLock(self.folder / "lock")
            with contextlib.suppress(filelock.Timeout):
                self._lock.acquire(blocking=False)
                break
        known = self.folder / "id"  # seat secrets are made for it, so it must outlive a restart
        if not known.exists():
            write_atomically(known, secrets.token_bytes(RELAY_ID_SIZE))
        self.relay_id = known.read_bytes()[:RELAY_ID_SIZE]

    def open(self, header: Header) -> Journal:
        if not self._has_space:  # only relays that died leave journals behind, so once is enough
            require_space(self._journals)
            self._has_space = True
        return Journal(self.folder / f"{header.match_id.hex()}.journal")

    def recover(self) -> Iterator[SavedMatch]:
        """The matches that can go on, newest first. The others are reported and left alone."""
        for path in sorted(self.folder.glob("*.journal"), key=lambda p: -p.stat().st_mtime):
            try:
                yield _load(path)
            except (LanestepError, OSError) as error:
                log.warning("%s is kept, but its match cannot be resumed: %s", path, error)

    def close(self) -> None:
        self._lock.release()


def _load(path: Path) -> SavedMatch:
    contents = read_records(path.read_bytes(), JOURNAL)
    header = _decode_header(contents.records[0][1]) if contents.records else None
    if header is None:
        raise LanestepError("it has no header")
    if header.logic_version != LOGIC_VERSION:
        raise LanestepError(
            f"it was played with logic version {header.logic_version}, and this is {LOGIC_VERSION}"
        )
    private = read_records(path.with_suffix(".seating").read_bytes(), SEATING).records
    seating = _decode_seating(private[0][1]) if private else None
    if seating is None:
        raise LanestepError("its seating file is damaged")
    idle_s = time.time() - path.stat().st_mtime
    with path.open("r+b") as file:
        file.truncate(contents.whole_size)  # a frame that was half written was never sent
    frames = b"".join(payload for kind, payload in contents.records if kind == _FRAME)
    return SavedMatch(header, frames, seating, Journal(path), idle_s)
