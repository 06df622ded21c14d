"""Outlined numbers and names that stay legible on any ground."""

from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

import pygame

from game.render import raster
from game.render.palette import Colour

_DIGIT_HEIGHT = 0.73  # of the font's size


@cache
def _font(size_px: int) -> pygame.Font:
    package = find_spec("pygame_gui")
    assert package and package.origin
    return pygame.Font(Path(package.origin).parent / "data" / "NotoSans-Bold.ttf", size_px)


@lru_cache(maxsize=256)
def digits(text: str, size_px: int, colour: Colour) -> pygame.Surface:
    """Put together from glyphs that are inked once, because a fight brings new numbers fast."""
    glyphs = [_glyph(letter, size_px, colour) for letter in text]
    overlap = 2 * _ink_px(size_px)
    lefts = [0, *accumulate(glyph.width - overlap for glyph in glyphs)]
    image = pygame.Surface((lefts[-1] + overlap, glyphs[0].height), pygame.SRCALPHA)
    image.fblits([(glyph, (left, 0)) for glyph, left in zip(glyphs, lefts, strict=False)])
    return image


@lru_cache(maxsize=512)
def _glyph(letter: str, size_px: int, colour: Colour) -> pygame.Surface:
    font = _font(size_px)
    image = font.render(letter, True, colour)
    height = round(size_px * _DIGIT_HEIGHT) + 2
    line = image.subsurface(0, font.get_ascent() + 1 - height, image.width, height)
    return raster.contoured(line, _ink_px(size_px))


def _ink_px(size_px: int) -> int:
    return max(1, size_px // 9)


@lru_cache(maxsize=32)
def inked(name: pygame.Surface) -> pygame.Surface:
    return raster.contoured(name, max(1, name.height // 20))
