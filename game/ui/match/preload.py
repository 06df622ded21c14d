"""Fills the image caches ahead of a match, and limits how long the loading screen lasts."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator

import pygame

from game.errors import LanestepError
from game.logic.rules import Rules
from game.presentation.view import View
from game.render import palette
from game.render.battlefield import Battlefield
from game.render.terrain.ground import ground_of
from game.ui.app import App
from game.ui.match.hud.loading_screen import draw_loading
from game.ui.match.renderer import MatchRenderer
from game.version import TICK_RATE

LONGEST_WAIT_S = 2.0  # because the match waits for nobody
OPENING_TICKS = 5 * TICK_RATE  # everyone is still at home, so a wait costs nothing
# Of each frame: behind a menu, behind the progress bar, and beside the match.
_AHEAD_S, _WAITING_S, _SPARE_S = 0.004, 0.04, 0.002


def load_ahead(app: App, rules: Callable[[], Rules]) -> Iterator[None]:
    """A background task for the menus: caches all images that do not depend on the heroes."""
    with contextlib.suppress(LanestepError):  # broken rules are named when a match needs them
        battlefield = Battlefield(rules(), app.surface.size)
        while battlefield.load(budget_s=_AHEAD_S) < 1:
            yield
            battlefield.resize(app.surface.size)


class Preloader:
    """Loads a little in each frame, and decides when the loading screen ends.

    Only the ground must be ready, or the first frame would stall the window and the connection. Any
    other image is made when it is first drawn, so a match in progress waits for none.
    """

    def __init__(self, renderer: MatchRenderer, live: bool) -> None:
        """`live` is false for a recording, which stands still meanwhile."""
        self._renderer = renderer
        self._live = live
        self._view: View | None = None
        self._prepared = self._progress = 0.0
        self._first_view_s = math.inf
        self._done = False

    def update(self, view: View | None, now_s: float) -> bool:
        """Call it every frame. Returns whether the wait is over and the view can be drawn."""
        self._view, self._progress = view, 0.0
        if view:
            self._first_view_s = min(self._first_view_s, now_s)
        if not self._ground_is_ready() or view is None:
            return False
        waited = (now_s - self._first_view_s) / LONGEST_WAIT_S
        self._done |= waited >= 1 or (self._live and view.tick > OPENING_TICKS)
        if self._prepared < 1:
            self._prepared = self._renderer.load(view, _SPARE_S if self._done else _WAITING_S)
        self._progress = max(self._prepared, waited)
        return self._done or self._progress >= 1

    def draw(self, surface: pygame.Surface) -> bool:
        """The loading screen. Without a view it is blank, and False is returned."""
        self._renderer.canvas.begin(surface)
        surface.fill(palette.BACKDROP)
        if self._view:
            draw_loading(self._renderer.hud(self._view), self._progress)
        return self._view is not None

    def _ground_is_ready(self) -> bool:
        deadline_s = time.perf_counter() + _WAITING_S
        steps = ground_of(self._renderer.rules.terrain).preparing
        return all(time.perf_counter() < deadline_s for _ in steps)
