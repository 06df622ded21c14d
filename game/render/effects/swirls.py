"""Spinning blades and water, drawn as shapes because turning a large picture is slow."""

import math
from functools import cache

from pygame import Vector2

from game.render import palette
from game.render.effects.canvas import WorldCanvas
from game.render.effects.styles import Tint

_STEPS = 12


def draw_blades(
    canvas: WorldCanvas,
    tint: Tint,
    middle: Vector2,
    radius_m: float,
    turn_deg: float,
    width: float = 1,
) -> None:
    """Crescents that chase each other around the rim."""
    for third in range(3):
        turn = turn_deg + 120 * third
        for colour, share in ((tint.colour, 0.13), (palette.WHITE, 0.05)):
            _arm(canvas, colour, middle, radius_m, turn, _crescent(0.97, 0.97, 100, share), width)
        _arm(canvas, tint.light, middle, radius_m, turn + 60, _crescent(0.66, 0.7, 80, 0.05), width)


def draw_whirlpool(
    canvas: WorldCanvas, tint: Tint, middle: Vector2, radius_m: float, turn_deg: float
) -> None:
    for fifth in range(5):
        turn = turn_deg + 72 * fifth
        for colour, share in ((tint.colour, 0.13), (tint.light, 0.045)):
            _arm(canvas, colour, middle, radius_m, turn, _crescent(0.96, 0.2, 150, share), 1)


@cache
def _crescent(
    start: float, end: float, sweep_deg: float, thickness: float
) -> list[tuple[Vector2, Vector2]]:
    """Points along a spiral in the unit circle, each with the way to the crescent's inner edge."""
    points = []
    for step in range(_STEPS + 1):
        share = step / _STEPS
        out = Vector2(1, 0).rotate(sweep_deg * share)
        inward = out * -thickness * math.sin(math.pi * share**1.5)
        points.append((out * (start + (end - start) * share), inward))
    return points


def _arm(
    canvas: WorldCanvas,
    colour: palette.Colour,
    middle: Vector2,
    radius_m: float,
    turn_deg: float,
    crescent: list[tuple[Vector2, Vector2]],
    width: float,
) -> None:
    scale = radius_m * canvas.metre
    edges = [point for point, _ in crescent] + [p + way * width for p, way in crescent[-2:0:-1]]
    canvas.polygon(colour, [middle + point.rotate(turn_deg) * scale for point in edges], 1)
