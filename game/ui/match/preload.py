"""When pictures are prepared, and how long a screen waits for them."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator

from game.errors import LanestepError
from game.logic.rules import Rules
from game.presentation.view import View
from game.render.battlefield import Battlefield
from game.render.terrain.ground import ground_of
from game.ui.app import App
from game.ui.match.renderer import MatchRenderer
from game.version import TICK_RATE

LONGEST_WAIT_S = 2.0  # because the match waits for nobody
OPENING_TICKS = 5 * TICK_RATE  # everyone is still at home, so a wait costs nothing
# Of each frame: behind a menu, behind the progress bar, and beside the match.
_AHEAD_S, _WAITING_S, _SPARE_S = 0.004, 0.04, 0.002


def load_ahead(app: App, rules: Callable[[], Rules]) -> Iterator[None]:
    """A chore for the menus: it fills the caches with all that does not depend on the heroes."""
    with contextlib.suppress(LanestepError):  # broken rules are named when a match needs them
        battlefield = Battlefield(rules(), app.window.size)
        while battlefield.load(budget_s=_AHEAD_S) < 1:
            yield
            battlefield.resize(app.window.size)


class Preloader:
    """Only the ground must be ready, or the first frame would stall the window and its link.

    Any other picture is made when it is first drawn, so a match in progress waits for none.
    """

    def __init__(self, renderer: MatchRenderer, live: bool) -> None:
        """`live` is false for a recording, which stands still meanwhile."""
        self._renderer = renderer
        self._live = live
        self._prepared = 0.0
        self._first_view_s = math.inf
        self._done = False

    def advance(self, view: View | None, now_s: float) -> float:
        """Call it every frame. Returns how far the wait is: 1 once the view can be drawn."""
        if view:
            self._first_view_s = min(self._first_view_s, now_s)
        if not self._ground_is_ready() or view is None:
            return 0
        waited = (now_s - self._first_view_s) / LONGEST_WAIT_S
        self._done |= waited >= 1 or (self._live and view.tick > OPENING_TICKS)
        if self._prepared < 1:
            self._prepared = self._renderer.load(view, _SPARE_S if self._done else _WAITING_S)
        return 1 if self._done else max(self._prepared, waited)

    def _ground_is_ready(self) -> bool:
        deadline_s = time.perf_counter() + _WAITING_S
        steps = ground_of(self._renderer.rules.terrain).preparing
        return all(time.perf_counter() < deadline_s for _ in steps)
