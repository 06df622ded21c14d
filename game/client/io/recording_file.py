"""The file of one recording, on a disk that may refuse it for a while."""

import contextlib
from pathlib import Path

from game.io.files import AppendOnlyFile, write_atomically
from game.protocol.records import iter_records
from game.replay.format import (
    MAX_CHUNKS,
    MAX_FILE_BYTES,
    MAX_HIGHLIGHTS,
    MAX_RECORDS,
    REPLAY,
    Chunk,
    Replay,
    pack,
    pack_replay,
    save_replay,
)
from game.replay.store import ReplayStore

# What is left of a reader's limits when recording stops, for the last write.
_SPARE_BYTES, _SPARE_RECORDS = 4 << 20, 1000
_LOG_BYTES = 4 << 20  # the track stops this much sooner, since it can be made again from the log


class RecordingFile:
    """Begins with `replay`, and keeps all that is added until `flush` has stored it."""

    def __init__(self, store: ReplayStore, replay: Replay) -> None:
        self.path: Path | None = None  # once the file exists
        self.failed = False  # at any time so far
        self._store, self.replay = store, replay
        self._start = pack_replay(replay)
        self._waiting = bytearray()
        self._file: AppendOnlyFile | None = None
        self._held = contextlib.ExitStack()  # the file and its lock
        self._size = self._records = 0
        self._chunks_left = MAX_CHUNKS - len(replay.track)
        self._highlights = sum(len(chunk.moments) for chunk in replay.track)
        self._count(self._start, len(REPLAY.file_header()))

    @property
    def at_limit(self) -> bool:
        too_many = self._records > MAX_RECORDS - _SPARE_RECORDS
        return too_many or self._size > MAX_FILE_BYTES - _SPARE_BYTES

    def replace(self, path: Path, lock: contextlib.ExitStack) -> None:
        """Carry on in an earlier recording's file instead of a new one, and take over its lock."""
        save_replay(path, self.replay)
        self._adopt(path, lock)

    def add(self, records: bytes) -> None:
        self._waiting += records
        self._count(records)

    def add_chunk(self, chunk: Chunk) -> None:
        """Once one is left out, so are all later ones: a track has no gaps."""
        self._highlights += len(chunk.moments)
        too_large = self._size + len(chunk.packed) > MAX_FILE_BYTES - _SPARE_BYTES - _LOG_BYTES
        if too_large or self._highlights > MAX_HIGHLIGHTS:
            self._chunks_left = 0
        if self._chunks_left > 0:
            self._chunks_left -= 1
            self.add(pack(chunk))

    def flush(self) -> None:
        """Raises OSError if anything is still unwritten."""
        if self._file is None:
            with contextlib.ExitStack() as lock:
                path = lock.enter_context(self._store.new_name(self.replay.about))
                write_atomically(path, self._start)  # so that no list meets an empty file
                self._adopt(path, lock)
        assert self._file
        records, self._waiting = bytes(self._waiting), bytearray()
        self._file.append(records)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._held.close()

    def _adopt(self, path: Path, lock: contextlib.ExitStack) -> None:
        self.path, self._file, self._start = path, AppendOnlyFile(path), b""
        self._held = lock.pop_all()
        self._held.callback(self._file.close)

    def _count(self, data: bytes, first_record_at: int = 0) -> None:
        self._size += len(data)
        self._records += sum(1 for _ in iter_records(data, first_record_at))
