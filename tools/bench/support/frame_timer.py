"""Times the frames of the real window, as `App.frame` runs them."""

import gc
import os
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any
from unittest.mock import patch

import pygame

from game.errors import LanestepError
from game.io.home import home_folder
from game.render.backends.interface import BackendName
from game.render.camera import Pixel
from game.render.draw_list import DrawList
from game.render.image_cache import IMAGE_CACHE
from game.render.sprite_store import SpriteStore
from game.ui.app import App, short_collections
from game.ui.window import Display
from tools.scenarios.window_player import WindowPlayer
from tools.simnet.headless_viewer import FRAME_S

_RASTERISERS = (pygame.image, "load"), (pygame.image, "load_sized_svg"), (SpriteStore, "_rasterise")


@contextmanager
def bench_app(size: Pixel, backend: BackendName | None) -> Iterator[App]:
    """With the player's image cache but default settings, and in a window if there is a display."""
    pygame.display.init()
    if pygame.display.get_driver() == "offscreen":
        pygame.display.quit()
        os.environ["SDL_VIDEODRIVER"] = "offscreen" if backend == "texture" else "dummy"
    IMAGE_CACHE.open(home_folder() / "cache")
    with closing(IMAGE_CACHE), tempfile.TemporaryDirectory() as home:
        os.environ["LANESTEP_HOME"] = home
        with closing(App(size, backend=backend)) as app, short_collections():
            app.window.minimum_size, app.window.size = (1, 1), size
            _require(app.display, backend)
            yield app
            _require(app.display, backend)  # it may have fallen back meanwhile


def _require(display: Display, backend: BackendName | None) -> None:
    if backend not in (None, display.backend.name):
        raise LanestepError(f"cannot draw with textures: {display.failure}")


class FrameTimer:
    def __init__(self) -> None:
        self.walls_s: list[float] = []  # whole frames
        self.cpus_s: list[float] = []  # of this thread, before `present`
        self.rasterised = Counter(loading=0, playing=0)
        self.longest_collection_s = self._collection_s = 0.0

    def load(self, player: WindowPlayer) -> float:
        """Does all of the loading screen's work, and returns how long that took."""
        app, screen, began_s = player.app, player.screen, time.perf_counter()
        with self._counting("loading"):
            while not screen.view:
                player.node.network.run(FRAME_S)
                app.frame()
            frame = DrawList(app.size)
            while not screen.preloader.loaded:
                screen.preloader.update(screen.view, app.now_s)
                screen.preloader.upload(frame)
            app.display.draw(frame)
        return time.perf_counter() - began_s

    def run(self, app: App, frames: Iterable[None]) -> None:
        with self._counting("playing"):
            for _ in frames:
                gc.callbacks.append(self._note_collection)
                wall_s, cpu_s = time.perf_counter(), time.thread_time()
                app.prepare_frame()
                self.cpus_s.append(time.thread_time() - cpu_s)
                app.display.present()
                self.walls_s.append(time.perf_counter() - wall_s)
                gc.callbacks.remove(self._note_collection)

    @contextmanager
    def _counting(self, phase: str) -> Iterator[None]:
        """Counts each SVG that is rasterised, and each image that the cache lacks."""

        def counted(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*arguments: object) -> Any:
                self.rasterised[phase] += 1
                return function(*arguments)

            return call

        with ExitStack() as patches:
            for owner, name in _RASTERISERS:
                patches.enter_context(patch.object(owner, name, counted(getattr(owner, name))))
            yield

    def _note_collection(self, phase: str, _: dict[str, int]) -> None:
        now_s = time.perf_counter()
        if phase == "start":
            self._collection_s = now_s
        else:
            self.longest_collection_s = max(self.longest_collection_s, now_s - self._collection_s)


def spread_ms(times_s: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times_s, n=100, method="inclusive")
    spread = {"p50": cuts[49], "p99": cuts[98], "max": max(times_s)}
    return {name: round(seconds * 1000, 2) for name, seconds in spread.items()}
