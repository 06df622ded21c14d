"""The file that an unexpected error leaves in the home folder, to attach to a bug report."""

import contextlib
import platform
import traceback
from datetime import UTC, datetime
from pathlib import Path

import pygame

from game.io.files import write_atomically
from game.io.home import home_folder
from game.version import LOGIC_VERSION, VERSION

REPORTS_KEPT = 10


def write_error_report(error: BaseException, screens: list[str]) -> Path:
    """Only code and versions go in. An exception's message is left out with all other values,
    because it may quote a password, a seat's secret or chat."""
    lines = [
        f"Lanestep {VERSION}, logic version {LOGIC_VERSION}",
        f"Python {platform.python_version()} on {platform.platform()}",
        f"pygame-ce {pygame.version.ver}, SDL {pygame.version.SDL}",
        f"Screens: {', '.join(screens)}",
    ]
    link: traceback.TracebackException | None = traceback.TracebackException.from_exception(error)
    lines.append(f"\n{type(error).__module__}.{type(error).__qualname__}")
    while link:
        lines.append("Traceback (most recent call last):\n" + "".join(link.stack.format()))
        if link := link.__cause__ or link.__context__:
            lines.append("It followed another error:")
    folder = home_folder() / "errors"
    path = folder / f"error-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.txt"
    write_atomically(path, "\n".join(lines).encode(errors="backslashreplace"))
    others = sorted(set(folder.glob("error-*.txt")) - {path}, reverse=True)
    for old in others[REPORTS_KEPT - 1 :]:
        with contextlib.suppress(OSError):
            old.unlink()
    return path
