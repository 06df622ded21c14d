"""The folder of journals. It carries out the writes that the relay hands out."""

import contextlib
import itertools
import logging
import secrets
import time
from pathlib import Path

import filelock

from game.errors import LanestepError
from game.io.files import AppendOnlyFile, write_atomically
from game.io.home import require_space
from game.protocol.wire import RELAY_ID_SIZE
from server.log.journal import JournalWrite, SavedMatch, parse_journal, parse_seating
from server.relay import Relay

log = logging.getLogger(__name__)


class JournalStore:
    """The journals of the relay on one port, locked for as long as it runs.

    Clients come back to the port that they knew, so no relay on another may take their match.
    """

    def __init__(self, journals: Path, port: int) -> None:
        self._journals = journals
        self._has_space = False
        self._paths: dict[bytes, Path] = {}  # by match id
        self._files: dict[bytes, AppendOnlyFile] = {}  # of those whose writes have not failed
        for attempt in itertools.count(1):  # relays on different addresses can share a port
            self.folder = journals / (f"port-{port}" if attempt == 1 else f"port-{port}-{attempt}")
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock = filelock.FileLock(self.folder / "lock")
            with contextlib.suppress(filelock.Timeout):
                self._lock.acquire(blocking=False)
                break
        known = self.folder / "id"  # seat secrets are derived from it, so it outlives a restart
        if not known.exists():
            write_atomically(known, secrets.token_bytes(RELAY_ID_SIZE))
        self.relay_id = known.read_bytes()[:RELAY_ID_SIZE]

    def recover(self, relay: Relay) -> None:
        """Resume each match that can go on, newest first. The others are reported and kept."""
        for path in sorted(self.folder.glob("*.journal"), key=lambda p: -p.stat().st_mtime):
            try:
                header, frames, whole_size = parse_journal(path.read_bytes())
                seating = parse_seating(path.with_suffix(".seating").read_bytes())
                idle_s = time.time() - path.stat().st_mtime
                with path.open("r+b") as file:
                    file.truncate(whole_size)  # a frame that was half written was never sent
                relay.resume(SavedMatch(header, frames, seating, idle_s))
                self._open(header.match_id, path)
            except (LanestepError, OSError) as error:
                log.warning("%s is kept, but its match cannot be resumed: %s", path, error)

    def write(self, writes: list[JournalWrite], relay: Relay) -> None:
        """A write that fails costs that match its journal, and nothing more."""
        for match_id, action, data in writes:
            try:
                if action == "create":
                    self._create(match_id)
                if action == "discard":
                    self._discard(match_id)
                elif file := self._files.get(match_id):
                    if action == "seating":
                        write_atomically(self._paths[match_id].with_suffix(".seating"), data)
                    else:
                        file.append(data)
            except OSError as error:
                self._close(match_id)
                relay.on_journal_error(match_id, error)

    def close(self) -> None:
        for match_id in list(self._files):
            self._close(match_id)
        self._lock.release()

    def _create(self, match_id: bytes) -> None:
        if not self._has_space:  # checked once, since a match that ends deletes its journal
            require_space(self._journals)
            self._has_space = True
        self._open(match_id, self.folder / f"{match_id.hex()}.journal")

    def _open(self, match_id: bytes, path: Path) -> None:
        self._files[match_id], self._paths[match_id] = AppendOnlyFile(path), path

    def _close(self, match_id: bytes) -> None:
        if file := self._files.pop(match_id, None):
            file.close()

    def _discard(self, match_id: bytes) -> None:
        self._close(match_id)
        if path := self._paths.pop(match_id, None):
            with contextlib.suppress(OSError):
                path.unlink()
                path.with_suffix(".seating").unlink()
