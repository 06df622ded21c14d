"""The two ways in which Lanestep writes a file: replacing it whole, and appending to it."""

import os
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file whole or not at all. Only its owner can read it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


class AppendOnlyFile:
    """A file of records, such as a journal or a replay. Any write may raise OSError."""

    def __init__(self, path: Path) -> None:
        # Unbuffered, so that whatever `append` has returned from outlives this process.
        self._file = path.open("ab", buffering=0)

    def append(self, data: bytes) -> None:
        while data:  # a disk that is filling up takes part, and then raises
            data = data[self._file.write(data) :]

    def close(self) -> None:
        self._file.close()
