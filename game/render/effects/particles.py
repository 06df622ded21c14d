"""What an impact throws out: sparks, debris, smoke and fire. `age` runs from 0 to 1."""

from pygame import Vector2

from game.render.effects.canvas import WorldCanvas, ease_out, particle_seeds
from game.render.effects.styles import DUST, Tint

_UPRIGHT = ("flame", "plus", "chevron", "moth", "drop", "ink_drop", "bee", "note", "cloud")
_FLATTENING = 0.8  # of the ground that particles land on
_LANDS_AT, _RESTS_AT = 0.5, 0.72


def draw_sparks(
    canvas: WorldCanvas,
    tint: Tint,
    middle: Vector2,
    count: int,
    reach_m: float,
    age: float,
    seed: int,
) -> None:
    """Streaks that shoot outward and shorten as they slow."""
    if age < 1:
        flown = canvas.metre * reach_m * ease_out(age + 0.1)
        for heading, far, size in particle_seeds(seed + 11, canvas.thinned(count)):
            place = middle + heading * (flown * (0.55 + 0.45 * far))
            length_m = (0.6 + 0.32 * size) * (1 - age * age)
            canvas.sprite("streak", tint, place, length_m, heading.angle, tall=0.22)


def draw_debris(
    canvas: WorldCanvas,
    name: str,
    tint: Tint,
    origins: list[Vector2],
    reach_m: float,
    size_m: float,
    hop_m: float,
    age: float,
    seed: int,
) -> None:
    """A piece from each origin. It arcs, bounces once, lies still and shrinks away."""
    if age < _LANDS_AT:
        height = age / _LANDS_AT * (1 - age / _LANDS_AT) * 4
    else:
        bounce = min(1, (age - _LANDS_AT) / (_RESTS_AT - _LANDS_AT))
        height = bounce * (1 - bounce)
    flown = 1 - (1 - min(1, age / _RESTS_AT)) ** 2
    shown_m = size_m * min(1, 4 * (1 - age))
    out_px, up_px = canvas.metre * reach_m * flown, canvas.metre * hop_m * height
    spin_deg = 0 if name in _UPRIGHT else 720 * flown
    seeds = particle_seeds(seed, canvas.thinned(len(origins)))
    for (x, y), (heading, far, size) in zip(origins, seeds, strict=False):
        out = out_px * (0.45 + 0.55 * far)
        place = x + heading.x * out, y + heading.y * out * _FLATTENING - up_px * (0.4 + size)
        canvas.sprite(name, tint, place, shown_m * (0.6 + 0.6 * size), (far - 0.5) * spin_deg)


def draw_smoke(
    canvas: WorldCanvas,
    tint: Tint,
    middle: Vector2,
    count: int,
    reach_m: float,
    size_m: float,
    age: float,
    seed: int,
) -> None:
    flown, opacity = ease_out(age * 1.5 + 0.1), min(age * 10, 0.9 * (1 - age))
    for heading, far, size in particle_seeds(seed + 5, canvas.thinned(count)):
        out = heading * (canvas.metre * reach_m * (0.4 + 0.6 * far) * flown)
        place = middle + out + canvas.up * (age * size_m * size)
        canvas.sprite("smoke", tint, place, size_m * (0.7 + 0.3 * size + 0.3 * age), 0, opacity)


def draw_explosion(
    canvas: WorldCanvas, tint: Tint, middle: Vector2, radius_m: float, age: float, seed: int
) -> None:
    """A flash, then fire that rolls outward and turns to smoke."""
    count, size_m = min(2 + round(radius_m * 1.7), 8), min(0.9 + radius_m * 0.5, 2.6)
    draw_smoke(canvas, DUST, middle, count // 2 + 1, radius_m * 0.8, size_m, age, seed)
    if (burnt := age / 0.55) < 1:
        flown = canvas.metre * radius_m * 0.7 * ease_out(burnt + 0.08)
        for heading, far, size in particle_seeds(seed, count):
            place = middle + heading * (flown * (0.35 + 0.65 * far)) + canvas.up * (burnt * size)
            shown_m = size_m * (0.7 + 0.3 * size) * (1 - burnt**3)
            canvas.sprite("billow", tint, place, shown_m, 0, 2.2 * (1 - burnt))
    canvas.sprite("burst", tint, middle, min(1.1 + radius_m, 3), 0, 1.6 - 7 * age)
