"""The folder of journals. It carries out the writes that the relay hands out."""

import contextlib
import itertools
import logging
import os
import re
import time
from pathlib import Path

import filelock

from game.errors import LanestepError
from game.io.files import AppendOnlyFile
from game.io.home import require_space
from server.log.journal import JournalWrite, SavedRoom, parse_journal
from server.relay import Relay

log = logging.getLogger(__name__)


class _JournalFile(AppendOnlyFile):
    def __init__(self, path: Path, whole_size: int | None = None) -> None:
        super().__init__(path)
        self.failing = False
        self.refusal: OSError | None = None  # why it is not to be written at all
        self.whole_size = whole_size  # set while a record that was cut has yet to be removed


class JournalStore:
    """The journals of the relay at one address and port, locked for as long as it runs.

    Clients come back to where they were, so no relay elsewhere may take their room. A disk that is
    full or read-only stops nothing: the writes wait in memory, and are tried again.
    """

    def __init__(self, journals: Path, port: int, address: str = "") -> None:
        """`address` is empty for a relay that listens on all."""
        self._locks = contextlib.ExitStack()
        self._files: dict[bytes, _JournalFile] = {}  # by journal id
        self._undeleted: list[Path] = []
        name = (
            f"port-{port}-at-{re.sub(r'[^0-9a-z.]', '_', address)}" if address else f"port-{port}"
        )
        numbered = (journals / f"{name}-{number}" for number in itertools.count(2))
        self.folder = next(filter(self._lock, itertools.chain([journals / name], numbered)))
        # Clients of a relay that listened on all addresses can reach this one, and the reverse.
        others = journals.glob(f"port-{port}" if address else f"port-{port}-at-*")
        self._saved = self._read([self.folder, *filter(self._lock, others)])
        self._over_limit: OSError | None = None
        try:
            require_space(journals)  # once is enough, since a room that closes deletes its journal
        except OSError as error:
            self._over_limit = error

    def recover(self, relay: Relay) -> None:
        """Resume each room that can go on, newest first. The others are reported and kept."""
        for path, saved, idle_s in self._saved:
            try:
                relay.resume(saved, idle_s)
                self._files[saved.opening.journal_id] = _JournalFile(path, saved.whole_size)
            except LanestepError as error:
                _report_kept(path, error)
        self._saved = []

    def write(self, writes: list[JournalWrite], relay: Relay) -> None:
        for journal_id, data in writes:
            file = self._files.get(journal_id) or self._create(journal_id)
            if data is None:
                self._files.pop(journal_id).close()
                self._undeleted.append(file.path)
                continue
            error = self._append(file, data)
            if bool(error) != file.failing:
                file.failing = bool(error)
                relay.on_journal_status(journal_id, error)
        if self._undeleted:
            self._undeleted = [path for path in self._undeleted if not _delete(path)]

    def close(self) -> None:
        for file in self._files.values():
            file.close()
        self._locks.close()

    def _create(self, journal_id: bytes) -> _JournalFile:
        file = self._files[journal_id] = _JournalFile(self.folder / f"{journal_id.hex()}.journal")
        file.refusal = self._over_limit
        return file

    def _append(self, file: _JournalFile, data: bytes) -> OSError | None:
        if file.refusal:
            return file.refusal
        try:
            if file.whole_size is not None:
                os.truncate(file.path, file.whole_size)  # a half-written record was never sent
                file.whole_size = None
        except OSError as error:
            file.unwritten += data
            return error
        try:
            file.append(data)
        except OSError as error:
            return error
        return None

    def _lock(self, folder: Path) -> bool:
        """False if another relay has it. A folder that cannot be written is nobody's."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._locks.enter_context(filelock.FileLock(folder / "lock").acquire(blocking=False))
        except filelock.Timeout:
            return False
        except OSError as error:
            log.error("cannot keep journals in %s: %s", folder, error.strerror)
        return True

    def _read(self, folders: list[Path]) -> list[tuple[Path, SavedRoom, float]]:
        found = []
        for path in [path for folder in folders for path in folder.glob("*.journal")]:
            try:
                if saved := parse_journal(path.read_bytes()):
                    found.append((path, saved, time.time() - path.stat().st_mtime))
                else:
                    self._undeleted.append(path)
            except (LanestepError, OSError) as error:
                _report_kept(path, error)
        return sorted(found, key=lambda it: it[2])


def _report_kept(path: Path, error: Exception) -> None:
    log.warning("%s is kept, but its match cannot be resumed: %s", path, error)


def _delete(path: Path) -> bool:
    try:
        path.unlink(missing_ok=True)
    except NotADirectoryError:
        pass  # the folder could never be made
    except OSError:
        return False
    return True
