"""The real `lanestep` command at full HD, cut short once it has shown its first frame."""

import runpy
import time
from typing import Any

from game.ui.app import App

_init, _frame = App.__init__, App.frame


def _full_hd(app: App) -> None:
    _init(app, (1920, 1080))


def _first_frame(app: App) -> None:
    _frame(app)
    print(*app.window.size, time.process_time(), flush=True)
    app.quit()


if __name__ == "__main__":
    patched: Any = App  # unittest.mock would add its own imports to the time
    patched.__init__, patched.frame = _full_hd, _first_frame
    runpy.run_module("tools", run_name="__main__")
