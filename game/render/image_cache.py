"""The file in which rasterised images are kept from one run to the next.

It only saves time. If it cannot be read or written, images are kept in memory instead. SQLite lets
two windows share it.
"""

import contextlib
import hashlib
import os
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

import pygame

from assets import ASSETS
from game.io.home import files_in

# Each size of window adds a set of images: about 100 MB at 1080p, and 280 MB at 4K. Past this, in
# the file or in memory, the oldest are dropped.
_MAX_BYTES = 500_000_000
_PAGE_BYTES = 4096
_DROPPED_AT_ONCE = 100
_OPENING_BUSY_S, _BUSY_MS = 1, 20  # how long a write waits for a second window's
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class ImageCache:
    """Compressed images by key."""

    def __init__(self) -> None:
        self._path: Path | None = None
        self._file: sqlite3.Connection | None = None
        self._unsaved: dict[str, bytes] = {}
        self._unsaved_bytes = 0

    def open(self, folder: Path) -> None:
        """Uses the file for this version of the art, and deletes those for others."""
        self.close()
        self._path = path = folder / f"images-{_art_fingerprint()}.sqlite"
        with contextlib.suppress(OSError, sqlite3.Error):
            folder.mkdir(parents=True, exist_ok=True)
            self._file = sqlite3.connect(path, timeout=_OPENING_BUSY_S, isolation_level=None)
            _delete(
                [it for it in files_in(folder, "images-*") if not it.name.startswith(path.name)]
            )
        for statement in (
            f"PRAGMA page_size = {_PAGE_BYTES}",
            "PRAGMA synchronous = OFF",
            "PRAGMA cache_size = 64",  # pages, for the index: an image is seldom read twice
            "CREATE TABLE IF NOT EXISTS images (key TEXT PRIMARY KEY, packed BLOB)",
            "PRAGMA journal_mode = WAL",
            f"PRAGMA max_page_count = {_MAX_BYTES // _PAGE_BYTES}",
            f"PRAGMA busy_timeout = {_BUSY_MS}",
        ):
            self._run(statement)

    def __contains__(self, key: str) -> bool:
        return key in self._unsaved or bool(self._run("SELECT 1 FROM images WHERE key = ?", key))

    def get(self, key: str) -> bytes | None:
        if packed := self._unsaved.get(key):
            return packed
        rows = self._run("SELECT CAST(packed AS BLOB) FROM images WHERE key = ?", key)
        return rows[0][0] if rows else None

    def put(self, key: str, packed: bytes) -> None:
        if self._run("REPLACE INTO images VALUES (?, ?)", key, packed) is None:
            self._unsaved_bytes += len(packed) - len(self._unsaved.get(key, b""))
            self._unsaved[key] = packed
            while self._unsaved_bytes > _MAX_BYTES:
                self._unsaved_bytes -= len(self._unsaved.pop(next(iter(self._unsaved))))

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _run(self, statement: str, *values: str | bytes) -> list[tuple[bytes]] | None:
        """None if it failed. A busy or read-only file stays open, and a damaged one is deleted."""
        if not (self._file and self._path):
            return None
        try:
            try:
                return self._file.execute(statement, values).fetchall()
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_FULL:
                    raise
                oldest = f"SELECT rowid FROM images ORDER BY rowid LIMIT {_DROPPED_AT_ONCE}"
                self._file.execute(f"DELETE FROM images WHERE rowid IN ({oldest})")
                return self._file.execute(statement, values).fetchall()
        except (sqlite3.Error, UnicodeError) as error:
            if _code(error) in _DAMAGED:
                self.close()
                _delete(files_in(self._path.parent, f"{self._path.name}*"))
            return None


def _code(error: Exception) -> int:
    """SQLite's primary result code. An error that quotes a garbled schema has none."""
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)) & 0xFF


def _delete(paths: list[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):  # Windows refuses while another window has it open
            path.unlink()


def _art_fingerprint() -> str:
    """Of the art and the code that draws it, so that an edit to either shows at the next start.
    A bundle's code is in its executable, so that file's date counts too."""
    program = Path(sys.executable).stat().st_mtime_ns, pygame.version.ver
    files = sorted([*_file_stats(ASSETS / "art"), *_file_stats(Path(__file__).parent)])
    return hashlib.blake2b(repr((program, files)).encode(), digest_size=8).hexdigest()


def _file_stats(folder: Path) -> Iterator[tuple[str, int, int]]:
    """Names, sizes and dates. Windows lists them with the folder, and opening a file is slow."""
    for entry in os.scandir(folder):
        if entry.name.startswith((".", "__pycache__")):
            continue
        if entry.is_dir():
            yield from _file_stats(folder / entry.name)
        else:
            yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns


IMAGE_CACHE = ImageCache()  # one for the process, as the stores that use it are
