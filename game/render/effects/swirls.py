"""The arc that a blade leaves, and what spins in a zone: blades, a whirlpool or a flock."""

from pygame import Vector2

from game.render.effects.canvas import WorldCanvas
from game.render.effects.styles import Tint

_TURN_STEP_DEG = 8  # the surface back end keeps a copy of the image for each angle


def draw_arc(
    canvas: WorldCanvas,
    tint: Tint,
    middle: Vector2,
    radius_m: float,
    turn_deg: float,
    opacity: float,
    inward_deg: float = 0,
) -> None:
    """A fifth of a circle around `middle`, moving clockwise. `inward_deg` makes it a spiral's."""
    turn_deg = turn_deg // _TURN_STEP_DEG * _TURN_STEP_DEG
    place = middle + Vector2(0.84 * radius_m * canvas.metre, 0).rotate(turn_deg)
    angle_deg = (turn_deg + inward_deg) % 360
    canvas.sprite("swoosh", tint, place, 1.2 * radius_m, angle_deg, opacity, wide=0.27)


def draw_blades(
    canvas: WorldCanvas, tint: Tint, middle: Vector2, radius_m: float, turn_deg: float, fade: float
) -> None:
    for third in range(3):
        draw_arc(canvas, tint, middle, radius_m, turn_deg + 120 * third, fade)
    for half in range(2):
        draw_arc(canvas, tint, middle, radius_m * 0.62, turn_deg * 1.3 + 180 * half, fade * 0.7)


def draw_whirlpool(
    canvas: WorldCanvas, tint: Tint, middle: Vector2, radius_m: float, turn_deg: float
) -> None:
    for quarter in range(4):
        draw_arc(canvas, tint, middle, radius_m * 0.88, turn_deg + 90 * quarter, 0.8, 24)
    for third in range(3):
        draw_arc(canvas, tint, middle, radius_m * 0.5, turn_deg * 1.7 + 120 * third, 0.7, 24)


def draw_flock(
    canvas: WorldCanvas, name: str, tint: Tint, middle: Vector2, radius_m: float, turn_deg: float
) -> None:
    """Seven of an image fly clockwise around `middle`, on two circles."""
    for index in range(7):
        angle_deg = turn_deg + index * 360 / 7
        out = Vector2(radius_m * canvas.metre * (0.55 if index % 2 else 0.8), 0).rotate(angle_deg)
        heading_deg = (angle_deg + 90) // _TURN_STEP_DEG * _TURN_STEP_DEG % 360
        canvas.sprite(name, tint, middle + out + canvas.up * 0.4, 1.05, heading_deg)
