"""The lab's window on a clock of the caller's, for the benchmark and the README's animation."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec.structs import replace

from game.render.backends.interface import BackendName
from game.ui.app import App
from tools.lab.window.screen import LabScreen


class SteppedLab:
    """Each `frame` stands for the same length of time, however long it takes."""

    def __init__(self, size: tuple[int, int], backend: BackendName | None = None) -> None:
        self._now_s = 0.0
        self.app = App(size, lambda: self._now_s, backend)
        self.app.apply(replace(self.app.settings, language="en"))
        self.screen = LabScreen(self.app, self.app.quit)
        self.app.show(self.screen)
        self.app.mouse = 0, 0  # over no control, so that no tooltip shows
        while not self.screen.loaded:
            self.app.frame()

    def frame(self, seconds: float, drawn: bool = True) -> None:
        """Up to presenting it."""
        self.app.now_s = self._now_s = self._now_s + seconds
        self.app.update()
        self.app.build_view()
        if drawn:
            self.app.draw()

    def close(self) -> None:
        self.app.close()


@contextmanager
def stepped_lab(size: tuple[int, int], backend: BackendName | None = None) -> Iterator[SteppedLab]:
    """With an empty home folder for the rest of the process, so the user's settings stay out."""
    with tempfile.TemporaryDirectory(prefix="lanestep-lab-") as home:
        os.environ["LANESTEP_HOME"] = home
        with closing(SteppedLab(size, backend)) as lab:
            yield lab
