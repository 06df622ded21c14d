"""Damage, healing and gold that float up from a unit."""

import string
from collections.abc import Iterator
from typing import NamedTuple

import pygame
from pygame import Vector2

from game.logic.model.scene import EventKind, Point
from game.render import palette, text
from game.render.effects.canvas import WorldCanvas, ease_out
from game.render.effects.styles import tint_of

LIFE_S = 0.95
STYLES = {  # colour, height in metres, pattern
    EventKind.PHYSICAL_DAMAGE: (palette.PHYSICAL, 0.35, "{}"),
    EventKind.MAGIC_DAMAGE: (palette.MAGIC, 0.35, "{}"),
    EventKind.CRITICAL_DAMAGE: (palette.CRITICAL, 0.5, "{}!"),
    EventKind.HEAL: (palette.HEAL, 0.33, "+{}"),
    EventKind.GOLD: (palette.GOLD, 0.34, "+{}"),
}
COIN = "coin", tint_of(palette.GOLD)
_DRIFTS_M = (1.4, -1.4, 2.1, -2.1)  # successive numbers fan out, clear of the figure and each other
_POP_S = 0.12
_MINOR_SIZE = 0.8


class Number(NamedTuple):
    what: EventKind
    amount: int
    unit: int
    at: Point
    born_s: float
    serial: int
    taken: bool  # by the viewer's own hero
    minor: bool  # on a minion


def warm_numbers(label_metre: int) -> Iterator[pygame.Surface]:
    for _, size_m, _ in STYLES.values():
        for share in (1, _MINOR_SIZE):
            size_px = round(size_m * share * label_metre)
            yield from text.digits(f"{string.digits}+-!", size_px, palette.WHITE).glyphs


def draw_number(canvas: WorldCanvas, number: Number) -> None:
    if not canvas.camera.shows(*number.at, 3000):
        return
    colour, size_m, pattern = STYLES[number.what]
    if number.taken:
        colour, pattern = palette.DANGER, "-{}"
    elif number.minor:
        size_m *= _MINOR_SIZE
    age_s = max(0, canvas.seconds - number.born_s)
    age = age_s / LIFE_S
    digits = text.digits(pattern.format(number.amount), round(size_m * canvas.label_metre), colour)
    scale = max(1, 1.5 - 0.5 * age_s / _POP_S)
    drift_m = _DRIFTS_M[number.serial % len(_DRIFTS_M)]
    rise_m = 2.1 - 0.85 * abs(drift_m) + 0.8 * ease_out(age)
    offset_m = Vector2(drift_m * (0.65 + 0.35 * ease_out(age)), -rise_m)
    place = canvas.at(*number.at) + offset_m * canvas.metre
    digits.draw(canvas.frame, place, scale, 4 * (1 - age))
    if number.what == EventKind.GOLD:
        beside = place - Vector2(digits.width / 2 + 0.18 * canvas.metre, 0)
        canvas.sprite(*COIN, beside, 0.34, 0, 4 * (1 - age))
