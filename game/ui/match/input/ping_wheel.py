"""The ping wheel: a click with the ping key held says "attack", and a short drag picks another."""

import math

from game.logic.model.callouts import PingKind
from game.logic.model.commands import Command, CommandKind
from game.logic.model.scene import Point
from game.render import palette
from game.render.camera import Pixel
from game.render.overlays import PING_COLOURS
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas

_WHEEL = {
    PingKind.RETREAT: (0, -1),
    PingKind.ON_MY_WAY: (1, 0),
    PingKind.HELP: (0, 1),
    PingKind.MISSING: (-1, 0),
}
_MIDDLE = 130
_RADIUS = 80
_DRAG = 22


class PingWheel:
    def __init__(self) -> None:
        self._opened: tuple[Pixel, Point] | None = None

    def open(self, pixel: Pixel, place: Point) -> None:
        self._opened = pixel, place

    def close(self, mouse: Pixel, scale: float) -> Command | None:
        if self._opened is None:
            return None
        (start, place), self._opened = self._opened, None
        return Command(CommandKind.PING, *place, slot=_chosen(start, mouse, scale))

    def draw(self, canvas: HudCanvas, mouse: Pixel) -> None:
        if self._opened:
            start = self._opened[0]
            left, top = (at / canvas.scale - _MIDDLE for at in start)
            box = (left, top, 2 * _MIDDLE, 2 * _MIDDLE)
            canvas.card(box, _paint_wheel, _chosen(start, mouse, canvas.scale))


def _chosen(start: Pixel, mouse: Pixel, scale: float) -> PingKind:
    x, y = mouse[0] - start[0], mouse[1] - start[1]
    if math.hypot(x, y) < _DRAG * scale:
        return PingKind.ATTACK
    return max(_WHEEL, key=lambda kind: _WHEEL[kind][0] * x + _WHEEL[kind][1] * y)


def _paint_wheel(card: HudCanvas, chosen: PingKind) -> None:
    card.disc(_MIDDLE, _MIDDLE, 2 * _MIDDLE - 6, skin.NIGHT, 150)
    for kind, (right, down) in (*_WHEEL.items(), (PingKind.ATTACK, (0, 0))):
        x, y, key = _MIDDLE + right * _RADIUS, _MIDDLE - 8 + down * _RADIUS, kind.name.lower()
        card.disc(x, y, 46, PING_COLOURS[kind] if kind is chosen else palette.BORDER)
        card.disc(x, y, 40, palette.PANEL)
        card.glyph(f"ping_{key}", x, y, 28)
        card.text(card.tr(f"hud_ping.{key}"), x, y + 33, 14, align=CENTRE, outline=True)
