"""The folder for settings, keys, seats, replays and journals."""

import contextlib
import errno
import os
from pathlib import Path

import platformdirs

MAX_FOLDER_BYTES = 2 * 10**9  # of replays, which is hundreds of matches, and of journals


def home_folder() -> Path:
    chosen = os.environ.get("LANESTEP_HOME", "").strip()
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("lanestep", False)


def files_in(folder: Path, pattern: str) -> list[Path]:
    """Sorted, and none if the folder cannot be read."""
    try:
        return sorted(folder.glob(pattern))
    except OSError:
        return []


def require_space(folder: Path) -> None:
    """Raise as a full disk would once a folder is over its limit. Only its owner may empty it."""
    size = 0
    for path in files_in(folder, "**/*.*"):
        with contextlib.suppress(FileNotFoundError):  # another process has just finished with it
            size += path.stat().st_size
    if size > MAX_FOLDER_BYTES:
        limit_gb = MAX_FOLDER_BYTES / 1e9
        raise OSError(errno.ENOSPC, f"{folder.name} holds over {limit_gb:g} GB, so delete some")
