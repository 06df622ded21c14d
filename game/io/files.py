"""The two ways in which Lanestep writes a file: replacing it whole, and appending to it."""

import contextlib
import io
import os
import sys
import time
from pathlib import Path

# On Windows a file cannot be replaced while another program, such as a virus scanner, has it open.
REPLACE_TRIES, REPLACE_WAIT_S = 20, 0.05


def _private(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file whole or not at all, even across a power cut. Only its owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    try:
        with open(draft, "wb", opener=_private) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _replace(draft: Path, path: Path) -> None:
    for tries_left in reversed(range(REPLACE_TRIES)):
        try:
            draft.replace(path)
            break
        except PermissionError:
            if not tries_left:
                raise
            time.sleep(REPLACE_WAIT_S)
    if sys.platform != "win32":  # there a folder cannot be opened, and its entries are journalled
        with contextlib.suppress(OSError):  # some file systems cannot sync a folder
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


class AppendOnlyFile:
    """A file of records, such as a journal or a replay. Only its owner can read a new one.

    What cannot be written, because the disk is full or read-only, is kept and tried again with the
    next `append`. So the file is always a prefix of what was appended, with no gap.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.unwritten = bytearray()
        self._file: io.FileIO | None = None

    def append(self, data: bytes) -> None:
        """Once this returns, the data outlives this process. Raises OSError if it is unwritten."""
        self.unwritten += data
        if self._file is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = io.FileIO(self.path, "ab", opener=_private)
        while self.unwritten:  # a disk that is filling up takes part, and then raises
            del self.unwritten[: os.write(self._file.fileno(), self.unwritten)]

    def close(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):  # a network drive may report a late failure here
                self._file.close()
