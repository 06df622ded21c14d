"""Damage, healing and gold that float up from a unit."""

import string
from collections.abc import Iterable, Iterator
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
# Where a number may start, from its unit's feet: beside the figure, and else further out.
_OFFSETS_MM = [
    (side * across, down)
    for across, down in ((1400, -900), (1400, -100), (500, 900), (2500, -700), (2400, 300))
    for side in (1, -1)
]
_TAKEN = (255, 150, 140)  # light, as it often stands on a red warning
_RISE_M = 0.5
_POP_S = 0.12
_MINOR_SIZE = 0.8


class Number(NamedTuple):
    what: EventKind
    amount: int
    unit: int
    at: Point  # where it starts
    born_s: float
    taken: bool  # by the viewer's own hero
    minor: bool  # on a minion


def best_place(
    feet: Point, heroes: Iterable[Point], numbers: Iterable[Number]
) -> tuple[Point, bool]:
    """The first place beside a unit where a number covers the fewest heroes and other numbers,
    and whether it covers any."""
    taken = [pygame.Rect(x - 800, y - 3000, 1600, 3000) for x, y in heroes]  # with their plates
    taken += [_extent(number.at) for number in numbers] * 2  # over one, neither can be read
    places = [(feet[0] + right, feet[1] + down) for right, down in _OFFSETS_MM]
    best = min(places, key=lambda place: len(_extent(place).collidelistall(taken)))
    return best, _extent(best).collidelist(taken) >= 0


def _extent(start: Point) -> pygame.Rect:
    return pygame.Rect(start[0] - 550, start[1] - 550, 1100, 700)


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
        colour, pattern = _TAKEN, "-{}"
    elif number.minor:
        size_m *= _MINOR_SIZE
    age_s = max(0, canvas.seconds - number.born_s)
    age = age_s / LIFE_S
    digits = text.digits(pattern.format(number.amount), round(size_m * canvas.label_metre), colour)
    scale = max(1, 1.5 - 0.5 * age_s / _POP_S)
    place = canvas.at(*number.at) + canvas.up * _RISE_M * ease_out(age)
    digits.draw(canvas.frame, place, scale, 4 * (1 - age))
    if number.what == EventKind.GOLD:
        beside = place - Vector2(digits.width / 2 + 0.18 * canvas.metre, 0)
        canvas.sprite(*COIN, beside, 0.34, 0, 4 * (1 - age))
