"""Spinning blades and whirlpools, drawn as polygons because rotating a large image is slow."""

import math
from functools import cache

from pygame import Vector2

from game.render import palette
from game.render.effects.canvas import WorldCanvas
from game.render.effects.styles import Tint

_STEPS = 12
_Crescent = list[tuple[Vector2, Vector2]]  # outer points, each with its offset to the inner edge


def draw_blades(
    canvas: WorldCanvas, tint: Tint, middle: Vector2, radius_m: float, turn_deg: float, width: float
) -> None:
    """Crescents that circle along the rim."""
    scale = radius_m * canvas.metre
    for third in range(3):
        turn = turn_deg + 120 * third
        for colour, share in ((tint.colour, 0.13), (palette.WHITE, 0.05)):
            blade = _crescent(0.97, 0.97, 100, share)
            canvas.polygon(colour, _outline(blade, middle, scale, turn, width), 1)
        inner = _crescent(0.66, 0.7, 80, 0.05)
        canvas.polygon(tint.light, _outline(inner, middle, scale, turn + 60, width), 1)


def draw_whirlpool(
    canvas: WorldCanvas, tint: Tint, middle: Vector2, radius_m: float, turn_deg: float
) -> None:
    scale = radius_m * canvas.metre
    for fifth in range(5):
        for colour, share in ((tint.colour, 0.13), (tint.light, 0.045)):
            arm = _crescent(0.96, 0.2, 150, share)
            canvas.polygon(colour, _outline(arm, middle, scale, turn_deg + 72 * fifth, 1), 1)


@cache
def _crescent(start: float, end: float, sweep_deg: float, thickness: float) -> _Crescent:
    """It follows a spiral in the unit circle."""
    points = []
    for step in range(_STEPS + 1):
        share = step / _STEPS
        out = Vector2(1, 0).rotate(sweep_deg * share)
        inward = out * -thickness * math.sin(math.pi * share**1.5)
        points.append((out * (start + (end - start) * share), inward))
    return points


def _outline(
    crescent: _Crescent, middle: Vector2, scale: float, turn_deg: float, width: float
) -> list[Vector2]:
    edges = [point for point, _ in crescent] + [p + way * width for p, way in crescent[::-1]]
    return [middle + point.rotate(turn_deg) * scale for point in edges]
