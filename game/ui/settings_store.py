"""Keeps `settings.json` in step with the settings in use, without holding up a frame."""

import logging
import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from game.errors import LanestepError
from game.ui.settings import Settings, load_settings, save_change

SAVE_DELAY_S = 0.5  # after the last change, so that a slider drag or a typed name is one write

log = logging.getLogger(__name__)


class SettingsStore:
    """Writes in a thread, because a write waits for the disk, and for a file that is held open."""

    def __init__(self, path: Path, defaults: Settings) -> None:
        self.problem = ""  # why the file cannot be read or written
        self._path = path
        self.first_start = not os.path.exists(path)  # noqa: PTH110 - Path.exists may raise
        try:
            self.settings = load_settings(path, defaults)
        except LanestepError as error:
            self.settings, self.problem = defaults, str(error)
        self._saved = self.settings
        self._due_s: float | None = None
        self._writer = ThreadPoolExecutor(1, "settings")
        self._write: Future[None] | None = None

    def change(self, settings: Settings, now_s: float) -> None:
        self.settings, self._due_s = settings, now_s + SAVE_DELAY_S

    def update(self, now_s: float) -> None:
        if self._due_s is not None and now_s >= self._due_s:
            self._due_s, self._write = None, self._writer.submit(self._save, self.settings)

    def flush(self) -> None:
        """Saves what is still unsaved, and waits for that."""
        if self._write:
            self._write.result()
        if self._due_s is not None or self.settings != self._saved:
            self._due_s = None
            self._save(self.settings)
        if self.settings != self._saved:
            log.warning("the settings were not saved: %s", self.problem)

    def _save(self, settings: Settings) -> None:
        """A change that cannot be saved is tried again with the next one."""
        try:
            save_change(self._path, self._saved, settings)
        except LanestepError as error:
            self.problem = str(error)
        else:
            self._saved, self.problem = settings, ""
