"""Starts one of Lanestep's own modules as a child process: a relay, a referee or an indexer.

In a bundle `sys.executable` is Lanestep itself, which takes `-m` too: see tools/bundle/entry.py.
"""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

from game.io.home import home_folder

SOURCE_ROOT = Path(__file__).parents[2]  # the folder that holds `game`, `server` and `tools`

Stream = int | IO[bytes]


def launch(
    module: str,
    *arguments: str,
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream = subprocess.PIPE,
    stderr: Stream = subprocess.DEVNULL,
    home: Path | None = None,
    low_priority: bool = False,
) -> "subprocess.Popen[bytes]":
    """The child has no console, so closing the terminal or Ctrl+C in it does not reach it."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS * low_priority
    home = (home or home_folder()).absolute()
    child = subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=SOURCE_ROOT,  # `-m` looks here first, and the player's folder may hold a server.py
        env=os.environ | {"LANESTEP_HOME": str(home), "PYTHONUTF8": "1"},
        start_new_session=True,
        creationflags=flags,
    )
    if low_priority and sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, child.pid, min(os.nice(0) + 10, 19))
    threading.Thread(target=child.wait, name=f"reaper of {module}", daemon=True).start()
    return child


def last_error_line(errors: bytes) -> str:
    """A Python process that fails names the cause on the last line of its standard error."""
    return errors.decode(errors="replace").strip().rpartition("\n")[2]
