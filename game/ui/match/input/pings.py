"""Pings: a click with the ping key held says "look", and a short drag picks another meaning."""

import math
from typing import Literal

from game.logic.model.scene import Point
from game.protocol.messages import MapPing
from game.render import palette
from game.render.camera import Pixel
from game.render.overlays import PING_S, Ping
from game.ui.match.hud.minimap import PING_COLOURS
from game.ui.match.toolkit import skin
from game.ui.match.toolkit.canvas import CENTRE, HudCanvas

Meaning = Literal["look", "danger", "going", "help"]

_WHEEL: dict[Meaning, tuple[float, float]] = {
    "danger": (0, -1),
    "going": (0.87, 0.5),
    "help": (-0.87, 0.5),
}
_RADIUS = 62
_DRAG = 22


class Pings:
    """The map pings that are showing, and the wheel that picks the meaning of a new one."""

    def __init__(self) -> None:
        self._received: list[tuple[MapPing, float]] = []
        self._wheel: tuple[Pixel, Point] | None = None

    def add(self, ping: MapPing, now_s: float) -> None:
        self._received = [(old, at_s) for old, at_s in self._received if now_s - at_s < PING_S]
        self._received.append((ping, now_s))

    def shown(self, now_s: float) -> list[Ping]:
        pings = (Ping((it.x, it.y), now_s - at_s, it.meaning) for it, at_s in self._received)
        return [ping for ping in pings if ping.age_s < PING_S]

    def open_wheel(self, pixel: Pixel, place: Point) -> None:
        self._wheel = pixel, place

    def close_wheel(self, mouse: Pixel, scale: float) -> MapPing | None:
        if self._wheel is None:
            return None
        (start, (x, y)), self._wheel = self._wheel, None
        return MapPing(max(x, 0), max(y, 0), _meaning(start, mouse, scale))

    def draw_wheel(self, canvas: HudCanvas, mouse: Pixel) -> None:
        if self._wheel:
            start = self._wheel[0]
            box = (start[0] / canvas.scale - 110, start[1] / canvas.scale - 110, 220, 220)
            canvas.card(box, _paint_wheel, _meaning(start, mouse, canvas.scale))


def _meaning(start: Pixel, mouse: Pixel, scale: float) -> Meaning:
    x, y = mouse[0] - start[0], mouse[1] - start[1]
    if math.hypot(x, y) < _DRAG * scale:
        return "look"
    return max(_WHEEL, key=lambda meaning: _WHEEL[meaning][0] * x + _WHEEL[meaning][1] * y)


def _paint_wheel(card: HudCanvas, chosen: Meaning) -> None:
    card.disc(110, 110, 210, skin.NIGHT, 150)
    for meaning, (right, down) in (*_WHEEL.items(), ("look", (0, 0))):
        x, y = 110 + right * _RADIUS, 110 + down * _RADIUS
        card.disc(x, y, 46, PING_COLOURS[meaning] if meaning == chosen else palette.BORDER)
        card.disc(x, y, 40, palette.PANEL)
        card.glyph(f"ping_{meaning}", x, y, 28)
        if meaning != "look":
            label = card.tr(f"hud_ping.{meaning}")
            card.text(label, x, y + math.copysign(33, down), 14, align=CENTRE, outline=True)
