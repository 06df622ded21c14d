"""Seats on disk, so that a client that crashed can rejoin as its own hero.

A seat belongs to the player's key and to a random id, which tells apart the clients of one home
folder. Each running client holds the lock of one seat's file. One whose lock is free belongs to a
client that is gone, and the next to join with that name and room takes it over. Only age deletes a
file, so joining another relay under the same name does not lose the seat on this one.

While the disk refuses a seat it is kept in memory, where it lasts until the window closes.
"""

import contextlib
import logging
import secrets
import time
from pathlib import Path
from typing import NamedTuple

import filelock
import msgspec

from game.client.join_request import JoinRequest
from game.io.files import write_atomically
from game.io.home import files_in, home_folder
from game.protocol.handshake import RandomId
from game.protocol.limits import Name, name_key, plain_text

FORMAT_VERSION = 1
OFFERED_S = 3600.0  # after a match began: longer than it lasts and its room then waits
KEPT_S = 6 * 3600.0  # after its last use
RETRY_S = 2.0  # between two tries to store one that the disk refused

log = logging.getLogger(__name__)


class _Stored(msgspec.Struct, rename={"id": "secret"}):
    version: int
    id: RandomId
    room: Name
    name: Name
    hero: str
    used_at: float  # Unix time
    unfinished_at: str = ""  # the address of a match that it has not seen the end of
    offered: bool = False  # as "Return to match"; joining by address regains the seat either way
    relay_key: bytes = b""  # the public key of that match's relay

    @property
    def recent(self) -> bool:
        return time.time() - self.used_at < OFFERED_S


_unsaved: dict[Path, _Stored] = {}  # newer than the file, if there is one
_claimed: set[Path] = set()  # by this process, which may have been unable to lock them


class UnfinishedMatch(NamedTuple):
    """What the menu's "Return to match" joins."""

    address: str
    request: JoinRequest


class StoredSeat:
    """One client's seat, locked for as long as it runs."""

    def __init__(self, path: Path, lock: filelock.BaseFileLock, stored: _Stored, address: str):
        self._path, self._lock, self._stored, self._address = path, lock, stored, address
        self._in_match: bool | None = None
        self._retry_at = 0.0
        _claimed.add(path)
        if not stored.unfinished_at:
            stored.used_at = time.time()
        self._save()

    @property
    def id(self) -> bytes:
        return self._stored.id

    @property
    def pinned_key(self) -> bytes:
        """The only relay that may answer at this address, while there is a match to return to."""
        stored = self._stored
        return stored.relay_key if stored.unfinished_at == self._address and stored.recent else b""

    def update(self, in_match: bool, relay_key: bytes) -> None:
        stored = self._stored
        if in_match != self._in_match and (in_match or stored.unfinished_at == self._address):
            stored.unfinished_at, stored.offered = self._address if in_match else "", in_match
            stored.relay_key, stored.used_at, self._in_match = relay_key, time.time(), in_match
            self._save()
        elif self._path in _unsaved and time.perf_counter() >= self._retry_at:
            self._save()

    def stop_offering(self) -> None:
        if self._stored.unfinished_at == self._address:
            self._stored.offered = False
            self._save()

    def release(self) -> None:
        if self._path in _unsaved:
            self._save()
        _claimed.discard(self._path)
        self._lock.release()

    def _save(self) -> None:
        try:
            if not self._lock.is_locked:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._lock.acquire(blocking=False)
            write_atomically(self._path, msgspec.json.encode(self._stored))
            _unsaved.pop(self._path, None)
        except OSError as error:  # which a lock's timeout is too
            if self._path not in _unsaved:
                log.warning("a crash would lose the seat, as it is not stored: %s", error)
            _unsaved[self._path] = self._stored
            self._retry_at = time.perf_counter() + RETRY_S


def claim_seat(address: str, request: JoinRequest) -> StoredSeat:
    def mismatch(found: tuple[Path, _Stored]) -> tuple[bool, bool, bool, float]:
        at, hero = found[1].unfinished_at, found[1].hero
        return not at, at != address, hero != request.hero, -found[1].used_at

    wanted = name_key(request.room), name_key(request.name)
    for path, stored in sorted(_stored_seats().items(), key=mismatch):
        stale = time.time() - stored.used_at > KEPT_S
        ours = (name_key(stored.room), name_key(stored.name)) == wanted
        if (stale or ours) and (lock := _lock_unless_in_use(path)):
            if not stale:
                stored.hero = request.hero
                return StoredSeat(path, lock, stored, address)
            lock.release()
            with contextlib.suppress(OSError):
                path.unlink()
                path.with_suffix(".lock").unlink()
    path = _folder() / f"{secrets.token_hex(6)}.json"
    names = request.room, request.name, request.hero
    stored = _Stored(FORMAT_VERSION, secrets.token_bytes(16), *names, 0)
    return StoredSeat(path, _lock_of(path), stored, address)


def unfinished_match() -> UnfinishedMatch | None:
    """The latest match that a client on this machine left or crashed out of."""
    for path, stored in sorted(_stored_seats().items(), key=lambda found: -found[1].used_at):
        if stored.recent and stored.offered and (lock := _lock_unless_in_use(path)):
            lock.release()
            request = JoinRequest(stored.name, stored.room, stored.hero, returning=True)
            return UnfinishedMatch(stored.unfinished_at, request)
    return None


def _folder() -> Path:
    return home_folder() / "seats"


def _stored_seats() -> dict[Path, _Stored]:
    folder, found = _folder(), {}
    for path in files_in(folder, "*.json"):
        with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
            stored = msgspec.json.decode(path.read_bytes(), type=_Stored)
            named = plain_text(stored.name) and plain_text(stored.room)
            if stored.version == FORMAT_VERSION and named:
                found[path] = stored
    return found | {path: it for path, it in _unsaved.copy().items() if path.parent == folder}


def _lock_of(path: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(path.with_suffix(".lock"), thread_local=False)


def _lock_unless_in_use(path: Path) -> filelock.BaseFileLock | None:
    """On a disk that refuses locks, the seat counts as free and its lock is not yet held."""
    if path in _claimed:
        return None
    lock = _lock_of(path)
    with contextlib.suppress(OSError):
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            return None
    return lock
