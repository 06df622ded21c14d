"""A part of the HUD that is listed once a tick, since what it shows changes no more often."""

from collections.abc import Callable

from game.presentation.view import View
from game.render.draw_list import DrawList
from game.ui.match.toolkit.canvas import HudCanvas, HudFrame


class TickLayer:
    """A tick's first frame also starts its effects and sounds. Each layer is listed at a `phase` of
    its own, a share of the way through the tick, so that the work falls in different frames."""

    def __init__(self, parent: HudCanvas, phase: float) -> None:
        self._canvas = HudCanvas(parent.frame.size, parent.scale, parent.language)
        self._phase = phase
        self._view: View | None = None
        self._listed: object = None

    def draw(self, hud: HudFrame, paint: Callable[[HudFrame], None], chosen: object = None) -> None:
        """`chosen` is what the player has a say in. A change of it shows at once, as does any
        change while the clock stands still."""
        canvas, view = self._canvas, hud.view
        wanted = (view.tick - self._phase) // 1, view.team, chosen
        paused = self._view and view is not self._view and view.tick == self._view.tick
        if wanted != self._listed or paused or view.jumped:
            canvas.begin(DrawList(canvas.frame.size))
            paint(hud._replace(canvas=canvas))
        self._listed, self._view = wanted, view
        hud.canvas.frame.items += canvas.frame.items
        hud.canvas.regions += canvas.regions
