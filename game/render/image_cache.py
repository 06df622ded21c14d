"""The file in which rasterised images are kept from one run to the next.

It only saves time. If it cannot be read or written, images are kept in memory instead.
"""

import contextlib
import hashlib
import sqlite3
from pathlib import Path

import pygame

from assets import ASSETS
from game.io.home import files_in

# Each size of window adds a set of images: about 70 MB at 1080p, and 200 MB at 4K.
_MAX_FILE_BYTES = 500_000_000
_BUSY_S = 0.02  # how long a write waits for a second window's


class ImageCache:
    """Compressed images by key."""

    def __init__(self) -> None:
        self._path: Path | None = None
        self._file: sqlite3.Connection | None = None
        self._unsaved: dict[str, bytes] = {}

    def open(self, folder: Path) -> None:
        """Uses the file for this version of the art, and deletes those for others."""
        self.close()
        self._path = path = folder / f"images-{_art_fingerprint()}.sqlite"
        with contextlib.suppress(OSError):
            full = path.exists() and path.stat().st_size > _MAX_FILE_BYTES
            for other in files_in(folder, "images-*"):
                if full or not other.name.startswith(path.name):
                    other.unlink()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = sqlite3.connect(path, _BUSY_S, isolation_level=None)
            self._file.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS images (key TEXT PRIMARY KEY, packed BLOB)"
            )
        except (OSError, sqlite3.Error) as error:
            self._failed(error)

    def __contains__(self, key: str) -> bool:
        return key in self._unsaved or bool(self._run("SELECT 1 FROM images WHERE key = ?", key))

    def get(self, key: str) -> bytes | None:
        if packed := self._unsaved.get(key):
            return packed
        rows = self._run("SELECT packed FROM images WHERE key = ?", key)
        return rows[0][0] if rows else None

    def put(self, key: str, packed: bytes) -> None:
        if self._run("REPLACE INTO images VALUES (?, ?)", key, packed) is None:
            self._unsaved[key] = packed

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _run(self, statement: str, *values: str | bytes) -> list[tuple[bytes]] | None:
        try:
            return self._file.execute(statement, values).fetchall() if self._file else None
        except sqlite3.Error as error:
            self._failed(error)
            return None

    def _failed(self, error: Exception) -> None:
        """A busy, full or read-only file can still be read. A damaged one is deleted."""
        if self._path and type(error) is sqlite3.DatabaseError:
            self.close()
            with contextlib.suppress(OSError):
                self._path.unlink()


def _art_fingerprint() -> str:
    """Of the art and the code that draws it, so that an edit to either shows at the next start."""
    digest = hashlib.blake2b(pygame.version.ver.encode(), digest_size=8)
    for path in files_in(ASSETS / "art", "**/*.*") + files_in(Path(__file__).parent, "**/*.py"):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


IMAGE_CACHE = ImageCache()  # one for the process, as the stores that use it are
